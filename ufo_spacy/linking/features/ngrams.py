"""The texts that the linking models read, as bags of hashed character unigrams and bigrams.

The statutory form fixes most headings, labels and notes, so their wording generalises to new
companies: a note on 自己株式 (treasury shares) refers to the column 個人その他 (individuals).
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.linking.index.keys import KeyIndex
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.linking.phrases.batch import PhraseBatch, normalize_phrase
from ufo_spacy.util.arrays import (
    Ints,
    build_row_matrix,
    concatenate_indices,
    concatenate_rows,
    factorize_items,
    renumber_indices,
)
from ufo_spacy.util.ngrams import hash_ngrams

_PHRASE_BUCKETS = {"phrase": 2048, "before": 1024, "after": 1024, "section": 512}
_TABLE_BUCKETS = {"section": 512, "header": 1024}
_RELEVANCE_BUCKETS = {
    **{"phrase": 4096, "before": 1024, "after": 1024, "sentence_end": 1024},
    **{"section": 2048, "outer_section": 1024},
}
_CELL_BUCKETS = dict.fromkeys(("cell", "row_path", "column_path"), 1536)
RELEVANCE_BUCKET_COUNT = sum(_RELEVANCE_BUCKETS.values())
PHRASE_BUCKET_COUNT = sum(_PHRASE_BUCKETS.values())
TABLE_BUCKET_COUNT = sum(_TABLE_BUCKETS.values())
CELL_BUCKET_COUNT = sum(_CELL_BUCKETS.values())

_DIGITS = re.compile(r"\d\d*")
_WINDOW_LENGTH = 20


class NgramBags(NamedTuple):
    """The n-grams of items that have several text fields. Equal texts are stored once.

    `by_text` has a row for each text. Field `j` of item `i` is its row `texts[i, j]`.
    """

    by_text: csr_array
    texts: Ints

    @classmethod
    def from_parts(cls, parts: Sequence[Self]) -> Self:
        by_text, texts = zip(*parts, strict=True)
        indices = concatenate_indices(texts, [matrix.shape[0] for matrix in by_text])
        return cls(vstack(by_text, format="csr"), indices)

    def select_items(self, items: Ints) -> NgramBags:
        """Return the bags of `items`, without the texts that only other items have."""
        rows, texts = renumber_indices(self.texts[items].ravel())
        return NgramBags(self.by_text[rows], texts.reshape(len(items), -1))

    def sum_fields(self) -> csr_array:
        """Return a row for each item, with the n-grams of all its fields."""
        bounds = np.arange(0, self.texts.size + 1, self.texts.shape[1])
        return concatenate_rows(self.by_text, self.texts.ravel(), bounds)


def _hash_distinct_texts(
    fields: Iterable[tuple[Sequence[str], Ints]], bucket_counts: Iterable[int]
) -> NgramBags:
    """Hash each field, given as distinct texts and each item's index, into its own columns.

    A text's n-grams are scaled by the inverse square root of their count.
    """
    entries, texts, row_count, column_count = [], [], 0, 0
    for (distinct, indices), bucket_count in zip(fields, bucket_counts, strict=True):
        delimited = _DIGITS.sub("0", "^" + "$\0^".join(distinct) + "$").split("\0")
        row, bucket = hash_ngrams(delimited, (1, 2), bucket_count)
        entries.append((row + row_count, bucket + column_count))
        texts.append(indices + row_count)
        row_count, column_count = row_count + len(delimited), column_count + bucket_count
    row, column = map(np.concatenate, zip(*entries, strict=True))
    weights = (np.bincount(row) ** -0.5).astype(np.float32)[row]
    by_text = build_row_matrix(weights, row, column, (row_count, column_count))
    return NgramBags(by_text, np.column_stack(texts))


def _hash_fields(texts: Mapping[str, Sequence[str]], buckets: Mapping[str, int]) -> NgramBags:
    return _hash_distinct_texts(
        (factorize_items(texts[name]) for name in buckets), buckets.values()
    )


def hash_phrase_ngrams(batch: PhraseBatch) -> NgramBags:
    texts = {
        "phrase": [normalize_phrase(text[: 2 * _WINDOW_LENGTH]) for text in batch.texts],
        "before": batch.preceding_texts,
        "after": [normalize_for_matching(c.after[:_WINDOW_LENGTH]) for c in batch.contexts],
        "section": ["".join(context.section[-1:]) for context in batch.contexts],
    }
    return _hash_fields(texts, _PHRASE_BUCKETS)


def hash_relevance_ngrams(batch: PhraseBatch) -> NgramBags:
    """Return the n-grams by which a found phrase is judged. They include the wider section."""
    contexts = batch.contexts
    texts = {
        "phrase": batch.keys,
        "before": [context.before[-6:] for context in contexts],
        "after": [context.after[:8] for context in contexts],
        "sentence_end": [context.after[-16:] for context in contexts],
        "section": ["".join(context.section[-1:])[:_WINDOW_LENGTH] for context in contexts],
        "outer_section": ["".join(context.section[-3:-1])[-30:] for context in contexts],
    }
    return _hash_fields(texts, _RELEVANCE_BUCKETS)


def hash_table_ngrams(index: LinkIndex) -> NgramBags:
    header_cells = np.flatnonzero(index.in_header)
    keys = [index.keys.texts[key] for key in index.keys.cell[header_cells].tolist()]
    bounds = pairwise(np.searchsorted(header_cells, index.arrays.bounds).tolist())
    headers = ("|".join(dict.fromkeys(keys[start:stop])) for start, stop in bounds)
    texts = {
        "section": ["".join(table.section[-2:]) for table in index.tables],
        "header": [header[: 3 * _WINDOW_LENGTH] for header in headers],
    }
    return _hash_fields(texts, _TABLE_BUCKETS)


def hash_cell_ngrams(keys: KeyIndex, cells: Ints) -> NgramBags:
    """Hash the text, the row path and the column path of each of `cells`."""
    fields = []
    for cell_keys in (keys.cell, keys.row_path, keys.column_path):
        distinct, indices = renumber_indices(cell_keys[cells])
        # The end of a long path holds the innermost labels.
        fields.append(([keys.texts[key][-_WINDOW_LENGTH:] for key in distinct.tolist()], indices))
    return _hash_distinct_texts(fields, _CELL_BUCKETS.values())
