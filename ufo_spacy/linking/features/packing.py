"""Stores pair features in one byte each, so that a training corpus fits in memory."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.linking.index.tables import Floats
from ufo_spacy.util.arrays import Features

_SCALE = 64
MAX_PACKED_VALUE = 255 / _SCALE


def pack_features(features: Features, names: Sequence[str]) -> NDArray[np.uint8]:
    """Return a row per pair and a column for each of `names`, rounded to multiples of 1/64."""
    columns = np.empty((len(names), len(features[names[0]])), dtype=np.uint8)
    for column, name in zip(columns, names, strict=True):
        values = features[name]
        if values.dtype == bool:
            np.multiply(values.view(np.uint8), _SCALE, out=column)
            continue
        low, high = values.min(initial=0), values.max(initial=0)
        if not 0 <= low <= high <= MAX_PACKED_VALUE:
            raise ValueError(
                f"Feature '{name}' must be from 0 to {MAX_PACKED_VALUE}, got {low} to {high}."
            )
        column[:] = values * _SCALE + 0.5
    return columns.T


def unpack_features(packed: NDArray[np.uint8]) -> Floats:
    features = packed.astype(np.float32)
    features *= 1 / _SCALE
    return features
