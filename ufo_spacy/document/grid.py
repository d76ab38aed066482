"""Assigns grid positions to cells by the HTML table model."""

from collections.abc import Iterator, Sequence

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.layout import CellTag, RowGroup
from ufo_spacy.filings.limits import MAX_GRID_SLOTS
from ufo_spacy.records import Cell, Table


def assign_positions(
    groups: Sequence[RowGroup], max_slot_count: int
) -> Iterator[tuple[CellTag, int, int, int]]:
    """Yield each cell with its row, its column and its effective rowspan.

    A cell takes the first free slot of its row, and a rowspan ends with its row group.
    """
    row_count = sum(map(len, groups))
    max_column_count = max_slot_count // max(row_count, 1)
    row = covered_slot_count = 0
    for group in groups:
        group_end = row + len(group)
        first_free_rows: list[int] = []
        for tags in group:
            col = 0
            for tag in tags:
                while col < len(first_free_rows) and first_free_rows[col] > row:
                    col += 1
                rowspan = 1 if tag.rowspan == 1 else min(tag.rowspan or row_count, group_end - row)
                end = col + tag.colspan
                covered_slot_count += rowspan * tag.colspan
                if covered_slot_count > max_slot_count or end > max_column_count:
                    raise ReadError(f"the tables span more than {MAX_GRID_SLOTS:,} grid slots")
                if rowspan > 1:
                    first_free_rows.extend([0] * (end - len(first_free_rows)))
                    for index in range(col, end):
                        first_free_rows[index] = max(first_free_rows[index], row + rowspan)
                yield tag, row, col, rowspan
                col = end
            row += 1


def get_spanned_rows(cell: Cell) -> range:
    return range(cell.row, cell.row + cell.rowspan)


def build_slot_grid(table: Table) -> list[list[Cell | None]]:
    """Build the cell at each `[row][col]`. Where spans overlap, the earlier cell has the slot."""
    grid: list[list[Cell | None]] = [[None] * table.n_cols for _ in range(table.n_rows)]
    for cell in reversed(table.cells):
        for row in grid[cell.row : cell.row + cell.rowspan]:
            row[cell.col : cell.col + cell.colspan] = [cell] * cell.colspan
    return grid
