"""Interprets secondary values, which are printed in brackets, from the notes near a table."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import chain, takewhile

from ufo_spacy.japanese.labels import CLOSING, OPENING, normalize_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.units import Unit, parse_units
from ufo_spacy.records import Table

BEFORE_FILING = "提出日の前月末現在"
"""What the statutory form for stock options gives in square brackets: see `_MEANINGS`."""

# For words in a value's labels, the keywords by which a note names its secondary value.
_MEANINGS = {
    # Of the share of the votes, the part that is held indirectly.
    "所有割合|議決権": "間接(?:所有|保有)(?:割合)?",
    # Besides the employees, temporary staff.
    "従業員|人員": "臨時(?:従業員|雇用者|雇用|社員|員)(?:等)?(?:数)?|パートタイマー|パート社員",
    # Of a bond's balance, what falls due within a year.
    "社債|残高": "[1一]年以?内(?:に|の)?(?:おける)?(?:償還|返済)(?:予定額?)?",
    # Of stock options, what they were at the end of the month before filing.
    "新株予約権|発行価格|組入額": "提出日の前月末(?:現在)?",
    # Of an area, what is leased or let. Beside an amount for land, its area.
    "面積": "(?:賃借|借地|借用|賃貸)(?:面積)?",
    "^(?!.*面積).*土地": "賃借(?:面積)?|面積",
    # Among the officers, those from outside, or those who are officers of the filer too.
    "役員|取締役|監査役": "社外(?:取締役|監査役|役員)|当社の?役員",
}
_PATTERNS = [(re.compile(label), re.compile(note)) for label, note in _MEANINGS.items()]
# A note's own definition: ( )内は、…であります, "the figures in brackets are ...".
_DEFINITION = re.compile(
    rf"(?:[{re.escape(CLOSING)}]|括弧)[内書き]{{0,2}}(?:の..)?は、?([^。、]{{2,30}}?)(?:[をで。、])"
)
# Empty brackets, or words for them: 括弧 (brackets), 内書 (of which), 外数 (not included).
_BRACKET_WORD = re.compile("括弧|カッコ|[内外][書数]")
_EMPTY_BRACKETS = re.compile(f"[{re.escape(OPENING)}][{re.escape(CLOSING)}]")
# The same in the raw text, or the end of a heading. The leading class lets `re` scan quickly.
_NOTE_OR_HEADING = re.compile(
    r"[(（\[［〔<＜〈《≪{｛括カ内外】](?:(?<![括カ内外】])\s{0,4}[)）\]］〕>＞〉》≫}｝]"
    r"|(?<=括)弧|(?<=カ)ッコ|(?<=[内外])[書数]|(?<=】)(?=\n))"
)
# "Items that are net debts", "what is booked as a liability", "negative values".
_NET_DEBT = re.compile("債務とな|負債に計上されて|負債とな|マイナス|負の値")
# 面積(千㎡): "area (thousand square metres)". After digits, the unit belongs to that figure.
_AREA_UNIT = re.compile(r"面積[^0-9。\n]{0,12}?([千万]?(?:㎡|m2|平方メートル))")
_MAX_NOTE_COUNT = 25
_MAX_NOTE_LENGTH = 600
_MAX_NOTE_DISTANCE = 2500
_TRIANGLE = re.compile(r"[△▲] ?\d")
_ALONE_IN_BRACKETS = re.compile(r"\n[(（] ?\d{1,3}(?:[,，]\d{3})+ ?[)）](?=\n)")


class BracketNotes:
    """The notes of one report that explain its brackets."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._names: dict[tuple[int, str, str], str | None] = {}

    @cached_property
    def uses_accounting_negatives(self) -> bool:
        """Whether the filer prints negative numbers as (1,234) more often than with △."""
        bracket_count = len(_ALONE_IN_BRACKETS.findall(self._text))
        return bracket_count > len(_TRIANGLE.findall(self._text))

    @cached_property
    def _notes(self) -> list[tuple[int, str]]:
        """The lines that mention brackets and the statutory headings, each with its offset."""
        lines, end = [], 0
        for match in _NOTE_OR_HEADING.finditer(self._text):
            if match.start() >= end:
                start = self._text.rfind("\n", 0, match.start()) + 1
                end = self._text.find("\n", match.end()) % (len(self._text) + 1)
                line = to_half_width(self._text[start:end][:_MAX_NOTE_LENGTH])
                lines.append((start, "".join(line.split())))
        return lines

    def marks_net_liabilities(self, table: Table) -> bool:
        """Return whether a note below `table` says that brackets mark net liabilities."""
        first = bisect_left(self._notes, (table.end,))
        return any(
            start - table.end < _MAX_NOTE_DISTANCE and "()" in note and _NET_DEBT.search(note)
            for start, note in self._notes[first : first + _MAX_NOTE_COUNT]
        )

    def find_area_units(self, table: Table) -> tuple[Unit, ...]:
        """Return the unit that a note just below `table` gives for areas, if there is one."""
        notes = to_half_width(self._text[table.end : table.end + _MAX_NOTE_LENGTH])
        match = _AREA_UNIT.search(notes.partition("【")[0])
        return parse_units(match[1]) if match else ()

    def find_name(self, table: Table, bracket: str, labels: str) -> str | None:
        """Find the name of a secondary value in the notes below `table`, or else above it."""
        key = (table.end, bracket, labels)
        if key not in self._names:
            self._names[key] = self._search_notes(table.end, format_empty_brackets(bracket), labels)
        return self._names[key]

    def _search_notes(self, end: int, empty: str, labels: str) -> str | None:
        first = bisect_left(self._notes, (end,))
        below = self._notes[first : first + _MAX_NOTE_COUNT]
        above = self._notes[max(first - _MAX_NOTE_COUNT, 0) : first][::-1]
        notes = [
            (start, note)
            for lines in (below, above)
            for start, note in takewhile(lambda line: not line[1].endswith("】"), lines)
            if empty in note or (_BRACKET_WORD.search(note) and not _EMPTY_BRACKETS.search(note))
        ]
        keywords = (
            match[0]
            for label, meaning in _PATTERNS
            if label.search(labels)
            for _, note in notes
            if (match := meaning.search(note))
        )
        definitions = (
            match[1]
            for start, note in notes
            if 0 <= start - end < _MAX_NOTE_DISTANCE
            and (match := _DEFINITION.search(note, max(note.find(empty), 0)))
        )
        name = next(chain(keywords, definitions), None)
        return name and normalize_label(name)


def format_empty_brackets(opening: str) -> str:
    return opening + CLOSING[OPENING.index(opening)]
