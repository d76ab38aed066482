"""Finds where each note is defined: its marker, and the extent of its text."""

import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

from ufo_spacy.japanese.normalization import normalize_for_matching, to_half_width
from ufo_spacy.japanese.terms import find_note_markers, has_note_sign
from ufo_spacy.records import Table
from ufo_spacy.tables.notes.lines import (
    FOOTNOTE_SIGN,
    STATEMENT_TOPIC,
    Line,
    Opening,
    make_subnote_sign,
)
from ufo_spacy.tables.notes.references import NUMBERED_NOTE_SIGN, Reference, split_marker

ITEM_DEPTH = 3
"""The section depth of a report's numbered items, such as 関係会社の状況 (affiliates)."""

# The heading of the notes to the statements: 注記事項, 連結財務諸表注記, 注記表.
_NOTES_HEADING = re.compile(r"注記(?:事項|表)?$")
_HEADING_NUMBER = re.compile(r"\s*\(?(?:注記?)?\)?\s?(\d{1,2}|[Ⅰ-Ⅻ]+|[IVX]+)(?![\d年])")
# A topic's heading in the notes, in brackets: (リース取引関係), on leases.
_TOPIC_LINE = re.compile(r"[(〔【\[](.{3,30}(?:関係|注記|情報等?))[)〕】\]]")
_CLOSING_BRACKETS = tuple(")）〕】]］")
# Headings that also occur inside a statement's notes: changes in presentation or estimates
# (変更), and additional information (追加情報).
_SUBTOPIC = re.compile("変更|追加情報")
# A note that announces a table or a list: 次のとおり (as follows).
_ANNOUNCEMENT = re.compile(r"(?:次|以下|下記|下表)[のに]")
# A line that adds to the previous one: なお (note that), また (also), ただし (however).
_ADDITION = re.compile(r"\s*(?:なお|また|ただし|但し|当該|これ|この|その|・)")
_MAX_TITLE_LENGTH = 40
_get_start = attrgetter("start")


@dataclass(slots=True)
class Definition:
    """A note's marker and extent. `topic` is the heading of a statement's notes that contains it.

    An implicit definition, such as the ※1 inside `(注)3 ※1は…`, is kept only if a cell cites it.
    """

    sign: str
    number: str
    line: Line
    end: int
    topic: str = ""
    is_implicit: bool = False
    cell_ids: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.line.start


@dataclass(slots=True)
class _OpenList:
    """A list of footnotes that a later line can continue."""

    section: tuple[str, ...]
    max_cited_number: int
    is_bracketed: bool
    last_number: int = 0
    last_subnumber: int = 0
    """The number of the last item of a list inside the last footnote."""
    last_items: Sequence[Definition] = ()
    parent: Definition | None = None
    """The note that contains the items, if they are subnotes."""

    def can_continue(self, line: Line) -> bool:
        """Test whether `line` is near enough to be an item of this list."""
        if not line.is_heading and self.last_number < self.max_cited_number:
            # A numbered sentence can close sections, if a heading has the number before its own.
            return self.section[: len(line.section)] == line.section[: len(self.section)]
        return is_within(line.section, self.section[:-1]) and "【" not in line.text

    def add_subitem(self, opening: Opening) -> bool:
        """Record `opening` if it continues a list inside the last item: (2) after 1 and (1)."""
        is_other_style = self.last_number > 0 and opening.is_bracketed != self.is_bracketed
        is_subitem = is_other_style and opening.numbers[0] in (1, self.last_subnumber + 1)
        if is_subitem:
            self.last_subnumber = opening.numbers[0]
        return is_subitem

    def close_last_items(self, next_line: Line) -> None:
        """Extend the last items to `next_line`, the next item, with any tables in between."""
        for item in self.last_items:
            if not item.line.table:
                item.end = next_line.start - 1


def is_within(section: tuple[str, ...], ancestor: tuple[str, ...]) -> bool:
    return section[: len(ancestor)] == ancestor


