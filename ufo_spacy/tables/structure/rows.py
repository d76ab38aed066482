"""Parses a table into rows of filled cells."""

import re
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.units import parse_unit
from ufo_spacy.japanese.values import CellContent, read_cell
from ufo_spacy.records import Cell, Table

_YEAR_COUNT = re.compile(r"\d{1,2}(?:[.．]\d+)?")
# 百万円の減少 is "a decrease of so many million yen".
_CHANGE_SUFFIX = re.compile("(?<=円)の(?:増加|減少)$")
# ％ 他 is "per cent, among other rates".
_AMONG_OTHERS = re.compile(r"(?<=[%％])\s*(?:他|ほか|等)$")
# A cell with one of these characters only connects its neighbours.
_CONNECTORS = frozenset(":：、・")
_RANGE_SIGNS = frozenset("~～〜")
_BRACKETS = frozenset("()（）[]［］")
_YEAR = r"(?:\d{4}|(?:昭和|平成|令和)[\d元]{1,2})年"
# The start of a date, which may follow 自 (from) or 至 (to), and what can come after each ending.
_DATE_START = re.compile(rf"[(（]?(?:[自至]|[自至]?{_YEAR}(?:\s?\d\d?月)?)")
_DATE_RESTS = {
    **dict.fromkeys("自至", re.compile(rf"{_YEAR}.{{0,9}}")),
    "年": re.compile(r"\d\d?月(?:\s?\d\d?日)?[)）]?"),
    "月": re.compile(r"\d\d?日[)）]?"),
}


class ParsedCell(Struct, eq=False, gc=False):
    """A filled cell and its parsed content, over the columns in `range(col, stop)`.

    For a ditto mark, `text` is that of the cell above. A corner is the header cell over the row
    labels: its unit or date applies to the whole table.
    """

    cell: Cell
    text: str
    content: CellContent
    col: int
    stop: int
    is_label: bool = False
    is_corner: bool = False

    def has_nested_table(self) -> bool:
        return len(self.cell.text) < self.cell.end - self.cell.start


class Row(Struct, eq=False, gc=False):
    """`entries` start in the row, and `spanning` extend into it from a row above."""

    entries: list[ParsedCell]
    spanning: list[ParsedCell]
    kind: Literal["remark", "header", "body"] = "body"
    has_values: bool = False

    def has_only_units(self) -> bool:
        return are_units(self.entries)


def are_units(entries: list[ParsedCell]) -> bool:
    return entries[0].content.form == "unit" and all(e.content.form == "unit" for e in entries)


def parse_rows(table: Table) -> list[Row]:
    """Return the rows of `table` in which a filled cell starts."""
    rows: list[Row] = []
    previous_by_col: dict[int, str] = {}
    spanning: list[ParsedCell] = []
    header_cols: set[int] = set()
    filled = [cell for cell in table.cells if cell.end > cell.start]
    texts = {cell.text for cell in filled}
    if not texts.isdisjoint(_CONNECTORS) or "…" in "".join(texts):
        filled = [cell for cell in filled if not _is_connector(cell)]
    has_brackets, has_ranges = not texts.isdisjoint(_BRACKETS), not texts.isdisjoint(_RANGE_SIGNS)
    for index, cells in groupby(filled, key=attrgetter("row")):
        entries: list[ParsedCell] = []
        has_values = has_spans = follows_plain_cell = False
        for cell in cells:
            text, col = cell.text, cell.col
            content = read_cell(text)
            form = content.form
            if cell.rowspan > 1:
                has_spans = True
            if follows_plain_cell and form == "values" and text[-1] not in "月千万":
                # Most cells are a number after a label or a number, and merge with neither.
                entries.append(ParsedCell(cell, text, content, col, col + cell.colspan))
                previous_by_col[col], has_values = text, True
                follows_plain_cell = text[-1] not in _DATE_RESTS
                continue
            if form == "ditto":
                text = previous_by_col.get(col, text)
                content = read_cell(text)
            elif form != "values" and entries and text[:1] in "%％":
                text = _AMONG_OTHERS.sub("", text)
                content = read_cell(text)
            previous_by_col[col] = text
            entry = ParsedCell(cell, text, content, col, col + cell.colspan)
            if not (entries and _merge_with_previous(entries, entry, header_cols)):
                entries.append(entry)
            last = entries[-1]
            if last.text[-1:] == "月" and len(entries) > 1:
                _merge_months(entries)
            has_values = has_values or entry.content.form == "values"
            follows_plain_cell = last.content.form != "affix" and last.text[-1:] not in _DATE_RESTS
        if has_ranges:
            entries = _merge_ranges(entries)
            has_values = any(entry.content.form == "values" for entry in entries)
        if not entries:
            continue
        if has_brackets:
            # A bracket that no value has absorbed only encloses its neighbours.
            entries = [entry for entry in entries if entry.text not in _BRACKETS] or entries
        if not has_values:
            header_cols.update([entry.col for entry in entries])
        if spanning:
            spanning = [entry for entry in spanning if entry.cell.row + entry.cell.rowspan > index]
        rows.append(Row(entries, spanning, "body", has_values))
        if has_spans:
            spanning = spanning + [entry for entry in entries if entry.cell.rowspan > 1]
    return rows


def has_column_labels(rows: list[Row]) -> bool:
    """Return whether the classified `rows` include a header row with more than units."""
    return not all(map(Row.has_only_units, [row for row in rows if row.kind == "header"]))


