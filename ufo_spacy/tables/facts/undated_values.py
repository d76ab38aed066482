"""Finds a period for the values that neither their labels nor their table's defaults date."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ufo_spacy.document.grid import get_spanned_rows
from ufo_spacy.japanese.dates import Period, find_range
from ufo_spacy.japanese.sentence_periods import find_deadline
from ufo_spacy.japanese.values import Value
from ufo_spacy.records import Cell
from ufo_spacy.tables.facts.label_attributes import PathAttributeCache, PathAttributes
from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell

type GrantDates = dict[Texts, Period | None]
"""The grant date of each issue of options so far in a report, by its column path."""

# A date under one of these labels dates the other values of its line: the day on which a large
# holding had to be reported, options were granted, or a meeting or a payment took place.
_EVENT_DATE_LABEL = re.compile("(?:義務発生|^付与|^割当|^開催|^支払)(?:年月)?日付?$")
# So do these, as the keys of the terms of an issue, a loan, a cancellation or a transfer.
_EVENT_DATE_KEY = re.compile(
    f"{_EVENT_DATE_LABEL.pattern}|^.{{0,8}}(?:払込|処分|割当|発行|借入|実行|消却|譲渡)(?:期|予定|年月)?日$"
)
_BUYBACK_PERIOD = "取得期間"
# The year (年度) or the time (時期, 期限) by which a target (目標) is to be reached (達成).
_DEADLINE_LABEL = re.compile("(?:目標|達成)(?:年度?|時期|期限)$")
_UNDATED_TARGET = re.compile(r"\D*目標\D*")
_MAX_TARGET_LENGTH = 60


class _EventDates(NamedTuple):
    by_row: dict[int, Period | None]
    by_column: dict[int, Period | None]
    by_column_path: GrantDates


class UndatedValueResolver:
    """Dates the values of one table from the other cells of their rows and columns.

    `grant_dates` is set for a table on options. Its dates are added, for the tables that follow.
    `outer_day` is the day of the event in an enclosing table.
    """

    def __init__(
        self,
        value_cells: Sequence[ValueCell],
        paths: PathAttributeCache,
        grant_dates: GrantDates | None,
        outer_day: Period | None,
    ) -> None:
        self._outer_day = outer_day
        self._value_cells, self._paths, self._grant_dates = value_cells, paths, grant_dates
        if grant_dates is not None:
            grant_dates |= self._event_dates.by_column_path

    def find_period(self, cell: Cell, value: Value, column: PathAttributes) -> Period | None:
        """Return the day of the event that `value` belongs to, or the deadline of its target."""
        if period := self.find_event_day(cell):
            return period
        if self._grant_dates is not None:
            return self._grant_dates.get(column.path) if value.kind != "nil" else None
        if _UNDATED_TARGET.fullmatch(column.name) and len(value.text) <= _MAX_TARGET_LENGTH:
            return find_deadline(value.text, self._paths.calendar) or self._deadlines.get(cell.row)
        return self._buyback_periods.get(cell.col) if value.kind == "number" else None

    def find_event_day(self, cell: Cell) -> Period | None:
        """Return the day of the event in the row or the column of `cell`."""
        dates = self._event_dates
        return dates.by_row.get(cell.row) or dates.by_column.get(cell.col) or self._outer_day

    @cached_property
    def _event_dates(self) -> _EventDates:
        dates = _EventDates({}, {}, {})
        for value_cell in [c for c in self._value_cells if c.entry.content.form == "date"]:
            cell, date = value_cell.entry.cell, value_cell.entry.content.values[0].date
            column = self._paths.single[value_cell.column_labels]
            day = Period(None, date) if date else None
            if _EVENT_DATE_LABEL.search(column.name):
                dates.by_row.update(dict.fromkeys(get_spanned_rows(cell), day))
            elif _EVENT_DATE_KEY.search(self._paths.single[value_cell.row_labels].name):
                # A column with several such days describes several events.
                day = day if dates.by_column.get(cell.col, day) == day else None
                dates.by_column.update(dict.fromkeys(range(cell.col, cell.col + cell.colspan), day))
                if column.path:
                    dates.by_column_path[column.path] = day
        return dates

    @cached_property
    def _buyback_periods(self) -> dict[int, Period | None]:
        """The range that each column gives as the period of a purchase of the filer's shares."""
        return {
            value_cell.entry.col: find_range(value_cell.entry.text)
            for value_cell in self._value_cells
            if self._paths.single[value_cell.row_labels].name.endswith(_BUYBACK_PERIOD)
        }

    @cached_property
    def _deadlines(self) -> dict[int, Period | None]:
        """The instant that a column of deadlines gives for each row."""
        return {
            index: find_deadline(value_cell.entry.text, self._paths.calendar)
            for value_cell in self._value_cells
            if _DEADLINE_LABEL.search(self._paths.single[value_cell.column_labels].name)
            for index in get_spanned_rows(value_cell.entry.cell)
        }
