"""Parses what a label says about time: a period, and whether it means its start or its end."""

import datetime
import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from ufo_spacy.japanese.dates import (
    ONE_DAY,
    WHOLE_DATE,
    YEAR,
    DateMatch,
    Period,
    build_period_ending,
    find_dates,
    find_range,
    get_month_end,
    parse_short_date,
    to_western_year,
)
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.period_context import REST_OF_REMARK, expand_short_years, is_other_period
from ufo_spacy.japanese.period_names import PeriodName, Quarters, find_period_names, parse_quarters

type Edge = Literal["opening", "closing"]
type TimeSource = Literal["current", "name", "month", "date", "event", "range", "change"]
"""How a label gives its period.

`current` is "this year", which under a heading for last year means that year. `name` is any other
period name. `event` is a date that can be that of a resolution, a grant or a birth. `change`
is inferred for a column that compares two periods.
"""

_MAX_LABEL_LENGTH = 150
# Any label with a time has one of these. The leading class lets `re` scan quickly.
TIME_HINT = re.compile(
    "[年月日期QY残影0-9](?:(?<=[年月日期QY])|(?<=残)(?:$|存)|響額|(?<=[0-9])[/.-]|(?<=^[12])[09][0-9]{2})"
)
# Most labels of careers and histories are this simple.
_PLAIN_MONTH = re.compile("((?:19|20)[0-9]{2})年(1[0-2]|[1-9])月")
# A due date (期限, 満期, 償還) or an open range (以降) is not the time of measurement. Nor is the
# date in the name of an issue (発行) of bonds or of a grant (付与) of options.
_DUE = re.compile(
    "期限|満期|償還|返済|以降|以後|[0-9][月日](?:発行|付与)|[0-9][月日].*(?:新株予約権|オプション)"
)
# What can follow a date that is the value's own: "as of", "balance", "ended", "actual", "from".
_AFTER_VALUE_DATE = re.compile(
    r"$|[\W\d]|現在|時点|の?残高?|末|付け?|[期首度]|に?終了|に?おけ|まで|から|より|至|実績|予[定想]"
    r"|未行使|の(?:帳簿|公正)|[^()]{0,6}残高"
)
# A resolution (決議) of the board (取締役会) or of a general meeting (総会) dates its dividend.
_RESOLUTION = re.compile("\\(?[^()]{0,12}(?:決議|総会|役会)|開催")
# 2024年3月31日に終了した1年間 is "the year that ended on 31 March 2024".
_ENDED = re.compile(
    r"日(?:現在あるいは同日)?に?終了(?:した|する)各?(?:([369])[ヵヶかカケ箇]月|1年|.{0,4}年度)"
)
# A column for a part of whichever year the other labels give: 第2四半期(累計), 上期 (first half).
_YEAR_PART = re.compile(
    r"(?:第[1-4]四半期|Q[1-4]|[1-4]Q|[上下]半?期|中間期)(?:連結)?(?:[累会]計(?:期間)?|末)?(?:実績)?"
    r"(?:\([^()]*\))?"
)
# A year without 年度: 2023, 2020(基準年), or with a word for a result, a base or a target.
_BARE_YEAR = re.compile(
    rf"(?:[^0-9]{{0,4}}(?:実績|目標)\(?)?(?:{YEAR}|(?P<number>(?:19|20)[0-9]{{2}}))"
    r"(?:の?(?:実績|目標|計画|見通し|予想|基準|目途|目指す姿)値?|\([^()]*\)|\))*"
)
PLAN = re.compile("目[標指]|計画|見通|予想")
"""Matches a word for a target, a plan, an outlook or a forecast."""

# Two names with "to" between them: 2023年3月期~2025年3月期.
_BETWEEN_NAMES = re.compile("[~-]|から")
_CALENDAR_YEAR = re.compile(YEAR)
# A year with a stray space: 202 4年.
_SPACED_YEAR = re.compile("(?<![0-9])[12] ?[09] ?[0-9] ?[0-9]年")
# A day of any year: 4月1日残高.
_DAY_OF_YEAR = re.compile(r"(?<![0-9])([0-9]{1,2})月([0-9]{1,2})日")
# The cumulative effect (累積的影響額) of a change in accounting policy adjusts the opening balance.
_OPENING = re.compile(
    "期(?:首|(?<!\\(期)初)(?!計画|予想|目標|想定|公表|対比)|年度首|年度前における|前期末残高|前期繰越"
    "|累積的影響額"
)
_CLOSING = re.compile(
    "期末(?!配当|監査)|年度の?末|期間末|月末|[度期]までの[目実]|(?:行使|確定)残$|^残存(?:決議|授権)"
)
# In 期末に保有する株式の配当金 (dividends on shares held at the end), 期末 dates the holding.
_HOLDING_CLAUSE = re.compile("末日?(?:現在|時点)?(?:に|で|において)保有")
# A balance (残高), or the date of transition to IFRS (移行日).
_BALANCE = re.compile("残高|期首|移行日")
_AS_OF = re.compile("[^()]*日(?:現在|時点)")
# 提出日 is "filing date". Alone, it heads the dates on which other documents were filed.
_FILING_DATE = re.compile("(?!提出日$)提出日(の前月末)?|(?<=有価証券報告書)提出日$|本書の日付")
# 当期 also starts 当期純利益 and other items that any year has, so it counts only in these words.
_CURRENT_PERIOD_ITEM = re.compile("当期(?:首|末|増加|減少|償却|変動|中)")
_AFTER_SHORT_NAME = re.compile(r"末?(?:$|[()]|自)|実績|予想")