def reparse_values(entry: ParsedCell, text: str) -> bool:
    """Parse `entry` as `text` if that gives the same number of values. Return whether it does."""
    content, old_values = read_cell(text), entry.content.values
    is_named = entry.content.form == "named values"
    is_values = content.form == "values" or (
        content.form == "named values" and (is_named or _CHANGE_SUFFIX.search(text))
    )
    if not is_values or len(content.values) != len(old_values):
        return False
    form = content.form if is_named else "values"
    pairs = zip(content.values, old_values, strict=True)
    values = tuple(replace(value, text=old.text) for value, old in pairs)
    entry.text, entry.content = text, CellContent(form, values, content.notes)
    return True


def _merge_with_previous(
    entries: list[ParsedCell], entry: ParsedCell, header_cols: set[int]
) -> bool:
    """Merge a sign, a bracket or a unit in a cell of its own with its value."""
    previous, form = entries[-1], entry.content.form
    if previous.text[-1:] in _DATE_RESTS and _is_split_date(previous.text, entry.text):
        _set_text(previous, previous.text + entry.text)
        previous.stop = entry.stop
        return True
    if form == "values":
        if previous.content.form == "affix" and reparse_values(entry, previous.text + entry.text):
            entries[-1] = entry
            return True
        if entry.content.values[0].magnitude and not entry.content.values[0].unit:
            _move_currency(previous, entry)
    elif previous.content.form == "values" and entry.text[1:].endswith(tuple("(（[［")):
        # In 1,750|百万円(|131.0|％), the unit ends one value and the bracket opens the next.
        if parse_unit(entry.text[:-1]) and reparse_values(
            previous, previous.text + entry.text[:-1]
        ):
            entry.text, entry.content = entry.text[-1], read_cell(entry.text[-1])
    elif len(previous.content.values) > 1 and "\n" in entry.text and _merge_lines(previous, entry):
        return True
    elif previous.content.form.endswith("values") and _is_suffix(entry, header_cols):
        # After an amount or a dash, 年 means "per annum" and belongs to the rate that follows.
        is_per_annum = entry.text == "年" and not _YEAR_COUNT.fullmatch(previous.text)
        return is_per_annum or reparse_values(previous, previous.text + entry.text)
    return False


def _merge_lines(amounts: ParsedCell, units: ParsedCell) -> bool:
    """Merge stacked `units` with stacked `amounts`, and return whether their lines pair up."""
    lines, unit_lines = amounts.text.split("\n"), units.text.split()
    if len(lines) != len(unit_lines) or any(read_cell(u).form != "unit" for u in unit_lines):
        return False
    return reparse_values(amounts, "\n".join(map("".join, zip(lines, unit_lines, strict=True))))


def _move_currency(previous: ParsedCell, amount: ParsedCell) -> None:
    """Move a currency that `previous` has absorbed to the `amount` after it: 250|USD|2,272千."""
    sign = previous.text.removeprefix(previous.cell.text)
    is_sign = sign != previous.text and sign.isascii() and sign.isalpha()
    if is_sign and reparse_values(amount, f"{sign} {amount.text}"):
        _set_text(previous, previous.cell.text)


def _is_split_date(start: str, rest: str) -> bool:
    """Return whether `rest` continues a date that is split over cells: 2024年|3月|31日."""
    match = _DATE_START.fullmatch(start)
    return bool(match and _DATE_RESTS[start[-1]].fullmatch(rest))


def _is_connector(cell: Cell) -> bool:
    """Return whether `cell` is punctuation, leader dots, or a bullet after the first column."""
    if cell.text in _CONNECTORS:
        return cell.text != "・" or cell.col > 1
    return cell.text.startswith("…") and not cell.text.strip("…")


def _merge_ranges(entries: list[ParsedCell]) -> list[ParsedCell]:
    """Merge the two ends of a range that is printed in three cells: 0.5％|～|1.2％."""
    merged: list[ParsedCell] = []
    for previous, entry in zip([None, *entries], entries, strict=False):
        is_upper_end = previous is not None and previous.text in _RANGE_SIGNS
        if is_upper_end and merged and merged[-1].content.form == entry.content.form != "text":
            _set_text(merged[-1], f"{merged[-1].text}～{entry.text}")
        elif entry.text not in _RANGE_SIGNS:
            merged.append(entry)
    return merged


def _set_text(entry: ParsedCell, text: str) -> None:
    entry.text, entry.content = text, read_cell(text)


def _merge_months(entries: list[ParsedCell]) -> None:
    """Merge the last two cells if they are one duration: 43歳 (years of age) and 6か月 (months)."""
    years, months = entries[-2:]
    are_values = years.content.form == months.content.form == "values"
    if (
        are_values
        and years.text[-1] in "歳才年"
        and reparse_values(years, years.text + months.text)
    ):
        entries.pop()


def _is_suffix(entry: ParsedCell, header_cols: set[int]) -> bool:
    if entry.content.form == "text":
        # Under a header of its own, a currency's name is a value and not a unit.
        is_unit = parse_unit(_CHANGE_SUFFIX.sub("", entry.text)) is not None
        return is_unit and entry.col not in header_cols
    # Under a header of its own, PT or m is an abbreviation and not a unit.
    is_abbreviation = entry.col in header_cols and entry.text.isascii() and entry.text.isalpha()
    return entry.content.form in ("unit", "affix", "ditto") and not is_abbreviation
