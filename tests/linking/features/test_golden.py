"""Saved weights depend on the value of each feature, so a checksum of each is pinned by name.

After an intended change, run `PYTHONPATH=tests python tests/linking/features/test_golden.py`.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from frozen_sample import load_candidates

from ufo_spacy.linking.features import ngrams
from ufo_spacy.linking.features.schema import compute_feature_groups

GOLDEN_PATH = Path(__file__).with_name("golden.json")


def compute_checksum(values):
    """Return a sum that depends on the order of `values`."""
    return float(np.cos(np.arange(len(values))) @ values + np.sum(values))


def compute_checksums():
    pairs = load_candidates()
    batch = pairs.batch
    bags = {
        "phrase": ngrams.hash_phrase_ngrams(batch),
        "relevance": ngrams.hash_relevance_ngrams(batch),
        "table": ngrams.hash_table_ngrams(batch.index),
        "cell": ngrams.hash_cell_ngrams(batch.index.keys, np.arange(len(batch.index.cells))),
    }
    matrices = {name: item.sum_fields() for name, item in bags.items()}
    groups = compute_feature_groups(pairs)
    groups["ngrams"] = {name: m @ np.sin(np.arange(m.shape[1])) for name, m in matrices.items()}
    return {
        f"{group}.{name}": round(compute_checksum(values), 3)
        for group, features in groups.items()
        for name, values in features.items()
    }


def test_each_feature_keeps_its_values():
    expected = json.loads(GOLDEN_PATH.read_bytes())
    assert compute_checksums() == pytest.approx(expected, abs=0.01)


if __name__ == "__main__":
    GOLDEN_PATH.write_text(json.dumps(compute_checksums(), indent=0, sort_keys=True) + "\n")
