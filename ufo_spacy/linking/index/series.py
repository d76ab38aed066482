"""Series of similar tables, such as last year's and this year's, and the text between them."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ufo_spacy.japanese.terms import has_note_sign, is_note_start
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.records import Paragraph
from ufo_spacy.util.arrays import Ints, factorize_items

_NUMBERING = re.compile(r"[\d(（)）注※*＊.．、,\s]")


class ParagraphIndex:
    """Arrays over a report's paragraphs, shared by its partitions."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self.starts = np.array([paragraph.start for paragraph in paragraphs], dtype=np.int64)

    @cached_property
    def note_counts(self) -> Ints:
        """The number of paragraphs that start a note before each index."""
        is_note = (has_note_sign(p.text) and is_note_start(p.text) for p in self._paragraphs)
        return np.cumsum([0, *is_note, 0])

    @cached_property
    def heading_counts(self) -> Ints:
        """The number of headings before each index."""
        return np.cumsum([0, *(paragraph.is_heading for paragraph in self._paragraphs)])

    @cached_property
    def repetitions(self) -> tuple[Ints, Ints]:
        """For each paragraph, the previous and the next one that starts with the same words."""
        count = len(self._paragraphs)
        _, prefix = factorize_items(_NUMBERING.sub("", p.text[:40])[:12] for p in self._paragraphs)
        order = np.argsort(prefix, kind="stable")
        is_repeat = np.diff(prefix[order]) == 0
        earlier, later = order[:-1][is_repeat], order[1:][is_repeat]
        previous, following = np.full(count + 1, -1), np.full(count + 1, count)
        previous[later], following[earlier] = earlier, later
        return previous, following


class SeriesIndex:
    """Arrays over tables. `similarity` and `paragraphs_before` have a last entry for no table."""

    def __init__(self, index: LinkIndex, paragraphs: ParagraphIndex, cell_years: Ints) -> None:
        keys = index.keys.table_matrix[:, 1:]
        shared = (keys @ keys.T).toarray()
        sizes = np.maximum(shared.diagonal(), 1)
        in_other_group = index.table_groups[:, None] != index.table_groups
        self.similarity = np.pad(in_other_group * shared / np.sqrt(sizes[:, None] * sizes), (0, 1))
        """Tables by tables: the cosine similarity of their key sets."""
        self.top_level = np.flatnonzero(index.is_top_level)
        previous, current = self.top_level[:-1], self.top_level[1:]
        self.repeated_fractions = np.zeros(len(index.tables), dtype=np.float32)
        """The fraction of each table's keys, the empty one included, that the previous has too."""
        self.repeated_fractions[current] = (shared[previous, current] + 1) / (
            shared.diagonal()[current] + 1
        )
        self.next_paragraphs = np.searchsorted(paragraphs.starts, index.table_ends)
        self.paragraphs_before = np.append(
            np.searchsorted(paragraphs.starts, index.table_starts), 0
        )
        self.years = np.zeros(len(index.tables), dtype=np.int64)
        np.bitwise_or.at(self.years, index.arrays.table, cell_years * index.is_value)
