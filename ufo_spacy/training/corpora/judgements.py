"""Aligns the phrases that the finder proposes with judged links and with given marks."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from spacy.tokens import Doc

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.phrases import get_partitions, propose_phrases
from ufo_spacy.records import Link


def find_longest_overlap(link: Link, others: Sequence[Link]) -> Link | None:
    """Return the one of `others` that shares the most characters with `link`, if any does."""
    overlaps = [min(link.end, other.end) - max(link.start, other.start) for other in others]
    longest = max(overlaps, default=0)
    return others[overlaps.index(longest)] if longest > 0 else None


def select_labelled_phrases(doc: Doc, labels: Sequence[Link]) -> list[Link]:
    """Return the proposed phrases that need a model, between the same two tables as a label.

    A phrase's tables depend on the other phrases there. Elsewhere, the text may be unlabelled.
    """
    table_starts = [table.start for table in store.get_report(doc).tables]
    labelled_gaps = {bisect_right(table_starts, label.start) for label in labels}
    rule_spans = get_partitions(doc).shared.rule_spans
    return [
        link
        for link in propose_phrases(doc)
        if bisect_right(table_starts, link.start) in labelled_gaps
        and (link.start, link.end) not in rule_spans
    ]


def align_labels(phrases: Sequence[Link], labels: Sequence[Link]) -> Iterator[Link]:
    """Yield the gold links of `phrases`: the judged links, or else the marks that they overlap."""
    if any(label.found for label in labels):
        yield from labels
        return
    for phrase in phrases:
        mark = find_longest_overlap(phrase, labels) or Link("", "", phrase.start, phrase.end)
        yield replace(mark, mark_id=phrase.mark_id)
