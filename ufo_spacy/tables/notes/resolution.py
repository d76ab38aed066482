"""Resolves each marker in a cell to the note that it means.

Filings reuse ※1 and (注)1 many times, so a marker means a note only within a limited range.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.records import Note, Report
from ufo_spacy.tables.notes.definitions import (
    ITEM_DEPTH,
    Definition,
    DefinitionFinder,
    get_topic_depth,
    is_within,
)
from ufo_spacy.tables.notes.lines import FOOTNOTE_SIGN, make_subnote_sign, read_lines
from ufo_spacy.tables.notes.references import NUMBERED_NOTE_SIGN, Reference, find_references

# What distinguishes the primary statements' titles: the balance sheet, and the statements of
# financial position, income, comprehensive income, changes in equity and cash flows.
_STATEMENT_NAME = re.compile("貸借対照表|財政状態計算書|損益|包括利益|変動計算書|フロー計算書")
_STATEMENT_TITLE = re.compile(r"(?:対照表|計算書)(?:\(続き\))?$")
_MAX_STATEMENT_DEPTH = 3
"""A statement's title is among this many innermost titles of its tables' section."""
_get_start = attrgetter("start")


def find_notes(report: Report, text: str) -> tuple[Note, ...]:
    """Find the notes of `report`, whose text is `text`, and the cells that refer to each."""
    lines = read_lines(report, text)
    references = sorted(find_references(report.tables, lines), key=attrgetter("cell.start"))
    finder = DefinitionFinder(lines, report.tables, len(text))
    statement_notes = list(finder.find_statement_notes())
    item_starts = {note.start for note in statement_notes}
    footnotes = [n for n in finder.find_footnotes(references) if n.start not in item_starts]
    definitions = [*statement_notes, *footnotes, *finder.find_numbered_notes()]
    definitions.sort(key=_get_start)
    resolver = _Resolver(definitions)
    for reference in references:
        for definition in resolver.resolve_reference(reference):
            definition.cell_ids.append(reference.cell.cell_id)
            definition.sign = definition.sign or reference.sign
    kept = (note for note in definitions if note.cell_ids or not note.is_implicit)
    return tuple(_make_note(index, note, text) for index, note in enumerate(kept))


def _make_note(index: int, definition: Definition, text: str) -> Note:
    note_text = text[definition.start : definition.end].rstrip()
    return Note(
        note_id=f"n{index}",
        marker=definition.sign + definition.number,
        section=definition.line.parent_section,
        text=note_text,
        start=definition.start,
        end=definition.start + len(note_text),
        cell_ids=tuple(dict.fromkeys(definition.cell_ids)),
    )


@lru_cache(maxsize=2**10)
def get_statement_title(section: tuple[str, ...]) -> str | None:
    """Return the title of the primary statement that `section` is, or is a part of."""
    if get_topic_depth(section):
        return None
    return next(filter(_STATEMENT_TITLE.search, reversed(section[-_MAX_STATEMENT_DEPTH:])), None)


def _make_key(sign: str, number: str) -> tuple[str, str]:
    """Filings print ※ in a cell and * in its note, or the reverse."""
    return sign.replace("*", "※"), normalize_for_matching(number)


class _Resolver:
    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._by_marker: defaultdict[tuple[str, str], list[Definition]] = defaultdict(list)
        for note in definitions:
            self._by_marker[_make_key(note.sign, note.number)].append(note)

    def resolve_reference(self, reference: Reference) -> list[Definition]:
        """Return the subnotes that `reference` names or, if there are none, its whole note."""
        if not (note := self._find_note(reference)):
            return []
        sign, subnotes = make_subnote_sign(reference.sign, reference.number), []
        for number in reference.subnumbers:
            notes = self._by_marker.get(_make_key(sign, number), [])
            index = bisect_left(notes, note.start, key=_get_start)
            subnotes += [
                subnote for subnote in notes[index : index + 1] if subnote.start < note.end
            ]
        return subnotes or [note]

    def _find_note(self, reference: Reference) -> Definition | None:
        sign, section = reference.sign, reference.table.section
        is_numbered = sign == NUMBERED_NOTE_SIGN or NUMBERED_NOTE_SIGN in reference.cell.text
        if is_numbered and (note := self._find_numbered_note(reference)):
            return note
        if title := get_statement_title(section):
            return (
                self._find_footnote(reference, section[: section.index(title) + 1])
                or self._find_statement_note(reference, title)
                or (self._find_numbered_note(reference) if sign == FOOTNOTE_SIGN else None)
            )
        depth = get_topic_depth(section) or min(len(section[:-1]), ITEM_DEPTH)
        return self._find_footnote(reference, section[:depth])

    def _split_notes(
        self, reference: Reference, sign: str, number: str
    ) -> tuple[list[Definition], int]:
        """Return the notes with a marker, and the index of the first one after the cell."""
        notes = self._by_marker.get(_make_key(sign, number), [])
        return notes, bisect_left(notes, reference.cell.start, key=_get_start)

    def _find_numbered_note(self, reference: Reference) -> Definition | None:
        """Find the next numbered note, or else the previous one."""
        notes, index = self._split_notes(reference, NUMBERED_NOTE_SIGN, reference.number)
        return notes[min(index, len(notes) - 1)] if notes else None

    def _find_statement_note(self, reference: Reference, title: str) -> Definition | None:
        """Find the item under the heading for the statement `title`, by marker or by number."""
        names = set(_STATEMENT_NAME.findall(title))
        for sign in (reference.sign, ""):
            notes, index = self._split_notes(reference, sign, reference.number)
            for note in notes[index:]:
                topic = note.topic or "".join(note.line.parent_section[-1:])
                is_same_scope = ("連結" in topic) == ("連結" in title)
                is_topic = topic.endswith(("関係", "注記"))
                if is_topic and is_same_scope and names & set(_STATEMENT_NAME.findall(topic)):
                    return note
        return None

    def _find_footnote(self, reference: Reference, scope: tuple[str, ...]) -> Definition | None:
        """Find the next note in the section `scope`, or else the previous one if it is nearby."""
        notes, index = self._split_notes(reference, reference.sign, reference.number)
        if index < len(notes) and is_within(notes[index].line.section, scope):
            return notes[index]
        if index and is_within(reference.table.section, notes[index - 1].line.parent_section[:-1]):
            note = notes[index - 1]
            return note if is_within(note.line.section, scope) else None
        return None
