"""Resolves a value's period from its labels and its table's defaults."""

import datetime
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.dates import ONE_DAY, Period, build_period_ending
from ufo_spacy.japanese.fiscal import select_quarters
from ufo_spacy.japanese.time_labels import NO_TIME, Edge, TimeExpression
from ufo_spacy.tables.facts.period_types import PeriodType

# A change (増減, 変化率, 伸び率), or a ratio (比) or difference (差) to last year or a forecast.
_COMPARISON = re.compile(
    "^(?:比較|外貨|実質|対前.{0,3})?増\\s?減|^(?:比較|差異|変化率|対前年度?)$|^伸び?[率長]"
    "|(?:^対?前.{0,8}|前[期年]|同期|予想|計画)(?:比|差|増減|との差)"
)


def merge_times(first: TimeExpression, second: TimeExpression) -> TimeExpression:
    """Combine two labels. Printed dates take precedence over names, and then `first` does."""
    if first is NO_TIME or second is NO_TIME:
        return second if first is NO_TIME else first
    best = min(first, second, key=_get_precedence)
    return replace(best, edge=first.edge or second.edge, quarters=first.quarters or second.quarters)


def _get_precedence(time: TimeExpression) -> tuple[bool, ...]:
    is_balance_date = time.is_dated and time.edge and time.period and not time.period.start
    return not time.period, time.source == "current", not time.is_dated, not is_balance_date


def infer_times_between_balances(
    lines: Mapping[int, TimeExpression], has_breakdown: bool = False
) -> dict[int, TimeExpression]:
    """Give the lines between two dated balances the period between those dates.

    `lines` are a table's rows or columns, by index. The result has only the lines that change.
    With `has_breakdown`, the lines after the last balance are components of that balance.
    """
    # Beside 前連結会計年度末 (last year's end), "this year" is not relative to a heading.
    names_last_year = any(t.edge and t.period and t.source == "name" for t in lines.values())
    balances = [
        (index, period.end)
        for index, time in lines.items()
        if time.period and (names_last_year or time.source != "current")
        if not (period := _select_edge(time.period, time.edge)).start
    ]
    is_history = len(balances) > 1 and any(t.source in ("event", "range") for t in lines.values())
    changed = {}
    for (first, opening), (last, closing) in pairwise(balances):
        between = [index for index in range(first + 1, last) if index in lines]
        is_whole_year = build_period_ending(closing).start == opening
        is_year_start = lines[first].is_year_start and not is_history
        if sum(map(bool, (between, is_year_start, is_whole_year))) >= 2:
            opening -= ONE_DAY  # An opening balance that is labelled only by its date.
            changed[first] = _make_balance_time(opening)
        if 1 < (closing - opening).days <= 366:
            period = Period(opening + ONE_DAY, closing)
            changed |= {
                index: TimeExpression(period, lines[index].edge, "range")
                for index in between
                if not lines[index].is_dated
            }
    if changed and has_breakdown:
        last, closing = balances[-1]
        later = [index for index in lines if index > last]
        if not any(lines[index].period for index in later):
            changed |= dict.fromkeys(later, _make_balance_time(closing))
    return changed


def infer_comparison_times(
    lines: Mapping[int, TimeExpression],
    paths: Mapping[int, tuple[str, ...]],
    reported: Period | None,
) -> dict[int, TimeExpression]:
    """Give each line of changes (増減, 前期比) among `paths` the period of the change.

    It compares the periods before it, or all if fewer than two precede it. The result is the
    latest duration, or the time between the last two instants.
    """
    changes = {}
    for index, path in paths.items():
        if not any(map(_COMPARISON.search, path)):
            continue
        dated = {other: time.period for other, time in lines.items() if time.period}
        before = [period for other, period in dated.items() if other < index]
        periods = sorted({*(before if len(before) > 1 else dated.values())}, key=_get_sort_key)
        # Beside a series of years, only a change up to the reported year is unambiguous.
        if not periods or (len(periods) > 2 and reported and periods[-1].end != reported.end):
            continue
        *earlier, later = periods
        if not later.start and earlier and earlier[-1].end < later.end:
            later = Period(earlier[-1].end + ONE_DAY, later.end)
        if later.start and (len(dated) > 1 or later == reported):
            changes[index] = TimeExpression(later, source="change")
    return changes


