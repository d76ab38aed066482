"""Interprets a period's name by its context: the words around it, and the filing's year."""

import re

from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.period_names import PeriodName

# The rest of a bracketed remark on who took or left office (任), on what is included, or on
# what happened in (に) a period.
REST_OF_REMARK = re.compile(
    r"(?:[^()]*(?:[退就辞在新]任|付で|含む|除く)|に(?!終了|お[けい]|係|[対関属]))[^()]*\)"
)
# Around a period's name, these make it the base of a comparison (対, 比, 基準年), an end of a
# range, or part of the name of an issue, a grant, a plan or a general meeting.
_BEFORE_OTHER_PERIOD = re.compile("(?:対|各|直|\\(基準年度?:?|[~-]|から)$")
_AFTER_OTHER_PERIOD = re.compile(
    "(?:末日?)?(?:[^()]{0,3}(?:比(?!率)|との|差)|から|より|まで(?!の[目実])|以前|前(?!における)|[~-])|末日?後"
    "|[^()]{0,5}(?:発行(?!済|数|可能)|付与分?$|設定|ストック|新株予約権(?!の|等))|\\)?(?:定時)?株主総会"
)
# A year without its century or era, as earnings releases print it: 4年3月期, 24年度, FY24.
_SHORT_YEAR = re.compile(
    r"(?<![\w.,~+-])(?:[0-9]{1,2}(?=年度|年[0-9]{1,2}月期)|[0-9]{2}(?=[/.][0-9]{1,2}[期末実計予目]))"
    r"|(?<=FY)[0-9]{2}(?![0-9./])"
)
_SHORT_YEAR_HINT = re.compile("[0-9Y](?:年度|月?期|[末実計予目]|(?<=FY))")
_SHORT_YEAR_OFFSETS = (2000, 2018, 1988)
# 2024/3期 is short for 2024年3月期, and so is 2024/3 before 末 (end), 実績 (result) or a plan.
_SHORT_END_MONTH = re.compile(r"(?<=[0-9]{4})[/.]([0-9]{1,2})(?:月?期|(?=末|実績|計画|予想|目標))")


def expand_short_years(label: str, calendar: Calendar) -> str:
    """Rewrite each short year as the western year near the filing's that it can mean."""
    if not ((year := calendar.year) and _SHORT_YEAR_HINT.search(label)):
        return label

    def expand_year(match: re.Match[str]) -> str:
        candidates = (offset + int(match[0]) for offset in _SHORT_YEAR_OFFSETS)
        return next((str(c) for c in candidates if -6 <= c - year.end.year <= 6), match[0])

    label = _SHORT_YEAR.sub(expand_year, label)
    return _SHORT_END_MONTH.sub(lambda match: f"年{match[1]}月期", label)


def is_other_period(label: str, name: PeriodName) -> bool:
    """Return whether `name` in `label` is not the period of the values, but a base or a bound."""
    return bool(
        _BEFORE_OTHER_PERIOD.search(label, max(name.start - 6, 0), name.start)
        or _AFTER_OTHER_PERIOD.match(label, name.end)
        or REST_OF_REMARK.match(label, name.end)
    )