@lru_cache(maxsize=2**10)
def get_topic_depth(section: tuple[str, ...]) -> int:
    """Return the depth of a topic in the notes to the statements, or 0 outside those notes."""
    return next((i + 2 for i, title in enumerate(section) if _NOTES_HEADING.search(title)), 0)


class DefinitionFinder:
    """Finds the three kinds of note among `lines`."""

    def __init__(self, lines: Sequence[Line], tables: Sequence[Table], text_length: int) -> None:
        self._lines = lines
        self._tables = tables
        self._starts = [*(line.start for line in lines), text_length + 1]

    def find_numbered_notes(self) -> Iterator[Definition]:
        """Find the numbered top-level headings of the notes to IFRS and US GAAP statements."""
        for index, line in enumerate(self._lines):
            if _is_topic(line) and (match := _HEADING_NUMBER.match(to_half_width(line.text[:9]))):
                end = self._find_section_end(index)
                yield Definition(NUMBERED_NOTE_SIGN, match[1], line, end, is_implicit=True)

    def find_statement_notes(self) -> Iterator[Definition]:
        """Find the items under headings such as (連結貸借対照表関係). Each ends at the next."""
        topic, last_number = "", 0
        items: list[Definition] = []
        for line in self._lines:
            new_topic = _parse_topic(line)
            markers = _parse_item_markers(line, last_number + 1) if topic else []
            if new_topic is None and not markers:
                continue
            for item in items:
                item.end = line.start - 1
            if new_topic is not None:
                topic, last_number = new_topic, 0
            elif line.opening:
                last_number = max(line.opening.numbers, default=last_number)
            items = [
                Definition(sign, number, line, self._starts[-1], topic, is_implicit=not sign)
                for sign, number in markers
            ]
            yield from items

    def find_footnotes(self, references: Sequence[Reference]) -> Iterator[Definition]:
        """Find the notes that open with a sign, or that continue the numbering of such a note."""
        open_lists: dict[str, _OpenList] = {}
        max_cited_numbers: Counter[str] = Counter()
        pending = deque(reference for reference in references if reference.number.isdecimal())
        for index, line in enumerate(self._lines):
            if not (opening := line.opening) or _is_topic(line):
                continue
            while pending and pending[0].cell.start < line.start:
                _, _, sign, number, subnumbers = pending.popleft()
                for subnumber in map(int, subnumbers):
                    key = make_subnote_sign(sign, number)
                    max_cited_numbers[key] = max(max_cited_numbers[key], subnumber)
                max_cited_numbers[sign] = max(max_cited_numbers[sign], int(number))
            open_lists = {sign: o for sign, o in open_lists.items() if o.can_continue(line)}
            if not (sign := opening.sign or _find_continued_sign(line, opening, open_lists)):
                continue
            open_list = open_lists.pop(sign, None)
            is_next = open_list and open_list.last_number + 1 in opening.numbers
            if open_list and is_next and not (opening.sign and 1 in opening.numbers):
                open_list.close_last_items(line)
            else:
                max_cited_number = max_cited_numbers.pop(sign, 0)
                open_list = _OpenList(line.parent_section, max_cited_number, opening.is_bracketed)
                if opening.parent:
                    open_list.parent = Definition(*opening.parent, line, line.end, is_implicit=True)
                    yield open_list.parent
            open_list.last_number = max(opening.numbers, default=0)
            open_list.last_subnumber = 0
            open_list.last_items = self._define_footnotes(index, sign, opening)
            if open_list.parent:
                open_list.parent.end = open_list.last_items[0].end
            open_lists[sign] = open_list
            yield from open_list.last_items

    def _define_footnotes(self, index: int, sign: str, opening: Opening) -> list[Definition]:
        """Define a note for each number of `opening`, and each other sign in the line."""
        line, end = self._lines[index], self._find_footnote_end(index)
        items = [Definition(sign, str(number), line, end) for number in opening.numbers or [""]]
        if has_note_sign(line.text[opening.length :]):
            items += [
                Definition(*split_marker(marker), line, end, is_implicit=True)
                for start, _, marker in find_note_markers(line.text)
                if start >= opening.length and not marker.startswith((sign, FOOTNOTE_SIGN))
            ]
        return items

    def _find_section_end(self, index: int) -> int:
        """Return the end of the section that the heading at `index` opens."""
        section = self._lines[index].section
        for stop in range(index + 1, len(self._lines)):
            line = self._lines[stop]
            if not is_within(line.parent_section, section):
                return line.start - 1
        return self._starts[-1]

    def _find_footnote_end(self, index: int) -> int:
        """Return the end of a footnote that no later item of its list delimits."""
        first = self._lines[index]
        if first.table:
            return first.end
        end, is_unfinished = first.end, _is_unfinished(first.text)
        for stop in range(index + 1, len(self._starts)):
            table_index = bisect_left(self._tables, end, key=_get_start)
            table = self._tables[table_index] if table_index < len(self._tables) else None
            if table and table.start < self._starts[stop]:
                return self._starts[stop] - 1 if is_unfinished else end
            if stop == len(self._lines):
                break
            line = self._lines[stop]
            is_part = is_unfinished or (_ADDITION.match(line.text) and not line.is_heading)
            is_note = line.opening and line.opening.sign
            if is_note or not is_part or not is_within(line.parent_section, first.section):
                break
            end, is_unfinished = line.end, is_unfinished or _is_unfinished(line.text)
        return end


