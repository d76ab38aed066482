"""Reclassifies the cells whose column shows that their text alone is misleading."""

import re

from msgspec.structs import replace

from ufo_spacy.japanese.dates import parse_short_date
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import is_note_start
from ufo_spacy.japanese.units import CURRENCIES
from ufo_spacy.japanese.values import CellContent, Form, Value, read_cell
from ufo_spacy.tables.structure.dated_events import complete_months
from ufo_spacy.tables.structure.rows import ParsedCell, Row, reparse_values
from ufo_spacy.tables.structure.unit_cells import merge_unit_cells

YEAR = re.compile(r"(?:19|20)\d\d")
_ITEM_NUMBER = re.compile(r"([(（])?(\d{1,2})[)）.．]?")
# 注記 heads a column of references to the notes.
_NOTE_COLUMN_NAMES = ("注記", "注記番号", "注記No.")
# (連結子会社), "consolidated subsidiaries", as the first line of a label heads the rows below too.
_GROUP_HEADING = re.compile(
    r"([(（《〔［＜<\[][^\n()（）]{0,12}[子親連係用]会社等?[)）》〕］＞>\]])\n(.+)", re.DOTALL
)
# Words that cannot start a label: "other than", "and", and the end of a hedge method's name.
_CONTINUATION_WORDS = ("以外の", "及び", "および", "処理方法")
# Words that cannot end a label: "of which", "of", "and".
_UNFINISHED_ENDINGS = ("のうち", "及び", "および", "、", "に係る", "に対する")
# A line of a table of contents ends in leader dots.
_LEADER = re.compile(r"[…‥・･.．]{4,}\s*$")
_BULLETS = "・○●■◆"
_ITEM_MARKER = re.compile(rf"[①-⑳{_BULLETS}]|[※＊*]\d\d?[.．]?|[(（]\d\d?[)）]|\d\d?[.．]")
_MAX_MARKER_LENGTH = 4
_PAGE_HEADERS = ("頁", "ページ")
_BRACKETED = re.compile(r"[(（][^\n]*[)）]")


def reclassify_cells(rows: list[Row]) -> list[Row]:
    """Return `rows` with false values demoted to text, and split cells merged."""
    complete_months(rows)
    _demote_note_references(rows)
    value_first_rows = [r for r in rows if r.entries[0].content.form == "values" and not r.spanning]
    if value_first_rows:
        _demote_item_numbers(value_first_rows)
        _demote_date_labels(value_first_rows)
        _demote_exchange_bases(value_first_rows)
    _demote_footnote_numbers(rows)
    _drop_page_numbers(rows)
    _rename_yen_column(rows[0])
    rows = _merge_later_lines(merge_unit_cells(rows))
    repaired: list[Row] = []
    for row in rows:
        if repaired and row.entries[0].text.startswith(_CONTINUATION_WORDS):
            _merge_label_lines(repaired[-1], row)
        if len(row.entries[0].text) <= _MAX_MARKER_LENGTH:
            _merge_item_marker(row)
        first = row.entries[0]
        if first.content.form == "date" and len(row.entries) > 2:
            _merge_dated_balance(row)
        elif row.has_values and first.col == 0 and not row.spanning:
            if first.text == "円":
                # As a row label, yen is the subject of the row and not its unit.
                _rename_yen(first)
            elif first.content.form == "unit" and row.entries[1].content.form == "values":
                # Any other unit in that position, such as 千米ドル, is both.
                first.text = f"{first.text}\n({first.text})"
                first.content = read_cell(first.text)
            elif match := _GROUP_HEADING.match(first.text):
                heading = replace(first, cell=replace(first.cell, rowspan=1), text=match[1])
                repaired.append(Row([heading], []))
                first.text = match[2]
        repaired.append(row)
    return repaired


