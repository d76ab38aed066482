"""NumPy and SciPy helpers for indices, groups and sparse matrices."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, diags_array

type Ints = NDArray[np.signedinteger[Any]]
type Features = dict[str, np.ndarray]
"""One array for each feature name, with one value for each item."""

_MAX_EXPONENT = 80
"""The exponential of a 32-bit float overflows from 89."""


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return every `(i, value)` with `starts[i] <= value < stops[i]`, in order."""
    counts = stops - starts
    range_indices = np.repeat(np.arange(len(counts)), counts)
    offsets = np.repeat(stops - np.cumsum(counts), counts)
    return range_indices, np.arange(len(range_indices)) + offsets


def factorize_items[H: Hashable](items: Iterable[H]) -> tuple[list[H], Ints]:
    """Return the distinct items, and the index of each item among them."""
    index_by_item = defaultdict[H, int](count().__next__)
    indices = np.fromiter(map(index_by_item.__getitem__, items), dtype=np.int64)
    return list(index_by_item), indices


def renumber_indices(indices: Ints) -> tuple[Ints, Ints]:
    """Return the distinct `indices` and the inverse, like `np.unique` but in linear time."""
    is_used = np.bincount(indices) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[indices]


def concatenate_indices(indices: Sequence[Ints], sizes: Sequence[int]) -> Ints:
    """Convert indices into arrays of these `sizes` to indices into their concatenation."""
    offsets = np.cumsum([0, *sizes[:-1]])
    return np.concatenate([part + offset for part, offset in zip(indices, offsets, strict=True)])


def match_items[H: Hashable](items: Iterable[H], values: Iterable[H]) -> dict[H, NDArray[np.bool_]]:
    """Return, for each of `values`, which `items` equal it."""
    distinct, indices = factorize_items(items)
    return {v: indices == (distinct.index(v) if v in distinct else -1) for v in values}


def compute_sigmoid(logits: np.ndarray) -> np.ndarray:
    """Apply the logistic function, without the 75 ms that importing `scipy.special` takes."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-logits, _MAX_EXPONENT))))


def stack_features(
    features: Mapping[str, np.ndarray], names: Iterable[str] | None = None
) -> NDArray[np.float32]:
    """Return a matrix with one column for each of `names`, by default all of `features`."""
    columns = [features[name] for name in (features if names is None else names)]
    return np.array(columns, dtype=np.float32).T


def build_indicator_matrix(rows: Ints, cols: Ints, shape: tuple[int, int]) -> csr_array:
    """Return a sparse matrix with a 1 at each `(rows[i], cols[i])`."""
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, cols)), shape=shape)


def build_row_matrix(
    values: np.ndarray, rows: Ints, cols: Ints, shape: tuple[int, int]
) -> csr_array:
    """Return a sparse matrix of entries with sorted `rows`, without merging repeated ones."""
    # 32-bit indices save memory, and SciPy keeps their type in derived matrices.
    bounds = np.searchsorted(rows, np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((values, cols.astype(np.int32), bounds), shape=shape)


def concatenate_rows(matrix: csr_array, rows: Ints, bounds: Ints) -> csr_array:
    """Return a matrix whose row `i` is the sum of `matrix[rows[bounds[i] : bounds[i + 1]]]`.

    Entries in the same column stay separate, which is several times as fast as a sparse product.
    """
    selected = matrix[rows]
    shape = (len(bounds) - 1, matrix.shape[1])
    return csr_array((selected.data, selected.indices, selected.indptr[bounds]), shape=shape)


def normalize_rows(matrix: csr_array, power: float = 1.0) -> csr_array:
    """Divide each row by its sum, at least 1, raised to `power`."""
    totals = np.maximum(matrix.sum(axis=1), 1) ** power
    return csr_array(diags_array(1 / totals.astype(np.float32)) @ matrix)


class Runs:
    """The runs of equal values in `group`, which must be non-negative."""

    def __init__(self, group: Ints) -> None:
        self._starts = np.flatnonzero(np.diff(group, prepend=-1) != 0)
        self._sizes = np.diff(self._starts, append=len(group))

    def max(self, values: np.ndarray) -> np.ndarray:
        """Return, for each item, the maximum of `values` in its run."""
        return np.maximum.reduceat(values, self._starts).repeat(self._sizes, axis=0)


def max_by_group(values: np.ndarray, group: Ints) -> np.ndarray:
    """Return, for each item, the maximum of its group. Groups must be contiguous."""
    return Runs(group).max(values)


def sum_by_group(group: Ints, rows: np.ndarray, group_count: int | None = None) -> np.ndarray:
    """Return the sum of the `rows` in each group."""
    shape = (group_count or int(group.max()) + 1, len(group))
    ones = np.ones(len(group), dtype=np.float32)
    return np.asarray(csc_array((ones, group, np.arange(len(group) + 1)), shape=shape) @ rows)
