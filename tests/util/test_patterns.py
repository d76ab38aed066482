import random
import re

import pytest

from ufo_spacy.util.patterns import match_patterns

PATTERNS = [
    *("a", "^a", "a$", "^$", "a.*b", "b|^a", "a*"),
    *(r"^[\s)]*$", r"a\s*b", r"a[^)]*b", r"a\W", r"a\D*b", r"a(?!\s)", r"(?<=\s)b", "a\nb"),
    *(r"(?s:a.b)", r"b|\Aa", r"a\z"),
]


@pytest.mark.parametrize("alphabet", ["ab )", "ab )\n"])
@pytest.mark.parametrize("seed", range(5))
def test_a_match_does_not_depend_on_neighboring_texts(alphabet, seed):
    generator = random.Random(seed)
    texts = ["".join(generator.choices(alphabet, k=generator.randrange(4))) for _ in range(40)]
    masks = match_patterns({pattern: pattern for pattern in PATTERNS}, texts)
    for pattern in PATTERNS:
        assert masks[pattern].tolist() == [bool(re.search(pattern, text)) for text in texts]


def test_no_texts_give_empty_masks():
    masks = match_patterns({pattern: pattern for pattern in PATTERNS}, [])
    assert [len(mask) for mask in masks.values()] == [0] * len(PATTERNS)
