"""Tells this year's values from the previous year's, in a table that prints both."""

import re
from functools import lru_cache

from ufo_spacy.datasets.source import Entry, SourceRow, SourceTable
from ufo_spacy.japanese.terms import is_period_label
from ufo_spacy.records import Fact

# A label that starts with a year's relative name: 前 is "previous" and 当 is "this".
_RELATIVE_YEAR = re.compile(r"\W*(?:[0-9a-z]\W*)?([前当])(?:事業|連結会計)?(?:年度|期(?!末時価))")


def is_prior_value(row: SourceRow, entry: Entry) -> bool:
    """Return whether `entry` is the previous year's, by its labels or else by the titles above."""
    labels = _get_period_labels(entry)
    if not labels:
        matches = map(_RELATIVE_YEAR.match, (t for t in row.context if "銘柄" not in t))
        return next((match[1] == "前" for match in matches if match), False)
    if match := _RELATIVE_YEAR.match(labels[0]):
        return match[1] == "前"
    return _get_sort_key(entry) < max(map(_get_sort_key, row.values))


def is_current_value(row: SourceRow, entry: Entry) -> bool:
    """Return whether `entry` is this year's."""
    return not is_prior_value(row, entry)


def is_latest_period(source: SourceTable, fact: Fact) -> bool:
    """Return false if the labels of `fact` name an earlier period than others in its table."""
    labels = _find_period_labels(">".join(fact.row_path + fact.column_path))
    if match := labels and _RELATIVE_YEAR.match(labels[0]):
        return match[1] == "当"
    return not (labels and fact.period_end) or fact.period_end == source.latest_period_end


def _get_period_labels(entry: Entry) -> list[str]:
    row_label = entry.fact.row_path[-1] if entry.fact and entry.fact.row_path else ""
    return _find_period_labels(entry.label) or _find_period_labels(row_label)


@lru_cache(maxsize=2**10)
def _find_period_labels(path: str) -> list[str]:
    return list(filter(is_period_label, path.split(">")))


def _get_sort_key(entry: Entry) -> str:
    """Return the period's end or, on a page without dates, its label: 2023年度."""
    labels = _get_period_labels(entry)
    return str((entry.fact and entry.fact.period_end) or labels[0]) if labels else ""
