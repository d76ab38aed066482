"""Compares the number that a claim states with the quantities of a series."""

from collections.abc import Iterator

from ufo_spacy.japanese.numbers import Amount
from ufo_spacy.linking.amounts.claims import MULTIPLE, Claim
from ufo_spacy.linking.amounts.quantities import POINT_UNITS, RATIO, Quantity, Series
from ufo_spacy.records import Fact, Match


def classify_match(amount: Amount, fact: Fact) -> Match:
    """Return how `amount` matches `fact`, which it is known to print."""
    return "exact" if abs(fact.value or 0) == abs(amount.value) else "rounded"


def has_opposite_direction(claim: Claim, quantity: Quantity) -> bool:
    """Test whether the prose says "rose" of a fall, or the reverse.

    A loss or an outflow that grows is also said to rise, so only positive levels can tell.
    """
    if not quantity.base or any((fact.value or 0) < 0 for fact in quantity.facts):
        return False
    return quantity.base.value > 0 and quantity.value * claim.direction < 0


def select_by_role(claim: Claim, series: Series) -> list[Quantity]:
    """Return the quantities of `series` that have the role and the unit that `claim` states."""
    changes = series.levels if series.is_change else series.changes
    roles = {"level": series.levels, "change": changes, "either": series.levels + series.changes}
    unit, is_points = claim.size.unit, claim.amount.unit in POINT_UNITS
    return [
        quantity
        for quantity in roles.get(claim.role, ())
        if (quantity.unit == unit and not (is_points and quantity.match == "ratio"))
        or (unit == MULTIPLE and quantity.base and quantity.match == "ratio")
    ]


def find_equal_in_series(claim: Claim, series: Series) -> Iterator[Quantity]:
    """Yield the quantities of `series` that agree with `claim`, given the cells' precision."""
    size = claim.size
    for quantity in select_by_role(claim, series):
        # 前期比105% states a growth of 5%.
        values = [quantity.value]
        if quantity.base and quantity.match == "ratio" and not claim.direction:
            values.append(quantity.value + 1)
        elif series.is_change and size.unit == RATIO and claim.direction:
            values.append(quantity.value - 1)
        is_equal = any(size.is_printing_of(value, quantity.error) for value in values)
        if is_equal and not has_opposite_direction(claim, quantity):
            yield quantity
