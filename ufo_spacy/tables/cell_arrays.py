"""The cells of many tables as flat arrays, so that models can process them without loops."""

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ufo_spacy.records import Cell, Table
from ufo_spacy.util.arrays import Ints, build_indicator_matrix, expand_ranges


def get_filled_cells(table: Table) -> list[Cell]:
    """Return the cells that hold text or a nested table. Only these have a role."""
    return [cell for cell in table.cells if cell.end > cell.start]


class Axis:
    """The rows, or the columns, of all the tables. Either is called a line.

    Lines are numbered consecutively across tables. A line in which no cell starts is skipped, so
    spacer rows and columns have no effect. `order` is each cell's index on the other axis.
    """

    def __init__(self, table: Ints, sizes: Ints, start: Ints, span: Ints, order: Ints) -> None:
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        start = offsets[table] + start
        used = np.unique(start)
        bounds = np.searchsorted(used, offsets)
        self.line_count = len(used)
        self.line = np.searchsorted(used, start)
        """Each cell's first line."""
        self.span = np.searchsorted(used, start + span) - self.line
        self.position = self.line - bounds[table]
        """Each cell's first line, counted within its table."""
        self.size = np.diff(bounds)[table]
        """The number of lines in each cell's table."""
        # An entry is a cell in one of the lines that it spans.
        cells, lines = expand_ranges(self.line, self.line + self.span)
        sorting = np.lexsort((order[cells], lines))
        self._cells, self._lines = cells[sorting], lines[sorting]
        self._first_entries = np.flatnonzero(self._lines == self.line[self._cells])

    @cached_property
    def members(self) -> csr_array:
        """Lines by cells: 1 where the cell is in the line."""
        return build_indicator_matrix(self._lines, self._cells, (self.line_count, len(self.line)))

    @cached_property
    def first_cells(self) -> Ints:
        """The first cell of each cell's line."""
        return np.asarray(self._cells[np.searchsorted(self._lines, self.line)])

    def compute_mean(self, values: np.ndarray) -> np.ndarray:
        """Return, for each cell, the mean of `values` over its first line."""
        return np.asarray((self.members @ values / np.diff(self.members.indptr))[self.line])

    def find_leading_cells(self, mask: NDArray[np.bool_], count: int) -> Ints:
        """Return, for each cell, the first `count` cells of `mask` before it in its line, or -1."""
        selected, entries = np.flatnonzero(mask[self._cells]), self._first_entries
        starts = np.searchsorted(self._lines[selected], self._lines[entries])
        padded = np.append(selected, [len(self._cells)] * count).astype(int)
        candidates = padded[starts[:, None] + np.arange(count)]
        leading = np.empty((len(self.line), count), dtype=np.int64)
        leading[self._cells[entries]] = np.append(self._cells, -1)[
            np.where(candidates < entries[:, None], candidates, -1)
        ]
        return leading

    def find_neighbors(self, step: int) -> Ints:
        """Return the cell that is `step` cells further along each cell's first line, or -1."""
        targets = self._first_entries + step
        in_range = (targets >= 0) & (targets < len(self._lines))
        entries, targets = self._first_entries[in_range], targets[in_range]
        same_line = self._lines[entries] == self._lines[targets]
        neighbors = np.full(len(self.line), -1)
        neighbors[self._cells[entries[same_line]]] = self._cells[targets[same_line]]
        return neighbors


class CellArrays:
    """The filled cells of `tables`, in order."""

    def __init__(self, tables: Sequence[Table]) -> None:
        cells_by_table = [get_filled_cells(table) for table in tables]
        self.tables = tables
        self.cells = [cell for cells in cells_by_table for cell in cells]
        self.bounds = np.cumsum([0, *map(len, cells_by_table)])
        """Table `i` has the cells from `bounds[i]` up to `bounds[i + 1]`."""
        self.table, _ = expand_ranges(self.bounds[:-1], self.bounds[1:])
        row, col, rowspan, colspan = (
            np.fromiter(map(attrgetter(name), self.cells), np.int64, len(self.cells))
            for name in ("row", "col", "rowspan", "colspan")
        )
        shapes = [(table.n_rows, table.n_cols) for table in tables]
        row_counts, col_counts = np.array(shapes, dtype=np.int64).reshape(-1, 2).T
        self.rows = Axis(self.table, row_counts, row, rowspan, order=col)
        self.cols = Axis(self.table, col_counts, col, colspan, order=row)

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def in_table(self) -> csr_array:
        """Tables by cells: 1 where the cell is in the table."""
        shape = (len(self.tables), len(self))
        return build_indicator_matrix(self.table, np.arange(len(self)), shape)
