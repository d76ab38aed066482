"""Merges currencies and magnitudes that have cells of their own with their amounts."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.units import CURRENCIES, MAGNITUDES, Unit, parse_unit
from ufo_spacy.japanese.values import CellContent, Value
from ufo_spacy.tables.structure.rows import ParsedCell, Row, reparse_values

_CURRENCY_SIGN = re.compile(r"[A-Za-z]{1,4}[.$£]{0,2}")
# 千現地通貨 is "thousands, in local currency".
_SCALE_BY_TEXT = {
    template.format(word): scale
    for word, scale in MAGNITUDES.items()
    for template in ("{}", "{}現地通貨", "({}現地通貨)", "（{}現地通貨）")
}
_MAX_UNIT_LENGTH = 16


class _Slot(NamedTuple):
    """A cell in its column. `item` is the first cell of the logical row that it belongs to."""

    entry: ParsedCell
    row: Row
    item: ParsedCell | None


def merge_unit_cells(rows: list[Row]) -> list[Row]:
    """Return `rows` with each amount in the currency and the magnitude printed next to it."""
    _merge_currency_columns(rows)
    if cols := _find_unit_columns(rows):
        for slots in _list_slots(rows, cols):
            _merge_stacked_units(slots)
        rows = [row for row in rows if row.entries]
        _apply_column_magnitudes(rows)
    _apply_first_magnitudes(rows)
    return rows


def _merge_currency_columns(rows: list[Row]) -> None:
    """Merge a column of currencies with the column of amounts that shares its header."""
    header_rows = takewhile(lambda row: not row.has_values, rows)
    cols = {e.col for row in header_rows for e in row.entries if e.col and e.stop - e.col == 2}
    pairs = [
        (row, sign, entry)
        for row in (rows if cols else ())
        for sign, entry in pairwise(row.entries[1:])
        if sign.col in cols and entry.col == sign.col + 1 and entry.content.form == "values"
        if sign.content.form != "values"
    ]
    # Unknown letters, such as Rs, are a currency only in a column that has a known one.
    currency_cols = {s.col for _, s, _ in pairs if parse_unit(s.text) and _parse_currency(s.text)}
    for row, sign, entry in pairs:
        is_unitless = sign.col in currency_cols and not entry.content.values[0].unit
        if is_unitless and (unit := _parse_currency(sign.text)):
            _set_unit(entry, unit)
            row.entries.remove(sign)


def _find_unit_columns(rows: list[Row]) -> set[int]:
    """Return the columns with a foreign currency, a bare magnitude, or a unit beside values."""
    return {
        entry.col
        for row in rows
        for entry in row.entries
        if entry.col and entry.content.form != "values" and _is_unit_part(entry)
        if row.has_values or entry.text in _SCALE_BY_TEXT or _is_foreign_currency(entry.text)
    }


def _list_slots(rows: list[Row], cols: set[int]) -> list[list[_Slot]]:
    slots_by_col: defaultdict[int, list[_Slot]] = defaultdict(list)
    item = None
    for row in rows:
        first = min([*row.spanning, row.entries[0]], key=lambda entry: entry.col)
        if first.content.form == "text" and not _is_unit_part(first):
            item = first
        elif not row.has_values:
            item = None
        for entry in row.entries:
            if entry.col in cols:
                slots_by_col[entry.col].append(_Slot(entry, row, item))
    return list(slots_by_col.values())


def _merge_stacked_units(slots: list[_Slot]) -> None:
    """Merge the unit cells of one column with the amount above or below them.

    The amount is the one in the same logical row. Units in rows of their own precede their
    amounts, and are merged if the column has several. A single one applies to the whole column.
    """
    runs = [list(run) for _, run in groupby(slots, lambda s: (_is_unit_part(s.entry), s.item))]
    unit_indices = [index for index, run in enumerate(runs) if _is_unit_part(run[0].entry)]
    has_several = sum(runs[index][0].item is None for index in unit_indices) > 1
    for index in unit_indices:
        run = runs[index]
        unit_text, item = "".join(slot.entry.text for slot in run).replace("\n", ""), run[0].item
        below = [other[0] for other in runs[index + 1 : index + 2]]
        above = [other[-1] for other in runs[max(index - 1, 0) : index]]
        if "現地通貨" in unit_text:
            continue  # It applies to all foreign amounts below it.
        if item:
            neighbors = [slot for slot in below + above if slot.item is item]
        else:
            neighbors = below if has_several and unit_text not in _SCALE_BY_TEXT else []
        amount = next((s.entry for s in neighbors if s.entry.content.form == "values"), None)
        if amount and _add_unit(amount, unit_text):
            for slot in run:
                slot.row.entries.remove(slot.entry)


def _add_unit(amount: ParsedCell, unit_text: str) -> bool:
    """Give `amount` the unit `unit_text`, and return whether it takes one."""
    value = amount.content.values[0]
    if value.unit or (value.magnitude and not _is_foreign_currency(unit_text)):
        return unit_text in _SCALE_BY_TEXT and _scale_currency(amount, _SCALE_BY_TEXT[unit_text])
    texts = (f"{unit_text}\n{amount.text}", amount.text + unit_text)
    if not any(reparse_values(amount, text) for text in texts):
        # An amount in a foreign currency must not inherit the unit of its column.
        if not _is_foreign_currency(unit_text.lstrip("十百千万億")):
            return False
        amount.content = CellContent("text", (Value(amount.text, "text"),))
    return True


def _apply_column_magnitudes(rows: list[Row]) -> None:
    """Scale the amounts under a bare 千 (thousands), until one has a magnitude of its own."""
    scale_by_col: dict[int, int] = {}
    for row in rows:
        for entry in row.entries:
            if entry.text in _SCALE_BY_TEXT and not row.has_values:
                scale_by_col[entry.col] = _SCALE_BY_TEXT[entry.text]
            elif entry.col in scale_by_col and (unit := entry.content.values[0].unit):
                if unit.scale and unit.name != "JPY":
                    del scale_by_col[entry.col]
                else:
                    _scale_currency(entry, scale_by_col[entry.col])


def _apply_first_magnitudes(rows: list[Row]) -> None:
    """Scale each column whose first amount has a magnitude on a line of its own: 百万⏎US$ 5."""
    first_row = next((row for row in rows if row.has_values), None)
    for first in [e for e in first_row.entries if "\n" in e.cell.text] if first_row else ():
        magnitude, _, amount = to_half_width(first.cell.text).partition("\n")
        if magnitude in MAGNITUDES and _CURRENCY_SIGN.match(amount.strip()) and "\n" not in amount:
            for entry in (e for row in rows for e in row.entries if e.col == first.col):
                if entry.content.form == "values":
                    _scale_currency(entry, MAGNITUDES[magnitude])


def _scale_currency(entry: ParsedCell, scale: int) -> bool:
    """Set `scale` on an amount in a currency without one, and return whether `entry` is one."""
    unit = entry.content.values[0].unit
    if not unit or unit.scale or not _parse_currency(unit.name):
        return False
    _set_unit(entry, Unit(unit.name, scale))
    return True


def _is_unit_part(entry: ParsedCell) -> bool:
    text, form = entry.text, entry.content.form
    if form != "text" or len(text) > _MAX_UNIT_LENGTH:
        return form == "unit" and "単位" not in text
    return text in _SCALE_BY_TEXT or _is_foreign_currency(text)


@lru_cache(maxsize=2**12)
def _is_foreign_currency(text: str) -> bool:
    unit = parse_unit(text)
    return unit is not None and unit.name in CURRENCIES and unit.name != "JPY"


def _parse_currency(text: str) -> Unit | None:
    if unit := parse_unit(text):
        return unit if unit.name in CURRENCIES else None
    return Unit(to_half_width(text), 0) if _CURRENCY_SIGN.fullmatch(to_half_width(text)) else None


def _set_unit(entry: ParsedCell, unit: Unit) -> None:
    value, *others = entry.content.values
    entry.content = replace(entry.content, values=(replace(value, unit=unit), *others))