def _rename_yen(entry: ParsedCell) -> None:
    """Spell 円 as the name of the currency, which unlike a unit does not override a unit note."""
    entry.text, entry.content = "日本円", read_cell("日本円")


def _rename_yen_column(top_row: Row) -> None:
    """Beside the name of another currency in `top_row`, yen is the subject of its column."""
    for entry in top_row.entries:
        if entry.text == "円" and any(parse_label(e.text).currency for e in top_row.entries):
            _rename_yen(entry)


def _merge_label_lines(upper_row: Row, lower_row: Row) -> None:
    """Append the second line of a label to its first, if each is in a row of its own."""
    upper, lower = upper_row.entries[0], lower_row.entries[0]
    is_split = upper.col == lower.col and len(upper_row.entries) > 1 and len(lower_row.entries) > 1
    if is_split and not upper_row.has_values and upper.cell.rowspan == 1 and upper.cell.row > 0:
        upper.text += lower_row.entries.pop(0).text


def _merge_dated_balance(row: Row) -> None:
    """Merge a date with the balance (残高) beside it, so that it does not head the movements."""
    date, label = row.entries[:2]
    if label.text.endswith("残高") and date.cell.rowspan == 1:
        label.text, label.col = f"{date.text}\n{label.text}", date.col
        del row.entries[0]


def _merge_item_marker(row: Row) -> None:
    """Merge a marker in a cell of its own, such as ③ or ※1, with the label that follows it."""
    marker, *others = row.entries
    if not (others and marker.cell.rowspan == 1 and not row.spanning):
        return
    label = others[0]
    is_title = marker.content.form == "notes" and label.stop - label.col > 2
    is_label = label.content.form == "text" and (
        len(others) > 1 or is_title or marker.text in _BULLETS
    )
    if is_label and marker.content.form != "values" and _ITEM_MARKER.fullmatch(marker.text):
        label.text, label.col = f"{marker.text} {label.text}", marker.col
        row.entries = others


def _merge_later_lines(rows: list[Row]) -> list[Row]:
    """Append a row that only holds a further line of the label above to that label.

    Such a row is spanned by the values above, or is in brackets. A bracketed label alone is a
    heading, unless the table ends in such lines.
    """
    ends_in_brackets = len(rows) > 3 and _is_bracketed(rows[-1]) and _is_bracketed(rows[-3])
    merged = rows[:1]
    for row in rows[1:]:
        if row.has_values or not merged[-1].has_values:
            merged.append(row)
            continue
        upper_row, lower = merged[-1], row.entries[0]
        if lower.content.form == "text" and not lower.has_nested_table():
            upper_by_col = {entry.col: entry for entry in upper_row.entries}
            upper = upper_by_col.get(lower.col)
            is_spanned = len(row.entries) == 1 and _are_values_spanning(upper_row, row)
            is_remark = _is_bracketed(row) and (len(row.entries) > 1 or ends_in_brackets)
            is_unfinished = (
                upper and len(row.entries) == 1 and upper.text.endswith(_UNFINISHED_ENDINGS)
            )
            if (
                upper
                and upper.content.form in ("text", "date")
                and (is_spanned or is_remark or is_unfinished)
            ):
                upper.text += f"\n{lower.text}"
                row.spanning = [*row.spanning, upper]
                row.entries = [e for e in row.entries[1:] if not _merge_unit(e, upper_by_col)]
        if row.entries:
            merged.append(row)
    return merged


def _merge_unit(entry: ParsedCell, upper_by_col: dict[int, ParsedCell]) -> bool:
    upper = upper_by_col.get(entry.col)
    is_unit = entry.content.form == "unit"
    return bool(is_unit and upper and reparse_values(upper, upper.text + entry.text))


def _are_values_spanning(upper_row: Row, row: Row) -> bool:
    return all(e in row.spanning for e in upper_row.entries if e.content.form == "values")


def _is_bracketed(row: Row) -> bool:
    return all(
        e.content.form in ("text", "unit") and _BRACKETED.fullmatch(e.text) for e in row.entries
    )


