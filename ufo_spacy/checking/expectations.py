"""Finds the table value that an amount in the prose must equal, where that is settled.

An amount that no cell explains is usually correct: a part, a forecast, or a figure that no table
holds. So each candidate series gets a score for how firmly the context identifies it, and for
how much the amount resembles a miscopied value of it. Only a high score is a contradiction.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ufo_spacy.checking import wording
from ufo_spacy.checking.copying_errors import count_supporting_digits, is_previous_value
from ufo_spacy.linking.amounts.acceptance import is_nearby
from ufo_spacy.linking.amounts.claims import Claim
from ufo_spacy.linking.amounts.comparison import (
    find_equal_in_series,
    has_opposite_direction,
    select_by_role,
)
from ufo_spacy.linking.amounts.evidence import Naming
from ufo_spacy.linking.amounts.matching import AmountMatcher, Mention
from ufo_spacy.linking.amounts.names import (
    compute_coverage,
    find_synonyms,
    is_change_label,
    split_names,
    strip_ending,
)
from ufo_spacy.linking.amounts.quantities import RATIO, Quantity, Series
from ufo_spacy.records import Paragraph
from ufo_spacy.tables.notes.resolution import get_statement_title

_MIN_SCORE = 5
_MIN_SCORE_OUTSIDE_DISCUSSION = 9
_MAX_DIGIT_SCORE = 4
_PARAPHRASE_SCORE = 2
_MIN_PARAPHRASE_COVERAGE = 0.7
_MAX_PLAUSIBLE_FACTOR = 3
"""An amount further than this from a value, and no miscopy of it, is rather a part of it."""
_NEIGHBOR_COUNT = 2
_NEIGHBOR_WINDOW = 30
_MAX_SERIES_PER_NAME = 200
# Titles of the notes on segments, and on the breakdown of revenue (収益の分解).
_SEGMENT_TITLE = re.compile("セグメント|収益の分解")

type _Scores = Iterator[tuple[Series, int]]


class ExpectationFinder:
    def __init__(self, matcher: AmountMatcher) -> None:
        self._matcher = matcher
        self._series_by_name: defaultdict[str, list[Series]] = defaultdict(list)
        self._main_series_by_name: defaultdict[str, list[Series]] = defaultdict(list)
        for series in matcher.index.series:
            labels = series.labels
            names = (name for label in labels for name in split_names(label) + find_synonyms(label))
            for name in dict.fromkeys(names):
                self._series_by_name[name].append(series)
                if len(name) > 3 and _is_main(series):
                    self._main_series_by_name[name].append(series)
        for members in (*self._series_by_name.values(), *self._main_series_by_name.values()):
            if len(members) > _MAX_SERIES_PER_NAME:
                members.sort(key=lambda series: (not _is_main(series), not _is_segment(series)))
                del members[_MAX_SERIES_PER_NAME:]

    def find_contradiction(self, mention: Mention, line: Paragraph) -> Quantity | None:
        """Return the quantity that `mention` must state but does not, if there is one."""
        claim, is_discussion = mention.claim, wording.is_discussion(line)
        if claim.role == "hypothesis" or (claim.age or 0) < 0 or wording.is_inexact(mention):
            return None
        explained = [
            explanation.quantity
            for explanation in mention.explanations
            if explanation.quantity.age in (claim.age or 0, None) or not is_discussion
        ]
        # A cell in a column of changes does not confirm the direction: expenses can be negative.
        if any(quantity.base or not claim.direction for quantity in explained):
            return None
        if explained and all(_is_reversed_rate(claim, quantity) for quantity in explained):
            return explained[0]
        siblings = [
            other
            for other in self._matcher.get_sentence_mentions(mention.start)
            if other.claim.chain == claim.chain and other is not mention
        ]
        paraphrased = self._score_paraphrased_series(mention, line) if is_discussion else ()
        scores = Counter(
            dict(paraphrased) | dict(self._score_named_series(mention, line, siblings))
        )
        scores.update(dict(self._score_sibling_series(mention, siblings)))
        if any(
            _has_stated_value(claim, s, siblings) for s in scores if not (explained and s.is_change)
        ):
            return None
        candidates = [
            (score + _score_resemblance(mention, quantity), quantity)
            for series, score in scores.items()
            for quantity in _select_expected(claim, series)
            if not explained or _is_reversed(claim, quantity)
        ]
        score, quantity = max(candidates, key=lambda pair: pair[0], default=(0, None))
        min_score = _MIN_SCORE if is_discussion else _MIN_SCORE_OUTSIDE_DISCUSSION
        return quantity if score >= min_score else None

    def _score_sibling_series(self, mention: Mention, siblings: Sequence[Mention]) -> _Scores:
        """Score the series that match the other amounts of a statement: 87億円(前期比20.8%増)."""
        # Two amounts with the same role, as in a list, are not about one series.
        if any(_get_slot(other.claim) == _get_slot(mention.claim) for other in siblings):
            return
        digit_counts: Counter[Series] = Counter()
        for other in siblings:
            quantities = [explanation.quantity for explanation in other.explanations]
            # A short amount is often accepted only together with the one that is now wrong.
            quantities = quantities or self._matcher.selector.find_candidates(other.claim)
            matching = (q.series for q in quantities if q.age == (other.claim.age or 0))
            digit_counts.update(dict.fromkeys(matching, other.claim.digit_count))
        is_isolated = all(other.explanations for other in siblings)
        for series, digit_count in digit_counts.items():
            evidence = mention.context.rate_series(series)
            if is_isolated or evidence.naming >= Naming.SURROUNDINGS:
                is_named = evidence.is_complete and evidence.naming >= Naming.CLAUSE
                reasons = (is_named, is_isolated, series.levels[0].match == "exact")
                yield series, min(digit_count - 1, _MAX_DIGIT_SCORE) - reasons.count(False) + 1

    def _score_paraphrased_series(self, mention: Mention, line: Paragraph) -> _Scores:
        """Score the rows of the statements whose name resembles the subject."""
        claim, scope = mention.claim, self._matcher.get_section_scope(line.section)
        if wording.is_restricted(mention):
            return
        # The subject can also follow: 1,772億円の現金 (177.2 billion yen of cash).
        following = claim.after[:16] if claim.after.startswith("の") else ""
        words = f"{claim.subject}|{following}"
        for name, members in self._main_series_by_name.items():
            if compute_coverage(name, words) >= _MIN_PARAPHRASE_COVERAGE:
                for series in members:
                    if series.first_fact.scope in (scope, None):
                        yield series, _PARAPHRASE_SCORE

    def _score_named_series(
        self, mention: Mention, line: Paragraph, siblings: Sequence[Mention]
    ) -> _Scores:
        """Score the series whose name ends the subject, by what else in the context agrees."""
        claim, context = mention.claim, mention.context
        scope = self._matcher.get_section_scope(line.section)
        subject = strip_ending(context.subject)
        prefixes = {
            series: subject[:start]
            for start in reversed(range(len(subject) - 1))
            for series in self._series_by_name.get(subject[start:], ())
            if not scope or series.first_fact.scope in (scope, None)
        }
        is_plain = bool(claim.subject) and not wording.is_restricted(mention)
        segments = self._find_context_segments(mention, line)
        for series, prefix in prefixes.items():
            if not (context.rate_series(series).is_complete and _is_citable(series, line)):
                yield series, 0
                continue
            qualifiers = context.find_qualifiers(series)
            for qualifier in sorted(qualifiers):
                prefix = prefix.replace(qualifier, "")
            is_named = bool(qualifiers) and all(name in subject for name in qualifiers)
            reasons = (
                is_plain,
                wording.is_neutral_prefix(prefix),
                is_named or qualifiers in segments,
                # One error breaks one amount. If others fail too, they are about something else.
                all(_has_stated_value(other.claim, series, ()) for other in siblings),
            )
            is_settled = claim.role != "either" and not wording.has_unclear_period(mention)
            yield series, _MIN_SCORE if all(reasons) and is_settled else sum(reasons)

    def _find_context_segments(self, mention: Mention, line: Paragraph) -> set[frozenset[str]]:
        """Return the segments of the nearest explained amounts. The whole company is empty."""
        mentions = self._matcher.find_mentions(line)
        index = bisect_left(mentions, mention.start, key=lambda other: other.start)
        window = mentions[max(index - _NEIGHBOR_WINDOW, 0) : index + _NEIGHBOR_WINDOW]
        others = [other for other in window if other.explanations and other is not mention]
        others.sort(key=lambda other: abs(other.start - mention.start))
        segments = {
            other.context.find_qualifiers(explanation.quantity.series)
            for other in others[:_NEIGHBOR_COUNT]
            for explanation in other.explanations
        }
        title = mention.context.heading
        if not wording.is_general_title(title):
            return segments - {frozenset()}
        if others or wording.has_segment_word(title + line.text[: mention.start - line.start]):
            return segments
        return {frozenset()}


def _is_main(series: Series) -> bool:
    """Test whether `series` is in a primary statement, or is a standard item."""
    return bool(series.first_fact.item or get_statement_title(series.first_fact.section))


def _is_segment(series: Series) -> bool:
    return any(map(_SEGMENT_TITLE.search, series.section))


def _is_citable(series: Series, line: Paragraph) -> bool:
    """Test whether `line` can mean `series` by its name alone."""
    return _is_main(series) or _is_segment(series) or is_nearby(series.first_fact, line)


def _get_slot(claim: Claim) -> tuple[bool, str, int]:
    return claim.role == "change", claim.size.unit, claim.age or 0


def _select_expected(claim: Claim, series: Series) -> list[Quantity]:
    if claim.role == "level" and any(map(is_change_label, series.columns)):
        return []
    return [q for q in select_by_role(claim, series) if q.value and q.age == (claim.age or 0)]


def _score_resemblance(mention: Mention, quantity: Quantity) -> int:
    """Score how much `mention` resembles a miscopy of `quantity`, below 0 if it is distant."""
    claim = mention.claim
    if is_previous_value(claim, quantity) and wording.has_unclear_period(mention):
        return -_MAX_DIGIT_SCORE
    if digit_count := count_supporting_digits(claim, quantity):
        return min(digit_count, _MAX_DIGIT_SCORE)
    factor = claim.size.value / abs(quantity.value)
    return 0 if 1 / _MAX_PLAUSIBLE_FACTOR < factor < _MAX_PLAUSIBLE_FACTOR else -1


def _is_reversed(claim: Claim, quantity: Quantity) -> bool:
    is_equal = claim.size.is_printing_of(quantity.value, quantity.error)
    return is_equal and has_opposite_direction(claim, quantity)


def _is_reversed_rate(claim: Claim, cell: Quantity) -> bool:
    """Test whether `claim` gives a growth rate that a table prints with the other sign."""
    # Some tables print a negative rate in parentheses, which facts do not take as a sign.
    is_signed = cell.unit == RATIO and cell.facts[0].text[:1] not in "(（"
    is_rate = is_signed and cell.series.is_change and claim.size.is_printing_of(cell.value)
    return is_rate and cell.value * claim.direction < 0


def _has_stated_value(claim: Claim, series: Series, siblings: Sequence[Mention]) -> bool:
    """Test whether `series` has the stated value, allowing for arithmetic on rounded figures."""
    if any(q.age in (claim.age or 0, None) for q in find_equal_in_series(claim, series)):
        return True
    size = claim.size
    sizes = [other.claim.size for other in siblings]
    step = max((other.step for other in sizes if other.unit != RATIO), default=0)
    for quantity in _select_expected(claim, series):
        tolerance = size.step * (1.5 if quantity.base else 0.999)
        if quantity.base and quantity.match == "ratio":
            tolerance += step * (1 + abs(quantity.value)) / abs(quantity.base.value)
        is_close = abs(abs(quantity.value) - size.value) < tolerance
        if is_close and not has_opposite_direction(claim, quantity):
            return True
    return False
