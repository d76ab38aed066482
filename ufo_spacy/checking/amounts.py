"""Checks each amount in the prose against the tables."""

from collections.abc import Iterator
from decimal import Decimal

from ufo_spacy.checking.expectations import ExpectationFinder
from ufo_spacy.checking.findings import Finding, Status
from ufo_spacy.linking.amounts.matching import AmountMatcher, Mention
from ufo_spacy.linking.amounts.quantities import RATIO, Quantity
from ufo_spacy.records import Paragraph, Report

_RATIO_PRECISION = Decimal("0.000001")
_AMOUNT_PRECISION = Decimal("0.0001")


def check_amounts(report: Report) -> Iterator[Finding]:
    matcher = AmountMatcher(report)
    finder = ExpectationFinder(matcher)
    for line in matcher.lines:
        for mention in matcher.find_mentions(line):
            if expected := finder.find_contradiction(mention, line):
                yield _make_finding(mention, line, "mismatch", expected)
            elif mention.explanations:
                yield _make_finding(mention, line, "ok", mention.explanations[0].quantity)
            else:
                yield _make_finding(mention, line, "unverified", None)


def _get_exact_value(quantity: Quantity) -> Decimal:
    """Return the value of `quantity` without the noise of binary floating point."""
    if quantity.match == "exact":
        return quantity.facts[0].value or Decimal()
    precision = _RATIO_PRECISION if quantity.unit == RATIO else _AMOUNT_PRECISION
    return Decimal(f"{Decimal(quantity.value).quantize(precision).normalize():f}")


def _make_finding(
    mention: Mention, line: Paragraph, status: Status, quantity: Quantity | None
) -> Finding:
    amount, unit = mention.amount, mention.claim.size.unit
    stated = amount.value / 100 if unit == RATIO != amount.unit else amount.value
    if mention.claim.role == "change" and mention.claim.direction < 0:
        stated = -abs(stated)
    expected = _get_exact_value(quantity) if quantity else None
    return Finding(
        kind="amount",
        status=status,
        text=mention.sentence[amount.start : amount.end],
        sentence=mention.sentence.strip(),
        stated=stated,
        expected=expected,
        cell_ids=tuple(dict.fromkeys(fact.cell_id for fact in quantity.facts)) if quantity else (),
        unit=unit,
        start=mention.start,
        end=mention.end,
        section=line.section,
    )
