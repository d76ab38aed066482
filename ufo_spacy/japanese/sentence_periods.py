"""Finds the period that a sentence or the text of a target names."""

import re

from ufo_spacy.japanese.dates import YEAR, Period, find_dates, get_month_end, to_western_year
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.period_context import expand_short_years, is_other_period
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.japanese.time_labels import PLAN

# Results (実績), progress (進捗) or an "as of" (現在) beside a plan are of an earlier time.
_PRESENT = re.compile("実績|進捗|現在")


def find_only_period(sentence: str, calendar: Calendar) -> Period | None:
    """Return the only period that `sentence` names. A later year needs a word for a plan."""
    names = [n for n in find_period_names(sentence) if not is_other_period(sentence, n)]
    names = [name for name in names if name.form == "relative"] or names
    if len({(name.form, name.number) for name in names}) != 1:
        return None
    period = calendar.resolve_name(names[0])
    # Alone in a sentence, 前期 and 前年同期 are the base of a comparison, and a later year a plan.
    is_comparison = sentence.startswith(("前期", "前年同"), names[0].start)
    is_later = period and calendar.year and period.end > calendar.year.end
    if is_comparison or (is_later and (not PLAN.search(sentence) or _PRESENT.search(sentence))):
        return None
    is_end = period and sentence.startswith("末", names[0].end)
    return Period(None, period.end) if period and is_end else period


def find_deadline(target: str, calendar: Calendar) -> Period | None:
    """Return the end of the only later period in `target`: 2026年3月までに30%, 2030年度."""
    text = expand_short_years(normalize_label(target), calendar)
    periods = filter(None, map(calendar.resolve_name, find_period_names(text)))
    ends = {period.end for period in periods} or {date.date for date in find_dates(text)}
    ends = ends or {get_month_end(to_western_year(m), 12) for m in re.finditer(YEAR, text)}
    later = [end for end in ends if calendar.year and end > calendar.year.end]
    return Period(None, later[0]) if len(later) == 1 else None
