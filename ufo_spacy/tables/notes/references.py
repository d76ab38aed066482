"""Finds the markers by which cells refer to notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import find_note_markers, has_note_sign
from ufo_spacy.records import Cell, Table
from ufo_spacy.tables.notes.lines import Line

NUMBERED_NOTE_SIGN = "注記"
"""The sign given to the numbered notes of IFRS and US GAAP statements: 注記12 is note 12."""

# The header of a statement's column of note numbers: 注記 (notes), 注記番号 (note number).
_NOTES_COLUMN = re.compile(r"注\s*記\s*(?:番\s*号)?")
# A note's number in that column. A subdivision, such as the (2) of 6(2), belongs to note 6.
_COLUMN_NUMBER = re.compile(r"(?<![(\d])(?<!\d[.-])\d{1,2}(?!\d)|[Ⅰ-Ⅻ]+|[IVX]+")
# The subnotes that follow a marker: 5,6 in (注1)5,6.
_SUBNUMBERS = re.compile(r"(?<=\d\)) ?\d{1,2}(?:[,、.・] ?\d{1,2})*(?![\d,])")
_AMOUNT = re.compile(r"\d{3}(?!\d)")


class Reference(NamedTuple):
    table: Table
    cell: Cell
    sign: str
    number: str
    subnumbers: tuple[str, ...] = ()


def split_marker(marker: str) -> tuple[str, str]:
    """Split a canonical marker into its sign and its number, which can be empty."""
    sign = marker.rstrip("0123456789")
    return sign, marker[len(sign) :]


def find_references(tables: Sequence[Table], lines: Sequence[Line]) -> Iterator[Reference]:
    """Find every marker in a cell, except in those of `lines`, which are prose."""
    prose_offsets = {
        offset
        for line in lines
        if line.table
        for offset in range(line.start, min(line.end, line.start + 20))
    }
    notes_columns: set[int] = set()
    previous = None
    for table in tables:
        # The rest of a statement after a page break can omit the header.
        if not table.is_layout:
            if (table.section, table.n_cols) != previous:
                notes_columns = set()
            previous = table.section, table.n_cols
        cells = [cell for cell in table.cells if cell.text]
        if not (notes_columns or has_note_sign("".join([cell.text for cell in cells]))):
            continue
        for cell in cells:
            if not has_note_sign(cell.text):
                if cell.col in notes_columns and cell.colspan == 1:
                    text = to_half_width(cell.text)
                    for number in () if _AMOUNT.search(text) else _COLUMN_NUMBER.findall(text):
                        yield Reference(table, cell, NUMBERED_NOTE_SIGN, number)
            elif cell.col and _NOTES_COLUMN.fullmatch(cell.text):
                notes_columns.add(cell.col)
            else:
                text = to_half_width(cell.text)
                for start, end, marker in find_note_markers(text.replace("\n", " ")):
                    if cell.start + start not in prose_offsets:
                        match = _SUBNUMBERS.match(text, end)
                        subnumbers = tuple(re.findall(r"\d+", match[0])) if match else ()
                        yield Reference(table, cell, *split_marker(marker), subnumbers)
