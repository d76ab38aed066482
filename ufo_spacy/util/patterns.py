"""Named regular expressions, searched in many short texts at once."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

# What is searched in each text separately: an anchor at the start, for which that is faster, and
# the negated classes, escapes and flags that can match a line break or the end of the string.
_NEEDS_SEPARATE_TEXTS = re.compile(r"^\^|\[\^|\\[nsDWAzZ]|\n|\(\?s")


def match_patterns(
    patterns: Mapping[str, str], texts: Sequence[str]
) -> dict[str, NDArray[np.bool_]]:
    """Return, for each pattern, which texts contain it. A match never spans two texts."""
    lines = "\n".join(texts)
    has_line_breaks = lines.count("\n") >= len(texts)
    ends = np.cumsum([len(text) + 1 for text in texts])
    masks = {}
    for name, pattern in patterns.items():
        if has_line_breaks or _NEEDS_SEPARATE_TEXTS.search(pattern):
            masks[name] = np.fromiter(map(re.compile(pattern).search, texts), bool, len(texts))
            continue
        # One scan of the joined texts is faster than a call for each.
        starts = [match.start() for match in re.finditer(f"(?m)(?:{pattern}).*", lines)]
        masks[name] = np.zeros(len(texts), dtype=bool)
        masks[name][ends.searchsorted(starts, "right")] = True
    return masks
