"""The numbers that a report's tables hold or imply, indexed by size."""

import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ufo_spacy.japanese.numbers import Amount
from ufo_spacy.linking.amounts.names import (
    is_change_label,
    split_names,
    strip_loss_wording,
    strip_period,
)
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.records import Fact, Match, Report

RATIO = "ratio"
POINT_UNITS = ("ポイント", "pt")
_MAX_CANDIDATE_COUNT = 200
"""An amount that more quantities than this equal, such as 1%, identifies none of them."""
_EPSILON = 1e-6


class Series(Struct, eq=False, dict=True):
    """One item in successive periods, in one table or in a table for each year.

    `rows`, `columns` and `section` are its labels without period names. `changes` are those
    into the last two years.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    section: tuple[str, ...]
    levels: list[Quantity] = []
    changes: list[Quantity] = []

    @property
    def first_fact(self) -> Fact:
        return self.levels[0].facts[0]

    @cached_property
    def row_label(self) -> str:
        """The innermost row label that has a name, or ''."""
        return next(filter(split_names, reversed(self.rows)), "")

    @cached_property
    def labels(self) -> list[str]:
        """The row label and the column labels that identify the series."""
        return list(filter(split_names, (self.row_label, *self.columns[-2:])))

    @cached_property
    def is_change(self) -> bool:
        """Whether the levels are themselves changes, as in a column 増減 (change)."""
        return any(map(is_change_label, (*self.rows[-1:], *self.columns)))

    @cached_property
    def is_cash_flow(self) -> bool:
        """Whether the levels are cash flows, which prose words as a rise or a fall in cash."""
        return any(name.endswith("CF") for name in split_names(self.row_label))

    def get_level(self, age: int | None) -> Quantity | None:
        return next((level for level in self.levels if level.age == age), None)

    def derive_changes(self) -> None:
        """Set `changes` from `levels`."""
        self.changes = [
            change
            for later in self.levels
            if later.age in (0, 1)
            for earlier in self.levels
            if earlier.age == (later.age or 0) + 1
            for change in _compare_levels(earlier, later)
        ]


class Quantity(Struct, eq=False):
    """A cell's value, or the result of arithmetic on the cells of `facts`.

    The cells are truncated or rounded, so the true value can differ by up to `error`.
    `base` is the earlier level, if the quantity is a change.
    """

    value: float
    error: float
    unit: str
    match: Match
    facts: tuple[Fact, ...]
    series: Series
    age: int | None
    base: Quantity | None = None


class Size(NamedTuple):
    """An amount's magnitude, the value of its last digit, and its unit as tables name it."""

    value: float
    step: float
    unit: str

    @classmethod
    def from_amount(cls, amount: Amount) -> Size:
        value, step = abs(float(amount.value)), float(amount.step)
        if amount.unit in POINT_UNITS:
            return cls(value / 100, step / 100, RATIO)
        return cls(value, step, get_base_unit(amount.unit))

    def is_printing_of(self, value: float, error: float = 0.0) -> bool:
        """Test whether `value`, give or take `error`, rounds or truncates to this size."""
        excess = (abs(value) - self.value) / self.step
        slack = error / self.step
        return -0.5 - slack - _EPSILON < excess < 1 + slack - _EPSILON


@lru_cache(maxsize=2**8)
def get_base_unit(unit: str | None) -> str:
    """Return `unit` without its denominator. Prose writes a per-share amount in plain yen."""
    return (unit or "").partition("/")[0]


def get_step(fact: Fact) -> float:
    """Return the value of the last digit that `fact` prints."""
    if "." not in fact.text and "．" not in fact.text:
        return 10.0 ** (fact.scale or 0)
    return 10.0 ** ((fact.scale or 0) - _count_decimals(fact.text))


def _count_decimals(text: str) -> int:
    fraction = text.replace("．", ".").rpartition(".")[2]
    return next((i for i, letter in enumerate(fraction) if not letter.isdigit()), len(fraction))


def divide_quantities(numerator: Quantity, denominator: Quantity) -> tuple[float, float]:
    """Return the quotient and its error."""
    quotient = numerator.value / denominator.value
    return quotient, max(numerator.error, denominator.error * abs(quotient)) / abs(
        denominator.value
    )


