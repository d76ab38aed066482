"""Converts the text nodes of a page into the lines that a browser displays."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_CHARACTERS

LINE_BREAK = "\x1e"
"""The part that separates two blocks."""

DIGIT_SEPARATOR = "\x1f"
"""The part at the edge of a superscript or a footnote. Between two digits, it becomes a space."""

_ZERO_WIDTH = "\ufeff\u200b\u2060\xad"
_COLLAPSIBLE_SPACES = "\t\n\r\f\v\xa0\x1c\x1d\x85\u2028\u2029"
_FIXED_SPACES = "\u1680\u202f\u205f" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACED_BLANKS = DIGIT_SEPARATOR + _ZERO_WIDTH + _COLLAPSIBLE_SPACES
_BLANKS = f"{_REPLACED_BLANKS}{_FIXED_SPACES} \u3000"
_IS_GLYPH = np.ones(0x110000, dtype=bool)
_IS_GLYPH[[ord(char) for char in LINE_BREAK + _BLANKS]] = False

# A run of white space within a line, unless it is one space that stays as it is.
_GAP = re.compile(f"[{_BLANKS}](?:[{_BLANKS}]+|(?<=[{_REPLACED_BLANKS}]))")
_SPACE_RUN = re.compile(f"[ {_COLLAPSIBLE_SPACES}]+")
_DELETE_ZERO_WIDTH = dict.fromkeys(map(ord, _ZERO_WIDTH + DIGIT_SEPARATOR))
_FIRST_CJK_CHARACTER = "\u2e80"
# macOS writes ド as ト and a combining mark. Full NFC would also replace kanji variants in names.
_DECOMPOSED_KANA = re.compile(".[\u3099\u309a]")
_SPACE_WIDTHS = {"\u3000": 9.0, "\xa0": 4.5}
# A note marker that has only digits: 1, 2), (3) or 1,2.
_NUMERIC_MARKER = re.compile(r"[(（]?\d{1,2}(?:[,，、]\s?\d{1,2})*[)）]?")
_TO_SUPERSCRIPT = str.maketrans("0123456789()０１２３４５６７８９（）", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾" * 2)
_MAX_MARKER_PART_COUNT = 16

type Indices = NDArray[np.intp]


def raise_note_marker(parts: list[str], first: int) -> None:
    """Write `parts[first:]` in superscript characters if it is a numeric note marker.

    Plain digits could not be distinguished from the number beside them: 5,480¹.
    """
    if len(parts) - first > _MAX_MARKER_PART_COUNT:
        return
    if _NUMERIC_MARKER.fullmatch("".join(parts[first:]).strip()):
        parts[first:] = [part.translate(_TO_SUPERSCRIPT) for part in parts[first:]]


class VisibleText:
    """The displayed text of `parts`, and the mapping from indices into `parts` to offsets.

    Only white space differs between the two, so an index is mapped by counting the other
    characters (glyphs) before it. The text extends from the offset `start` to `end`. It follows
    `previous_end` after a line break, unless either text is empty.
    """

    def __init__(self, parts: list[str], previous_end: int) -> None:
        raw_text = "".join(parts)
        if "\u3099" in raw_text or "\u309a" in raw_text:
            parts = [_DECOMPOSED_KANA.sub(_compose_kana, part) for part in parts]
            raw_text = "".join(parts)
        # Most white space is the indentation of the source, and is never displayed.
        if previous_end + len(raw_text) > MAX_CHARACTERS and (
            previous_end + sum(map(len, map(str.strip, parts))) > MAX_CHARACTERS
        ):
            raise ReadError(f"the pages have more than {MAX_CHARACTERS:,} characters of text")
        self._raw = _to_code_points(raw_text)
        self._part_offsets = np.fromiter(map(len, ["", *parts]), np.intp).cumsum()
        self._raw_glyphs = _find_glyphs(self._raw)
        self._breaks = np.append(0, np.flatnonzero(self._raw == ord(LINE_BREAK)))
        # Each line extends from the first glyph after a break to the last one before the next.
        bounds = self._raw_glyphs.searchsorted(np.append(self._breaks, len(raw_text)))
        has_glyphs = bounds[1:] > bounds[:-1]
        starts = self._raw_glyphs[bounds[:-1][has_glyphs]].tolist()
        ends = (self._raw_glyphs[bounds[1:][has_glyphs] - 1] + 1).tolist()
        lines = [raw_text[start:end] for start, end in zip(starts, ends, strict=True)]
        self.text = _GAP.sub(_collapse_gap, LINE_BREAK.join(lines)).replace(LINE_BREAK, "\n")
        self.start = previous_end + bool(previous_end and self.text)
        self.end = self.start + len(self.text)
        self._glyphs = _find_glyphs(_to_code_points(self.text)) + self.start

    def get_text(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]

    def find_spans(self, firsts: list[int], lasts: list[int]) -> tuple[list[int], list[int]]:
        """Find the start and end offsets of each `parts[first:last]`, without outer white space."""
        first_glyphs, last_glyphs = self._count_glyphs(firsts), self._count_glyphs(lasts)
        starts = self._glyphs[first_glyphs]
        ends = np.where(last_glyphs > first_glyphs, self._glyphs[last_glyphs - 1] + 1, starts)
        return starts.tolist(), ends.tolist()

    def measure_indents(
        self, firsts: list[int], change_indices: Sequence[int], changes: Sequence[float]
    ) -> list[float]:
        """Measure in points how far the first glyph of each `parts[first:]` is indented.

        That is the sum of the CSS indent `changes` from `first` on, and of the leading spaces.
        """
        glyphs = self._raw_glyphs[self._count_glyphs(firsts)]
        glyph_parts = self._part_offsets.searchsorted(glyphs, "right") - 1
        totals = np.append(0.0, np.cumsum(changes))
        indents = totals[np.searchsorted(change_indices, glyph_parts, "right")]
        indents -= totals[np.searchsorted(change_indices, firsts)]
        line_starts = self._breaks[self._breaks.searchsorted(glyphs, "right") - 1]
        for space, width in _SPACE_WIDTHS.items():
            spaces = np.flatnonzero(self._raw == ord(space))
            indents += width * (spaces.searchsorted(glyphs) - spaces.searchsorted(line_starts))
        # The first rounding removes the cumulative sum's error, and adding 0 replaces -0.
        rounded: list[float] = (indents.round(6).round(1) + 0.0).tolist()
        return rounded

    def _count_glyphs(self, indices: list[int]) -> Indices:
        return self._raw_glyphs.searchsorted(self._part_offsets[indices])


def _compose_kana(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[0])


def _collapse_gap(match: re.Match[str]) -> str:
    gap, before, after = match[0], match.string[match.start() - 1], match.string[match.end()]
    if DIGIT_SEPARATOR in gap and before.isdigit() and after.isdigit():
        return " "
    # As in CSS, a source line break between Japanese characters is not a space.
    if "\n" in gap and min(before, after) >= _FIRST_CJK_CHARACTER:
        return _SPACE_RUN.sub("", gap).translate(_DELETE_ZERO_WIDTH)
    return _SPACE_RUN.sub(" ", gap.translate(_DELETE_ZERO_WIDTH))


def _to_code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _find_glyphs(code_points: NDArray[np.uint32]) -> Indices:
    """Find the offset of each glyph, followed by the length of the text."""
    return np.append(np.flatnonzero(_IS_GLYPH[code_points]), len(code_points))
