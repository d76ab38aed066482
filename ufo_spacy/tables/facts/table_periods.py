"""Resolves the periods of one table's values, using what its lines imply for each other."""

import re
from collections import defaultdict
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.dates import ONE_DAY, Period
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.time_labels import NO_TIME, TimeExpression, parse_time
from ufo_spacy.japanese.values import Value
from ufo_spacy.records import Cell, Table
from ufo_spacy.tables.facts.label_attributes import PathAttributes
from ufo_spacy.tables.facts.period_types import (
    WEAK_TYPES,
    PeriodType,
    classify_table,
    combine_types,
    find_flow_rows,
    has_activity_title,
    infer_row_types,
    is_about_sustainability,
    names_activity,
)
from ufo_spacy.tables.facts.periods import (
    PeriodDefaults,
    resolve_period,
)
from ufo_spacy.tables.facts.table_lines import TableLines, analyze_lines

# The value on the grant date, and the number of grantees, are not those of the fiscal year.
_ON_GRANT_DATE = re.compile("付与(?:日|対象者)")
# These items occur only in an income statement: sales, revenue, and the levels of profit.
_INCOME_ITEM = re.compile(
    "売上(?:高|収益|総利益)|(?:営業|経常|当期純?|セグメント)(?:[収利]益|損[失益])"
)
# A label of results or of the present state, and one of a medium-term or long-term target.
_RESULT_LABEL = re.compile(r"(?:実績|現状|現在|達成状況|進捗)(?:値|状況)?")
_PLAN_LABEL = re.compile("[中長]期.{0,8}(?:目標|計画)")
# Interest rates beside the balances of two years are those of the later one.
_INTEREST_RATE = "利率"
# Emissions, energy, hours and times accrue over a period.
_FLOW_UNITS = frozenset(["t-CO2", "t-CO2e", "kWh", "MWh", "GWh", "MJ", "GJ", "TJ", "時間", "回"])
# A short remark can date its value, as in (2024年4月1日時点). A longer one is about something else.
_MAX_TIME_REMARK_LENGTH = 16


class _RowEvidence(Struct, frozen=True, gc=False):
    """All that a row contributes to a period, so that equal rows share their results.

    `label_type` comes from the row's labels, and `period_type` also from the other rows.
    """

    time: TimeExpression
    movement: PeriodType | None
    label_type: PeriodType
    period_type: PeriodType
    has_flow_evidence: bool
    is_income_item: bool
    is_on_grant_date: bool


