"""The facts of a report as arrays of label ids, dates and attributes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ufo_spacy.japanese.dates import Period
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.terms import BARE_TOTAL
from ufo_spacy.records import Fact, Report
from ufo_spacy.search.labels import LabelText
from ufo_spacy.search.periods import FORECAST, infer_calendar, split_periods
from ufo_spacy.search.romanization import NameIndex
from ufo_spacy.search.table_context import (
    build_label_facts,
    find_adjacent_labels,
    find_implicit_labels,
    find_table_labels,
)
from ufo_spacy.search.text import make_key, normalize_spelling
from ufo_spacy.util.arrays import build_indicator_matrix, factorize_items

PATH_FIELDS = ("row", "row_parents", "column", "column_parents")
FIELDS = (*PATH_FIELDS, "title", "context", "adjacent")
"""The groups of a fact's labels. `row` and `column` are the innermost label of each path, `title`
is the innermost section and the caption, `context` is other text that describes the table, and
`adjacent` has the labels of the rows below and above."""

_BARE_TOTAL = re.compile(BARE_TOTAL)
_NUMBERING = re.compile(r"^(?:[①-⑳Ⅰ-Ⅻ]|\([0-9]{1,2}\)|[0-9]{1,2}\.(?![0-9]))")
_PARENTHETICAL = re.compile(r"\([^()]*\)")
_LEGAL_FORM = re.compile(r"株式会社|\(株\)|,? (?:co\b|corp|inc\b|ltd|limited).*", re.IGNORECASE)
_EMPLOYEE_SECTION = "従業員の状況"
_MAX_NAME_LENGTH = 40
_QUANTITY_UNITS = {"JPY", "JPY/share", "persons", "shares"}

type LabelIds = tuple[int, ...]


class Field:
    """For each fact, a tuple of label ids. Facts that have the same tuple share a group."""

    def __init__(self, labels: Iterable[LabelIds], label_count: int) -> None:
        self.groups, self.group_of_fact = factorize_items(labels)
        rows = np.repeat(np.arange(len(self.groups)), [len(group) for group in self.groups])
        columns = np.fromiter(chain.from_iterable(self.groups), dtype=np.int64)
        self._matrix: csr_array = build_indicator_matrix(
            rows, columns, (len(self.groups), label_count)
        )

    def get_labels(self, fact: int) -> LabelIds:
        """Return the label ids of the fact at index `fact`."""
        return self.groups[int(self.group_of_fact[fact])]

    def sum_by_group(self, label_values: np.ndarray) -> np.ndarray:
        """Return, for each group, the sum of the rows of `label_values` for its labels."""
        return np.asarray(self._matrix @ label_values)


class _Path(NamedTuple):
    label_ids: LabelIds
    period: Period | None
    is_forecast: bool


class FactIndex:
    """A report's facts, indexed for search. Dates are ordinals, with 0 for none.

    `facts` also has a fact for each label cell that U4 can ask for, marked by `is_label_cell`.
    `printed_ends` is the end of the period that a fact's own labels name. `repeat_counts` is the
    number of earlier facts with the same labels, period and scope. `is_primary_item` marks a
    standard item that is consolidated, or that has no consolidated counterpart. `may_be_forecast`
    also marks the facts under a title such as 業績予想 (forecast).
    """

    def __init__(self, report: Report, calendar: Calendar) -> None:
        self.report = report
        facts = [fact for table in report.tables for fact in table.facts]
        self.calendar = calendar if calendar.reported else infer_calendar(facts)
        assert self.calendar.reported
        self.reported = self.calendar.reported
        self.facts = facts + [fact for table in report.tables for fact in build_label_facts(table)]
        self.is_label_cell = np.arange(len(self.facts)) >= len(facts)
        self.table_ids = np.array([fact.table_id for fact in self.facts], dtype=np.str_)
        self.scopes = np.array([fact.scope or "" for fact in self.facts], dtype=np.str_)
        self.items = np.array([fact.item or "" for fact in self.facts], dtype=np.str_)
        self.is_quantity = np.array([fact.unit in _QUANTITY_UNITS for fact in self.facts], bool)
        self.is_consolidated_report = bool((self.scopes == "consolidated").any())
        consolidated_items = self.items[self.scopes == "consolidated"]
        self.is_primary_item = (self.items != "") & (
            (self.scopes == "consolidated") | ~np.isin(self.items, consolidated_items)
        )
        self.filer_names = _find_filer_names(report)
        self.label_ids = {"": 0}
        self._index_periods(self._index_labels())

    @cached_property
    def names(self) -> NameIndex:
        """The names in row and column labels, which only questions in Latin letters need."""
        labels = {label for fact in self.facts for label in fact.row_path + fact.column_path}
        return NameIndex(label for label in labels if len(label) <= _MAX_NAME_LENGTH)

    @cached_property
    def other_labels(self) -> set[str]:
        """The keys of the row labels that no standard item has in this report."""
        row = self.fields["row"]
        groups = np.setdiff1d(row.group_of_fact, row.group_of_fact[self.items != ""])
        return {self.labels.keys[label] for group in groups for label in row.groups[group]}

    def _index_labels(self) -> list[tuple[_Path, _Path]]:
        """Set `labels` and `fields`, and return the parsed row and column path of each fact."""

        @cache
        def parse_label(label: str) -> tuple[LabelIds, Period | None]:
            """Return the ids of the bracketed parts and of the rest, and the label's period."""
            text, periods = split_periods(_NUMBERING.sub("", label), self.calendar)
            text = normalize_spelling(text)
            keys = map(make_key, (*_PARENTHETICAL.findall(text), _PARENTHETICAL.sub("", text)))
            ids = tuple(self.label_ids.setdefault(key, len(self.label_ids)) for key in keys if key)
            return ids, periods[-1] if periods else None

        @cache
        def get_ids(labels: tuple[str, ...]) -> LabelIds:
            return tuple(chain.from_iterable(parse_label(label)[0] for label in labels))

        @cache
        def parse_path(path: tuple[str, ...]) -> _Path:
            periods = [period for label in path if (period := parse_label(label)[1])]
            if len(path) > 1 and _BARE_TOTAL.fullmatch(path[-1]):
                path = (*path[:-2], path[-2] + path[-1])
            is_forecast = any(map(FORECAST.search, path))
            return _Path(get_ids(path), periods[-1] if periods else None, is_forecast)

        tables = {table.table_id: table for table in self.report.tables}
        table_labels = find_table_labels(self.report)
        adjacent = {table_id: find_adjacent_labels(table) for table_id, table in tables.items()}
        fields: defaultdict[str, list[LabelIds]] = defaultdict(list)
        paths = []
        for fact in self.facts:
            qualifiers, optional = find_implicit_labels(
                fact, tables[fact.table_id], table_labels[fact.table_id]
            )
            row, column = parse_path(self._get_row_path(fact)), parse_path(fact.column_path)
            if not row.label_ids:
                # The items are in the columns, so the table is indexed as if transposed.
                row, column = column, row
            if qualifiers:
                column = column._replace(label_ids=column.label_ids + get_ids(qualifiers))
            paths.append((row, column))
            fields["row"].append(row.label_ids[-1:])
            fields["row_parents"].append(get_ids((fact.entity or "",)) + row.label_ids[:-1])
            fields["column"].append(column.label_ids[-1:])
            fields["column_parents"].append(column.label_ids[:-1])
            fields["title"].append(get_ids((*fact.section[-1:], fact.caption or "")))
            context = get_ids(fact.section[:-1] + table_labels[fact.table_id])
            fields["context"].append(context + get_ids(optional))
            fields["adjacent"].append(get_ids(adjacent[fact.table_id][fact.row_path]))
            fields["section"].append(get_ids(fact.section))
        self.labels = LabelText(self.label_ids)
        self.fields = {
            name: Field(fields[name], len(self.label_ids)) for name in (*FIELDS, "section")
        }
        return paths

    def _get_row_path(self, fact: Fact) -> tuple[str, ...]:
        """Return the row path, with 提出会社 (filer) for its name in the section on employees."""
        if _EMPLOYEE_SECTION not in fact.section:
            return fact.row_path
        return tuple(
            "提出会社" if _LEGAL_FORM.sub("", label).strip() in self.filer_names else label
            for label in fact.row_path
        )

    def _index_periods(self, paths: list[tuple[_Path, _Path]]) -> None:
        ordinals = []
        for fact, (row, column) in zip(self.facts, paths, strict=True):
            start, end = column.period or row.period or (None, None)
            dates = (fact.period_start, fact.period_end) if fact.period_end else (start, end)
            ordinals += [date.toordinal() if date else 0 for date in (*dates, end)]
        self.starts, self.ends, self.printed_ends = np.array(ordinals, np.int64).reshape(-1, 3).T
        reported_end = self.reported.end.toordinal()
        is_labelled = np.array(
            [row.is_forecast or column.is_forecast for row, column in paths], bool
        )
        self.is_forecast = is_labelled | (self.ends > reported_end) & (self.starts > 0)
        keys = [self.fields[name].group_of_fact.tolist() for name in PATH_FIELDS]
        keys += [self.scopes.tolist(), self.is_forecast.tolist()]
        counters: defaultdict[tuple[object, ...], Iterator[int]] = defaultdict(count)
        self.repeat_counts = np.array(
            [next(counters[key]) for key in zip(*keys, self.ends.tolist(), strict=True)]
        )
        is_titled = [bool(FORECAST.search(key)) for key in self.labels.keys]
        title = self.fields["title"]
        self.may_be_forecast = (
            self.is_forecast | (title.sum_by_group(np.array(is_titled)) > 0)[title.group_of_fact]
        )
        # A series is the facts of a section that differ only in their period.
        sections = self.fields["section"].group_of_fact.tolist()
        _, series = factorize_items(zip(*keys, sections, strict=True))
        is_current = (self.ends == 0) | (self.ends >= reported_end)
        latest = np.zeros(len(series), dtype=np.int64)
        np.maximum.at(latest, series, self.ends)
        self.is_latest = is_current | (self.ends == latest[series])


def _find_filer_names(report: Report) -> list[str]:
    """Return the filer's Japanese name and its English one (英訳名), without the legal form."""
    cover_facts = (fact for table in report.tables[:3] for fact in table.facts)
    english = [fact.text for fact in cover_facts if "英訳名" in "".join(fact.row_path)]
    names = (
        _LEGAL_FORM.sub("", normalize_label(name)).strip()
        for name in (report.filing.company or "", *english)
    )
    return [name for name in names if name]
