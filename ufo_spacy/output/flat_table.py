"""Flattens a table to text with a single header row, for chunks, Markdown and CSV."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.document.grid import build_slot_grid
from ufo_spacy.output.labels import format_period, format_unit
from ufo_spacy.records import Cell, Fact, HeaderCell, Table, TableHeader, TableRow
from ufo_spacy.tables.structure.parser import get_structure

PATH_SEPARATOR = " > "
# A cell that spans rows is repeated in each of them, truncated to this length.
_MAX_REPEATED_LENGTH = 60
# A qualifier is a value's unit (単位) or period (期間). It is stated once if all values share it,
# else after the column name if the column's values do, else after each value.
_QUALIFIERS: dict[str, Callable[[Fact], str]] = {"単位": format_unit, "期間": format_period}
_WORD = re.compile(r"[^\s\d()\[\]:]+")


class FlatRow(Struct, frozen=True, gc=False):
    """One text and one cell id for each column. The id is empty where no cell starts.

    `path` holds the row's labels, after those of the rows that it is nested under.
    """

    texts: list[str]
    cell_ids: list[str]
    path: tuple[str, ...]


class FlatTable(Struct, frozen=True, gc=False):
    """Consecutive rows under one header. No text contains a line break.

    `context` holds the caption, and the remarks, unit and period that apply to all rows.
    `header_cell_ids` are the cells that `context` and `column_names` quote.
    """

    context: list[str]
    column_names: list[str]
    header_cell_ids: list[str]
    rows: list[FlatRow]


class _GridRow(NamedTuple):
    """`cells` are the filled cells that start in the row or span it."""

    info: TableRow
    cells: list[Cell]


class _RowGroup(NamedTuple):
    header: TableHeader
    header_rows: list[_GridRow]
    body_rows: list[_GridRow]


def flatten_table(table: Table) -> Iterator[FlatTable]:
    """Yield one flat table for each group of rows under the same header."""
    numbers: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in _complete_periods([fact for fact in table.facts if fact.kind == "number"]):
        numbers[fact.cell_id].append(fact)
    title = _get_title_lines(table)
    remarks: list[str] = []
    for header, header_rows, body_rows in _group_rows(table):
        remark_rows = [row for row in header_rows if row.info.kind == "remark"]
        header_cells = [cell for row in header.rows for cell in row]
        # Without remarks of its own, a group inherits those of the previous group.
        remarks = [cell.text for row in remark_rows for cell in row.cells] or remarks
        body_rows = _merge_indentation_columns(body_rows, header)
        cells = list({cell.cell_id: cell for row in body_rows for cell in row.cells}.values())
        column_names = {
            col: " / ".join(_join_lines(label.text) for label in _get_labels(header, col))
            for col in sorted({cell.col for cell in cells} | {cell.col for cell in header_cells})
        }
        shared_qualifiers, cell_qualifiers = _assign_qualifiers(cells, numbers, column_names)
        header_cell_ids = [cell.cell_id for row in header_rows for cell in row.cells]
        yield FlatTable(
            list(dict.fromkeys(map(_join_lines, filter(None, title + remarks))))
            + shared_qualifiers,
            list(column_names.values()),
            list(dict.fromkeys(header_cell_ids + [cell.cell_id for cell in header_cells])),
            [_flatten_row(row, column_names, cell_qualifiers) for row in body_rows],
        )


def _get_title_lines(table: Table) -> list[str]:
    lines = [table.caption] if table.caption and table.caption not in table.section else []
    if table.parent and table.facts:
        # The paths of a nested table's facts start with the labels of the cell that holds it.
        row_prefix = _find_common_prefix([fact.row_path for fact in table.facts])
        column_prefix = _find_common_prefix([fact.column_path for fact in table.facts])
        lines += map(PATH_SEPARATOR.join, (row_prefix, column_prefix))
    return lines


def _find_common_prefix(paths: list[tuple[str, ...]]) -> list[str]:
    levels = takewhile(lambda labels: len(set(labels)) == 1, zip(*paths, strict=False))
    return [labels[0] for labels in levels]


def _group_rows(table: Table) -> Iterator[_RowGroup]:
    """Group the rows by header. A header row that no header contains counts as a body row."""
    structure, grid = get_structure(table), build_slot_grid(table)
    infos = {info.index: info for info in structure.rows}
    pending: list[_GridRow] = []
    group: _RowGroup | None = None
    for index in sorted({cell.row for cell in table.cells if cell.text}):
        cells = {cell.cell_id: cell for cell in grid[index] if cell and cell.text}
        row = _GridRow(infos.get(index) or TableRow(index, "remark"), list(cells.values()))
        if row.info.kind in ("remark", "header"):
            pending.append(row)
            continue
        if pending or group is None:
            if group:
                yield group
            header = structure.headers[row.info.header_index]
            used_ids = {cell.cell_id for header_row in header.rows for cell in header_row}
            unused = [other for other in pending if not _is_used(other, used_ids)]
            if unused:
                yield _RowGroup(TableHeader(), [], unused)
            group = _RowGroup(header, [other for other in pending if _is_used(other, used_ids)], [])
            pending = []
        group.body_rows.append(row)
    if group:
        yield group
    if pending:
        yield _RowGroup(TableHeader(), [], pending)


def _is_used(row: _GridRow, header_cell_ids: set[str]) -> bool:
    return row.info.kind == "remark" or any(
        cell.cell_id in header_cell_ids for cell in row.cells if cell.row == row.info.index
    )


def _merge_indentation_columns(rows: list[_GridRow], header: TableHeader) -> list[_GridRow]:
    """Move the labels into one column, if they start in several only to show their nesting."""
    labels = [row.cells[0] for row in rows if row.cells[0].cell_id in row.info.label_cells]
    columns = {label.col for label in labels}
    if len(columns) < 2:
        return rows
    first, last = min(columns), max(columns)
    other_cell_count = sum(cell.col <= last for row in rows for cell in row.cells) - len(labels)
    if other_cell_count or any(first < cell.col <= last for row in header.rows for cell in row):
        return rows
    return [
        row._replace(
            cells=[replace(cell, col=first) if cell.col <= last else cell for cell in row.cells]
        )
        for row in rows
    ]


def _get_labels(header: TableHeader, col: int) -> Iterable[HeaderCell]:
    return {label.cell_id: label for label in header.get_labels(col)}.values()


def _complete_periods(facts: Sequence[Fact]) -> Iterator[Fact]:
    """Give a year-end balance its year's start, so that a column of both has one period."""
    starts = defaultdict(set)
    for fact in facts:
        if fact.period_start:
            starts[fact.period_end].add(fact.period_start)
    for fact in facts:
        candidates = starts[fact.period_end]
        is_incomplete = len(candidates) == 1 and not fact.period_start
        yield replace(fact, period_start=min(candidates)) if is_incomplete else fact


