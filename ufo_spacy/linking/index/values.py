"""The unit, magnitude and brackets of each cell's value."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from ufo_spacy.linking.amounts.quantities import get_base_unit
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.util.arrays import Ints, factorize_items
from ufo_spacy.util.patterns import match_patterns

UNIT_WORDS = {
    "JPY": "金額|額$|残高$",  # amount, balance
    "shares": "株式?数",  # number of shares
    "ratio": "率$|割合",  # rate, proportion
    "persons": "員数|人数|人員",  # headcount
}
"""For each unit, a pattern of the words that imply it."""

BRACKET_PATTERNS = {
    "[(（]": r"括弧|[(（][ \xa0\u3000]*[)）]",
    r"[\[［〔]": r"[\[［〔][ \xa0\u3000]*[\]］〕]",
}
"""Maps a bracket in a value to its mention in a note: ( )内は… or 括弧 (brackets)."""


def match_brackets(patterns: Iterable[str], texts: Sequence[str]) -> Ints:
    """Return a bit set for each text, with a bit for each of `patterns` that it contains."""
    matches = match_patterns({pattern: pattern for pattern in patterns}, texts)
    return np.asarray(2 ** np.arange(len(matches)) @ np.array(list(matches.values())))


class ValueIndex:
    """Arrays with one entry per cell. `unit_indices` maps a unit's name to its code in `units`."""

    def __init__(self, index: LinkIndex) -> None:
        numbers = [fact if fact and fact.value else None for fact in index.facts]
        units, unit_indices = factorize_items([f.unit if f else None for f in numbers])
        names, name_indices = factorize_items(map(get_base_unit, units))
        self.units = name_indices[unit_indices]
        self.unit_indices = {name: code for code, name in enumerate(names) if name}
        self.log_magnitudes = np.log(np.abs([float(f.value or 1) if f else 1.0 for f in numbers]))
        self.brackets = np.zeros(len(numbers), dtype=np.int64)
        texts = [c.text.replace("\n", " ") for c in compress(index.cells, index.is_value.tolist())]
        self.brackets[index.is_value] = match_brackets(BRACKET_PATTERNS, texts)
        self.implied_units = np.array([self.unit_indices.get(name, -1) for name in UNIT_WORDS])
        """The code of each unit in `UNIT_WORDS`."""
        fractions = [
            index.arrays.cols.compute_mean(self.units == unit) for unit in self.implied_units
        ]
        self.col_unit_fractions = np.array(fractions, dtype=np.float32).T
        """Cells by `UNIT_WORDS`: the fraction of the cell's column that has the unit."""
