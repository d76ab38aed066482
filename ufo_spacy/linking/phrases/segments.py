"""Splits a phrase into segments at particles and brackets."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

# Case particles (の: of), the topic particles, and the words for "and" and "or".
_PARTICLES = "の は が を に へ と で も や から まで より 及び および 並びに ならびに 又は または"
_SEPARATORS = frozenset([*_PARTICLES.split(), *"()（）「」『』[]［］【】〔〕、，"])
# The Universal Dependencies relations of function words.
_FUNCTION_RELATIONS = frozenset(["aux", "case", "cc", "cop", "fixed", "mark"])


@lru_cache(maxsize=2**12)
def split_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """Join the runs of words between separators: 売上高 の 増加 gives 売上高 and 増加."""
    runs = groupby(words, key=lambda word: word.strip() in _SEPARATORS)
    segments = ("".join(run).strip() for is_separator, run in runs if not is_separator)
    return tuple(filter(None, segments))


def split_bunsetsu(
    words: Iterable[str], labels: Iterable[str], relations: Iterable[str]
) -> tuple[str, ...]:
    """Also split between bunsetsu (a content word and its function words), and drop the latter.

    当期 に おけ る 売上高 (sales in this period) gives 当期 and 売上高.
    """
    delimited = []
    for word, label, relation in zip(words, labels, relations, strict=True):
        if label == "B":
            delimited.append("、")
        delimited.append("、" if relation in _FUNCTION_RELATIONS else word)
    return split_words(tuple(delimited))
