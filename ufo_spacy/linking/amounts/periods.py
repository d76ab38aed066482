"""Converts periods to ages: 0 for the period reported on, 1 for the fiscal year before it."""

import datetime
from collections import Counter
from functools import cache

from ufo_spacy.japanese.dates import find_dates
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.records import Report

_PREVIOUS_YEAR_WORDS = ("前年", "昨年", "期首")


def _count_months(date: datetime.date) -> int:
    return date.year * 12 + date.month


class FiscalClock:
    """Measures ages from the end of the period that `report` covers."""

    def __init__(self, report: Report) -> None:
        end = report.filing.period_end or _guess_period_end(report)
        self.end_month = _count_months(end) if end else None
        self.get_label_age = cache(self._parse_label_age)

    def get_date_age(self, date: datetime.date) -> int | None:
        """Return the age of `date`. A later date than the report's has a negative age."""
        return self._get_month_age(_count_months(date))

    def _get_month_age(self, month: int) -> int | None:
        if self.end_month is None:
            return None
        month_count = self.end_month - month
        return -(-month_count // 12) if month_count >= 0 else month_count // 12

    def _parse_label_age(self, labels: tuple[str, ...]) -> int | None:
        # 前期比 (against the previous year) heads this year's growth.
        ages = (self.parse_age(label) for label in labels if "比" not in label)
        return next((age for age in ages if age is not None), None)

    def parse_age(self, text: str) -> int | None:
        """Return the age of the first period or date that `text` names."""
        for name in find_period_names(text)[:1]:
            if name.form == "relative":
                return -name.number
            if name.month:
                return self._get_month_age(name.number * 12 + name.month)
            if name.form == "start_year" and self.end_month is not None:
                return (self.end_month - 12) // 12 - name.number if not name.quarters else None
            return None
        if text.startswith(_PREVIOUS_YEAR_WORDS):
            return 1
        return (
            next((self.get_date_age(d.date) for d in find_dates(text)), None)
            if "年" in text
            else None
        )


def _guess_period_end(report: Report) -> datetime.date | None:
    """Return the commonest of the tables' latest dates, counting those of a year earlier too."""
    counts = Counter(
        max(dates)
        for table in report.tables
        if (dates := {fact.period_end for fact in table.facts if fact.period_end})
    )
    month_counts = Counter[int]()
    for date, count in counts.items():
        month_counts[_count_months(date)] += count
    return max(
        counts,
        key=lambda date: counts[date] + 0.9 * month_counts[_count_months(date) - 12],
        default=report.filing.fiscal_year_end,
    )
