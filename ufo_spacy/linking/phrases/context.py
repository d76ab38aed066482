"""The text around a phrase."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from ufo_spacy.linking.index.tables import LinkIndex

_WINDOW_LENGTH = 300
"""The maximum number of characters read on each side of a phrase."""
_PREVIOUS_PARAGRAPH_LENGTH = 40
# A full stop directly before a closing bracket, as in (社外取締役を除く。), ends no sentence.
_OUTER_FULL_STOP = re.compile("。(?![)）」])")
# The topic, subject and object particles, which end a noun phrase.
_CASE_PARTICLE = re.compile("[はがを]")


class PhraseContext(NamedTuple):
    before: str
    """The sentence up to the phrase."""
    after: str
    """The rest of the sentence."""
    earlier: str
    """The line up to the sentence."""
    previous_paragraph: str
    """The start of the paragraph before the phrase's own."""
    section: tuple[str, ...]
    in_heading: bool

    @property
    def rest_of_clause(self) -> str:
        """The next few words, extended to the end of the noun phrase."""
        return self.after[: max(len(_CASE_PARTICLE.split(self.after[:45], maxsplit=1)[0]), 14)]


def read_context(index: LinkIndex, start: int, end: int) -> PhraseContext:
    """Return the context of the phrase between the character offsets `start` and `end`."""
    text = index.layout.text
    line = text[max(0, start - _WINDOW_LENGTH) : start].rpartition("\n")[2]
    earlier, _, before = line.rpartition("。")
    after = text[end : end + _WINDOW_LENGTH].partition("\n")[0].partition("。")[0]
    position = bisect_right(index.paragraph_starts, start) - 1
    if position < 0:
        return PhraseContext(before, after, earlier, "", (), in_heading=False)
    paragraph = index.paragraphs[position]
    previous = index.paragraphs[position - 1].text[:_PREVIOUS_PARAGRAPH_LENGTH] if position else ""
    in_heading = paragraph.is_heading and start < paragraph.end
    return PhraseContext(before, after, earlier, previous, paragraph.section, in_heading)


def make_context_reader(index: LinkIndex) -> Callable[[int, int], PhraseContext]:
    """Return a cached `read_context`, since three components read each phrase's context."""
    return cache(partial(read_context, index))


def read_sentence(text: str, start: int, end: int) -> str:
    """Return the sentence around `text[start:end]`, cut `_WINDOW_LENGTH` characters from it."""
    line = text[max(0, start - _WINDOW_LENGTH) : start].rpartition("\n")[2]
    before = _OUTER_FULL_STOP.split(line)[-1]
    rest = text[end : end + _WINDOW_LENGTH].partition("\n")[0]
    after = rest[: stop.end()] if (stop := _OUTER_FULL_STOP.search(rest)) else rest
    return (before + text[start:end] + after).strip()
