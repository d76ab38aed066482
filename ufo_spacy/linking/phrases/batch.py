"""A batch of phrases from one partition, and how each compares with the partition's tables."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import batched, chain, compress, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.numbers import Amount
from ufo_spacy.japanese.terms import is_period_label
from ufo_spacy.linking.amounts.matching import Mention
from ufo_spacy.linking.index.cache import ResultCache
from ufo_spacy.linking.index.keys import make_text_key, strip_parentheticals
from ufo_spacy.linking.index.ngrams import Overlap
from ufo_spacy.linking.index.notes import EnclosingNotes
from ufo_spacy.linking.index.partitions import Partition, Partitions
from ufo_spacy.linking.index.tables import Bools
from ufo_spacy.linking.phrases.context import PhraseContext, make_context_reader
from ufo_spacy.linking.phrases.markers import is_note_marker
from ufo_spacy.records import Link, Note
from ufo_spacy.util.arrays import Ints

AMOUNT_HITS = ("equal", "same_digits", "explained", "next_equal", "others_equal")
NOTE_HITS = ("cites_footnote", "cites_heading", "same_numbering")

_MAX_BATCH_SIZE = 4000
_MAX_OVERLAP_BATCH_SIZE = 600
_MAX_CACHE_SIZE = 8
_MAX_OVERLAP_SIZE = 2_500_000
"""The number of entries in a dense matrix of phrases by keys, which bounds memory."""
_MAX_HIT_COUNT = 200
"""A note that more cells cite identifies none of them."""
# 次のとおり: "as follows".
_AS_FOLLOWS = re.compile("の(?:(?<=次の)|(?<=以下の|下記の|下表の))(?:とおり|通り)")
normalize_phrase = lru_cache(maxsize=2**10)(normalize_for_matching)
"""Cached, since phrases recur, and those of one sentence share their context."""


class SentenceMentions(NamedTuple):
    """The amount that a phrase overlaps, and the other amounts of its sentence."""

    overlapping: Mention | None = None
    others: tuple[Mention, ...] = ()
    following: Mention | None = None


class CellHits(NamedTuple):
    """Parallel arrays that pair phrases with cells."""

    phrase: Ints
    cell: Ints

    @classmethod
    def from_lists(cls, cells_by_phrase: Sequence[Sequence[int]]) -> CellHits:
        phrase = np.repeat(np.arange(len(cells_by_phrase)), list(map(len, cells_by_phrase)))
        return cls(phrase, np.fromiter(chain(*cells_by_phrase), np.int64, count=len(phrase)))


class PhraseBatch:
    """Per-phrase data for `links`, computed on first use. A phrase is identified by its index."""

    def __init__(self, partition: Partition, links: Sequence[Link]) -> None:
        self.partition = partition
        self.index = partition.index
        self.links = links
        self.cache = ResultCache(_MAX_CACHE_SIZE)
        """Holds the model inputs that are derived from the phrases alone."""
        self.texts = [link.text for link in links]
        self.starts = np.array([link.start for link in links], dtype=np.int64)
        self.ends = np.array([link.end for link in links], dtype=np.int64)
        self.is_found = np.array([link.found for link in links], dtype=bool)

    def __len__(self) -> int:
        return len(self.links)

    @cached_property
    def is_linked_by_rule(self) -> Bools:
        """Whether each phrase is a found amount or note marker, which needs no model."""
        spans = self.partition.shared.rule_spans if self.is_found.any() else set()
        return np.array([link.found and (link.start, link.end) in spans for link in self.links])

    def select(self, mask: Bools) -> PhraseBatch:
        return PhraseBatch(self.partition, list(compress(self.links, mask)))

    @cached_property
    def contexts(self) -> list[PhraseContext]:
        read = self.partition.cache.get_or_compute(make_context_reader, self.index)
        return [read(link.start, link.end) for link in self.links]

    @cached_property
    def sentences(self) -> list[str]:
        pairs = zip(self.texts, self.contexts, strict=True)
        return [context.before + text + context.after for text, context in pairs]

    @cached_property
    def keys(self) -> list[str]:
        return [make_text_key(text) for text in self.texts]

    @cached_property
    def preceding_texts(self) -> list[str]:
        """The normalised characters just before each phrase."""
        return [normalize_for_matching(context.before[-20:]) for context in self.contexts]

    @cached_property
    def overlaps(self) -> dict[str, Overlap]:
        """The bigram overlap of the phrase, and of each part of its context, with the tables."""
        contexts = {
            "sentence": self.sentences,
            "following": [context.rest_of_clause for context in self.contexts],
            "topic": [
                "|".join([*context.section[-1:], context.previous_paragraph, context.earlier[:40]])
                for context in self.contexts
            ],
        }
        parts = {"phrase": self.keys, "preceding": self.preceding_texts} | {
            name: list(map(normalize_phrase, texts)) for name, texts in contexts.items()
        }
        return {
            name: Overlap(self.partition.bigrams, texts, with_paths=name in ("phrase", "sentence"))
            for name, texts in parts.items()
        }

    @cached_property
    def unigram_overlap(self) -> Overlap:
        return Overlap(self.partition.unigrams, self.keys)

    @cached_property
    def _stripped_keys(self) -> Ints:
        indices = self.index.keys.indices
        return np.array([indices.get(strip_parentheticals(key), -1) for key in self.keys])

    def is_exact_match(self, phrase: Ints, key: Ints) -> Bools:
        """Return whether a phrase equals a cell's key, ignoring parentheticals."""
        return np.asarray(self._stripped_keys[phrase] == self.index.keys.stripped[key])

    @cached_property
    def is_period(self) -> Bools:
        """Whether each phrase is only a period, which most tables of a report contain."""
        return np.array(list(map(is_period_label, self.keys)))

    @cached_property
    def introduces_table(self) -> Bools:
        pairs = zip(self.keys, self.contexts, strict=True)
        return np.array([bool(_AS_FOLLOWS.search(key + context.after)) for key, context in pairs])

    @cached_property
    def may_be_title(self) -> Bools:
        """Whether each phrase introduces a table or ends its line."""
        ends_line = [len(context.after.strip()) <= 2 for context in self.contexts]
        return self.introduces_table | ends_line

    @cached_property
    def years(self) -> dict[str, Ints]:
        """The fiscal years named last, within three increasingly wide contexts of each phrase."""
        parts = {
            "phrase": self.texts,
            "sentence": [context.before for context in self.contexts],
            "topic": ["|".join([*c.section[-2:], c.earlier]) for c in self.contexts],
        }
        years, narrower = {}, np.zeros(len(self), dtype=np.int64)
        for name, texts in parts.items():
            years[name] = narrower = narrower.copy()
            is_unset = narrower == 0
            narrower[is_unset] = self.partition.years.find_years(compress(texts, is_unset))
        return years

    @cached_property
    def mentions(self) -> list[SentenceMentions]:
        get_mentions = self.partition.shared.amounts.get_sentence_mentions
        empty = SentenceMentions()
        return [
            _split_mentions(link, mentions) if (mentions := get_mentions(link.start)) else empty
            for link in self.links
        ]

    @cached_property
    def amounts(self) -> list[Amount | None]:
        return [mention and mention.amount for mention, _, _ in self.mentions]

    @cached_property
    def is_explained(self) -> Bools:
        return np.array([bool(mention and mention.explanations) for mention, _, _ in self.mentions])

    @cached_property
    def is_marker(self) -> Bools:
        return np.array(list(map(is_note_marker, self.texts, self.contexts, strict=True)))

    @cached_property
    def notes(self) -> list[EnclosingNotes]:
        return list(map(self.partition.shared.notes.get_enclosing_notes, self.starts.tolist()))

    @cached_property
    def cell_hits(self) -> dict[str, CellHits]:
        """The cells that an amount, a marker or the enclosing note identifies, by kind of hit."""
        cells = self._find_amount_cells() | self._find_note_cells()
        return {kind: CellHits.from_lists(lists) for kind, lists in cells.items()}

    def _find_amount_cells(self) -> dict[str, list[list[int]]]:
        matcher, get_indices = self.partition.shared.amounts, self.index.get_cell_indices

        find_equal_facts = cache(matcher.find_equal_facts)

        @cache
        def find_equal(*amounts: Amount) -> list[int]:
            return get_indices([f.cell_id for a in amounts for f in find_equal_facts(a)])

        def find_same_digits(amount: Amount) -> list[int]:
            return get_indices(fact.cell_id for fact in matcher.find_facts_with_digits(amount))

        def find_explaining(mention: Mention) -> list[int]:
            return get_indices(cell for e in mention.explanations for cell in e.cell_ids)

        overlapping, others, following = zip(*self.mentions, strict=True)
        return {
            "equal": [find_equal(amount) if amount else [] for amount in self.amounts],
            "same_digits": [find_same_digits(amount) if amount else [] for amount in self.amounts],
            "explained": [find_explaining(mention) if mention else [] for mention in overlapping],
            "next_equal": [find_equal(mention.amount) if mention else [] for mention in following],
            "others_equal": [
                find_equal(*[m.amount for m in mentions]) if mentions else [] for mentions in others
            ],
        }

    def _find_note_cells(self) -> dict[str, list[list[int]]]:
        get_indices = cache(self.index.get_cell_indices)

        def find_citing(note: Note | None) -> list[int]:
            is_specific = note and len(note.cell_ids) <= _MAX_HIT_COUNT
            return get_indices(note.cell_ids) if note and is_specific else []

        prefixes = (
            preceding[-4:] + normalize_phrase(text[:8])
            for preceding, text in zip(self.preceding_texts, self.texts, strict=True)
        )
        numbered_cells = map(self.partition.numbered_labels.find_cells, prefixes)
        return {
            "has_marker": [
                find_citing(notes.footnote or notes.numbered) if is_marker else []
                for notes, is_marker in zip(self.notes, self.is_marker.tolist(), strict=True)
            ],
            "cites_footnote": [find_citing(notes.footnote) for notes in self.notes],
            "cites_heading": [find_citing(notes.numbered) for notes in self.notes],
            "same_numbering": [c if len(c) <= _MAX_HIT_COUNT else [] for c in numbered_cells],
        }

    @cached_property
    def table_hits(self) -> dict[str, NDArray[np.int16]]:
        """Phrases by tables: the number of `cell_hits` of each kind."""
        counts = {}
        for kind, (phrase, cell) in self.cell_hits.items():
            counts[kind] = np.zeros((len(self), len(self.index.tables)), dtype=np.int16)
            np.add.at(counts[kind], (phrase, self.index.arrays.table[cell]), np.int16(1))
        return counts

    @cached_property
    def next_tables(self) -> Ints:
        """The index of the first table that starts after each phrase."""
        return np.searchsorted(self.index.table_starts, self.starts, side="right")

    def compute_distance(self, phrase: Ints, table: Ints) -> Ints:
        """Return the distance in table groups: -1 for the previous group, 1 for the next."""
        positions, next_table = self.index.group_positions, self.next_tables[phrase]
        backward = positions[table + 1] - positions[next_table] - 1
        forward = np.maximum(positions[self.index.table_groups[table]] - positions[next_table], 0)
        return np.where(table < next_table, backward, forward + 1)


def _split_mentions(link: Link, mentions: Sequence[Mention]) -> SentenceMentions:
    # Of several amounts in a phrase, the earlier ones mostly lead up to the last.
    overlapping = next(
        (m for m in mentions[::-1] if m.start < link.end and m.end > link.start), None
    )
    others = tuple(mention for mention in mentions if mention is not overlapping)
    following = next((mention for mention in mentions if mention.start >= link.end), None)
    return SentenceMentions(overlapping, others, following)


def make_batches(
    partitions: Partitions, links: Sequence[Link], *, has_overlaps: bool = True
) -> Iterator[PhraseBatch]:
    """Split `links` into batches of bounded size, each within one partition, in order.

    If `has_overlaps`, the batches are small enough for the dense matrices of their `overlaps`.
    """
    for partition, run in groupby(links, key=lambda link: partitions.get_partition(link.start)):
        size = _MAX_BATCH_SIZE
        if has_overlaps:
            key_count = len(partition.index.keys.texts)
            size = min(_MAX_OVERLAP_BATCH_SIZE, _MAX_OVERLAP_SIZE // key_count + 1)
        for batch in batched(run, size, strict=False):
            yield PhraseBatch(partition, batch)
