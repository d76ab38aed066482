"""Recognises the errors that people make when they copy a figure."""

from ufo_spacy.linking.amounts.claims import Claim
from ufo_spacy.linking.amounts.comparison import has_opposite_direction
from ufo_spacy.linking.amounts.quantities import Quantity

# The ratios between 円, 千円, 万円, 百万円 and 億円, and a misplaced digit or decimal point.
_SCALE_ERRORS = tuple(10.0**exponent for exponent in (-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6))


def is_previous_value(claim: Claim, expected: Quantity) -> bool:
    """Test whether `claim` states the level of the year before that of `expected`."""
    previous = None if expected.base else expected.series.get_level((expected.age or 0) + 1)
    return previous is not None and claim.size.is_printing_of(previous.value)


def count_supporting_digits(claim: Claim, expected: Quantity) -> int:
    """Return how many digits of the stated amount support that it is a miscopied `expected`.

    The errors are one changed digit, two swapped digits, a wrong unit, the opposite direction
    and the previous year's figure. The result is 0 if the amount is none of these.
    """
    size = claim.size
    stated = str(round(size.value / size.step))
    digit_count = len(stated.rstrip("0"))
    if is_previous_value(claim, expected):
        return digit_count
    if size.is_printing_of(expected.value, expected.error):
        return digit_count if has_opposite_direction(claim, expected) else 0
    error = min(expected.error, abs(expected.value) / 1000) if expected.base else 0
    if any(size.is_printing_of(expected.value * f, error * f) for f in _SCALE_ERRORS):
        return digit_count - 1 if digit_count < 4 else digit_count
    steps = abs(expected.value) / size.step
    slack = expected.error / size.step if expected.base else 0
    printings = {str(int(max(steps + shift, 0))) for shift in (0, 0.5, -slack, slack)}
    return len(stated) - 1 if any(_is_typo(stated, other) for other in printings) else 0


def _is_typo(stated: str, expected: str) -> bool:
    if len(stated) != len(expected):
        return False
    indices = [i for i, (a, b) in enumerate(zip(stated, expected, strict=True)) if a != b]
    if len(indices) == 2:
        first, second = indices
        return (
            second == first + 1 and stated[first : second + 1] == expected[first : second + 1][::-1]
        )
    return len(indices) == 1
