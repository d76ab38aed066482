"""Dates the events of a history or a career, where a year is omitted or a row has several."""

import re
from collections.abc import Iterable

from ufo_spacy.japanese.values import read_cell
from ufo_spacy.tables.structure.rows import Row

# 2009年6月 is June 2009. 同年 ("same year"), 同 and 〃 stand for the year above, and 同月 for the
# month above.
_DATE = re.compile(
    r"(?:(?P<year>(?:\d{4}|(?:明治|大正|昭和|平成|令和)\s?[\d元]{1,2})\s?年)|同\s*年?|〃)?"
    r"\s*(?P<month>\d{1,2}|同)\s?月(?P<day>\s?\d\d?日)?"
)
# A line continues an event if it is a bracketed remark or "to the present" (現在に至る), or if
# the line above ends in a comma.
_EVENT_BREAK = re.compile(r"(?<!、)\n(?![(（]|現在に至る)")
_SENTENCE_BREAK = re.compile(r"(?<=。)\n(?![(（])|(?<=。[)）])\n")


def complete_months(rows: list[Row]) -> None:
    """Prefix each month without a year, in the first cell of a row, with the year above it."""
    year, col, last_month = "", 0, 0
    for row in rows:
        first = row.entries[0]
        matches = first.text[-1:] in "月日" and _match_dates(first.text)
        if not matches:
            year = year if first.col > col else ""
            continue
        dates = []
        for match in matches:
            month = last_month if match["month"] == "同" else int(match["month"])
            if match["year"]:
                year, col = match["year"], first.col
            elif month < last_month:
                year = ""
            is_complete = match["year"] or not year
            dates.append(match[0] if is_complete else f"{year}{month}月{match['day'] or ''}")
            last_month = month
        if (text := "\n".join(dates)) != first.text:
            first.text, first.content = text, read_cell(text)
            row.has_values = any(entry.content.form == "values" for entry in row.entries)


def split_events(dates: str, events: str) -> Iterable[tuple[str, str]]:
    """Pair each line of `dates` with its part of `events`, unless they are not stacked dates.

    If the lines do not pair up, return one pair whose dates are separated by commas.
    """
    lines = [match[0] for match in _match_dates(dates)]
    if len(lines) < 2:
        return ()
    for parts in (events.split("\n"), _EVENT_BREAK.split(events), _SENTENCE_BREAK.split(events)):
        if len(parts) == len(lines):
            return zip(lines, parts, strict=True)
    return [("、".join(lines), events)]


def _match_dates(text: str) -> list[re.Match[str]]:
    """Return a match for each line of `text`, or none unless every line is a month or a date."""
    if not text.endswith(("月", "日")):
        return []
    lines = text.split("\n")
    matches = list(filter(None, map(_DATE.fullmatch, lines)))
    return matches if len(matches) == len(lines) else []