def _drop_page_numbers(rows: list[Row]) -> None:
    """Remove the page numbers of a table of contents."""
    value_rows = [row for row in rows if row.has_values]
    if not value_rows or not all(
        len(row.entries) <= 4 and len(row.entries[-1].text) <= 3 for row in value_rows
    ):
        return
    texts = (e.text for row in rows for e in row.entries[:-1])
    leader_count = sum(bool(_LEADER.search(text[-8:])) for text in texts)
    is_titled = any(e.text in _PAGE_HEADERS for row in rows[:1] for e in row.entries[-1:])
    if is_titled or 2 * leader_count > len(value_rows):
        for row in value_rows:
            row.entries[1:] = [e for e in row.entries[1:-1] if e.content.form != "values"]
            _demote_value(row.entries[0], row)


def _demote_value(entry: ParsedCell, row: Row, form: Form = "text") -> None:
    entry.content = CellContent(form, (Value(entry.cell.text, "text"),))
    row.has_values = any(other.content.form == "values" for other in row.entries)


def _demote_note_references(rows: list[Row]) -> None:
    """Demote the numbers in a column of references to the notes."""
    note_col = None
    for row in rows:
        if note_col is None and row.has_values:
            return
        for entry in row.entries:
            if entry.col == note_col and entry.stop == note_col + 1:
                if entry.text[:1].isdigit():
                    _demote_value(entry, row, "notes")
            elif (
                entry.text[:1] == "注"
                and entry.col
                and parse_label(entry.text).name in _NOTE_COLUMN_NAMES
            ):
                note_col = entry.col


def _demote_item_numbers(rows: list[Row]) -> None:
    """Demote (1), or 1, 2, 3 down the first column, where it numbers the text beside it."""
    numbered = [
        (row, match)
        for row in rows
        if len(row.entries) > 1 and row.entries[1].content.form in ("text", "notes")
        if (match := _ITEM_NUMBER.fullmatch(row.entries[0].text))
    ]
    numbers = [int(match[2]) for _, match in numbered]
    # The list starts at 2 if the first item is written (注)1.
    is_list = (
        len(numbers) > 1 and numbers[0] < 3 and numbers == [*range(numbers[0], numbers[-1] + 1)]
    )
    for row, match in numbered:
        if is_list or match[1] or row.entries[-1].text.endswith("。"):
            _demote_value(row.entries[0], row)


def _demote_exchange_bases(rows: list[Row]) -> None:
    """Demote one unit of a foreign currency (1米ドル), which labels the rates beside it."""
    for row in rows:
        first = row.entries[0]
        value = first.content.values[0]
        is_foreign = value.unit and value.unit.name in CURRENCIES and value.unit.name != "JPY"
        if is_foreign and value.number == 1 and not first.col and len(row.entries) > 1:
            _demote_value(first, row)


def _demote_footnote_numbers(rows: list[Row]) -> None:
    """Demote the numbers of a table of footnotes, which starts with (注) and ends in sentences."""
    if rows[0].entries[-1].text.endswith("。") and is_note_start(rows[0].entries[0].text):
        for row in rows:
            for entry in row.entries[:2] if row.entries[-1].text.endswith("。") else ():
                if entry.content.form == "values":
                    _demote_value(entry, row, "notes")


def _demote_date_labels(rows: list[Row]) -> None:
    """Demote a first column that holds only years, or months written as 2020.4."""
    rows = [row for row in rows if len(row.entries) > 1 and row.entries[0].col == 0]
    # A month of one or two digits belongs to the year above it.
    texts = [row.entries[0].text for row in rows if len(row.entries[0].text) > 2]
    if len(texts) > 1 and all(YEAR.fullmatch(text) or parse_short_date(text) for text in texts):
        for row in rows:
            _demote_value(row.entries[0], row)
