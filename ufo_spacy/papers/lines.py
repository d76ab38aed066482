"""Finds the cells in the same line (row or column) as a phrase's Names."""

import numpy as np

from ufo_spacy.linking.candidates.pairs import CellPairs
from ufo_spacy.tables.cell_arrays import Axis
from ufo_spacy.util.arrays import build_indicator_matrix


def is_name(pairs: CellPairs) -> np.ndarray:
    return pairs.match_cell_ids([link.name_cells for link in pairs.batch.links])


def is_in_same_line(pairs: CellPairs, selected: np.ndarray, axis: Axis) -> np.ndarray:
    """Mask the pairs whose cell shares a line with a `selected` cell of the same phrase."""
    if not selected.any():
        return np.zeros(len(pairs), dtype=bool)
    shape = (len(pairs.tables), len(axis.line))
    lines = (
        build_indicator_matrix(pairs.table_pair[selected], pairs.cell[selected], shape)
        @ axis.members.T
    )
    return np.asarray((lines @ axis.members).sorted_indices()[pairs.table_pair, pairs.cell] > 0)


def count_lines(pairs: CellPairs, selected: np.ndarray, axis: Axis) -> np.ndarray:
    """Count, for each pair, the lines of its table in which a `selected` cell starts."""
    shape = (len(pairs.tables), axis.line_count)
    starts = build_indicator_matrix(
        pairs.table_pair[selected], axis.line[pairs.cell[selected]], shape
    )
    return np.asarray(np.diff(starts.indptr)[pairs.table_pair])
