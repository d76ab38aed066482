"""Finds a query's words in a report's labels, and measures what is left unmatched on each side."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ufo_spacy.search.index import FIELDS, PATH_FIELDS, FactIndex
from ufo_spacy.search.question import RATIO_SUFFIXES, Query
from ufo_spacy.util.arrays import Ints

PATTERN_GROUPS = ("subject", "qualifier", "member", "generic", "pair", "literal")
"""The kinds of pattern. The first four are words, which a synonym also matches. A `pair` is two
adjacent words, and a `literal` is a subject word in the question's own spelling."""

_MAX_PATTERN_WEIGHT = 3


class Pattern(NamedTuple):
    """A text from the query, the labels that match it, and the standard items that do."""

    text: str
    group: str
    label_hits: np.ndarray
    items: tuple[str, ...] = ()


class FieldMatches(NamedTuple):
    """For each fact, the patterns in a field, its specific characters, and the unmatched ones."""

    hits: np.ndarray
    lengths: np.ndarray
    unmatched_lengths: np.ndarray


class Matches:
    """The occurrences of a query's patterns in the labels of an index.

    `groups` and `weights` have a row per pattern and a column per pattern group. Each column of
    `weights` sums to 1, unless its group is empty.
    """

    def __init__(self, query: Query, index: FactIndex) -> None:
        self._index = index
        self._is_unmatched = index.labels.is_specific.copy()
        self.patterns = self._find_patterns(query)
        group_ids = [PATTERN_GROUPS.index(pattern.group) for pattern in self.patterns]
        self.groups = np.eye(len(PATTERN_GROUPS), dtype=np.float32)[group_ids]
        lengths = [min(len(pattern.text), _MAX_PATTERN_WEIGHT) for pattern in self.patterns]
        weights = self.groups * np.array(lengths, dtype=np.float32)[:, None]
        self.weights = weights / np.maximum(weights.sum(axis=0), 1)
        label_values = np.column_stack(
            [
                index.labels.specific_lengths,
                index.labels.count_by_label(self._is_unmatched),
                *(pattern.label_hits for pattern in self.patterns),
            ]
        )
        self._group_matches = {}
        for name in FIELDS:
            sums = index.fields[name].sum_by_group(label_values)
            self._group_matches[name] = FieldMatches(sums[:, 2:] > 0, sums[:, 0], sums[:, 1])

    def match_fields(self, facts: Ints) -> tuple[dict[str, FieldMatches], np.ndarray]:
        """Return the matches of `facts` in each field, and whether the query names their item.

        A named item matches the fact's row label as a whole, however that is spelled.
        """
        fields = {}
        for name, group_matches in self._group_matches.items():
            groups = self._index.fields[name].group_of_fact[facts]
            fields[name] = FieldMatches(*(array.take(groups, axis=0) for array in group_matches))
        is_named_item = np.zeros(len(facts), dtype=bool)
        for items in {pattern.items for pattern in self.patterns if pattern.items}:
            is_item = np.isin(self._index.items[facts], items)
            fields["row"].hits[is_item] |= [pattern.items == items for pattern in self.patterns]
            is_named_item |= is_item
        fields["row"].unmatched_lengths[is_named_item] = 0
        return fields, is_named_item

    def match_ratio_names(self) -> np.ndarray:
        """Return, for each fact, whether it matches each pair that names a ratio, such as 利益率.

        The words alone are not enough: 営業利益 and 増減率 (growth rate) are not 営業利益率.
        """
        is_ratio_name = [
            pattern.group == "pair" and pattern.text.endswith(RATIO_SUFFIXES)
            for pattern in self.patterns
        ]
        facts = np.arange(len(self._index.facts))
        if not any(is_ratio_name):
            return np.ones(len(facts), dtype=bool)
        fields, _ = self.match_fields(facts)
        hits = np.logical_or.reduce([fields[name].hits for name in (*PATH_FIELDS, "title")])
        return np.asarray(hits[:, is_ratio_name].all(axis=1))

    def get_unmatched_text(self, label_id: int) -> str:
        """Return the characters of a label that are neither generic nor matched."""
        key, start = self._index.labels.keys[label_id], self._index.labels.starts[label_id]
        flags = self._is_unmatched[start : start + len(key)].tolist()
        return "".join(character for character, flag in zip(key, flags, strict=True) if flag)

    def _find_patterns(self, query: Query) -> list[Pattern]:
        patterns: list[Pattern] = []
        previous: Pattern | None = None
        for term in query.terms:
            group = "generic" if term.is_generic else term.role
            synonym_hits = self._find_labels(*term.synonyms)
            literals = [Pattern(word, "literal", self._find_labels(word)) for word in term.words]
            words = [
                Pattern(literal.text, group, literal.label_hits | synonym_hits, term.items)
                for literal in literals
            ]
            patterns += words
            if group == "subject":
                patterns += literals
                for pair in map("".join, pairwise(term.words)):
                    hits = self._find_labels(pair) | synonym_hits
                    patterns.append(Pattern(pair, "pair", hits, term.items))
                # Across terms, either word may be a synonym, so one label must have both.
                if previous and term.is_attached:
                    hits = previous.label_hits & words[0].label_hits
                    patterns.append(Pattern(previous.text + words[0].text, "pair", hits))
            previous = words[-1] if group == "subject" else None
        return patterns

    def _find_labels(self, *texts: str) -> np.ndarray:
        """Return which labels contain one of `texts`, and mark the occurrences as matched."""
        labels = self._index.labels
        hits = np.zeros(len(labels.keys), dtype=bool)
        for text in texts:
            if len(offsets := labels.find_offsets(text)):
                self._is_unmatched[offsets[:, None] + np.arange(len(text))] = False
                hits[labels.label_of_offset[offsets]] = True
        return hits
