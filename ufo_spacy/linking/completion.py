"""Completes links with what needs no model: the cells of amounts and of note markers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import find_note_markers
from ufo_spacy.linking.amounts.comparison import classify_match
from ufo_spacy.linking.amounts.matching import AmountMatcher, Explanation, Mention
from ufo_spacy.records import Link, Note, Report
from ufo_spacy.tables.notes.lines import parse_opening

type Span = tuple[int, int]

_MARKER_ONLY = re.compile(r"[\s\d※*注記().,、:\[\]Ⅰ-ⅫIVX]{1,12}")
_OPENING_MARKER = re.compile(r"\s*(\S.*?)[\s.:]*")
# Measured precision of the rules, which is what `Link.score` estimates.
_RULE_SCORE = 0.98


def find_marker_spans(report: Report) -> list[Span]:
    """Return the offsets of the markers that open the notes that cells cite."""
    return sorted({span for note in report.notes if note.cell_ids and (span := _find_marker(note))})


class LinkCompleter:
    """Applies the rules to the links of the report that `matcher` reads."""

    def __init__(self, matcher: AmountMatcher) -> None:
        self._matcher = matcher
        self._markers = _MarkerIndex(matcher.report.notes)
        tables = matcher.report.tables
        self._table_ids = {cell.cell_id: table.table_id for table in tables for cell in table.cells}

    def complete_link(self, link: Link) -> Link:
        """Set the `note_cells` of a marker, or the `value_cells` and `match` of an amount."""
        if cell_ids := self._markers.find_note_cells(link):
            link = replace(link, name_cells=(), value_cells=(), note_cells=cell_ids)
            return replace(link, score=_RULE_SCORE, tables=self._weigh_tables(cell_ids))
        if not (mention := self._matcher.get_mention(link.start, link.end)):
            return link
        if best := self._choose_explanation(link, mention):
            tables = self._weigh_tables(best.cell_ids)
            names = (name for name in link.name_cells if self._table_ids[name] in dict(tables))
            link = replace(link, name_cells=tuple(names))
            link = replace(link, value_cells=_add_repeated_cells(link, mention, best))
            tables = tables if link.found else link.tables
            return replace(link, match=best.match, score=_RULE_SCORE, tables=tables)
        for fact in self._matcher.find_equal_facts(mention.amount):
            if fact.cell_id in link.value_cells:
                return replace(link, match=classify_match(mention.amount, fact))
        return link

    def _weigh_tables(self, cell_ids: Sequence[str]) -> tuple[tuple[str, float], ...]:
        return tuple({self._table_ids[cell_id]: _RULE_SCORE for cell_id in cell_ids}.items())

    def _choose_explanation(self, link: Link, mention: Mention) -> Explanation | None:
        """Return the best explanation. A given phrase takes one only from its likely tables."""
        if link.found:
            return next(iter(mention.explanations), None)
        weights = dict(link.tables)

        def get_rank(explanation: Explanation) -> tuple[bool, int, float]:
            cell_ids = explanation.cell_ids
            is_chosen = set(cell_ids) <= set(link.value_cells)
            return is_chosen, -len(cell_ids), weights[self._table_ids[cell_ids[-1]]]

        likely = [e for e in mention.explanations if self._table_ids[e.cell_ids[-1]] in weights]
        if link.value_cells:
            likely = [e for e in likely if not set(e.cell_ids).isdisjoint(link.value_cells)]
        return max(likely, key=get_rank, default=None)


def _add_repeated_cells(link: Link, mention: Mention, best: Explanation) -> tuple[str, ...]:
    """Return the cells of `best`, and the other cells of `link` that print the same amount."""
    single_cells = {e.cell_ids[0] for e in mention.explanations if len(e.cell_ids) == 1}
    keeps_cells = len(best.cell_ids) == 1 and not link.found
    repeated = (cell for cell in link.value_cells if keeps_cells and cell in single_cells)
    return tuple(dict.fromkeys([*best.cell_ids, *repeated]))


def _find_marker(note: Note) -> Span | None:
    """Return the offsets of the marker of `note`: its opening, or the ※1 of `2. ※1 …`."""
    first_line = note.text.partition("\n")[0]
    for start, end, marker in find_note_markers(first_line):
        if marker == note.marker:
            return note.start + start, note.start + end
    opening = parse_opening(note.text)
    if opening and (match := _OPENING_MARKER.fullmatch(to_half_width(note.text[: opening.length]))):
        return note.start + match.start(1), note.start + match.end(1)
    return None


class _MarkerIndex:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._cells_by_offset: defaultdict[int, list[str]] = defaultdict(list)
        self._notes_by_marker: defaultdict[str, list[Note]] = defaultdict(list)
        for note in notes:
            self._notes_by_marker[note.marker].append(note)
            for offset in range(*_find_marker(note) or (0, 0)):
                self._cells_by_offset[offset] += note.cell_ids

    def find_note_cells(self, link: Link) -> tuple[str, ...]:
        """Return the cells that cite the note whose marker `link` is, or is a part of."""
        if not _MARKER_ONLY.fullmatch(to_half_width(link.text)):
            return ()
        offsets = [o for o in range(link.start, link.end) if o in self._cells_by_offset]
        cells = (c for offset in offsets for c in self._cells_by_offset[offset])
        return tuple(dict.fromkeys(cells if offsets else self._find_cited_cells(link)))

    def _find_cited_cells(self, link: Link) -> Iterator[str]:
        """Yield the cells of the nearest note with the marker that `link` cites."""
        for _, _, marker in find_note_markers(link.text):
            notes = self._notes_by_marker.get(marker, [])
            index = bisect_right(notes, link.start, key=lambda note: note.start)
            if nearby := notes[max(index - 1, 0) : index + 1]:
                yield from min(nearby, key=lambda note: abs(note.start - link.start)).cell_ids