def _assign_qualifiers(
    cells: list[Cell], numbers: Mapping[str, list[Fact]], column_names: dict[int, str]
) -> tuple[list[str], dict[str, list[str]]]:
    """Return the shared qualifiers and each cell's. A column's are added to `column_names`."""
    shared: list[str] = []
    by_cell: defaultdict[str, list[str]] = defaultdict(list)
    numeric_cells = [cell for cell in cells if cell.cell_id in numbers]
    for title, format_qualifier in _QUALIFIERS.items():
        columns: defaultdict[int, dict[str, str]] = defaultdict(dict)
        for cell in numeric_cells:
            qualifiers = dict.fromkeys(filter(None, map(format_qualifier, numbers[cell.cell_id])))
            columns[cell.col][cell.cell_id] = ", ".join(qualifiers)
        distinct = {qualifier for column in columns.values() for qualifier in column.values()}
        if len(distinct) == 1:
            shared += [f"{title}: {qualifier}" for qualifier in distinct if qualifier]
            continue
        for col, column in columns.items():
            if len(distinct := set(column.values())) == 1:
                column_names[col] = _append_qualifiers(column_names[col], distinct)
            else:
                for cell_id, qualifier in column.items():
                    by_cell[cell_id].append(qualifier)
    return shared, by_cell


def _append_qualifiers(text: str, qualifiers: Iterable[str], row_labels: str = "") -> str:
    """Append in brackets each qualifier that neither `text` nor `row_labels` already states."""
    words = set(_WORD.findall(unicodedata.normalize("NFKC", f"{text} {row_labels}")))
    return text + "".join(f" [{item}]" for item in qualifiers if item and item not in words)


def _flatten_row(
    row: _GridRow, columns: Iterable[int], qualifiers: Mapping[str, list[str]]
) -> FlatRow:
    texts = {
        cell.col: _join_lines(
            cell.text if cell.row == row.info.index else _truncate_text(cell.text)
        )
        for cell in row.cells
    }
    label_columns = [cell.col for cell in row.cells if cell.cell_id in row.info.label_cells]
    labels = [texts[col] for col in label_columns]
    for cell in row.cells:
        if cell_qualifiers := qualifiers.get(cell.cell_id):
            texts[cell.col] = _append_qualifiers(texts[cell.col], cell_qualifiers, " ".join(labels))
    # An indented label such as その他 (other) means little without its parent rows.
    if labels and row.info.parents:
        texts[label_columns[0]] = PATH_SEPARATOR.join([*row.info.parents, labels[0]])
    cell_ids = {cell.col: cell.cell_id for cell in row.cells}
    return FlatRow(
        [texts.get(col, "") for col in columns],
        [cell_ids.get(col, "") for col in columns],
        (*row.info.parents, *labels),
    )


def _truncate_text(text: str) -> str:
    return text[:_MAX_REPEATED_LENGTH] + "…" * (len(text) > _MAX_REPEATED_LENGTH)


def _join_lines(text: str) -> str:
    return " ".join(text.split())
