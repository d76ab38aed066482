"""Parses dates and date ranges, in western and era years."""

import calendar
import datetime
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.japanese.normalization import to_half_width

# The western year minus the era year. An era's first year is written 元年.
_ERA_OFFSETS = {
    **{"明治": 1867, "大正": 1911},
    **dict.fromkeys(["昭和", "昭", "S"], 1925),
    **dict.fromkeys(["平成", "平", "H"], 1988),
    **dict.fromkeys(["令和", "令", "R"], 2018),
}
ERA = "明治|大正|昭和|平成|令和|(?<![^\\W\\d])[昭平令SHR]"
YEAR_START = "12明大昭平令SHR"
"""The first characters of a year. A look-ahead for them rejects most positions of a text."""
_ERA_YEAR = rf"(?P<era>{ERA})\.?\s?(?P<era_year>[0-9]{{1,2}}|元)"
_YEAR_NUMBER = rf"(?:{_ERA_YEAR}|(?<![0-9,.])(?P<year>(?:18|19|20|21)[0-9]{{2}}))"
# 2024年 or 令和6年, or one with the other in brackets: 2024年(令和6年).
YEAR = rf"(?=[{YEAR_START}]){_YEAR_NUMBER}\s?年(?:\([^()]{{2,5}}年\))?"
WHOLE_DATE = re.compile(rf"{YEAR}[0-9]+月[0-9]+日")
# 2024年3月31日, 2024年3月, or with separators: 2024/3/31, R6.3.31.
_DATE = re.compile(
    rf"(?=[{YEAR_START}]){_YEAR_NUMBER}(?:\s?年(?:\([^()]{{2,5}}年\))?"
    r"\s{0,3}(?P<month>[0-9]{1,2})\s?月(?:\s{0,3}(?P<day>[0-9]{1,2})\s?日|末日)?"
    r"|(?P<separator>[./-]) ?(?P<short_month>[0-9]{1,2})"
    r"(?P=separator) ?(?P<short_day>[0-9]{1,2})(?![0-9]))"
)
# 2020.4, 2020/4 or R2.4, which only the column label distinguishes from a number or a code.
_SHORT_DATE = re.compile(rf"(?!18|21){_YEAR_NUMBER}[./] {{0,2}}(?P<month>0?[1-9]|1[0-2])")
# The text between the two ends of a range: 至 and から are "to". The term (第84期) can precede it.
_RANGE_SEPARATOR = re.compile(
    r"(?:\(第[^()]{1,12}\))?[\s()]{0,6}(?:至|から|より|~|-|―|−)[\s:()]{0,6}"
)
# The end of a range without its year: 2024年1月1日～12月31日.
_END_WITHOUT_YEAR = re.compile(rf"{_RANGE_SEPARATOR.pattern}(?=[0-9]{{1,2}}月)")
ONE_DAY = datetime.timedelta(days=1)


class DateMatch(NamedTuple):
    """A date and its offsets. Without a printed day (2024年3月), `date` is the month's last day."""

    start: int
    end: int
    date: datetime.date
    has_day: bool = True


class Period(NamedTuple):
    """A range of days, with both ends included. An instant has no `start`."""

    start: datetime.date | None
    end: datetime.date


def to_western_year(match: re.Match[str]) -> int:
    """Return the western year for a `match` of `YEAR`."""
    if match["era"]:
        return _ERA_OFFSETS[match["era"]] + int(match["era_year"].replace("元", "1"))
    return int(match["year"])


@lru_cache(maxsize=2**10)
def get_month_end(year: int, month: int) -> datetime.date:
    return datetime.date(year, month, calendar.monthrange(year, month)[1])


def add_months(date: datetime.date, months: int) -> datetime.date:
    """Return the same day `months` later. A month's last day maps to a last day."""
    year, month = divmod(date.year * 12 + date.month - 1 + months, 12)
    last = get_month_end(year, month + 1)
    is_month_end = date == get_month_end(date.year, date.month)
    return last if is_month_end else last.replace(day=min(date.day, last.day))


def build_period_ending(end: datetime.date, months: int = 12) -> Period:
    """Return the period of `months` months whose last day is `end`."""
    return Period(add_months(end, -months) + ONE_DAY, end)


def find_dates(text: str) -> Iterator[DateMatch]:
    """Yield the valid dates of `text`."""
    for match in _DATE.finditer(to_half_width(text)):
        year, month = to_western_year(match), int(match["month"] or match["short_month"])
        day = match["day"] or match["short_day"]
        try:
            date = datetime.date(year, month, int(day)) if day else get_month_end(year, month)
        except ValueError:
            continue
        yield DateMatch(*match.span(), date, bool(day) or match[0].endswith("末日"))


def parse_short_date(text: str) -> datetime.date | None:
    """Parse `text` in the form 2020.4, and return the last day of that month."""
    match = _SHORT_DATE.fullmatch(to_half_width(text))
    return get_month_end(to_western_year(match), int(match["month"])) if match else None


def find_range(text: str) -> Period | None:
    """Return the first range in `text`: 自 2023年4月1日 至 2024年3月31日, 2023年4月～2024年3月."""
    plain, first = to_half_width(text), None
    for last in find_dates(plain):
        if (
            first
            and first.date <= last.date
            and _RANGE_SEPARATOR.fullmatch(plain, first.end, last.start)
        ):
            return Period(first.date if first.has_day else first.date.replace(day=1), last.date)
        first = last
    if first and (separator := _END_WITHOUT_YEAR.match(plain, first.end)):
        year = first.date.year
        head, tail = plain[first.start : separator.end()], plain[separator.end() :][:6]
        return find_range(f"{head}{year}年{tail}") or find_range(f"{head}{year + 1}年{tail}")
    return None
