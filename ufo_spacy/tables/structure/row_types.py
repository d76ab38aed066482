"""Classifies a table's rows as remarks, header rows or body rows.

The positions of the numbers decide most cases and the cell roles decide the rest, so a wrong
role can misplace a label but never a number.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from ufo_spacy.document.captions import is_dateline
from ufo_spacy.document.headings import BRACKETED, is_period_line
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.tables.structure.body_header_rules import BODY_HEADER_RULES
from ufo_spacy.tables.structure.cell_repair import YEAR, reclassify_cells
from ufo_spacy.tables.structure.header_rules import (
    HeaderCandidate,
    apply_rules,
    has_unit_or_period,
    is_stub_header,
)
from ufo_spacy.tables.structure.inferred_indents import infer_indents
from ufo_spacy.tables.structure.label_columns import mark_labels
from ufo_spacy.tables.structure.row_hints import MIN_INDENT
from ufo_spacy.tables.structure.rows import Row
from ufo_spacy.tables.structure.shape import TableShape, measure_shape
from ufo_spacy.tables.structure.top_header_rules import TOP_HEADER_RULES

# A year, with an optional suffix: 2028年, 2020(基準年) ("base year"), 2030※1.
_YEAR_LABEL = re.compile(rf"{YEAR.pattern}(?:\s*[(（][^\d()（）]+[)）]|\s*[※*＊]\d?|年度?)*")
# 2024年3月31日現在 is "as of 31 March 2024".
_AS_OF = re.compile(r"[(（]?[\w\s]{6,16}日\s?現在[)）]?")
# A kind of affiliate in brackets: (連結子会社), "consolidated subsidiaries".
_GROUP_NAME = re.compile(r"[(（\[［〔<＜【].{0,12}[子親連係用]会社")
_COVER_TITLE = "【表紙】"


def classify_rows(rows: list[Row], previous_rows: Sequence[Row] = ()) -> list[Row]:
    """Return `rows` with `kind` set on each row and `is_label` on each cell.

    `previous_rows` are the classified rows of a table that this one may continue.
    """
    if not rows:
        return rows
    rows = reclassify_cells(rows)
    first_value_row = next((row for row in rows[:-1] if row.has_values), None)
    if first_value_row and _is_year_row(first_value_row):
        first_value_row.has_values = False
    shape = measure_shape(rows)
    _align_unit_rows(rows, shape)
    previous_body = [row for row in previous_rows if row.kind == "body"]
    rows = _assign_kinds(rows, shape, previous_rows)
    _mark_titles(rows, shape)
    mark_labels(rows, shape, previous_body)
    _move_values_below_headings(rows)
    infer_indents(rows)
    return rows


def _move_values_below_headings(rows: list[Row]) -> None:
    """Move a text that starts beside a bracketed heading, and spans the next row, to that row."""
    for row, below in pairwise(rows):
        if below.spanning and below.has_values and not row.has_values and row.kind == "body":
            heading, *others = row.entries
            is_heading = heading.cell.rowspan == 1 and BRACKETED.fullmatch(
                to_half_width(heading.text)
            )
            if is_heading and all(
                entry.cell.rowspan > 1 and not entry.is_label for entry in others
            ):
                below.entries = sorted(below.entries + others, key=attrgetter("col"))
                below.spanning = [entry for entry in below.spanning if entry not in others]
                del row.entries[1:]


def _align_unit_rows(rows: list[Row], shape: TableShape) -> None:
    """Extend a unit that is over no numbers to the column of numbers directly to its left."""
    for row in rows:
        if row.has_only_units():
            for entry in row.entries:
                if entry.col - 1 in shape.numeric_cols and not shape.spans_numbers(entry):
                    entry.col -= 1


def _assign_kinds(
    unclassified: list[Row], shape: TableShape, previous_rows: Sequence[Row]
) -> list[Row]:
    is_in_body = any(
        row.kind == "body" and _are_alike(row, unclassified[0]) for row in previous_rows[-3:]
    )
    previous_texts = {e.text for row in previous_rows if row.kind == "header" for e in row.entries}
    rows: list[Row] = []
    header_texts: set[str] = set()
    last_header: Row | None = None
    for row, below in zip(unclassified, [*unclassified[1:], None], strict=True):
        header_above = rows[-1] if rows and rows[-1].kind == "header" else None
        rows.append(row)
        if row.has_values:
            is_in_body = True
        elif (is_in_body or (last_header and _heads_rows(row, below))) and _is_label_with_units(
            row, shape
        ):
            rows.insert(-1, Row(row.entries[1:], [], kind="header"))
            del row.entries[1:]
        elif _is_remark_row(row, shape, is_first=not (last_header or is_in_body)):
            row.kind = "remark"
        elif _is_lone_label(row, shape):
            continue
        elif last_header and _is_spanning_heading(row, last_header, bool(header_above)):
            is_in_body = True
        elif apply_rules(
            BODY_HEADER_RULES if is_in_body else TOP_HEADER_RULES,
            HeaderCandidate(row, shape, header_above, header_texts, previous_texts),
        ):
            row.kind, last_header = "header", row
            if is_in_body and not header_above:
                _drop_text_beside_units(row, shape)
            header_texts.update(entry.text for entry in row.entries)
        else:
            is_in_body = True
    return rows


def _mark_titles(rows: list[Row], shape: TableShape) -> None:
    """Mark a lone label or an as-of date as a remark if a header follows it."""
    if len(rows[0].entries) == 1 and rows[0].entries[0].text == _COVER_TITLE:
        rows[0].kind = "remark"
    for row, below in zip(rows[-2::-1], rows[:0:-1], strict=True):
        is_title = below.kind == "remark" or (below.kind == "header" and not below.has_only_units())
        if is_title and row.kind == "body" and not row.has_values and _is_lone_label(row, shape):
            row.kind = "remark"
        elif is_title and row is rows[0] and below.entries[0].col < row.entries[0].col:
            is_as_of = len(row.entries) == 1 and _AS_OF.fullmatch(row.entries[0].text)
            row.kind = "remark" if is_as_of else row.kind


def _drop_text_beside_units(row: Row, shape: TableShape) -> None:
    """Keep only the units of a row that also has the first lines of the next row's text."""
    units = [entry for entry in row.entries if shape.spans_numbers(entry)]
    is_unlabeled = row.entries[0].col > shape.first_col
    if units and is_unlabeled and all(entry.content.form == "unit" for entry in units):
        row.entries = units


