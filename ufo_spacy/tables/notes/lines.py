"""The lines that can open a note: paragraphs, and prose that is laid out in table rows."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.records import Cell, Report, Table

FOOTNOTE_SIGN = "(注)"
# The heading of one statement's notes: (連結貸借対照表関係), on the consolidated balance sheet.
STATEMENT_TOPIC = re.compile(r"[\w・]{0,24}(?:対照表|計算書)(?:関係|に関する注記)")

_MAX_OPENING_LENGTH = 24
# The sign and number that open a note: ※1, (注)2, (注1), *3, or ※ or (注) alone. Later items of a
# list print only the number. Digits that continue as an amount or a date (1株, 3月) are excluded.
# In (注1)5, the sign is a whole marker, and the number is that of a subnote.
_OPENING = re.compile(
    r"\s*(?P<sign>\([注※*](?P<parent>\d{1,2})\)(?=\s?\d{1,2}(?:\s|\.(?!\d)))"
    r"|[(\[]\s?(?:注記?|[※*])\s?[)\]]|[(\[]\s?[注※*](?=\s?\d)|注(?=[\s\d.:)])\)?|[※*])?"
    r"[\s.:]*(?:(?P<bracket>\()?"
    r"(?P<numbers>\d{1,2}(?!\d|,\d{3}|\.\d\d?(?![\d年月株単口ヶヵか])|[株年月日%名社]|単元)"
    r"(?:[,、・]\s?[※*]?\d{1,2}(?![\d年]))*)[)\]]?[.:]?)?"
)
_MAY_OPEN = re.compile(r"\s*(?:[(（\[［]\s?)?[注※*＊∗\d]")
# A particle after a marker makes it a citation: (注)5の条項 (the clause of note 5).
_CITATION = re.compile("の(?!れん)|を|に準|及び|参照")
_WORD = re.compile(r"[ぁ-龥]{2}")
_LINE = re.compile(r".+")
_MAX_OPENING_CELL_LENGTH = 8
_get_row = attrgetter("row")


class Opening(NamedTuple):
    """The start of a line that can open a note. `sign` is empty if only a number is printed.

    `parent` is the sign and the number of the note that contains a subnote.
    """

    sign: str
    numbers: tuple[int, ...]
    is_bracketed: bool
    length: int
    parent: tuple[str, str] | None = None


class Line(NamedTuple):
    """A line of prose. `table` is the table that lays it out, if any."""

    start: int
    end: int
    text: str
    section: tuple[str, ...]
    is_heading: bool
    opening: Opening | None
    table: Table | None = None

    @property
    def parent_section(self) -> tuple[str, ...]:
        """The section that contains the line. A heading's own section starts with it."""
        return self.section[:-1] if self.is_heading else self.section


def make_subnote_sign(sign: str, number: str) -> str:
    """Return the sign of a note's subnotes: (注1) for those of (注)1."""
    return f"({sign.strip('()')}{number})"


def parse_opening(text: str) -> Opening | None:
    """Parse the note sign and numbers at the start of `text`."""
    return _parse_prefix(text[:_MAX_OPENING_LENGTH]) if _MAY_OPEN.match(text) else None


@lru_cache(maxsize=2**12)
def _parse_prefix(text: str) -> Opening | None:
    match = _OPENING.match(to_half_width(text))
    if not (match and (match["sign"] or match["numbers"])):
        return None
    if match["sign"] and _CITATION.match(text, match.end()):
        return None
    printed = match["sign"] or ""
    sign = FOOTNOTE_SIGN if "注" in printed else printed.strip("([]) 0123456789")
    numbers = tuple(map(int, re.findall(r"\d+", match["numbers"] or "")))
    if parent := match["parent"]:
        subnote_sign = make_subnote_sign(sign, parent)
        return Opening(subnote_sign, numbers, False, match.end(), (sign, parent))
    return Opening(sign, numbers, bool(match["bracket"]), match.end())


def read_lines(report: Report, text: str) -> list[Line]:
    """Return the paragraphs and the table rows that can open a note, in reading order."""
    lines = [
        Line(p.start, p.end, p.text, p.section, p.is_heading, parse_opening(p.text))
        for p in report.paragraphs
    ]
    for table in report.tables:
        for start, end in _find_prose_spans(table):
            opening = parse_opening(text[start:end])
            lines.append(Line(start, end, text[start:end], table.section, False, opening, table))
    return sorted(lines, key=attrgetter("start"))


def _find_prose_spans(table: Table) -> Iterator[tuple[int, int]]:
    is_statement_note = _is_statement_note(table.section)
    filled = [cell for cell in table.cells if cell.text]
    has_sentences = "。" in "".join([cell.text for cell in filled])
    for _, cells in groupby(filled, _get_row):
        row = list(cells)
        if len(row) > 1 and _MAY_OPEN.match(row[0].text) and _is_numbered_prose(row):
            yield row[0].start, row[-1].end
            continue
        is_first_prose = len(row) == 1 or is_statement_note
        for cell in row if has_sentences else row[:is_first_prose]:
            is_sentence = "。" in cell.text
            is_prose = is_sentence or (is_first_prose and cell is row[0])
            if is_prose and ("\n" in cell.text or _MAY_OPEN.match(cell.text)):
                yield from _split_cell(cell, requires_sentence=is_sentence)


@lru_cache(maxsize=2**10)
def _is_statement_note(section: tuple[str, ...]) -> bool:
    return any(map(STATEMENT_TOPIC.fullmatch, section))


def _is_numbered_prose(row: list[Cell]) -> bool:
    """Test for a row with an opening in its own cells, then words: (注) | 1 | 概算です。"""
    return _WORD.search(row[-1].text) is not None and all(
        len(cell.text) <= _MAX_OPENING_CELL_LENGTH
        and parse_opening(cell.text)
        and not _WORD.search(cell.text)
        for cell in row[:-1]
    )


def _split_cell(cell: Cell, requires_sentence: bool) -> Iterator[tuple[int, int]]:
    """Split `cell` before each line that has an opening and then words."""
    own_text = cell.text if len(cell.text) == cell.end - cell.start else cell.text.split("\n")[0]
    sentence_end = own_text.rfind("。") if requires_sentence else len(own_text)
    starts = [
        cell.start + line.start()
        for line in _LINE.finditer(own_text)
        if line.start() < sentence_end
        and (opening := parse_opening(line[0]))
        and _WORD.search(line[0], opening.length)
    ]
    return zip(starts, [*(start - 1 for start in starts[1:]), cell.end], strict=False)
