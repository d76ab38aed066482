"""Finds the notes that contain a phrase, and the labels that a note repeats."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.records import Cell, Note

NOTES_COLUMN = "注記"
"""The header of a statement's column of note numbers, and the prefix of those notes' markers."""
# A numbered label, which a note repeats from its table: (3)社債 (bonds).
_NUMBERED_LABEL = re.compile(r"\(\d{1,2}\)\w\w")


class EnclosingNotes(NamedTuple):
    """The innermost `footnote` (※1, (注)2) and `numbered` note to the statements at an offset."""

    footnote: Note | None = None
    numbered: Note | None = None


class NoteIndex:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._offsets, self._enclosing = [0], [EnclosingNotes()]
        starts = [(note.start, True, index) for index, note in enumerate(notes)]
        ends = [(note.end, False, index) for index, note in enumerate(notes)]
        open_notes: dict[int, Note] = {}
        for offset, is_start, index in sorted(starts + ends):
            if is_start:
                open_notes[index] = notes[index]
            else:
                open_notes.pop(index, None)
            by_kind = {note.marker.startswith(NOTES_COLUMN): note for note in open_notes.values()}
            self._offsets.append(offset)
            self._enclosing.append(EnclosingNotes(by_kind.get(False), by_kind.get(True)))

    def get_enclosing_notes(self, offset: int) -> EnclosingNotes:
        return self._enclosing[bisect_right(self._offsets, offset) - 1]


class NumberedLabelIndex:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = defaultdict(list)
        for index, cell in enumerate(cells):
            if cell.text.startswith(("(", "（")) and (
                label := _NUMBERED_LABEL.match(normalize_for_matching(cell.text[:12]))
            ):
                self._cells[label[0]].append(index)

    def find_cells(self, text: str) -> list[int]:
        """Return the cells that start with the numbered label in `text`, such as (3)社債."""
        label = _NUMBERED_LABEL.search(text)
        return self._cells.get(label[0], []) if label else []
