"""Saved weights depend on these values: a change needs a new feature name."""

import json
from pathlib import Path

import numpy as np
import pytest

from ufo_spacy.tables.cell_arrays import CellArrays
from ufo_spacy.tables.roles.features import compute_cell_features


def compute_checksums(tables):
    """Return a position-dependent weighted sum of each feature."""
    features = compute_cell_features(CellArrays(tables))
    return {
        f"{group}.{name}": float(values @ np.sin(np.arange(len(values)) + 1.0))
        for group in ("shape", "layout")
        for name, values in getattr(features, group).items()
    }


def test_features_of_the_sample_are_unchanged(sample_doc):
    expected = json.loads(Path(__file__).with_name("golden_features.json").read_bytes())
    assert compute_checksums(sample_doc._.ufo_tables) == pytest.approx(expected, abs=1e-4)
