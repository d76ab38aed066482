"""Converts tables to a role model's input, and its output to cell roles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ufo_spacy.records import ROLES, Table
from ufo_spacy.tables.cell_arrays import get_filled_cells


class CellQuery(NamedTuple):
    """A table, and the cells to classify as indices into `get_filled_cells(table)`."""

    table: Table
    cells: Sequence[int]


def make_gold_query(table: Table) -> CellQuery:
    """Query the cells that have a gold role, in a copy of `table` without roles."""
    cells = tuple(replace(cell, role=None, score=None) for cell in table.cells)
    labelled = [index for index, cell in enumerate(get_filled_cells(table)) if cell.role]
    return CellQuery(replace(table, cells=cells, facts=()), labelled)


def assign_roles(tables: Sequence[Table], probabilities: np.ndarray) -> tuple[Table, ...]:
    """Give each filled cell the most probable role in its row of `probabilities`."""
    best = iter(probabilities.argmax(axis=1).tolist())
    scores = iter(probabilities.max(axis=1).astype(float).round(4).tolist())
    return tuple(
        replace(
            table,
            cells=tuple(
                replace(cell, role=ROLES[next(best)], score=next(scores))
                if cell.end > cell.start
                else cell
                for cell in table.cells
            ),
            facts=(),
        )
        for table in tables
    )
