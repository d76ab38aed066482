"""A filing's fiscal calendar, which gives dates to names such as 当事業年度 and 第84期."""

import datetime
import re

from ufo_spacy.japanese.dates import (
    ONE_DAY,
    Period,
    add_months,
    build_period_ending,
    find_dates,
    find_range,
    get_month_end,
)
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.period_names import PeriodForm, PeriodName, Quarters, find_period_names

_MAX_YEAR_OFFSET = 200
# The range that defines a name: 当事業年度(自 … 至 …), 2024年3月期の業績(2023年4月1日～…).
_DEFINITION = re.compile(r"[(（]\s?(?:自[^)）]{16,50}|[^()（）\n]{8,16}日\s?[~～〜][^)）\n]{8,20})")
_MAX_DEFINED_NAME_LENGTH = 30
_MAX_DEFINITION_COUNT = 400
# The header of the five-year summary: a row of terms (回次), then a row of closing months.
_SUMMARY_HEADER = re.compile(
    r"回\s{0,2}次\n((?s:.){1,200}?)\n決\s?算\s?(?:年\s?月|期)\n((?s:.){1,120})"
)
_SUMMARY_NAMES = re.compile(r"回\s{0,2}次\n(?:.{0,20}\n){0,2}?(?:(?:第|.{3,4}年度).{0,20}\n){1,12}")
# Investment corporations and funds have terms of equal length, usually six months.
_FUND = re.compile("投資法人|REIT|ＲＥＩＴ|計算期間|特定期間")
# Evidence that a 年度 (#) is the year that ends in the same calendar year (@): it has results
# (実績), or it is in brackets beside "this year" or beside the closing month.
_CURRENT_YEAR = re.compile(
    r"#[(の]?実績|実績\(#|(?:当(?:事業|連結会計)?年度|当期|@年[0-9]+月期)\(#|#\((?:当|@年[0-9]+月期)"
)
_FULL_WIDTH_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")
_COVER_LENGTH = 3000
_MAX_SUMMARY_OFFSET = 20_000


