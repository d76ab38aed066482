"""The distinct labels of a report, concatenated so that a word is found in all of them at once."""

from collections.abc import Iterable

import numpy as np

from ufo_spacy.search.text import GENERIC_WORD
from ufo_spacy.util.arrays import Ints


class LabelText:
    """The keys of labels as one text. A label's id is its index in `keys`.

    `is_specific` marks the characters that are neither separators nor part of a generic word.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = list(keys)
        self.text = "".join(f"{key}\n" for key in self.keys)
        self._code_points = np.frombuffer(self.text.encode("utf-32-le"), dtype=np.uint32)
        lengths = np.array([len(key) + 1 for key in self.keys])
        self.starts = np.cumsum(lengths) - lengths
        self.label_of_offset = np.repeat(np.arange(len(lengths)), lengths)
        self.is_specific = self._code_points != ord("\n")
        for match in GENERIC_WORD.finditer(self.text):
            self.is_specific[match.start() : match.end()] = False
        self.specific_lengths = self.count_by_label(self.is_specific)

    def find_offsets(self, pattern: str) -> Ints:
        """Return the offset of each occurrence of `pattern`, and none if it is empty."""
        if not pattern or pattern not in self.text:
            return np.zeros(0, dtype=np.int64)
        offsets = np.flatnonzero(self._code_points[: -len(pattern)] == ord(pattern[0]))
        for position, character in enumerate(pattern[1:], 1):
            offsets = offsets[self._code_points[offsets + position] == ord(character)]
        return offsets

    def count_by_label(self, flags: np.ndarray) -> np.ndarray:
        """Return how many characters of each label are set in `flags`."""
        return np.asarray(np.add.reduceat(flags, self.starts, dtype=np.float32))