def _compare_levels(earlier: Quantity, later: Quantity) -> Iterator[Quantity]:
    """Yield the difference of two levels, and the growth rate if they have the same sign."""
    facts, series, age = earlier.facts + later.facts, later.series, later.age
    difference = later.value - earlier.value
    yield Quantity(difference, later.error, later.unit, "difference", facts, series, age, earlier)
    if earlier.value * later.value > 0 and later.unit != RATIO:
        quotient, error = divide_quantities(later, earlier)
        yield Quantity(quotient - 1, error, RATIO, "ratio", facts, series, age, earlier)


class SizeIndex:
    """Non-zero quantities by unit, sorted by magnitude."""

    def __init__(self, quantities: Iterable[Quantity]) -> None:
        self._quantities: defaultdict[str, list[Quantity]] = defaultdict(list)
        for quantity in quantities:
            if quantity.value:
                self._quantities[quantity.unit].append(quantity)
        self._sizes = {}
        for unit, members in self._quantities.items():
            sizes = np.abs([quantity.value for quantity in members])
            order = np.argsort(sizes, kind="stable")
            members[:] = map(members.__getitem__, order.tolist())
            self._sizes[unit] = sizes[order].tolist()

    def find_equal(self, size: Size) -> list[Quantity]:
        """Find the quantities that print as `size`, allowing only for a difference's error."""
        sizes = self._sizes.get(size.unit, [])
        start = bisect_left(sizes, size.value - 1.6 * size.step)
        stop = bisect_right(sizes, size.value + 2 * size.step)
        if stop - start > 4 * _MAX_CANDIDATE_COUNT:
            return []
        return [
            quantity
            for quantity in self._quantities[size.unit][start:stop]
            if size.is_printing_of(
                quantity.value, quantity.error * (quantity.match == "difference")
            )
        ][:_MAX_CANDIDATE_COUNT]


class QuantityIndex:
    """A report's series, and their levels and changes by size."""

    def __init__(self, report: Report, clock: FiscalClock) -> None:
        self.series = _group_series(report, clock)

    @cached_property
    def levels(self) -> SizeIndex:
        return SizeIndex(level for series in self.series for level in series.levels)

    @cached_property
    def changes(self) -> SizeIndex:
        return SizeIndex(change for series in self.series for change in series.changes)


def _strip_path(path: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, map(strip_loss_wording, map(strip_period, path))))


def _group_series(report: Report, clock: FiscalClock) -> list[Series]:
    @cache
    def describe_period(start: datetime.date | None, end: datetime.date) -> tuple[int | None, int]:
        """Return the age of a period, and its length in months."""
        return clock.get_date_age(end), round((end - start).days / 30.5) if start else 0

    strip_path = cache(_strip_path)
    # Equal labels recur (その他, "other"), so each key has a list: the n-th occurrence in one
    # period continues the n-th in another.
    series_by_section: defaultdict[tuple[str, ...], dict[Hashable, list[Series]]] = defaultdict(
        dict
    )
    occurrence_counts: dict[Hashable, int] = {}
    all_series = []
    for table in report.tables:
        section = strip_path(table.section)
        series_by_labels = series_by_section[section]
        for fact in table.facts:
            if fact.value is None and fact.kind != "nil":
                continue
            if end := fact.period_end:
                age, month_count = describe_period(fact.period_start, end)
            else:
                labels = fact.column_path + fact.row_path[:1] + fact.section[-1:]
                age, month_count = clock.get_label_age(labels), 0
            rows, columns = strip_path(fact.row_path), strip_path(fact.column_path)
            key = rows, columns, fact.unit, month_count, fact.scope
            members = series_by_labels.setdefault(key, [])
            occurrence = id(members), end or age
            index = occurrence_counts[occurrence] = occurrence_counts.get(occurrence, -1) + 1
            if index == len(members):
                members.append(Series(rows, columns, section))
                all_series.append(members[index])
            value, unit, series = float(fact.value or 0), get_base_unit(fact.unit), members[index]
            level = Quantity(value, get_step(fact), unit, "exact", (fact,), series, age)
            series.levels.append(level)
    for series in all_series:
        if len(series.levels) > 1:
            series.derive_changes()
    return all_series