def _get_sort_key(period: Period) -> tuple[datetime.date, datetime.date]:
    """Order periods by their ends, and put the longest of those with one end last."""
    return period.end, datetime.date.min + (period.end - (period.start or period.end))


def _make_balance_time(date: datetime.date) -> TimeExpression:
    return TimeExpression(Period(None, date), "closing", "date")


def _select_edge(period: Period, edge: Edge | None) -> Period:
    if not edge:
        return period
    # As in XBRL, an opening balance is that at the close of the day before.
    start, end = period
    return Period(None, start - ONE_DAY if start and edge == "opening" else end)


class PeriodDefaults(Struct, frozen=True, gc=False, cache_hash=True):
    """The period information that applies to a whole table unless its labels override it.

    `time` comes from the lines before the table, and `default` from its section. `flow_default`
    replaces an instant `default` for flows. `is_cumulative` counts quarters from the start of the
    year. With `has_event_dates`, a date in a label dates a resolution or a birth, not the value.
    With `has_only_balances`, every value is an instant. In the five-year summary (`is_summary`),
    a month is the end of a fiscal year. With `has_transaction_balances`, balances are those on the
    day of an acquisition or a disposal, which is `transaction` if the text gives it.
    `holdings` is the date that a footnote gives for the shares that officers hold. `results` is
    the period of a column that is labelled only as results (実績).
    """

    time: TimeExpression = NO_TIME
    default: Period | None = None
    flow_default: Period | None = None
    is_cumulative: bool = False
    has_event_dates: bool = False
    has_only_balances: bool = False
    is_summary: bool = False
    has_transaction_balances: bool = False
    transaction: Period | None = None
    holdings: Period | None = None
    results: Period | None = None


def _is_due_date(month: Period | None, default: Period | None) -> bool:
    """Return whether `month` follows the instant `default`, as in a list of notes by maturity."""
    return bool(month and default and not default.start and month.end > default.end)


@lru_cache(maxsize=2**12)
def resolve_period(
    row: TimeExpression, column: TimeExpression, table: PeriodDefaults, period_type: PeriodType
) -> Period | None:
    """Return the period of a value: from its labels, else from the defaults of its `table`."""
    if table.has_event_dates:
        row, column = (NO_TIME if time.source == "event" else time for time in (row, column))
    if column.source == "change" and not row.is_dated:
        return column.period
    if row.source == "change" and not column.period:
        return row.period
    time = merge_times(column, NO_TIME if row.source == "change" else row)
    if table.has_transaction_balances and period_type >= 0:
        if time.source in ("date", "event"):
            return time.period
        # Without the day, the year in which the transaction took place is all that is known.
        return table.transaction or time.period or table.time.period or table.default
    if time.source == "month" and _is_due_date(time.period, table.default):
        return table.default
    edge, quarters = time.edge, time.quarters
    if table.time.period and (not time.period or time.source == "current"):
        time, edge = table.time, edge or table.time.edge
    if not (period := time.period or (period_type < 0 and table.flow_default) or table.default):
        return None
    if not period.start and period_type is PeriodType.ANNUAL_FLOW:
        return build_period_ending(period.end)
    if table.is_summary and time.source == "month":
        period = build_period_ending(period.end)
    if quarters and period.start and period == build_period_ending(period.end):
        period = select_quarters(period, 1 if table.is_cumulative else quarters[0], quarters[1])
    # Under a printed range, the name of an asset is not enough in a table of flows.
    is_certain = time.source != "range" or table.is_summary or period_type is PeriodType.BALANCE
    is_balance = table.has_only_balances or (period_type > 0 and is_certain)
    return _select_edge(period, edge or ("closing" if is_balance else None))