class PeriodResolver:
    """Resolves the periods of the values of `table`, once for each kind of row and each column."""

    def __init__(self, table: Table, lines: TableLines, calendar: Calendar) -> None:
        self._table, self._calendar = table, calendar
        self._rows, self._columns = rows, columns = lines
        self._row_times, self._row_movements = analyze_lines(rows, calendar, are_rows=True)
        self._column_times, self._column_movements = analyze_lines(
            columns, calendar, are_rows=False
        )
        self._has_movements = bool(self._row_movements or self._column_movements)
        axis = rows if self._row_movements else columns
        self._has_relative_balances = self._has_movements and not any(
            line.time.is_dated for line in axis.values()
        )
        self._row_types: dict[int, PeriodType] = {}
        self._flow_rows: set[int] = set()
        # Movements are typed by their positions, and a date makes an instant of any weak type.
        has_only_dates = all(column.time.source == "date" for column in columns.values())
        self._has_flows = self._has_movements or has_only_dates
        if not self._has_flows:
            self._infer_types()
        # Many tables have only balances under dates, which need no further evidence.
        self._has_fixed_dates = (
            not (self._has_movements or self._row_times or self._column_times)
            and min((column.period_type for column in columns.values()), default=-1) >= 0
        )
        self._defaults = PeriodDefaults()
        self._cache: defaultdict[_RowEvidence, dict[object, Period | None]] = defaultdict(dict)
        self._row: PathAttributes | None = None
        self._row_index = -1

    def _infer_types(self) -> None:
        """Collect what the titles and the other lines show about the lines without a keyword."""
        # A share (構成比) without a keyword is of the flows beside it. Changes (増減) are not.
        types = [c.period_type for c in self._columns.values() if "増減" not in "".join(c.path)]
        self._has_flows = (
            self._table_type < 0
            or (min(types, default=0) < 0 and max(types) <= 0)
            or (not self._table_type and has_activity_title(self._table))
        )
        keywords = {index: (row.name, row.period_type) for index, row in self._rows.items()}
        self._row_types = infer_row_types(keywords)
        if not self._has_flows:
            self._flow_rows = find_flow_rows(keywords, not is_about_sustainability(self._table))

    @cached_property
    def _table_type(self) -> PeriodType:
        return PeriodType.FLOW if self._has_movements else classify_table(self._table)

    def set_defaults(self, defaults: PeriodDefaults) -> None:
        """Use `defaults` for the values that follow."""
        self._defaults, self._row = defaults, None
        self._cache.clear()

    def resolve_period(
        self,
        cell: Cell,
        value: Value,
        row: PathAttributes,
        column: PathAttributes,
        unit: str | None,
    ) -> Period | None:
        """Return the period of `value`, which is in `cell` under the labels `row` and `column`."""
        # A text, or an amount in the unit of a flow, has its period as it is named.
        needs_evidence = (value.kind == "number" or value.kind == "nil") and unit not in _FLOW_UNITS
        if value.kind == "text" and row.time.source == "month" and column.time is NO_TIME:
            return row.time.period  # Most texts are the events of careers and histories.
        is_dated_balance = self._has_fixed_dates and row.time is NO_TIME and row.period_type >= 0
        if is_dated_balance and column.time.source == "date" and not value.remark:
            return column.time.period
        if row is not self._row or cell.row != self._row_index:
            self._row, self._row_index = row, cell.row
            self._evidence = self._collect_evidence(cell.row, row)
            self._row_periods = self._cache[self._evidence]
        if value.remark and len(value.remark) <= _MAX_TIME_REMARK_LENGTH:
            time = parse_time(value.remark, self._calendar)
            if time.period:
                evidence = replace(self._evidence, time=time)
                return self._compute_period(evidence, cell.col, column, time, needs_evidence)
        key = (cell.col, column.path, needs_evidence)
        if key not in self._row_periods:
            time = self._column_times.get(cell.col, column.time)
            self._row_periods[key] = self._compute_period(
                self._evidence, cell.col, column, time, needs_evidence
            )
        return self._row_periods[key]

    def _collect_evidence(self, index: int, row: PathAttributes) -> _RowEvidence:
        period_type = row.period_type or self._row_types.get(index, PeriodType.UNKNOWN)
        has_flow_evidence = self._has_flows or index in self._flow_rows
        if not has_flow_evidence and period_type in WEAK_TYPES:
            has_flow_evidence = bool(row.time.quarters) or any(map(names_activity, row.path))
        return _RowEvidence(
            self._row_times.get(index, row.time),
            self._row_movements.get(index),
            row.period_type,
            period_type,
            has_flow_evidence,
            row.period_type < 0 and bool(_INCOME_ITEM.fullmatch(row.name)),
            self._defaults.has_event_dates and any(map(_ON_GRANT_DATE.match, row.path)),
        )

    def _compute_period(
        self,
        row: _RowEvidence,
        col: int,
        column: PathAttributes,
        column_time: TimeExpression,
        needs_evidence: bool,
    ) -> Period | None:
        defaults, row_time = self._defaults, row.time
        if defaults.holdings and "所有" in column.name:
            return defaults.holdings
        has_flow_label = row.label_type < 0 or column.period_type < 0
        is_dated_balance = column_time.source == "date" and row_time is NO_TIME
        if is_dated_balance and not (self._has_movements or has_flow_label):
            return column_time.period
        period_type = (
            row.movement
            or self._column_movements.get(col)
            or combine_types(row.period_type, column.period_type, self._table_type)
        )
        # Some filers head movements or flows with the year's last day alone.
        is_flow = row.label_type + column.period_type < 0 and not self._has_movements
        if is_flow and self._table_type >= 0:
            is_dated = "date" in (column_time.source, defaults.time.source)
            is_flow = is_dated and row.is_income_item and not defaults.is_summary
        if self._has_relative_balances or is_flow:
            row_time, column_time = map(self._extend_to_year, (row_time, column_time))
            if defaults.time.source == "date":
                defaults = replace(defaults, time=self._extend_to_year(defaults.time))
        if not (row_time.period or column_time.period):
            if period_type is PeriodType.ATTENDANCE:
                return self._calendar.reported
            if (default := self._select_default(column)) != defaults.default:
                defaults = replace(defaults, default=default)
        if row.is_on_grant_date:
            defaults = replace(defaults, default=None)
        if period_type in WEAK_TYPES and needs_evidence:
            period_type = self._settle_type(period_type, row, column)
        return resolve_period(row_time, column_time, defaults, period_type)

    def _settle_type(
        self, period_type: PeriodType, row: _RowEvidence, column: PathAttributes
    ) -> PeriodType:
        """Strengthen a weak `period_type` of an amount, unless anything suggests a flow.

        A period's name then gives only its end. So does a printed range, if the table has balances.
        """
        is_flow = self._defaults.is_summary or row.has_flow_evidence or column.time.quarters
        if is_flow or any(map(names_activity, column.path)):
            return period_type
        has_balances = period_type or any(line.period_type > 0 for line in self._rows.values())
        is_certain = has_balances and all(line.period_type >= 0 for line in self._rows.values())
        return PeriodType.BALANCE if is_certain else PeriodType.LIKELY_BALANCE

    def _select_default(self, column: PathAttributes) -> Period | None:
        """Return the period for the undated values of `column`."""
        default, reported = self._defaults.default, self._calendar.reported
        if _RESULT_LABEL.fullmatch(column.name):
            is_past = default and reported and default.end <= reported.end
            return default if is_past else self._defaults.results
        if default:
            is_past = reported and default.end <= reported.end
            return None if is_past and _PLAN_LABEL.search(column.name) else default
        return self._last_balance if _INTEREST_RATE in column.name else None

    @cached_property
    def _last_balance(self) -> Period | None:
        ends = [line.time.period.end for line in self._columns.values() if line.time.period]
        return Period(None, max(ends)) if ends else None

    def _extend_to_year(self, time: TimeExpression) -> TimeExpression:
        """Replace a year's last day with the year, whose balances 期首 and 期末 then select."""
        if time.period and time.source == "date" and not time.period.start:
            year = self._calendar.get_year_ending(time.period.end)
            # A subsidiary can close in another month, but any other day is that of an event.
            next_day = time.period.end + ONE_DAY
            is_closing_day = next_day.day == 1 or self._calendar.is_year_start(next_day)
            if is_closing_day and year.end == time.period.end:
                return TimeExpression(year, source="range")
        return time
