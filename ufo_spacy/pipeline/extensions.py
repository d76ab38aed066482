"""The `ufo_` extensions: read-only views of the store, each empty until its component has run."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ufo_spacy.pipeline import store
from ufo_spacy.records import Cell, Fact, Filing, Link, Note, Paragraph, Report, Role, Table
from ufo_spacy.tables.cell_arrays import get_filled_cells

_EMPTY_REPORT = Report(Filing(), (), ())


def _get_report(doc: Doc) -> Report:
    return store.get_report(doc) if store.is_done(doc, "tables") else _EMPTY_REPORT


def get_filing(doc: Doc) -> Filing:
    return _get_report(doc).filing


def get_paragraphs(doc: Doc) -> list[Paragraph]:
    return list(_get_report(doc).paragraphs)


def get_tables(doc: Doc) -> list[Table]:
    return list(_get_report(doc).tables)


def get_facts(doc: Doc) -> list[Fact]:
    return [fact for table in _get_report(doc).tables for fact in table.facts]


def get_notes(doc: Doc) -> list[Note]:
    return list(_get_report(doc).notes)


def get_links(doc: Doc) -> list[Link]:
    return list(store.get_links(doc)) if store.is_done(doc, "links") else []


class _SpanIndex[R: (Cell, Link)]:
    """Finds the record of a span by its id, or else by its offsets."""

    def __init__(self, records: Iterable[tuple[str, R]]) -> None:
        self._by_id: dict[str, R] = dict(records)
        self._by_offsets: dict[tuple[int, int], R] = {
            (record.start, record.end): record for record in self._by_id.values()
        }

    def find_record(self, span: Span) -> R | None:
        # A concatenated Doc repeats span ids, so the record must also overlap the span.
        record = self._by_id.get(span.id_)
        if record and record.start < span.end_char and span.start_char < record.end:
            return record
        return self._by_offsets.get((span.start_char, span.end_char))


def _index_cells(doc: Doc) -> _SpanIndex[Cell]:
    cells = (cell for table in get_tables(doc) for cell in get_filled_cells(table))
    return _SpanIndex((cell.cell_id, cell) for cell in cells)


def _index_links(doc: Doc) -> _SpanIndex[Link]:
    return _SpanIndex((link.mark_id, link) for link in store.get_links(doc))


def get_cell(span: Span) -> Cell | None:
    if not store.is_done(span.doc, "tables"):
        return None
    return store.get_cached(span.doc, "report", _index_cells).find_record(span)


def get_role(span: Span) -> Role | None:
    return cell.role if (cell := get_cell(span)) else None


def get_link(span: Span, stage: store.Stage = "links") -> Link | None:
    if not store.is_done(span.doc, stage):
        return None
    return store.get_cached(span.doc, "links", _index_links).find_record(span)


def get_segments(span: Span) -> tuple[str, ...]:
    return link.segments if (link := get_link(span, "segments")) else ()


def get_name_cells(span: Span) -> tuple[str, ...]:
    return link.name_cells if (link := get_link(span, "names")) else ()


_GETTERS: dict[Any, dict[str, Any]] = {
    Doc: {
        "ufo_filing": get_filing,
        "ufo_paragraphs": get_paragraphs,
        "ufo_tables": get_tables,
        "ufo_facts": get_facts,
        "ufo_notes": get_notes,
        "ufo_links": get_links,
    },
    Span: {
        "ufo_cell": get_cell,
        "ufo_role": get_role,
        "ufo_segments": get_segments,
        "ufo_name_cells": get_name_cells,
        "ufo_link": get_link,
    },
}


def register_extensions() -> None:
    for container, getters in _GETTERS.items():
        for name, getter in getters.items():
            if not container.has_extension(name):
                container.set_extension(name, getter=getter)
