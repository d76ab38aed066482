"""Selects a value's unit from the units printed around it, in the order of `_SOURCES`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ufo_spacy.japanese.units import CURRENCIES, RATIO, Unit, to_per_share
from ufo_spacy.tables.facts.measures import Measure, Quantity, Shape, infer_quantity
from ufo_spacy.tables.facts.unit_notes import ANY_CURRENCY

# The quantities that have exactly one unit, which has the same name.
SINGLE_UNIT_QUANTITIES = ("ratio", "shares", "persons")
# Amounts in larger units, such as 億円, are often printed with decimals.
_MAX_INTEGER_SCALE = 6
_LOTS = Unit("単元", 0)
_UNKNOWN = Unit("", 0)
"""Returned by a source that applies but has no compatible unit, to skip the later sources."""


class UnitAbove(Struct, frozen=True, gc=False, cache_hash=True):
    """A unit printed with a value higher in the column, and the `extent` that it applies to.

    The extent is `row` if that row's label explains the unit, and `value` if earlier values
    had none.
    """

    unit: Unit
    extent: Literal["column", "row", "value"]


class ImpliedUnits(NamedTuple):
    """The conditions under which the meaning of a label gives a unit that is not printed.

    No count near the table has a magnitude (千株), a column of ratios is in per cent, the table
    has a per cent sign, and no foreign currency is near it. `subject` is what the caption measures.
    """

    are_counts_unscaled: bool
    is_ratio_percent: bool
    has_percent_sign: bool
    is_yen: bool
    subject: Measure


class _Evidence(NamedTuple):
    """The units printed around one value, and the quantity that it measures."""

    printed: Unit | None
    row: Measure
    column: Measure
    above: UnitAbove | None
    table_units: tuple[Unit, ...]
    implied_units: ImpliedUnits | None
    shape: Shape
    quantity: Quantity | None


def _get_value_unit(evidence: _Evidence) -> Unit | None:
    return evidence.printed


def _get_currency_label_unit(evidence: _Evidence) -> Unit | None:
    """A label such as 米ドル is the unit only of a per-share amount, or if no unit is printed."""
    row, column = evidence.row, evidence.column
    has_unit = row.units or column.units or evidence.table_units or evidence.above
    is_unit = evidence.quantity == "per share" or not has_unit
    return (row.currency or column.currency) if is_unit else None


def _get_label_unit(evidence: _Evidence) -> Unit | None:
    row, column = evidence.row, evidence.column
    # A column of growth rates crosses rows of yen, and one of odd shares rows of lots (単元).
    is_crossed = column.units and (column.units == (RATIO,) or row.units == (_LOTS,))
    units = column.units if is_crossed else row.units or column.units
    if len(units) > 1 or (units and not row.units and row.quantity == "per share"):
        return _select_compatible_unit(units, evidence) or _UNKNOWN
    if units and units is row.units and _is_rate_of_row(units[0], column, evidence.shape):
        return None
    if units and units[0].name in CURRENCIES:
        source, crossing = (column, row) if units is column.units else (row, column)
        is_excluded = not source.names_amount and _excludes_money(crossing, evidence.shape)
        return None if is_excluded else units[0]
    if not units and (row.has_unknown_unit or column.has_unknown_unit):
        return _UNKNOWN
    return units[0] if units else None


def _is_rate_of_row(unit: Unit, column: Measure, shape: Shape) -> bool:
    """Return whether a fraction in `column` is a rate, and not in the scaled `unit` of its row."""
    is_rate = shape == "fraction" and column.quantity in ("ratio", "comparison")
    return is_rate and not column.units and 0 < unit.scale <= _MAX_INTEGER_SCALE


def _excludes_money(measure: Measure, shape: Shape) -> bool:
    """Return whether a label rules out the currency that the other axis of the table prints."""
    if measure.quantity == "ratio":
        return shape == "fraction"  # An integer can be the rate's effect on an amount.
    is_count = measure.quantity == "count" and not measure.is_inherited
    return shape != "nil" and (is_count or measure.quantity in ("shares", "persons"))


def _get_unit_above(evidence: _Evidence) -> Unit | None:
    _, _, _, above, table_units, _, shape, quantity = evidence
    if not above:
        return None
    unit = above.unit
    if unit.name == quantity:
        return unit
    if above.extent == "value":
        return None
    if unit.name in CURRENCIES:
        return _select_compatible_unit((unit,), evidence)
    if unit != RATIO:
        return None if quantity == "money" and table_units else unit
    # The rows below a tax rate reconcile it with another rate, whatever their labels.
    if not table_units:
        return None if shape == "large" or quantity == "count" else unit
    if shape == "fraction":
        # Only amounts in 億円 and above are printed with decimals.
        is_amount = quantity == "money" and table_units[0].scale >= 8
        return None if is_amount or quantity == "count" else unit
    if above.extent != "column" or shape == "large":
        return None
    if not quantity:
        return unit
    # A dash has no digits that decide between the column's percentages and the row's quantity.
    return _UNKNOWN if shape == "nil" else None


def _get_table_unit(evidence: _Evidence) -> Unit | None:
    return _select_compatible_unit(evidence.table_units, evidence)


def _get_implied_unit(evidence: _Evidence) -> Unit | None:
    """Return the unit that the labels imply, unless the text around the table rules it out."""
    _, row, column, _, _, implied, _, quantity = evidence
    if evidence.shape == "nil" or not implied:
        return None
    is_fraction = evidence.shape == "fraction"
    if quantity == "ratio":
        is_named = any(m.quantity == "ratio" and not m.is_inherited for m in (row, column))
        is_percent = is_named and is_fraction and implied.has_percent_sign
        return RATIO if is_percent or implied.is_ratio_percent else None
    if quantity == "per share":
        return Unit("JPY", 0) if is_fraction and implied.is_yen else None
    if not implied.are_counts_unscaled:
        return None
    if quantity in (None, "money"):  # The labels of balances (残高) are those of any quantity.
        quantity, column = implied.subject.quantity, implied.subject
    if quantity == "count":
        return column.counter or row.counter
    is_count = quantity in ("shares", "persons") and not is_fraction
    return Unit(quantity, 0) if quantity and is_count else None


_SOURCES: tuple[Callable[[_Evidence], Unit | None], ...] = (
    _get_value_unit,
    _get_currency_label_unit,
    _get_label_unit,
    _get_unit_above,
    _get_table_unit,
    _get_implied_unit,
)


@lru_cache(maxsize=2**12)
def select_unit(
    printed: Unit | None,
    row: Measure,
    column: Measure,
    above: UnitAbove | None,
    table_units: tuple[Unit, ...],
    implied_units: ImpliedUnits | None,
    shape: Shape,
) -> Unit | None:
    """Return the unit of the first source that applies to a value of this `shape`."""
    quantity = infer_quantity(row, column, shape)
    evidence = _Evidence(printed, row, column, above, table_units, implied_units, shape, quantity)
    unit = next(filter(None, (get_unit(evidence) for get_unit in _SOURCES)), _UNKNOWN)
    if unit is _UNKNOWN:
        return None
    if unit.name.endswith(ANY_CURRENCY) and (currency := row.currency or column.currency):
        return Unit(currency.name, unit.scale)
    is_per_share = (row.is_per_share or column.is_per_share) and unit.name in CURRENCIES
    return to_per_share(unit) if is_per_share and unit.scale <= 0 else unit


def _select_compatible_unit(units: tuple[Unit, ...], evidence: _Evidence) -> Unit | None:
    """Return the one of `units` that can measure the quantity in `evidence`."""
    quantity = evidence.quantity
    money = [unit for unit in units if unit.name in CURRENCIES]
    others = [unit for unit in units if unit not in money]
    if quantity == "per share":
        return Unit(money[0].name, 0) if money else None
    if len(units) == 1 and others:
        return others[0]
    if quantity in SINGLE_UNIT_QUANTITIES:
        return next((unit for unit in others if unit.name == quantity), None)
    if quantity == "count" or not (quantity or money or evidence.shape == "fraction"):
        others = [unit for unit in others if unit != RATIO]
        return others[0] if len(others) == 1 else None
    # Under 百万円、％, a fraction of an unknown quantity can have either unit.
    if not quantity and evidence.shape == "fraction" and RATIO in others:
        return None
    # Of 百万円、円 the second is for per-share amounts. 兆円、億円 is ambiguous.
    currency = evidence.row.currency or evidence.column.currency
    scaled = {unit for unit in money if unit.scale} or set(money)
    if len(scaled) > 1:
        scaled = {unit for unit in scaled if currency and unit.name == currency.name}
    return scaled.pop() if len(scaled) == 1 else None
