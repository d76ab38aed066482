"""Builds a report's paragraphs and tables from its layout."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from ufo_spacy.document.cover import read_filing
from ufo_spacy.document.grid import assign_positions
from ufo_spacy.document.layout_tables import is_formula, is_layout_table
from ufo_spacy.document.sections import read_lines
from ufo_spacy.document.table_sections import assign_sections
from ufo_spacy.filings.ids import UniqueIds
from ufo_spacy.filings.layout import CellTag, Layout, TableTag
from ufo_spacy.filings.limits import MAX_GRID_SLOTS
from ufo_spacy.japanese.labels import normalize_label, truncate_label
from ufo_spacy.records import Cell, Report, Table

_GET_START = attrgetter("start")


def build_report(layout: Layout) -> Report:
    """Return the paragraphs and the tables of `layout`, with their sections and captions."""
    tables = _build_tables(layout)
    # A heading inside a layout table opens a section, but is not a paragraph. A formula has none.
    lines = read_lines(layout, [t for t in tables if not t.is_layout or is_formula(t.cells)])
    outermost = [tag for tag in layout.tables if tag.parent is None and tag.end > tag.start]
    paragraphs = (line for line in lines if not _is_within(line.start, outermost))
    headings = (line for line in lines if line.is_heading)
    boxed_sections = {line.section for line in headings if _is_within(line.start, outermost)}
    tables = list(assign_sections(tables, lines, boxed_sections))
    return Report(read_filing(layout), tuple(paragraphs), tuple(tables))


def _is_within(offset: int, tables: Sequence[TableTag]) -> bool:
    index = bisect_right(tables, offset, key=_GET_START)
    return index > 0 and offset < tables[index - 1].end


def _build_tables(layout: Layout) -> list[Table]:
    nested: defaultdict[int | None, list[TableTag]] = defaultdict(list)
    for tag in layout.tables:
        if tag.end > tag.start:
            nested[tag.parent].append(tag)
    # Generated cell ids are unique, unless the input has ids of its own.
    has_ids = any(c.cell_id for tag in layout.tables for g in tag.groups for r in g for c in r)
    table_ids, cell_ids = UniqueIds(), UniqueIds() if has_ids else str
    tables: list[Table] = []
    free_slot_count = MAX_GRID_SLOTS
    for index, tag in enumerate(layout.tables):
        table_id = table_ids(tag.table_id or f"t{index}")
        inner = nested.get(index, ())
        cells = tuple(
            [
                Cell(
                    cell_ids(cell.cell_id or f"{table_id}-r{row}c{col}"),
                    table_id,
                    row,
                    col,
                    rowspan,
                    cell.colspan,
                    _get_cell_text(layout.text, cell, inner)
                    if inner
                    else layout.text[cell.start : cell.end],
                    cell.start,
                    cell.end,
                    cell.indent,
                )
                for cell, row, col, rowspan in assign_positions(tag.groups, free_slot_count)
            ]
        )
        table = Table(
            table_id,
            section=(),
            caption=truncate_label(normalize_label(tag.caption)) if tag.caption else None,
            n_rows=sum(map(len, tag.groups)),
            n_cols=max([cell.col + cell.colspan for cell in cells], default=0),
            cells=cells,
            start=tag.start,
            end=tag.end,
            parent=None if tag.parent is None else _find_parent_cell(tables[tag.parent], tag),
            is_layout=is_layout_table(cells),
        )
        free_slot_count -= table.n_rows * table.n_cols
        tables.append(table)
    return tables


def _get_cell_text(text: str, cell: CellTag, inner: Sequence[TableTag]) -> str:
    """Return the text of `cell` without that of the tables nested in it."""
    first, last = (
        bisect_left(inner, offset, key=lambda tag: tag.start) for offset in (cell.start, cell.end)
    )
    pieces, position = [], cell.start
    for table in inner[first:last]:
        pieces.append(text[position : table.start])
        position = table.end
    pieces.append(text[position : cell.end])
    return "\n".join(filter(None, map(str.strip, pieces)))


def _find_parent_cell(outer: Table, inner: TableTag) -> str | None:
    """Return the id of the cell of `outer` that contains `inner`."""
    index = bisect_right(outer.cells, inner.start, key=lambda cell: cell.start) - 1
    is_inside = index >= 0 and outer.cells[index].end >= inner.end
    return outer.cells[index].cell_id if is_inside else None
