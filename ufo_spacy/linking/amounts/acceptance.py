"""Decides which quantities explain the amounts of a sentence.

Equal digits are not enough. The words around the amount must name the cells, or another amount
of the same statement must match the same series. The fewer digits, the more evidence is needed.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ufo_spacy.linking.amounts.claims import PLAN, Claim
from ufo_spacy.linking.amounts.comparison import (
    classify_match,
    find_equal_in_series,
    has_opposite_direction,
)
from ufo_spacy.linking.amounts.composites import CompositeFinder
from ufo_spacy.linking.amounts.evidence import ClaimContext, Evidence, Naming
from ufo_spacy.linking.amounts.quantities import RATIO, Quantity, QuantityIndex, Series
from ufo_spacy.records import Fact, Paragraph
from ufo_spacy.tables.notes.definitions import ITEM_DEPTH, get_topic_depth

# The significant digits that an amount needs, by how well the prose names the series and by
# whether it names all of its labels.
_MIN_DIGIT_COUNTS = {
    (Naming.SUBJECT, True): 1,
    (Naming.SUBJECT, False): 3,
    (Naming.CLAUSE, True): 2,
    (Naming.CLAUSE, False): 4,
    (Naming.SURROUNDINGS, True): 3,
    (Naming.SURROUNDINGS, False): 4,
    (Naming.HINTED, True): 4,
    (Naming.HINTED, False): 5,
}
_MIN_JOINT_DIGIT_COUNT = 6
"""Amounts of one statement with this many digits in all do not match one series by chance."""
_COMPOSITE = Evidence(Naming.CLAUSE, is_complete=True, name_length=0)

type Ratings = dict[Quantity, Evidence]


class QuantitySelector:
    """Selects quantities for sentences in reading order."""

    def __init__(self, index: QuantityIndex) -> None:
        self._index = index
        self._recent_series: list[Series] = []
        self._section: tuple[str, ...] = ()

    @cached_property
    def _composites(self) -> CompositeFinder:
        return CompositeFinder(self._index.series)

    def find_candidates(self, claim: Claim) -> list[Quantity]:
        """Find the quantities that have the size and the role that `claim` states."""
        size = claim.size
        # So many tables print one to nine people that no label identifies one.
        if size.unit == "persons" and size.value < 10:
            return []
        candidates = self._index.levels.find_equal(size)
        if claim.role in ("change", "either"):
            candidates += self._index.changes.find_equal(size)
        return [quantity for quantity in candidates if not has_opposite_direction(claim, quantity)]

    def select_quantities(
        self, claims: Sequence[Claim], contexts: Sequence[ClaimContext], line: Paragraph
    ) -> list[Ratings]:
        """Return the accepted quantities of each claim of a sentence."""
        if line.section != self._section:
            self._section, self._recent_series = line.section, []
        all_ratings = self._rate_by_size(claims, contexts, line)
        _share_series(claims, all_ratings)
        _drop_unrelated_changes(claims, all_ratings)
        for claim, context, ratings in zip(claims, contexts, all_ratings, strict=True):
            if not ratings and claim.role in ("change", "either") and claim.digit_count > 1:
                ratings |= self._find_printed_changes(claim, claims, all_ratings)
            if not ratings and claim.role != "hypothesis" and not get_topic_depth(line.section):
                for series in self._find_composites(claim, context):
                    ratings |= dict.fromkeys(find_equal_in_series(claim, series), _COMPOSITE)
                if ratings:
                    _share_series(claims, all_ratings)
            self._recent_series += [quantity.series for quantity in ratings]
        for claim, ratings in zip(claims, all_ratings, strict=True):
            ratings |= self._find_printed_results(claim, ratings)
        return all_ratings

    def _find_printed_changes(
        self, claim: Claim, claims: Sequence[Claim], all_ratings: Sequence[Ratings]
    ) -> Ratings:
        """Find a change that is printed in the row of its level, in a column such as 前期比."""
        return {
            change: evidence
            for other, ratings in zip(claims, all_ratings, strict=True)
            if other.group == claim.group
            for level, evidence in ratings.items()
            for series in self._composites.get_row(level.series)
            if series.is_change
            for change in find_equal_in_series(claim._replace(role="change"), series)
            if change.facts[0].table_id == level.facts[-1].table_id
        }

    def _find_printed_results(self, claim: Claim, ratings: Ratings) -> Ratings:
        """Find the cells that print an accepted growth or quotient, in the row of an operand.

        The prose seldom names such a column, for example 増減率 (growth) or 売上高比 (to sales).
        """
        evidence_by_row = {
            (fact.table_id, fact.row_path): evidence
            for quantity, evidence in ratings.items()
            if quantity.match == "ratio"
            for fact in quantity.facts
        }
        levels = self._index.levels.find_equal(claim.size) if evidence_by_row else []
        return {
            level: evidence
            for level in levels
            if level not in ratings and level.age in (claim.age or 0, None)
            if (evidence := evidence_by_row.get((level.facts[0].table_id, level.facts[0].row_path)))
        }

    def _find_composites(self, claim: Claim, context: ClaimContext) -> Iterable[Series]:
        unit = claim.size.unit
        if unit == RATIO and claim.digit_count > 1:
            return self._composites.find_quotients(context.subject, claim, self._recent_series)
        return self._composites.find_sums(claim, context.subject) if unit == "JPY" else ()

    def _rate_by_size(
        self, claims: Sequence[Claim], contexts: Sequence[ClaimContext], line: Paragraph
    ) -> list[Ratings]:
        all_candidates = [self.find_candidates(claim) for claim in claims]
        joint_digits: defaultdict[tuple[int, Series], dict[float, int]] = defaultdict(dict)
        for claim, candidates in zip(claims, all_candidates, strict=True):
            for quantity in candidates:
                joint_digits[claim.group, quantity.series][claim.size.value] = claim.digit_count
        all_ratings = []
        for claim, context, candidates in zip(claims, contexts, all_candidates, strict=True):
            ratings = {}
            for quantity in candidates:
                counts = joint_digits[claim.group, quantity.series].values()
                if len(counts) > 1 and sum(counts) >= _MIN_JOINT_DIGIT_COUNT:
                    evidence = context.rate_series(quantity.series)
                    ratings[quantity] = evidence._replace(is_complete=True)
                elif (digit_count := claim.digit_count - _count_conflicts(claim, quantity)) > 0:
                    evidence = context.rate_series(quantity.series)
                    if digit_count >= _get_min_digit_count(claim, quantity, evidence, line):
                        ratings[quantity] = evidence
            all_ratings.append(ratings)
        return all_ratings


def _drop_unrelated_changes(claims: Sequence[Claim], all_ratings: Sequence[Ratings]) -> None:
    """Drop the short changes that are not in a series of the long level that they accompany."""
    level_series = {
        claim.chain: {quantity.series for quantity in ratings}
        for claim, ratings in zip(claims, all_ratings, strict=True)
        if claim.role == "level" and not claim.age and claim.digit_count > 3 and ratings
    }
    for claim, ratings in zip(claims, all_ratings, strict=True):
        if claim.chain in level_series and claim.digit_count <= 3:
            for quantity in [q for q in ratings if q.base]:
                if quantity.series not in level_series[claim.chain]:
                    del ratings[quantity]


def _share_series(claims: Sequence[Claim], all_ratings: Sequence[Ratings]) -> None:
    """Try each claim on the series that explain the other claims of its group."""
    accepted: defaultdict[int, dict[Series, Evidence]] = defaultdict(dict)
    for claim, ratings in zip(claims, all_ratings, strict=True):
        for quantity, evidence in ratings.items():
            accepted[claim.group][quantity.series] = evidence
    for claim, ratings in zip(claims, all_ratings, strict=True):
        for series, evidence in accepted[claim.group].items():
            for quantity in find_equal_in_series(claim, series):
                if quantity.age in (claim.age or 0, None) or not ratings:
                    ratings.setdefault(quantity, evidence)


def is_nearby(fact: Fact, line: Paragraph) -> bool:
    """Test whether `fact` and `line` are in one item of the report, or one topic of the notes."""
    depth = get_topic_depth(line.section) or ITEM_DEPTH
    return fact.section[:depth] == line.section[:depth]


@lru_cache(maxsize=2**10)
def _has_plan_label(path: tuple[str, ...]) -> bool:
    return PLAN.search("".join(path)) is not None


def _count_conflicts(claim: Claim, quantity: Quantity) -> int:
    """Return how many digits to discount because the role or the year of `quantity` differs."""
    is_cell = quantity.match == "exact"
    is_change = not is_cell or quantity.series.is_change
    if claim.role == "change":
        count = 0 if is_change or quantity.series.is_cash_flow else 2
    else:
        count = is_change and (quantity.unit == RATIO or not is_cell)
    is_other_year = quantity.age not in (claim.age or 0, None)
    if not (is_other_year or claim.role == "hypothesis"):
        return count
    # A forecast or a target can match a table of such.
    is_plan_table = (quantity.age or 0) < 0 or _has_plan_label(quantity.facts[-1].column_path)
    if is_plan_table and PLAN.search(claim.before + claim.after):
        return count
    return count + 2 * is_other_year + 3 * (claim.role == "hypothesis")


def _get_min_digit_count(
    claim: Claim, quantity: Quantity, evidence: Evidence, line: Paragraph
) -> float:
    """Return how many digits make a chance match with `quantity` unlikely."""
    minimum = _MIN_DIGIT_COUNTS.get((evidence.naming, evidence.is_complete), math.inf)
    if not claim.subject:
        # The heading only stands in for the subject.
        minimum = max(minimum, 2)
    fact, is_cell = quantity.facts[-1], quantity.match == "exact"
    if minimum > claim.digit_count or (is_cell and classify_match(claim.amount, fact) == "exact"):
        return minimum
    if evidence.naming != Naming.SUBJECT:
        return minimum + (not is_nearby(fact, line))
    # A round percentage, such as a payout ratio of 40%, is more often a policy than a result.
    return 3 if is_cell and quantity.unit == RATIO else minimum
