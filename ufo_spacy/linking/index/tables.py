"""A report's tables as flat arrays, with one entry per filled cell or per table."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.document.captions import is_dateline
from ufo_spacy.filings.layout import Layout
from ufo_spacy.linking.index.keys import KeyIndex
from ufo_spacy.records import Fact, Kind, Paragraph, Table, TableRow, TableStructure
from ufo_spacy.tables.cell_arrays import CellArrays
from ufo_spacy.tables.structure.parser import get_structure
from ufo_spacy.util.arrays import Ints, factorize_items, match_items

type Floats = NDArray[np.float32]
type Bools = NDArray[np.bool_]

MAX_GROUP_CELL_COUNT = 10_000
"""Table groups with more filled cells are not searched. Real ones have up to 2,100."""

_MAX_LABEL_COUNT = 3
_MAX_HEADER_ROW_COUNT = 5
# The balance sheet, and the statements of income, of financial position and of cash flows.
_STATEMENT = re.compile(r"(貸借対照表|損益計算書|財政状態計算書|キャッシュ・フロー計算書)(?!関係)")


class LinkIndex:
    """Indexes `tables` for linking. A cell is identified by its index in `cells`.

    Arrays of cell indices use -1 for "no cell".
    """

    def __init__(
        self, tables: Sequence[Table], paragraphs: Sequence[Paragraph], layout: Layout
    ) -> None:
        self.tables = tables
        self.paragraphs = paragraphs
        self.layout = layout
        self.arrays = CellArrays(tables)
        self.cells = self.arrays.cells
        self.table_starts = np.array([table.start for table in tables], dtype=np.int64)
        self.table_ends = np.array([table.end for table in tables], dtype=np.int64)
        self.table_sizes = np.diff(self.arrays.bounds)
        self.is_layout = np.array([table.is_layout for table in tables], dtype=bool)
        self.paragraph_starts = [paragraph.start for paragraph in paragraphs]

    @cached_property
    def cell_ids(self) -> NDArray[np.object_]:
        return np.fromiter([cell.cell_id for cell in self.cells], object, len(self.cells))

    @cached_property
    def cell_indices(self) -> dict[str, int]:
        return dict(zip(self.cell_ids, range(len(self.cells)), strict=True))

    def get_cell_indices(self, cell_ids: Iterable[str]) -> list[int]:
        """Return the distinct indices of those `cell_ids` that are in this index."""
        indices = self.cell_indices
        return [indices[cell_id] for cell_id in dict.fromkeys(cell_ids) if cell_id in indices]

    @cached_property
    def table_indices(self) -> dict[str, int]:
        return {table.table_id: index for index, table in enumerate(self.tables)}

    @cached_property
    def facts(self) -> list[Fact | None]:
        """The first fact of each cell."""
        by_id = {fact.cell_id: fact for table in self.tables for fact in reversed(table.facts)}
        return list(map(by_id.get, self.cell_ids))

    @cached_property
    def has_kind(self) -> dict[str, Bools]:
        """For each kind of fact, which cells have it. A cell without a fact is a `label`."""
        kinds = [fact.kind if fact else "label" for fact in self.facts]
        return match_items(kinds, (*get_args(Kind), "label"))

    @cached_property
    def is_value(self) -> Bools:
        return ~self.has_kind["label"]

    @cached_property
    def is_numeric(self) -> Bools:
        return self.has_kind["number"] | self.has_kind["nil"]

    @cached_property
    def keys(self) -> KeyIndex:
        return KeyIndex(self.arrays, self.facts, self.is_numeric.tolist())

    @cached_property
    def row_labels(self) -> Ints:
        """For each cell, the first non-numeric cells left of it, or left of its container."""
        labels = self.arrays.rows.find_leading_cells(~self.is_numeric, _MAX_LABEL_COUNT)
        container = self.containers[self.arrays.table]
        return np.where(container[:, None] >= 0, labels[container], labels)

    @cached_property
    def col_labels(self) -> Ints:
        """For each cell, the first cells above it that are in header or remark rows."""
        is_label = np.array([row.kind in ("header", "remark") for row in self._rows], dtype=bool)
        return self.arrays.cols.find_leading_cells(
            is_label[self.arrays.rows.line], _MAX_LABEL_COUNT
        )

    @cached_property
    def in_header(self) -> Bools:
        """Whether each cell is in one of its table's top rows that hold no values."""
        rows = self.arrays.rows
        is_body = np.array([row.kind == "body" for row in self._rows], dtype=bool)
        return np.asarray(~is_body[rows.line] & (rows.position < _MAX_HEADER_ROW_COUNT))

    @cached_property
    def parent_labels(self) -> Ints:
        """For each cell, the two innermost labels that its row is nested under."""
        paths, path_indices = factorize_items(row.parent_cells for row in self._rows)
        parents = [[*self.get_cell_indices(path)[-2:], -1, -1][:2] for path in paths]
        by_row = np.array(parents, dtype=np.int64).reshape(-1, 2)[path_indices]
        return np.asarray(by_row[self.arrays.rows.line])

    def get_label_ids(self, cell_ids: Iterable[str]) -> tuple[str, ...]:
        """Return the ids of the row labels and column labels of these cells, in reading order."""
        label_ids: list[str] = []
        for cell in self.get_cell_indices(cell_ids):
            row = self._rows[self.arrays.rows.line[cell]]
            headers = self._structures[self.arrays.table[cell]].headers[row.header_index :]
            labels = headers[0].get_labels(self.cells[cell].col) if headers else []
            label_ids += [*row.label_cells, *(label.cell_id for label in labels)]
        return tuple(self.cells[cell].cell_id for cell in sorted(self.get_cell_indices(label_ids)))

    @cached_property
    def _structures(self) -> list[TableStructure]:
        return list(map(get_structure, self.tables))

    @cached_property
    def _rows(self) -> list[TableRow]:
        """The structure of each line of `arrays.rows`. A row that has none counts as a heading."""
        by_index = [{row.index: row for row in structure.rows} for structure in self._structures]
        cells = np.unique(self.arrays.rows.line, return_index=True)[1]
        indices = zip(
            self.arrays.table[cells].tolist(), (self.cells[c].row for c in cells), strict=True
        )
        return [by_index[table].get(row) or TableRow(row, "heading") for table, row in indices]

    @cached_property
    def containers(self) -> Ints:
        """For each table, the cell that it is nested in. Cells of layout tables do not count."""
        cells = np.array([self.cell_indices.get(t.parent or "", -1) for t in self.tables], int)
        is_layout = np.append(self.is_layout, True)
        return np.where(is_layout[np.append(self.arrays.table, -1)[cells]], -1, cells)

    @cached_property
    def is_top_level(self) -> Bools:
        """Whether each table is neither a layout table nor nested in another."""
        return np.asarray(~self.is_layout & (self.containers < 0))

    @cached_property
    def table_groups(self) -> Ints:
        """For each table, the index of the first table of its group.

        A table group is a table, the tables nested in it, and the tables that follow it with at
        most a unit note between, as after a page break.
        """
        groups = np.arange(len(self.tables))
        for index, table in enumerate(self.tables):
            previous = self.table_indices.get(self._structures[index].previous_table or "")
            if self.containers[index] >= 0:
                previous = int(self.arrays.table[self.containers[index]])
            elif previous is None or self._has_dateline(self.tables[previous].end, table.start):
                continue
            groups[previous : index + 1] = groups[previous]
        return groups

    def _has_dateline(self, start: int, end: int) -> bool:
        return any(map(is_dateline, self.layout.text[start:end].split("\n")))

    @cached_property
    def group_sizes(self) -> Ints:
        """For each table, the number of filled cells in its group."""
        return np.bincount(self.table_groups, self.table_sizes).astype(int)[self.table_groups]

    @cached_property
    def is_linkable(self) -> Bools:
        return (self.table_sizes > 0) & (self.group_sizes <= MAX_GROUP_CELL_COUNT)

    @cached_property
    def group_positions(self) -> Ints:
        """The number of top-level groups that start before each table, and before the end."""
        starts_group = self.is_top_level & (self.table_groups == np.arange(len(self.tables)))
        return np.concatenate([[0], np.cumsum(starts_group)])

    @cached_property
    def is_statement(self) -> Bools:
        titles = ("".join(table.section[-1:]) for table in self.tables)
        return np.array([_STATEMENT.search(title) is not None for title in titles], dtype=bool)