class TimeExpression(Struct, frozen=True, gc=False, cache_hash=True):
    """A period, an edge of a period, or both.

    `quarters` select a part of the year that other labels give. `is_year_start` marks a date
    that can be the date of an opening balance.
    """

    period: Period | None = None
    edge: Edge | None = None
    source: TimeSource = "name"
    quarters: Quarters | None = None
    is_year_start: bool = False

    @property
    def is_dated(self) -> bool:
        return self.source not in ("current", "name")


NO_TIME = TimeExpression()


@lru_cache(maxsize=2**10)
def parse_time(label: str, calendar: Calendar) -> TimeExpression:
    """Return what the normalised `label` says about time."""
    if len(label) > _MAX_LABEL_LENGTH or not TIME_HINT.search(label):
        return NO_TIME
    if month := _PLAIN_MONTH.fullmatch(label):
        end = get_month_end(int(month[1]), int(month[2]))
        return TimeExpression(Period(None, end), source="month")
    if _DUE.search(label):
        return NO_TIME
    if "、" in label and (time := _parse_list(label, calendar)):
        return time
    if " " in label:
        label = _SPACED_YEAR.sub(lambda match: match[0].replace(" ", ""), label)
    label = expand_short_years(label, calendar)
    edge = _parse_edge(label)
    time = (
        _parse_dates(label, edge, calendar)
        or _parse_name(label, edge, calendar)
        or _parse_unnamed_time(label, calendar)
    )
    if time:
        return time
    edge = edge or _get_edge_of_day(label, calendar)
    is_current = edge or _CURRENT_PERIOD_ITEM.match(label)
    return TimeExpression(calendar.reported, edge, "current") if is_current else NO_TIME


def parse_split_date(labels: tuple[str, ...], calendar: Calendar) -> TimeExpression | None:
    """Parse a date whose year has a label of its own: 2024年 under 3月31日に終了した1年間."""
    year = next(filter(_CALENDAR_YEAR.fullmatch, labels), None)
    day = year and next(filter(_DAY_OF_YEAR.match, labels), None)
    return parse_time(year + day, calendar) if year and day else None


def _parse_list(label: str, calendar: Calendar) -> TimeExpression | None:
    """Parse a `label` that lists different periods, as over a value that spans their columns.

    The months of several events give the range that includes them, and any other list no time.
    """
    times = [parse_time(part, calendar) for part in label.split("、")]
    ends = {time.period.end for time in times if time.period}
    if len(ends) < 2 or not all(time.period for time in times):
        return None
    if any(time.source != "month" for time in times):
        return NO_TIME
    return TimeExpression(Period(min(ends).replace(day=1), max(ends)), source="month")


def _parse_edge(label: str) -> Edge | None:
    """Return None for a label with both edges, such as "from the start to the end"."""
    rest, opening_count = _OPENING.subn("", _HOLDING_CLAUSE.sub("", label))
    if bool(opening_count) == bool(_CLOSING.search(rest)):
        return None
    return "opening" if opening_count else "closing"


def _parse_dates(label: str, edge: Edge | None, calendar: Calendar) -> TimeExpression | None:
    dates = [
        date for date in find_dates(label) if not label.startswith("期", date.end) or date.has_day
    ]
    if not dates:
        month = parse_short_date(label)
        return TimeExpression(Period(None, month), source="month") if month else None
    if period := find_range(label):
        return TimeExpression(period, edge, "range")
    if len(dates) > 1 and (dates[0].start, dates[0].end) == (0, dates[1].start):
        return NO_TIME  # Several lines of a history in one cell.
    if len(dates) == 1 and label[: dates[0].start].rstrip().endswith("自"):
        return NO_TIME  # The start of a range whose end is elsewhere.
    date = next((date for date in dates if date.has_day), dates[0])
    # In 当事業年度(2024年3月31日)2023年3月31日現在, the "as of" date is that of the measurement.
    if label.endswith("日現在") and dates[-1].start == date.end + 1 and label[date.end] == ")":
        date = dates[-1]
    if _RESOLUTION.match(label, date.end):
        return TimeExpression(Period(None, date.date), source="event")
    if not _AFTER_VALUE_DATE.match(label, date.end) or REST_OF_REMARK.match(label, date.end):
        return None
    if date.has_day:
        return _parse_day(label, date, edge, calendar)
    return TimeExpression(
        Period(None, date.date), "closing" if _BALANCE.search(label) else None, "month"
    )


