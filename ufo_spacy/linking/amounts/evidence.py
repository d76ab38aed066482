"""Rates how well the words around an amount name a series."""

import re
from enum import IntEnum
from typing import NamedTuple

from ufo_spacy.linking.amounts.claims import Claim
from ufo_spacy.linking.amounts.names import (
    OTHER,
    compute_coverage,
    find_synonyms,
    split_names,
    strip_ending,
)
from ufo_spacy.linking.amounts.quantities import Series

_MIN_NAMED_COVERAGE = 0.7
_MIN_HINTED_COVERAGE = 0.5
# その他 (other) as a segment's name, at the start of a heading or sentence. Elsewhere it only
# qualifies a noun, and names no row.
_OTHER_TOPIC = re.compile(rf"\|\W?{OTHER}(?:の?(?:事業|地域|部門|セグメント)|[^の一-龥ァ-ヶ])")


class Naming(IntEnum):
    """Where the prose names a label, from weakest to strongest."""

    NONE = 0
    HINTED = 1
    SURROUNDINGS = 2
    CLAUSE = 3
    SUBJECT = 4


class Evidence(NamedTuple):
    """`is_complete` if every label that distinguishes the series is at least hinted at.

    `name_length` is that of the longest name in the subject: the longer name is more specific.
    """

    naming: Naming
    is_complete: bool
    name_length: int


class ClaimContext:
    """The words around a claim. `heading` stands in for a missing subject."""

    def __init__(self, claim: Claim, heading: str, surroundings: str) -> None:
        self.heading = heading
        self.subject = claim.subject or heading
        self._head = strip_ending(self.subject)
        self._clause = f"{self.subject}|{claim.clause}|{claim.after[:16]}"
        self._surroundings = f"{surroundings}|{claim.before}|{self._clause}"
        self._namings: dict[str, tuple[Naming, int]] = {}

    def rate_series(self, series: Series) -> Evidence:
        row = series.row_label
        ratings = [self._rate_label(label) for label in series.labels]
        naming, name_length = max(ratings, default=(Naming.NONE, 0))
        is_complete = all(rating for rating, _ in (*ratings[: bool(row)], *ratings[-1:]))
        # A table of one measure names it in a title, and a total is named by its table.
        if naming < Naming.CLAUSE and (not row or self._rate_label(row)[0] >= Naming.SURROUNDINGS):
            titles = (*series.rows[:-1], series.first_fact.caption or "", *series.section[-1:])
            naming = max(naming, *(min(self._rate_label(t)[0], Naming.CLAUSE) for t in titles))
        return Evidence(naming, is_complete, name_length)

    def find_qualifiers(self, series: Series) -> frozenset[str]:
        """Return the names that narrow `series` beyond the best-named label: its segment."""
        labels = sorted(series.labels, key=self._rate_label)
        if labels and self._rate_label(labels[-1])[0] >= Naming.CLAUSE:
            labels.pop()
        return frozenset(split_names(label)[0] for label in labels)

    def _rate_label(self, label: str) -> tuple[Naming, int]:
        if label not in self._namings:
            names = split_names(label)
            rating = max(map(self._rate_name, names), default=(Naming.NONE, 0))
            if rating[0] < Naming.SUBJECT:
                rating = max([rating, *map(self._rate_synonym, find_synonyms(label))])
            self._namings[label] = rating
        return self._namings[label]

    def _rate_name(self, name: str) -> tuple[Naming, int]:
        if name == OTHER:
            if self._head.endswith(OTHER):
                return Naming.SUBJECT, 0
            is_topic = _OTHER_TOPIC.search(self._surroundings)
            return Naming.SURROUNDINGS if is_topic else Naming.NONE, 0
        if self._head.endswith(name):
            return Naming.SUBJECT, len(name)
        coverage = compute_coverage(name, self._surroundings)
        if coverage < _MIN_NAMED_COVERAGE:
            if len(self._head) > 2 and self._head in name:
                return Naming.CLAUSE, 0
            return Naming.HINTED if coverage >= _MIN_HINTED_COVERAGE else Naming.NONE, 0
        if compute_coverage(name, self._clause) >= _MIN_NAMED_COVERAGE:
            return Naming.CLAUSE, 0
        return Naming.SURROUNDINGS, 0

    def _rate_synonym(self, name: str) -> tuple[Naming, int]:
        if self._head.endswith(name):
            return Naming.SUBJECT, len(name) - 1
        if name in self._surroundings:
            return Naming.CLAUSE if name in self._clause else Naming.SURROUNDINGS, 0
        return Naming.NONE, 0