def _find_continued_sign(line: Line, opening: Opening, open_lists: dict[str, _OpenList]) -> str:
    """Return the sign of the latest list whose next number `line` opens with, or ''.

    Outside the list's section the number can be a heading's, so a cell must have cited it.
    """
    number = opening.numbers[0]
    for sign, open_list in reversed(open_lists.items()):
        if open_list.add_subitem(opening):
            continue
        is_inside = (
            number > 1
            and opening.is_bracketed == open_list.is_bracketed
            and is_within(line.parent_section, open_list.section)
        )
        if number == open_list.last_number + 1 and (
            is_inside or number <= open_list.max_cited_number
        ):
            return sign
    return ""


def _is_topic(line: Line) -> bool:
    return line.is_heading and get_topic_depth(line.section) == len(line.section)


def _is_unfinished(text: str) -> bool:
    """Test whether `text` is a title or half a sentence, or announces what follows."""
    return bool(_ANNOUNCEMENT.search(text)) or "。" not in text


def _parse_topic(line: Line) -> str | None:
    """Return the statement topic that `line` opens, '' if it opens another, and otherwise None."""
    is_bracketed = line.text.rstrip().endswith(_CLOSING_BRACKETS)
    if not (is_bracketed or line.is_heading) or len(line.text) > _MAX_TITLE_LENGTH:
        return None
    if _SUBTOPIC.search(line.text):
        return None
    if is_bracketed and (match := _TOPIC_LINE.fullmatch(normalize_for_matching(line.text))):
        return match[1] if STATEMENT_TOPIC.fullmatch(match[1]) else ""
    is_other_topic = _is_topic(line) and not line.opening
    return "" if is_other_topic or (line.is_heading and "【" in line.text) else None


def _parse_item_markers(line: Line, next_number: int) -> list[tuple[str, str]]:
    """Return the signs and numbers of an item of a statement's notes, if `line` opens one.

    The forms are `※1 …`, `2. ※1 …`, `2. …(※1)` and, with an empty sign, `2. …`.
    """
    opening = line.opening
    # A bracketed marker, (注)1 or (※1), is a footnote to a table inside an item.
    if not opening or opening.sign == FOOTNOTE_SIGN or line.text.lstrip()[0] in "(（":
        return []
    if opening.sign:
        return [(opening.sign, str(number)) for number in opening.numbers or [""]]
    markers = [
        split_marker(marker)
        for start, end, marker in find_note_markers(line.text)
        if start <= opening.length + 1 or end >= len(line.text) - 1
    ]
    return markers or ([("", str(next_number))] if opening.numbers[0] == next_number else [])
