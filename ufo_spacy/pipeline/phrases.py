"""Reads and writes a Doc's phrases, for the linking components."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ufo_spacy.filings.ids import UniqueIds, make_mark_id
from ufo_spacy.filings.layout import Region
from ufo_spacy.linking.index.partitions import Partitions
from ufo_spacy.linking.phrases.batch import PhraseBatch, make_batches
from ufo_spacy.linking.phrases.finder import find_phrases
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.spans import FOUND, MARKS_KEY
from ufo_spacy.records import Link


def get_given_phrases(doc: Doc) -> list[Link]:
    """Return the page's empty marks, and the mark spans that the finder did not add."""
    layout, make_unique = store.get_layout(doc), UniqueIds()
    marks = [Region(m.start, m.end, make_unique(m.name)) for m in layout.marks if m.end == m.start]
    for span in doc.spans.get(MARKS_KEY, ()):
        if span.label_ != FOUND:
            start, end = span.start_char, span.end_char
            marks.append(Region(start, end, make_unique(span.id_ or make_mark_id(start, end))))
    marks.sort(key=lambda mark: mark.start)
    return [Link(m.name, layout.text[m.start : m.end], m.start, m.end) for m in marks]


def propose_phrases(doc: Doc) -> list[Link]:
    """Return the given phrases or, if there are none, those that the finder's rules propose."""
    text = store.get_layout(doc).text
    return get_given_phrases(doc) or [
        Link(make_mark_id(start, end), text[start:end], start, end, found=True)
        for start, end in find_phrases(get_partitions(doc))
    ]


def _build_partitions(doc: Doc) -> Partitions:
    return Partitions(store.get_report(doc), store.get_layout(doc))


def get_partitions(doc: Doc) -> Partitions:
    return store.get_cached(doc, "report", _build_partitions)


def iterate_batches(
    doc: Doc, links: Sequence[Link], *, has_overlaps: bool = True
) -> Iterator[PhraseBatch]:
    return make_batches(get_partitions(doc), links, has_overlaps=has_overlaps)
