"""Character n-grams, which replace words in a language written without spaces."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ufo_spacy.util.arrays import build_row_matrix

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def encode_code_points(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the code points of all `texts`, and the index of the text that each is in."""
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32).astype(np.uint64)
    return codes, np.repeat(np.arange(len(texts)), lengths)


def hash_ngrams(
    texts: Sequence[str], sizes: Sequence[int], bucket_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each n-gram's text index and bucket, in text order. All processes hash alike."""
    codes, text_index = encode_code_points(texts)
    # A row for each character, with the n-gram of each size that starts there.
    buckets = np.zeros((len(codes), len(sizes)), dtype=np.int32)
    is_within_text = np.zeros(buckets.shape, dtype=bool)
    hashes, modulus = np.zeros_like(codes), np.uint64(bucket_count)
    for size in range(1, max(sizes) + 1):
        last = codes[size - 1 :]
        hashes = (hashes[: len(last)] + last + np.uint64(1)) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        if size in sizes:
            entries = np.s_[: len(last), sizes.index(size)]
            # NumPy vectorizes division by a scalar, but not `%`.
            buckets[entries] = hashes - hashes // modulus * modulus
            is_within_text[entries] = text_index[: len(last)] == text_index[size - 1 :]
    indices = np.flatnonzero(is_within_text)
    return text_index[indices // len(sizes)], buckets.take(indices)


def count_ngrams(texts: Sequence[str], sizes: Sequence[int], bucket_count: int) -> csr_array:
    """Return a matrix of n-gram counts, with a row for each text and a column for each bucket."""
    row, bucket = hash_ngrams(texts, sizes, bucket_count)
    codes, counts = np.unique(row * bucket_count + bucket, return_counts=True)
    row = codes // bucket_count
    shape = (len(texts), bucket_count)
    return build_row_matrix(counts.astype(np.float32), row, codes - row * bucket_count, shape)
