"""Separates the periods that a question or a label names from the rest of its text."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Sequence

from ufo_spacy.japanese.dates import (
    YEAR,
    Period,
    add_months,
    build_period_ending,
    find_dates,
    find_range,
    to_western_year,
)
from ufo_spacy.japanese.fiscal import Calendar, select_quarters
from ufo_spacy.japanese.period_names import PeriodName, find_period_names, parse_quarters
from ufo_spacy.records import Fact

# 予想, 見通し and 見込 are forecasts. 計画 is a plan, 目標 a target, and 予定 a schedule.
FORECAST = re.compile(
    "予想(?!信用|残存|配当率|ボラ)|予測(?!単位)|見通し|見込(?!額)|計画|目標|(?<!返済|償還|回収)予定"
)

_MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = rf"\b({'|'.join(_MONTH_NAMES)})[a-z]{{0,6}}\.?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_NUMERALS = {"一": 1, "二": 2, "三": 3, "四": 4, "五": 5, "one": 1, "two": 2, "three": 3, "four": 4}
_ENGLISH_YEAR = r"(?:fiscal |financial )?(?:year|period|term|fy)(?:'s)?\b"
_SHORT_YEAR = r"(?<![0-9第和成.])(?:20)?([0-9]{2})"
# Informal and English period names, with the standard name that replaces each.
_INFORMAL_NAMES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?:the )?same (?:period|quarter) (?:of )?(?:last|a) year(?: ago)?|昨年同期": "前年同期",
    r"一昨年度?|おととし|(?:the )?year before last": "前々年度",
    rf"今期|今年度?|本年度|この期(?!間)|\b(?:this|current) {_ENGLISH_YEAR}": "当年度",
    r"(?<![0-9年期つ々の])前の(?:期|年度?)(?![首間])": "前年度",
    rf"昨年度?|去年|昨期|前年(?![同度中])|\b(?:last|previous|prior) {_ENGLISH_YEAR}": "前年度",
    rf"来期|来年度?|次期|\bnext {_ENGLISH_YEAR}": "翌年度",
    rf"{_MONTH_NAME} ([0-9]{{1,2}}),? ([0-9]{{4}})": lambda match: (
        f"{match[3]}年{_MONTH_NAMES.index(match[1].lower()) + 1}月{match[2]}日"
    ),
    rf"{_MONTH_NAME},? ([0-9]{{4}})": lambda match: (
        f"{match[2]}年{_MONTH_NAMES.index(match[1].lower()) + 1}月"
    ),
    r"fy ?([0-9]{1,2})/(?:20)?([0-9]{2})\b": r"20\2年\1月期",
    rf"(?:fy ?)?{_SHORT_YEAR}[/.年]([0-9]{{1,2}})月?期": r"20\1年\2月期",
    r"(?:fy ?)?(20[0-9]{2})[/.]([0-9]{1,2})(?![0-9/.])": r"\1年\2月期",
    r"(?:\bfy|\bfiscal(?: year)?) ?(?:20)?([0-9]{2})(?![0-9])": r"20\1年度",
    rf"{_SHORT_YEAR}年度": r"20\1年度",
    r"(?<![0-9,.])((?:19|20)[0-9]{2})(?![0-9年/.,-])": r"\1年",
    r"\b(first|second|third|fourth) quarter": lambda match: f"Q{_ORDINALS[match[1].lower()]}",
    r"\bq([1-4])\b|\b([1-4])q\b": r"第\1\2四半期",
    r"\bfirst half|\bh1\b": "上期",
    r"\bsecond half|\bh2\b": "下期",
}
_INFORMAL_PATTERNS = [
    (re.compile(pattern, re.IGNORECASE | re.ASCII), name)
    for pattern, name in _INFORMAL_NAMES.items()
]
# 3年前 and 3期前 are "three years ago".
_YEARS_AGO = re.compile(
    rf"([0-9]{{1,2}}|{'|'.join(_NUMERALS)})(?:[年期]前| years? (?:ago|earlier))", re.IGNORECASE
)
_YEAR = re.compile(YEAR)
# The label 第2四半期末 (end of the second quarter) names a dividend of the whole year, and is kept.
_YEAR_PART = re.compile(r"第[1-4]四半期(?!末$)(?:累計|会計期間)?|[上下]半?期|中間期")
# A comparison with a period is not about that period: 前期比, 対前年度, 前期からの増減.
_COMPARISON = re.compile(r"末?(?:比|対比|差|増減|との|と比|に比|より|からの?[増減伸変何])")
_TIME_CHARACTER = re.compile("[年期]|[0-9][/.-]")
# What connects a period to the rest of a label: 自 (from), 至 (to), 末 (end), 現在 (as of).
_CONNECTIVE = re.compile(r"[(自至\s]*\0(?:[\s)末]|現在|時点|から|まで|に終了した(?:1年間)?)*")
_PLACEHOLDER_YEAR = 2000


def standardize_period_names(question: str, calendar: Calendar) -> str:
    """Replace informal and English period names with those that filings print."""
    for pattern, name in _INFORMAL_PATTERNS:
        question = pattern.sub(name, question)

    def name_year(match: re.Match[str]) -> str:
        year = calendar.get_year(-(_NUMERALS.get(match[1].lower()) or int(match[1])))
        return f"{year.end.year}年{year.end.month}月期" if year else match[0]

    return _YEARS_AGO.sub(name_year, question)


def split_periods(text: str, calendar: Calendar) -> tuple[str, list[Period]]:
    """Return `text` with a space in place of each period that it names, and those periods."""
    if not _TIME_CHARACTER.search(text):
        return text, []
    text = unicodedata.normalize("NFKC", text)
    periods: list[Period] = []

    def consume_span(start: int, end: int, period: Period | None) -> None:
        nonlocal text
        if period and not text.endswith("対", 0, start) and not _COMPARISON.match(text, end):
            periods.append(period)
            text = text[:start] + "\0" * (end - start) + text[end:]

    for name in find_period_names(text):
        consume_span(name.start, name.end, _resolve_name(name, text, calendar))
    dates, date_range = list(find_dates(text)), find_range(text)
    for date in dates:
        end = date.date if date.has_day else calendar.get_year_ending(date.date).end
        consume_span(date.start, date.end, date_range or Period(None, end))
    if year := calendar.year:
        # A bare year is the fiscal year that ends in it.
        for match in list(_YEAR.finditer(text)):
            consume_span(*match.span(), calendar.get_year(to_western_year(match) - year.end.year))
        if (part := _YEAR_PART.search(text)) and (quarters := parse_quarters(part[0])):
            whole = periods.pop() if periods and periods[-1] != calendar.reported else year
            consume_span(*part.span(), select_quarters(whole, *quarters))
    return _CONNECTIVE.sub(" ", text), periods


def _resolve_name(name: PeriodName, text: str, calendar: Calendar) -> Period | None:
    """Resolve `name`. In an interim report, 当期 and 前年同期 span the reported months."""
    is_same_part = name.number == 0 or "同" in text[name.start : name.end]
    reported = calendar.reported
    is_interim = reported != calendar.year
    if name.form == "relative" and is_same_part and is_interim and reported and reported.start:
        month_count = 12 * name.number
        return Period(
            add_months(reported.start, month_count), add_months(reported.end, month_count)
        )
    return calendar.resolve_name(name)


def infer_calendar(facts: Sequence[Fact]) -> Calendar:
    """Build a calendar for pages that have no cover, taking their latest year as the current one.

    If nothing is dated, the year is a placeholder, which still tells 前期 from 当期.
    """
    results = [
        fact for fact in facts if not FORECAST.search("".join(fact.row_path + fact.column_path))
    ]
    labels = " ".join({label for fact in results for label in fact.row_path + fact.column_path})
    terms = [name.number for name in find_period_names(labels) if name.form == "term"]
    year = max(map(to_western_year, _YEAR.finditer(labels)), default=_PLACEHOLDER_YEAR)
    ends = [(bool(fact.period_start), fact.period_end) for fact in results if fact.period_end]
    _, end = max(ends, default=(False, datetime.date(year, 12, 31)))
    return Calendar("", build_period_ending(end), term=max(terms, default=None))
