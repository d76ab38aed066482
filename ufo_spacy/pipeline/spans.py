"""The two span groups. A span's `id_` is that of its cell or mark."""

import struct
import weakref
from collections import UserDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

import numpy as np
from msgspec import msgpack
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

from ufo_spacy.filings.layout import Region
from ufo_spacy.records import Link, Report
from ufo_spacy.tables.cell_arrays import get_filled_cells

CELLS_KEY = "ufo_cells"
MARKS_KEY = "ufo_marks"
GIVEN, FOUND = "given", "found"
_SERIALIZED_SPAN = struct.Struct(">QQQllll")


class _CharacterSpan(NamedTuple):
    start: int
    end: int
    span_id: str
    label: str
    kb_id: str = ""


class _AlignedGroups(UserDict[str, SpanGroup]):
    """The storage behind `doc.spans`, which aligns our groups with the tokens on access.

    spaCy keeps a group's token indices when tokens are merged or split, which moves its spans
    onto other text. Cell spans and found spans are built on first access, since there are many.
    """

    def __init__(self, doc: Doc) -> None:
        super().__init__()
        self._get_doc = weakref.ref(doc)
        self._token_starts: dict[str, bytes] = {}
        self.pending_report: Report | None = None
        self.pending_links: Sequence[Link] | None = None
        self.update(doc.spans.data)

    def __setitem__(self, key: str, group: SpanGroup) -> None:
        self.data[key] = group
        if key in (CELLS_KEY, MARKS_KEY):
            # Reading the tokens is slow, so for an empty group it waits for the first access.
            self._token_starts[key] = group.doc.to_array(IDX).tobytes() if len(group) else b""
        if key == CELLS_KEY:
            self.pending_report = None
        elif key == MARKS_KEY:
            self.pending_links = None

    def __getitem__(self, key: str) -> SpanGroup:
        group, doc = self.data[key], self._get_doc()
        if doc is None or key not in self._token_starts:
            return group
        token_starts = doc.to_array(IDX).tobytes()
        if key == CELLS_KEY and self.pending_report:
            items = [
                _CharacterSpan(cell.start, cell.end, cell.cell_id, cell.role or "")
                for table in self.pending_report.tables
                for cell in get_filled_cells(table)
            ]
        elif key == MARKS_KEY and self.pending_links is not None:
            items = [item for item in _read_stale_spans(group) if item.label != FOUND] + [
                _CharacterSpan(link.start, link.end, link.mark_id, FOUND)
                for link in self.pending_links
                if link.found
            ]
        elif len(group) and self._token_starts[key] != token_starts:
            items = _read_stale_spans(group)
        else:
            self._token_starts[key] = token_starts
            return group
        self[key] = SpanGroup(doc, name=key, attrs=group.attrs, spans=_make_spans(doc, items))
        return self[key]

    def __repr__(self) -> str:
        return repr(dict(self))


def _read_stale_spans(group: SpanGroup) -> list[_CharacterSpan]:
    """Read the spans from the serialized group: iterating fails on an out-of-range token index."""
    strings = group.doc.vocab.strings
    records = map(_SERIALIZED_SPAN.unpack, msgpack.decode(group.to_bytes())["spans"])
    return [
        _CharacterSpan(start, end, strings[span_id], strings[label], strings[kb_id])
        for span_id, kb_id, label, _, _, start, end in records
    ]


def align_span_groups(doc: Doc) -> _AlignedGroups:
    """Make the groups `ufo_cells` and `ufo_marks` follow later retokenization."""
    groups: object = doc.spans.data
    if not isinstance(groups, _AlignedGroups):
        groups = _AlignedGroups(doc)
        doc.spans.data = cast(dict[str, SpanGroup], groups)
    return groups


def set_cell_spans(doc: Doc, report: Report) -> None:
    """Set one span for each cell that has text, labelled with its role."""
    doc.spans[CELLS_KEY] = []
    align_span_groups(doc).pending_report = report


def set_found_spans(doc: Doc, links: Sequence[Link]) -> None:
    """Replace the found spans of `doc.spans["ufo_marks"]` with those of `links`."""
    groups = align_span_groups(doc)
    if MARKS_KEY not in groups:
        doc.spans[MARKS_KEY] = []
    groups.pending_links = tuple(links)


def make_mark_spans(doc: Doc, marks: Iterable[Region], label: str) -> list[Span]:
    items = [_CharacterSpan(mark.start, mark.end, mark.name, label) for mark in marks]
    return _make_spans(doc, [item for item in items if item.end > item.start])


def find_overlapping_tokens(doc: Doc, starts: Sequence[int], ends: Sequence[int]) -> list[range]:
    """Return the indices of the tokens that overlap each range of characters."""
    token_starts, lengths = doc.to_array([IDX, LENGTH]).reshape(-1, 2).astype(np.int64).T
    first_tokens = np.searchsorted(token_starts + lengths, starts, side="right")
    stop_tokens = np.searchsorted(token_starts, ends)
    return list(map(range, first_tokens.tolist(), stop_tokens.tolist(), strict=True))


def _make_spans(doc: Doc, items: Sequence[_CharacterSpan]) -> list[Span]:
    if not items:
        return []
    starts, ends, *_ = zip(*items, strict=True)
    return [
        Span(doc, tokens.start, tokens.stop, item.label, kb_id=item.kb_id, span_id=item.span_id)
        for tokens, item in zip(find_overlapping_tokens(doc, starts, ends), items, strict=True)
    ]