def _is_label_with_units(row: Row, shape: TableShape) -> bool:
    """Return whether `row` has a row label, and beside it only the units of the values below."""
    first, *others = row.entries
    are_units = all(e.content.form == "unit" and shape.spans_numbers(e) for e in others)
    return bool(others) and are_units and not shape.spans_numbers(first)


def _heads_rows(row: Row, below: Row | None) -> bool:
    """Return whether the first cell of `row` names a group, spans rows or is above an indent."""
    first = row.entries[0]
    if _GROUP_NAME.match(first.text):
        return True
    if first.cell.rowspan > 1 or not below:
        return first.cell.rowspan > 1
    lower = below.entries[0]
    is_indented = lower.col == first.col and lower.cell.indent - first.cell.indent >= MIN_INDENT
    return is_indented and first.cell.indent > 0 and not is_stub_header(first)


def _is_lone_label(row: Row, shape: TableShape) -> bool:
    first = row.entries[0]
    is_alone = len(row.entries) == 1 and not row.spanning and first.cell.rowspan == 1
    return is_alone and first.col == shape.first_col


def _is_spanning_heading(row: Row, header: Row, follows_header: bool) -> bool:
    """Return whether `row` is one label across several columns: (子会社), "subsidiaries"."""
    first = row.entries[0]
    is_label = len(row.entries) == 1 and not row.spanning and not has_unit_or_period(first)
    # Further down, a label to the right of the row labels may open a new header.
    is_aligned = follows_header or first.col < header.entries[0].stop
    spanned_count = sum(first.col <= entry.col < first.stop for entry in header.entries)
    return is_label and is_aligned and spanned_count > 2


def _is_remark_row(row: Row, shape: TableShape, is_first: bool) -> bool:
    """Return whether `row` is a unit or a date for the whole table, with an optional title."""
    *others, last = row.entries
    if len(others) > 1 or (others and others[0].cell.rowspan > 1):
        return False
    if last.content.form == "unit":
        if others and others[0].content.form == "unit":
            return False
        is_titled = not others or others[0].col == shape.first_col or is_dateline(others[0].text)
        return is_titled and ("単位" in last.text or is_first)
    is_as_of = is_dateline(last.text) and not is_period_line(parse_label(last.text).name)
    return is_first and not others and is_as_of and len(shape.numeric_cols) != 1


def _is_year_row(row: Row) -> bool:
    last = row.entries[-1]
    if last.content.form == "values" and not last.text.startswith(("19", "20")):
        return False
    values = [entry for entry in row.entries if entry.content.form.endswith("values")]
    is_header = len(values) > 1 or row.entries[0].text == "年度"
    return is_header and all(_YEAR_LABEL.fullmatch(entry.text) for entry in values)


def _are_alike(body_row: Row, row: Row) -> bool:
    """Return whether both rows have dates or notes, and the same form of cell in each column."""
    forms, other_forms = ([(e.col, e.content.form) for e in r.entries] for r in (body_row, row))
    return forms == other_forms and any(form in ("date", "notes") for _, form in forms)