class Calendar:
    """The fiscal years of one filing. `term` is the ordinal of the current `year` (第84期).

    `reported` is the part of `year` that the filing covers: half, in a half-year report. The
    filing's `text` supplies what the arguments omit, and the dates of years of irregular length.
    """

    def __init__(
        self,
        text: str,
        year: Period | None = None,
        reported: Period | None = None,
        term: int | None = None,
        filing_date: datetime.date | None = None,
        previous_year: Period | None = None,
    ) -> None:
        self.filing_date = filing_date
        self._relative_periods: dict[tuple[int, Quarters | None], Period] = {}
        self._years_by_end: dict[datetime.date, Period] = {}
        self._read_definitions(text)
        if previous_year:
            self._relative_periods[-1, None] = previous_year
        self.year = year or self._relative_periods.get((0, None))
        # A title such as 2024年3月期 does not give the start of a year of irregular length.
        if year and year == build_period_ending(year.end):
            self.year = self._years_by_end.get(year.end, year)
        self.reported = self.year if reported in (None, year) else reported
        self.term = term or _find_latest_number(text, "term")
        self._year_number = _find_year_number(text, self.year)
        self._month_count = 12
        if self.year and self.year.start and _FUND.search(text, 0, _COVER_LENGTH):
            self._month_count = max(round((self.year.end - self.year.start).days / 30.4), 1)
        self._years_by_offset = self._read_summary_years(text)

    def get_year(self, offset: int) -> Period | None:
        """Return the fiscal year `offset` years after the current one."""
        year, previous = self.year, self._relative_periods.get((-1, None))
        if not offset:
            return year
        if not year or abs(offset) > _MAX_YEAR_OFFSET:
            return previous if offset == -1 else None
        if offset > 0 or not year.start:
            end = add_months(year.end, self._month_count * offset)
            return build_period_ending(end, self._month_count)
        # Count back from the starts, because a year that moved its closing date is short.
        start = year.start
        if previous and previous.start and previous.end + ONE_DAY == start:
            if offset == -1:
                return previous
            start, end_offset = previous.start, offset + 2
        else:
            end_offset = offset + 1
        end = add_months(start - ONE_DAY, self._month_count * end_offset)
        return self._years_by_offset.get(offset) or build_period_ending(end, self._month_count)

    def get_year_ending(self, month_end: datetime.date) -> Period:
        """Return the fiscal year that closes in the month of `month_end`."""
        if self.year:
            distance = 12 * (month_end.year - self.year.end.year)
            distance += month_end.month - self.year.end.month
            for offset in (distance // self._month_count, -1, -2, *self._years_by_offset):
                year = self.get_year(offset)
                if year and year.end.replace(day=1) == month_end.replace(day=1):
                    return year
        return self._years_by_end.get(month_end) or build_period_ending(month_end)

    def resolve_name(self, name: PeriodName) -> Period | None:
        """Return the dates of `name`, or None if the filing does not determine them."""
        year = None
        if name.form == "relative":
            if name.quarters and (part := self._relative_periods.get((name.number, name.quarters))):
                return part
            year = self.get_year(name.number)
        elif name.month:
            year = self.get_year_ending(get_month_end(name.number, name.month))
        elif name.form == "term":
            year = self.get_year(name.number - self.term) if self.term else None
        elif self._year_number and self._month_count == 12:
            year = self.get_year(name.number - self._year_number)
        return select_quarters(year, *name.quarters) if year and name.quarters else year

    def is_year_start(self, date: datetime.date) -> bool:
        """Return whether a fiscal year starts on `date`, or any month if the year is unknown."""
        if not self.year:
            return date.day == 1
        starts = (self.year.start, self.year.end + ONE_DAY)
        return any(s and (s.month, s.day) == (date.month, date.day) for s in starts)

    def _read_definitions(self, text: str) -> None:
        """Record the first range that `text` prints after each relative or end-month name."""
        seen: set[str] = set()
        for match in _DEFINITION.finditer(text):
            lead_in = text[max(match.start() - _MAX_DEFINED_NAME_LENGTH, 0) : match.start()]
            lead_in = lead_in.rstrip().rpartition("\n")[2]
            if lead_in in seen or len(seen) > _MAX_DEFINITION_COUNT:
                continue
            seen.add(lead_in)
            names = find_period_names(lead_in)
            if not (names and (period := find_range(match[0]))):
                continue
            name = names[-1]
            if name.form == "relative" and name.end == len(lead_in):
                if not lead_in.endswith(("当期間", "同期")):
                    self._relative_periods.setdefault((name.number, name.quarters), period)
            elif (name.number, name.month, name.quarters) == (*period.end.timetuple()[:2], None):
                self._years_by_end.setdefault(period.end, period)

    def _read_summary_years(self, text: str) -> dict[int, Period]:
        """Return the summary's past years by offset, if one of them has an irregular length."""
        match = _SUMMARY_HEADER.search(text, 0, _MAX_SUMMARY_OFFSET)
        if not (match and self.term):
            return {}
        terms = [name.number for name in find_period_names(match[1]) if name.form == "term"]
        ends = [date.date for date in find_dates(match[2]) if not date.has_day]
        if terms != [*range(self.term - len(ends) + 1, self.term + 1)] or ends != sorted(set(ends)):
            return {}
        if len({end.month for end in ends}) < 2:
            return {}
        if self.year and (last := self.year.end) != get_month_end(last.year, last.month):
            # The summary prints only months, and this filer closes within one, as on the 20th.
            ends = [end.replace(day=min(last.day, end.day)) for end in ends]
        starts = [add_months(ends[0], -self._month_count), *ends]
        return {
            term - self.term: Period(start + ONE_DAY, end)
            for term, start, end in zip(terms, starts, ends, strict=False)
        }


def select_quarters(year: Period, first: int, last: int) -> Period:
    """Return the part of `year` from quarter `first` to quarter `last`."""
    before = year.start - ONE_DAY if year.start else add_months(year.end, -12)
    return Period(add_months(before, 3 * first - 3) + ONE_DAY, add_months(before, 3 * last))


def _find_year_number(text: str, year: Period | None) -> int | None:
    """Return the number of `year` as a 年度. Most filers use its start, but some use its end.

    The five-year summary decides. Otherwise, what `text` says about the later number does.
    """
    number = _find_latest_number(text, "start_year")
    if not (year and year.start) or number == year.end.year:
        return number
    if number or year.start.year == year.end.year:
        return year.start.year
    name, vote_count = f"{year.end.year}年度", 0
    for match in re.finditer(f"{name}|{name.translate(_FULL_WIDTH_DIGITS)}", text):
        context = to_half_width(text[max(match.start() - 10, 0) : match.end() + 10])
        context = "".join(context.split()).replace(name, "#").replace(str(year.end.year), "@")
        vote_count += bool(_CURRENT_YEAR.search(context)) or -1
    return year.end.year if vote_count > 0 else year.start.year


def _find_latest_number(text: str, form: PeriodForm) -> int | None:
    """Return the highest number among the names of `form` that head the five-year summary."""
    match = _SUMMARY_NAMES.search(text, 0, _MAX_SUMMARY_OFFSET)
    names = find_period_names(match[0]) if match else ()
    return max((name.number for name in names if name.form == form), default=None)
