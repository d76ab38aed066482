import random

import pytest

from ufo_spacy.util.ngrams import count_ngrams


@pytest.mark.parametrize("seed", range(5))
def test_ngram_counts_match_a_direct_count(seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices("甲乙丙", k=rng.randint(0, 8))) for _ in range(20)]
    for text, row in zip(texts, count_ngrams(texts, (1, 3), 2**20), strict=True):
        ngrams = [text[i : i + size] for size in (1, 3) for i in range(len(text) - size + 1)]
        assert sorted(row.data) == sorted(map(ngrams.count, set(ngrams)))
