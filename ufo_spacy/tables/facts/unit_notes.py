"""Finds notes in the prose that give a unit to a whole section or to one column of a table."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.units import MAGNITUDE, MAGNITUDES, Unit, find_unit_note
from ufo_spacy.records import Paragraph, Table

# 特に記載のない場合、単位は百万円: "unless otherwise stated, the unit is million yen".
_UNLESS_STATED = re.compile("[記明]載[のが]ない|断りのない|注記[のが]ない")
# 「資本金」欄…百万円単位: "the column Capital is in million yen". Only the start of the name is
# captured, because the note can spell the rest differently from the header.
_COLUMN_NOTE = re.compile(
    rf"「([^「」]{{2,3}})[^「」]{{0,20}}」欄[^。「]{{0,60}}?({MAGNITUDE})円単位"
)
# 千現地通貨単位: "in thousands of the local currency".
_LOCAL_CURRENCY = re.compile(rf"({MAGNITUDE})現地通貨単位")
_SCALED_CURRENCY = re.compile(rf"({MAGNITUDE})(?:現地)?通貨")

ANY_CURRENCY = "通貨"
"""The unit name in 単位：千通貨, "in thousands of the currency" that a label or a cell names."""


def find_currency_scale(column_path: Sequence[str], note_units: Sequence[Unit]) -> int:
    """Return the scale that 千通貨 in a label or a note gives to a value's own currency, or 0."""
    if match := _SCALED_CURRENCY.search("\n".join(column_path)):
        return MAGNITUDES[match[1]]
    return next((unit.scale for unit in note_units if unit.name.endswith(ANY_CURRENCY)), 0)


class ColumnUnitNote(NamedTuple):
    """The scales of the amounts under the label that starts with `name`."""

    name: str
    yen: Unit
    foreign_scale: int

    def apply_scale(self, printed: Unit | None) -> Unit:
        """Return the unit of an amount whose cell has the unit `printed`."""
        if printed and not printed.scale and printed.name != "JPY":
            return Unit(printed.name, self.foreign_scale)
        return printed or self.yen


class UnitNotes:
    """The unit notes of one report."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._section_notes = [
            (paragraph, note[2])
            for paragraph in paragraphs
            if "単位は" in paragraph.text and _UNLESS_STATED.search(paragraph.text)
            if (note := find_unit_note(to_half_width(paragraph.text)))
        ]
        self._column_notes = [
            (paragraph, _parse_column_note(match))
            for paragraph in paragraphs
            if "円単位" in paragraph.text and (match := _COLUMN_NOTE.search(paragraph.text))
        ]

    def find_section_units(self, table: Table) -> tuple[Unit, ...]:
        """Return the units of the last section note before `table`, if its section contains it."""
        index = bisect_left(self._section_notes, table.start, key=lambda note: note[0].start)
        if not index:
            return ()
        paragraph, units = self._section_notes[index - 1]
        return units if table.section[: len(paragraph.section)] == paragraph.section else ()

    def find_column_note(self, table: Table) -> ColumnUnitNote | None:
        """Return the first column note after `table`, if it is within the table's section."""
        index = bisect_left(self._column_notes, table.end, key=lambda note: note[0].start)
        if index == len(self._column_notes):
            return None
        paragraph, note = self._column_notes[index]
        return note if paragraph.section[: len(table.section)] == table.section else None


def _parse_column_note(match: re.Match[str]) -> ColumnUnitNote:
    foreign = _LOCAL_CURRENCY.search(match.string)
    yen = Unit("JPY", MAGNITUDES[match[2]])
    return ColumnUnitNote(match[1], yen, MAGNITUDES[foreign[1]] if foreign else 0)
