"""Computes the structure of each table, and the label paths of its values."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.document.captions import is_dateline, is_remark, parse_title
from ufo_spacy.japanese.values import read_cell
from ufo_spacy.records import Table, TableStructure
from ufo_spacy.tables.structure.column_headers import ColumnHeader, Texts
from ufo_spacy.tables.structure.disambiguation import disambiguate_paths
from ufo_spacy.tables.structure.header_paths import ValueCell
from ufo_spacy.tables.structure.inner_subtotals import assign_subtotal_labels
from ufo_spacy.tables.structure.row_types import classify_rows
from ufo_spacy.tables.structure.rows import parse_rows
from ufo_spacy.tables.structure.secondary_labels import assign_secondary_labels
from ufo_spacy.tables.structure.spanning_values import assign_spanned_labels
from ufo_spacy.tables.structure.table_reader import TableReader

# A title is a short phrase that ends in a noun.
_INNER_TITLE = re.compile("[^。、]{1,30}[^。、ぁ-ん]")
_MAX_LEAD_IN_LINE_COUNT = 4
_MAX_LEAD_IN_LENGTH = 6000


class ParsedTable(NamedTuple):
    """A `table` with its structure and final caption, and the input of the fact builder.

    `header` is the table's last column header. `lead_in_lines` are the caption from the prose
    and the last lines before the table. `previous_id` names the table before it at the same
    nesting level, and `is_adjacent` says that at most units and dates separate the two.
    In a nested table, the paths of `value_cells` start with those of the enclosing cell.
    """

    table: Table
    value_cells: Sequence[ValueCell] = ()
    header: ColumnHeader = ColumnHeader([])
    lead_in_lines: Sequence[str] = ()
    previous_id: str | None = None
    is_adjacent: bool = False


def get_structure(table: Table) -> TableStructure:
    """Return the stored structure of `table`, or compute one from its cells if it has none."""
    if table.structure is not None:
        return table.structure
    return next(parse_tables([table], "")).table.structure or TableStructure()


def parse_tables(tables: Sequence[Table], text: str) -> Iterator[ParsedTable]:
    """Parse `tables` in reading order. `text` is the document text that their offsets index."""
    holder_ids = {table.parent for table in tables}
    holding_table_ids = _find_holding_tables(tables)
    holders: dict[str | None, ValueCell] = {}
    last_by_level: dict[str | None, tuple[Table, TableReader]] = {}
    for table in tables:
        if table.is_layout:
            yield ParsedTable(replace(table, structure=TableStructure()))
            continue
        holder = holders.get(table.parent)
        level = table.parent if holder else None
        previous, previous_reader = last_by_level.get(level, (None, None))
        start = previous.end if previous else holder.entry.cell.start if holder else 0
        lines = _get_lead_in_lines(text, start, table.start)
        previous_id = previous.table_id if previous else None
        is_adjacent = previous is not None and all(map(is_remark, lines))
        is_same_section = previous is not None and previous.section == table.section
        is_related = (is_adjacent or is_same_section) and not any(map(is_dateline, lines))
        continued = previous_reader if is_related and is_adjacent else None
        reader = _create_reader(table, continued)
        if previous_reader and is_related and not is_adjacent:
            reader.inherit_periods(previous_reader)
        reader.read_rows(continued, has_lead_in=bool(lines))
        paths = reader.paths
        value_cells = paths.value_cells
        if reader.has_split_columns:
            value_cells = assign_subtotal_labels(value_cells)
        value_cells = disambiguate_paths(value_cells)
        if paths.has_shared_values:
            value_cells = assign_spanned_labels(value_cells)
        if holder:
            outer_labels = holder.row_labels + _find_inner_title(holder, lines)
            value_cells = [
                replace(
                    cell,
                    row_labels=outer_labels + cell.row_labels,
                    column_labels=holder.column_labels + cell.column_labels,
                )
                for cell in value_cells
            ]
        value_cells = assign_secondary_labels(value_cells)
        if table.table_id in holding_table_ids:
            holders |= {
                cell_id: cell
                for cell in (*value_cells, *paths.holding_labels)
                if (cell_id := cell.entry.cell.cell_id) in holder_ids
            }
        structure = TableStructure(
            tuple(paths.row_records),
            tuple([header.to_record() for header in paths.headers or [paths.header]]),
            previous_id if is_adjacent else None,
            reader.is_continuation,
        )
        last_by_level[level] = (table, reader)
        lines.insert(0, table.caption or "")
        table = replace(table, caption=reader.title or table.caption, structure=structure)
        yield ParsedTable(table, value_cells, paths.header, lines, previous_id, is_adjacent)


def _find_inner_title(holder: ValueCell, lines: Sequence[str]) -> Texts:
    """Return the last of the `lines` above a table in the cell `holder`, if it is a title."""
    *above, line = [line for line in lines if not is_remark(line)] or [""]
    is_wrapped = above and not above[-1].endswith(("。", ")", "）"))
    if holder.entry.is_label or is_wrapped or not _INNER_TITLE.fullmatch(line):
        return ()
    title = parse_title(line) if read_cell(line).form == "text" else None
    # As in any other label, brackets stay.
    return (line if line.startswith(("(", "（")) else title,) if title else ()


def _find_holding_tables(tables: Sequence[Table]) -> set[str]:
    """Return the ids of the tables that contain another. Each is directly before its first one."""
    return {outer.table_id for outer, inner in pairwise(tables) if inner.start < outer.end}


def _create_reader(table: Table, previous: TableReader | None) -> TableReader:
    has_header = previous and previous.paths.header.rows and previous.column_count == table.n_cols
    previous_rows = previous.rows if previous and has_header else ()
    return TableReader(classify_rows(parse_rows(table), previous_rows), table.n_cols)


def _get_lead_in_lines(text: str, start: int, end: int) -> list[str]:
    """Return the last lines of `text[start:end]`, from the last statutory heading (【】) on."""
    start = max(start, end - _MAX_LEAD_IN_LENGTH)
    tail = text[max(text.rfind("【", start, end), start) : end]
    lines = tail.strip("\n").rsplit("\n", _MAX_LEAD_IN_LINE_COUNT)[-_MAX_LEAD_IN_LINE_COUNT:]
    return list(filter(None, lines))
