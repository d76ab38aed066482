"""The dataset `financials`."""

import re
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import Annotated

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, FromFact
from ufo_spacy.datasets.source import SourceRow, SourceTable
from ufo_spacy.japanese.items import ITEMS
from ufo_spacy.records import Fact, Scope
from ufo_spacy.tables.facts.items import find_statement, is_same_value

# A line that is named as a loss, with no △ in its label, prints the loss without a sign.
_UNSIGNED_LOSS = re.compile("^[^利△特]*損失[^△]*$")
# The items that some filers print negated, with the items before and after their deduction.
_DEDUCTIONS = {
    "income_taxes": ("income_before_taxes", "net_income_including_non_controlling"),
    "non_controlling_income": ("net_income_including_non_controlling", "net_income"),
}


def _find_value(facts: tuple[Fact, ...], item: str, period_end: date | None) -> Decimal | None:
    return next((f.value for f in facts if f.item == item and f.period_end == period_end), None)


def _get_signed_value(row: SourceRow) -> Decimal | None:
    """Return the value with the item's conventional sign, however it is printed."""
    fact, facts = row.fact, row.source.table.facts
    if not (fact.value and fact.item):
        return fact.value
    if ITEMS[fact.item].is_unsigned:
        return abs(fact.value)
    if operands := _DEDUCTIONS.get(fact.item):
        before, after = (_find_value(facts, item, fact.period_end) for item in operands)
        for value in (fact.value, -fact.value):
            if before and after and abs(before - value - after) <= 2 * 10 ** (fact.scale or 0):
                return value
    if fact.item == "income_taxes":
        cost = _find_value(facts, "cost_of_sales", fact.period_end)
        return -fact.value if cost and cost < 0 else fact.value
    return -abs(fact.value) if _UNSIGNED_LOSS.match(fact.row_path[-1]) else fact.value


def _get_period_start(row: SourceRow) -> date | None:
    return None if ITEMS[row.fact.item or ""].is_instant else row.fact.period_start


def _rank_table(source: SourceTable) -> tuple[bool, int]:
    """Rank the statements first, and then the summaries by how well they agree with them.

    A filer that changes its accounting standard prints a summary under each.
    """
    if find_statement(source.table.section) != "summary":
        return False, 0
    summary_facts = {(f.item, f.scope, f.period_end): f for f in source.table.facts if f.item}
    tables = (t for t in source.report.tables if find_statement(t.section) not in (None, "summary"))
    pairs = (
        (fact, summary_facts[key])
        for table in tables
        for fact in table.facts
        if fact.item and (key := (fact.item, fact.scope, fact.period_end)) in summary_facts
    )
    return True, -sum(1 if is_same_value(*pair) else -1 for pair in pairs)


class Financial(Row, frozen=True):
    """A standard item for one scope and period."""

    item: Annotated[str, FromFact("item")]
    scope: Annotated[Scope | None, FromFact("scope")]
    period_start: Annotated[date | None, Computed(_get_period_start)]
    period_end: Annotated[date, FromFact("period_end")]
    value: Annotated[Decimal, Computed(_get_signed_value)]
    unit: Annotated[str | None, FromFact("unit")]


FINANCIALS = Dataset(
    "financials",
    Financial,
    section=find_statement,
    per_value=True,
    is_mandatory=True,
    where=lambda row: bool(row.fact.item),
    order=_rank_table,
    unique_by=attrgetter("item", "scope", "period_end"),
)
