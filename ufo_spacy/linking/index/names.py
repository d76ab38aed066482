"""The names by which prose can refer to table labels, and where each occurs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from ufo_spacy.japanese.terms import PERIOD_FORMS
from ufo_spacy.linking.index.keys import strip_parentheticals
from ufo_spacy.linking.index.tables import LinkIndex

NOUN_CHARACTER = re.compile(r"[一-龥々ァ-ヶーA-Za-z]")
# Suffixes that prose omits: it has 流動負債 (current liabilities) for the row 流動負債合計.
_SUFFIX = re.compile(r"(?:の?合計|計|の?金?額|によるキャッシュ・フロー|の?期末残高)$")
# Labels that most tables have: a unit (百万円), a relative period (当連結会計年度), or 前期比.
_GENERIC = re.compile(
    rf"^(?:[十百千万億]*[円株]|{PERIOD_FORMS['relative']}(?:末|期首)?)$|比$|単位:"
)
_WORD = re.compile(r"\S+")
_MAX_NAME_LENGTH = 40


@lru_cache(maxsize=2**14)
def _extract_names(key: str) -> list[str]:
    """Return the names in a label: 営業利益又は営業損失 (operating profit or loss) has two."""
    names = strip_parentheticals(key).removeprefix("(株)").split("又は")
    stems = [name[: suffix.start()] for name in names if (suffix := _SUFFIX.search(name, 2))]
    names += [stem for stem in stems if len(stem) > 3 and stem not in names]
    return [
        name
        for name in names
        if 2 <= len(name) <= _MAX_NAME_LENGTH
        and (NOUN_CHARACTER.search(name) or name == "のれん")  # goodwill
        and not _GENERIC.search(name)
    ]


class NameIndex:
    """Maps each name to its `tables`, in order. `line_items` are the names of rows of numbers."""

    def __init__(self, index: LinkIndex) -> None:
        self.tables: dict[str, list[int]] = {}
        labels = np.flatnonzero(~index.is_numeric & ~index.is_layout[index.arrays.table])
        labels_numbers = index.arrays.rows.compute_mean(index.is_numeric)[labels] > 0
        labels_numbers |= np.isin(labels, index.parent_labels[index.is_numeric])
        keys, tables = index.keys.cell[labels], index.arrays.table[labels]
        names = {key: _extract_names(index.keys.texts[key]) for key in set(keys.tolist())}
        for key, table in zip(keys.tolist(), tables.tolist(), strict=True):
            for name in names[key]:
                if table not in (name_tables := self.tables.setdefault(name, []))[-1:]:
                    name_tables.append(table)
        item_keys = set(keys[labels_numbers].tolist())
        self.line_items = {name for key in item_keys for name in names[key] if len(name) > 2}
        self._names = list(self.tables)
        self._automaton = AhoCorasick(self._names, implementation=Implementation.ContiguousNFA)

    def find_names(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Yield each occurrence of a name in `text` with its offsets, ignoring white space."""
        compact = "".join(text.split())
        matches = self._automaton.find_matches_as_indexes(compact, overlapping=True)
        offsets: Sequence[int] = range(len(text))
        if matches and len(compact) < len(text):
            offsets = [offset for word in _WORD.finditer(text) for offset in range(*word.span())]
        for index, start, end in matches:
            yield self._names[index], offsets[start], offsets[end - 1] + 1
