"""Parses the names of fiscal periods: 当事業年度, 第84期, 令和4年度, 2024年3月期第2四半期.

A name is independent of any filing. `fiscal.Calendar.resolve_name` converts it to dates.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from ufo_spacy.japanese.dates import YEAR, to_western_year
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import PERIOD_FORMS, PERIOD_START

type PeriodForm = Literal["relative", "term", "start_year", "end_month"]
type Quarters = tuple[int, int]
"""The first and the last quarter of a part of a fiscal year."""

_FORMS = "|".join(f"(?P<{form}>{pattern})" for form, pattern in PERIOD_FORMS.items())
_NAME = re.compile(f"{PERIOD_START}(?:{_FORMS})")
_YEAR = re.compile(YEAR)
_NUMBER = re.compile("[0-9]+")
_MONTH = re.compile(r"([0-9]+)\s?月")
_YEAR_OFFSETS = {"前々": -2, "前": -1, "当": 0, "翌": 1}
_QUARTER = re.compile(r"第\s?([1-4])\s?四半期|([1-4])Q|Q([1-4])")
_FIRST_HALF = re.compile("中間|上半?期|期中$")
_SECOND_HALF = re.compile("下半?期")


class PeriodName(NamedTuple):
    """A period's name and its offsets in a text.

    `number` depends on `form`. It is the offset in years from the current fiscal year for
    `relative` (-1 for 前期), the ordinal for `term`, and else the western year. `month` is set for
    `end_month`. `quarters` is None for a whole year.
    """

    start: int
    end: int
    form: PeriodForm
    number: int
    month: int | None = None
    quarters: Quarters | None = None


@lru_cache(maxsize=2**12)
def find_period_names(text: str) -> tuple[PeriodName, ...]:
    """Return the period names of `text`, which may have any width, in order."""
    if not ("期" in text or "年" in text or "Y" in text or "Ｙ" in text):
        return ()
    return tuple(map(_parse_name, _NAME.finditer(to_half_width(text))))


def parse_quarters(name: str) -> Quarters | None:
    """Return the part of a year that `name` denotes, or None if it names no quarter or half.

    Quarters are cumulative from the start of the year, except for a 会計期間 (single quarter).
    """
    if match := _QUARTER.search(name):
        last = int(match[match.lastindex or 0])
        return (last if "会計期間" in name else 1), last
    return (1, 2) if _FIRST_HALF.search(name) else (3, 4) if _SECOND_HALF.search(name) else None


def _parse_name(match: re.Match[str]) -> PeriodName:
    name, form = match[0], cast("PeriodForm", match.lastgroup)
    if form == "relative":
        number = _YEAR_OFFSETS.get(name[:2]) or _YEAR_OFFSETS[name[0]]
    elif year := _YEAR.match(name):
        number = to_western_year(year)
    else:
        number = int(_NUMBER.findall(name)[0])
    month = int(_MONTH.findall(name)[0]) if form == "end_month" else None
    return PeriodName(*match.span(), form, number, month, parse_quarters(name))
