"""Completes the header of a wide table that is printed in several parts, split by columns."""

import re
from itertools import dropwhile
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.tables.structure.column_headers import ColumnHeader
from ufo_spacy.tables.structure.rows import ParsedCell, Row

# A year or a date that is not the name of a fiscal period: 2024, 令和6年, 3月31日, 前年.
_DATE = re.compile(r"\d{4}|[\d元前当]\s?[年月]")


class TablePart(NamedTuple):
    """The classified `rows` of a table, its first `header`, and one cell per numeric column.

    `earlier_names` are the column labels of the parts that this one continues.
    """

    rows: list[Row]
    header: ColumnHeader
    numeric_cells: list[ParsedCell]
    earlier_names: frozenset[str] = frozenset()


def inherit_spanning_labels(part: TablePart, previous: TablePart) -> TablePart:
    """Return `part` with the period and unit labels that span all numbers of `previous`.

    `part` is returned unchanged unless it has the same rows and only new columns. A spanning label
    without a period or a unit is not inherited, since 報告セグメント (reportable segments) does not
    cover the adjustments that follow.
    """
    labels = [label for label in _find_spanning_labels(previous) if _has_period_or_unit(label.text)]
    header = part.header
    if not (labels and part.numeric_cells) or header.remarks or _find_spanning_labels(part):
        return part
    earlier_names = previous.earlier_names | _get_column_names(previous)
    names, row_names = _get_column_names(part), _get_row_names(part)
    has_new_columns = bool(names) and names.isdisjoint(earlier_names)
    has_same_rows = bool(row_names) and row_names == _get_row_names(previous)
    if not (has_new_columns and has_same_rows) or any(map(_has_period_or_unit, header.get_texts())):
        return part
    col, stop = part.numeric_cells[0].col, part.numeric_cells[-1].stop
    rows = [[replace(label, col=col, stop=stop)] for label in labels]
    return part._replace(header=ColumnHeader(rows + header.rows), earlier_names=earlier_names)


def _find_spanning_labels(part: TablePart) -> list[ParsedCell]:
    """Return the labels over all numeric columns of `part`, if it has several."""
    if len(part.numeric_cells) < 2:
        return []
    first_col, last_col = part.numeric_cells[0].col, part.numeric_cells[-1].col
    return [e for row in part.header.rows for e in row if e.col <= first_col and last_col < e.stop]


def _has_period_or_unit(text: str) -> bool:
    label = parse_label(text)
    return bool(label.units or find_period_names(label.name) or _DATE.search(label.name))


def _get_column_names(part: TablePart) -> set[str]:
    """Return the innermost label of each numeric column."""
    paths = (
        [name for label in part.header.get_labels(cell) if (name := parse_label(label.text).name)]
        for cell in part.numeric_cells
    )
    return {path[-1] for path in paths if path}


def _get_row_names(part: TablePart) -> list[str]:
    """Return the row labels, or an empty list if a second header follows the first body row."""
    rows = list(dropwhile(lambda row: row.kind != "body", part.rows))
    if any(row.kind != "body" for row in rows):
        return []
    return [parse_label(entry.text).name for row in rows for entry in row.entries if entry.is_label]
