"""IDF-weighted character n-gram overlap between texts of the prose and keys of the tables."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ufo_spacy.linking.index.keys import KeyIndex, strip_parentheticals
from ufo_spacy.linking.index.tables import Floats
from ufo_spacy.util.arrays import Ints, concatenate_rows, factorize_items
from ufo_spacy.util.ngrams import count_ngrams, hash_ngrams

type PositionSets = NDArray[np.uint64]
"""Bit sets of positions in a text, with a bit for each of its first `MAX_POSITIONS` bigrams."""
MAX_POSITIONS = 64

_BUCKET_COUNT = 2**17
_IDF_SMOOTHING = 50
_MIN_WEIGHT = 0.1
_MAX_ENTRY_COUNT = 1_000_000
"""About how many postings are gathered at once, which bounds memory."""
# Hiragana mostly write grammar, and the other scripts write content words.
_NON_CONTENT = re.compile(r"[ぁ-ん\d、・]")


def _double_single_characters(texts: Sequence[str]) -> list[str]:
    """Repeat each one-character text, so that it has a bigram."""
    return [text * 2 if len(text) == 1 else text for text in texts]


def vectorize_bigrams(texts: Sequence[str]) -> csr_array:
    """Return a row per text, with a 1 for each of its bigrams."""
    return count_ngrams(_double_single_characters(texts), (2,), _BUCKET_COUNT).sign()


def vectorize_unigrams(texts: Sequence[str]) -> csr_array:
    """Return a row per text, with a 1 for each content character.

    Unigrams match abbreviations: 報酬額 (pay) shares one bigram with 報酬等の総額 (total pay).
    """
    lines = "\n".join(map(strip_parentheticals, texts))
    contents = _NON_CONTENT.sub("", lines).split("\n")
    return count_ngrams(contents, (1,), _BUCKET_COUNT).sign()


def _multiply_to_dense(ngrams: csr_array, postings: csr_array) -> Floats:
    """Return texts by columns of `postings`: the sum of the rows of each text's `ngrams`."""
    product = np.empty((ngrams.shape[0], postings.shape[1]), dtype=np.float32)
    entry_count = np.sum(postings.indptr[ngrams.indices + 1] - postings.indptr[ngrams.indices])
    step = max(len(product) // (entry_count // _MAX_ENTRY_COUNT + 1), 1)
    for start in range(0, len(product), step):
        bounds = ngrams.indptr[start : start + step + 1]
        rows = ngrams.indices[bounds[0] : bounds[-1]]
        concatenate_rows(postings, rows, bounds - bounds[0]).toarray(out=product[start:][:step])
    return product


class NgramIndex:
    """An inverted index of the n-grams that `vectorize` yields for `keys`.

    The postings have a row for each n-gram, with its IDF in the columns that contain it.
    """

    def __init__(self, keys: KeyIndex, vectorize: Callable[[Sequence[str]], csr_array]) -> None:
        self.keys, self.vectorize = keys, vectorize
        self.key_ngrams = vectorize(keys.texts)
        key_count = len(keys.texts) + _IDF_SMOOTHING
        frequencies = np.bincount(self.key_ngrams.indices, minlength=_BUCKET_COUNT)
        idf = np.log(key_count / np.arange(1, key_count)) / np.log(key_count)
        self.idf = np.asarray(idf, dtype=np.float32)[frequencies]
        self.key_weights = self.compute_weights(self.key_ngrams)

    def compute_weights(self, ngrams: csr_array) -> Floats:
        """Return the total IDF of each row of `ngrams`."""
        return cast(Floats, np.maximum(ngrams @ self.idf, np.float32(_MIN_WEIGHT)))

    def _invert_matrix(self, ngrams: csr_array) -> csr_array:
        weighted = csr_array(
            (self.idf[ngrams.indices], ngrams.indices, ngrams.indptr), ngrams.shape
        )
        return csr_array(weighted.T)

    @cached_property
    def key_postings(self) -> csr_array:
        return self._invert_matrix(self.key_ngrams)

    @cached_property
    def label_postings(self) -> csr_array:
        return self._invert_matrix(self.key_ngrams[: self.keys.label_count])

    @cached_property
    def table_postings(self) -> csr_array:
        return self._invert_matrix(self.keys.table_matrix @ self.key_ngrams)


class Overlap:
    """Compares one text per phrase with an index. Equal texts are compared once.

    The methods take parallel arrays of phrase indices and key or table indices. The keys of
    paths, which have most of the n-grams, are valid only `with_paths`.
    """

    def __init__(
        self, index: NgramIndex, texts: Sequence[str], *, with_paths: bool = False
    ) -> None:
        self._index = index
        self._postings = index.key_postings if with_paths else index.label_postings
        self._texts, self._text_indices = factorize_items(texts)
        self._ngrams = index.vectorize(self._texts)
        self._text_weights = index.compute_weights(self._ngrams)
        self._phrase_weights = self._text_weights[self._text_indices]

    @cached_property
    def _key_overlap(self) -> Floats:
        return _multiply_to_dense(self._ngrams, self._postings)

    @cached_property
    def _table_overlap(self) -> Floats:
        return _multiply_to_dense(self._ngrams, self._index.table_postings)

    def _get_shared_weight(self, phrase: Ints, key: Ints) -> Floats:
        row_starts = self._text_indices * self._key_overlap.shape[1]
        return cast(Floats, self._key_overlap.take(row_starts[phrase] + key))

    def compute_key_coverage(self, phrase: Ints, key: Ints) -> Floats:
        """Return the fraction of the key that occurs in the text."""
        return cast(Floats, self._get_shared_weight(phrase, key) / self._index.key_weights[key])

    def compute_text_coverage(self, phrase: Ints, key: Ints) -> Floats:
        """Return the fraction of the text that occurs in the key."""
        return cast(Floats, self._get_shared_weight(phrase, key) / self._phrase_weights[phrase])

    def compute_similarity(self, phrase: Ints, key: Ints) -> Floats:
        """Return the geometric mean of the key coverage and the text coverage."""
        weights = self._index.key_weights[key] * self._phrase_weights[phrase]
        return cast(Floats, self._get_shared_weight(phrase, key) / np.sqrt(weights))

    def compute_table_coverage(self, phrase: Ints, table: Ints) -> Floats:
        """Return the fraction of the text that occurs in any cell of the table."""
        shared = self._table_overlap[self._text_indices[phrase], table]
        return cast(Floats, shared / self._phrase_weights[phrase])

    def compute_best_matches(self, min_score: float) -> Floats:
        """Return phrases by tables: the best mean of both coverages, or 0 below `min_score`."""
        table_matrix = self._index.keys.table_matrix
        label_overlap = self._key_overlap[:, : self._index.keys.label_count]
        text, key = np.divmod(np.flatnonzero(label_overlap > 0), label_overlap.shape[1])
        inverse_weights = 1 / self._text_weights[text] + 1 / self._index.key_weights[key]
        score = label_overlap[text, key] * inverse_weights / 2
        is_match = score >= min_score
        match, table = table_matrix.T.tocsr()[key[is_match]].nonzero()
        best = np.zeros((len(self._texts), table_matrix.shape[0]), dtype=np.float32)
        np.maximum.at(best, (text[is_match][match], table), score[is_match][match])
        return best[self._text_indices]

    @cached_property
    def _positions(self) -> csr_array:
        """Texts by bigrams: the positions of the bigram in the text."""
        texts = _double_single_characters([text[: MAX_POSITIONS + 1] for text in self._texts])
        row, bucket = hash_ngrams(texts, (2,), _BUCKET_COUNT)
        bits = np.uint64(1) << (np.arange(len(row)) - np.searchsorted(row, row)).astype(np.uint64)
        return csr_array((bits, (row, bucket)), shape=self._ngrams.shape)

    def find_shared_positions(self, phrase: Ints, key: Ints) -> PositionSets:
        """Return where the text has bigrams of the key. Requires an index of bigrams."""
        key_ngrams = self._index.key_ngrams[key].astype(np.uint64)
        shared = self._positions[self._text_indices[phrase]] * key_ngrams
        return cast(PositionSets, shared.sum(axis=1))

    @cached_property
    def position_counts(self) -> Ints:
        """The number of bigram positions in each phrase's text."""
        counts = np.array([len(text) - 1 for text in self._texts]).clip(1, MAX_POSITIONS)
        return counts[self._text_indices]