def _parse_day(label: str, day: DateMatch, edge: Edge | None, calendar: Calendar) -> TimeExpression:
    date = day.date
    if ended := _ENDED.match(label, day.end - 1):
        return TimeExpression(build_period_ending(date, int(ended[1] or 12)), edge, "range")
    is_year_start = calendar.is_year_start(date)
    if _BALANCE.search(label):
        # As in XBRL, the balance on a year's first day is that at the close of the day before.
        return TimeExpression(Period(None, date - ONE_DAY * is_year_start), "closing", "date")
    if not WHOLE_DATE.fullmatch(label.removesuffix("(予定)")):
        edge = "closing" if _AS_OF.fullmatch(label) else None
        return TimeExpression(Period(None, date), edge, "date", None, is_year_start)
    is_boundary = is_year_start or calendar.is_year_start(date + ONE_DAY)
    source: TimeSource = "date" if is_boundary else "event"
    return TimeExpression(Period(None, date), "closing", source, None, is_year_start)


def _parse_name(label: str, edge: Edge | None, calendar: Calendar) -> TimeExpression | None:
    names = [name for name in find_period_names(label) if _is_whole_name(label, name)]
    own_names = [name for name in names if not is_other_period(label, name)]
    if not own_names:
        return _parse_name_range(label, names, calendar) if names else None
    # Prefer the name that is least dependent on the cover, as in 前期実績(2023年3月期).
    name = next((name for name in own_names if name.month), own_names[0])
    printed = label[name.start : name.end]
    if printed == "当期間":
        return TimeExpression(_get_period_since_year_end(calendar), edge)
    is_current = name.form == "relative" and not name.number and printed != "当期"
    is_current = is_current and "実績" not in label
    return TimeExpression(calendar.resolve_name(name), edge, "current" if is_current else "name")


def _parse_name_range(label: str, names: list[PeriodName], calendar: Calendar) -> TimeExpression:
    """Return the period from the first of two `names` to the second, if `label` joins them."""
    if len(names) == 2 and _BETWEEN_NAMES.fullmatch(label, names[0].end, names[1].start):
        first, last = map(calendar.resolve_name, names)
        if first and last and first.end < last.end and not label.startswith("に", names[1].end):
            return TimeExpression(Period(first.start, last.end))
    return NO_TIME


def _is_whole_name(label: str, name: PeriodName) -> bool:
    """Return False for 当期 or 前期 within another word, as in 当期税金費用 and 前期末残高."""
    is_short = name.form == "relative" and label[name.start : name.end].lstrip("前々当翌") == "期"
    is_whole = name.start <= 1 and _AFTER_SHORT_NAME.match(label, name.end)
    return not is_short or bool(is_whole) or is_other_period(label, name)


def _get_period_since_year_end(calendar: Calendar) -> Period | None:
    """The statutory form defines 当期間 as the time from the year's end to the filing date."""
    if calendar.reported and calendar.filing_date and calendar.reported.end < calendar.filing_date:
        return Period(calendar.reported.end + ONE_DAY, calendar.filing_date)
    return None


def _parse_unnamed_time(label: str, calendar: Calendar) -> TimeExpression | None:
    """Parse the filing date, a part of an unnamed year, or a year without 年度."""
    if calendar.filing_date and (filing := _FILING_DATE.search(label)):
        date = calendar.filing_date.replace(day=1) - ONE_DAY if filing[1] else calendar.filing_date
        return TimeExpression(Period(None, date))
    if _YEAR_PART.fullmatch(label) and (quarters := parse_quarters(label)):
        if "四半期" in label or "Q" in label:
            quarters = (1 if "累計" in label or "末" in label else quarters[1]), quarters[1]
        return TimeExpression(edge="closing" if "末" in label else None, quarters=quarters)
    # 2023 is short for 2023年度. 2023年 is a calendar year, which need not be a fiscal year.
    match = _BARE_YEAR.fullmatch(label)
    if not (match and calendar.year):
        return None
    number = int(match["number"] or to_western_year(match))
    if match["number"] or calendar.year.end.month == 12:
        return TimeExpression(calendar.resolve_name(PeriodName(0, 0, "start_year", number)))
    is_target = PLAN.search(label)
    return TimeExpression(build_period_ending(get_month_end(number, 12))) if is_target else None


def _get_edge_of_day(label: str, calendar: Calendar) -> Edge | None:
    """Return the edge for a label with the first or the last day of every fiscal year."""
    if (
        not (calendar.year and (match := _DAY_OF_YEAR.search(label)))
        or "終了" in label
        or "至" in label
    ):
        return None
    days: dict[Edge, datetime.date] = {
        "opening": calendar.year.end + ONE_DAY,
        "closing": calendar.year.end,
    }
    is_dated = label[: match.start()].endswith("年") and not label[: match.start()].endswith("各年")
    month_and_day = None if is_dated else (int(match[1]), int(match[2]))
    return next((edge for edge, day in days.items() if (day.month, day.day) == month_and_day), None)
