"""Scans that flag suspicious facts without an answer key. A flag is a lead, not an error."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from ufo_spacy.checking.totals import check_totals
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.records import Fact, Report

_MAX_EXAMPLE_COUNT = 10
# The largest plausible absolute value of each unit. Japan's largest balance sheet is 4e14 yen.
_MAX_VALUES = {"JPY": 1e15, "JPY/share": 1e8, "shares": 1e11, "persons": 1e8, "ratio": 100}
# The five-year summary reaches six years back, and forecasts reach the next year.
_PLAUSIBLE_YEAR_OFFSETS = range(-6, 3)
# A short text that starts with a number with a separator, a percent sign or a currency.
_NUMBER_LIKE = re.compile(
    r"[\s(\[△▲+-]*[0-9]+(?:,[0-9]{3}|\.[0-9]+(?![0-9.年月/])|\s?[%円千百万億])[^。]{0,20}"
)


def find_conflicting_values(report: Report) -> Iterator[Fact]:
    """Yield numbers that share their table, paths, unit and period with a different number."""
    for table in report.tables:
        groups: defaultdict[tuple[object, ...], list[Fact]] = defaultdict(list)
        for fact in table.facts:
            if fact.value is not None:
                period = fact.period_start, fact.period_end
                groups[fact.row_path, fact.column_path, fact.unit, period].append(fact)
        for group in groups.values():
            if len({fact.value for fact in group}) > 1:
                yield from group


def find_unparsed_numbers(report: Report) -> Iterator[Fact]:
    """Yield text facts that look like a number."""
    for fact in _iterate_facts(report):
        if fact.kind == "text" and _NUMBER_LIKE.fullmatch(split_notes(fact.text)[0]):
            yield fact


def find_missing_units(report: Report) -> Iterator[Fact]:
    """Yield numbers without a unit."""
    return (fact for fact in _iterate_facts(report) if fact.kind == "number" and not fact.unit)


def find_implausible_sizes(report: Report) -> Iterator[Fact]:
    """Yield numbers that are too large for their unit, and fractional counts of shares."""
    for fact in _iterate_facts(report):
        if fact.value and fact.unit in _MAX_VALUES:
            is_fractional_count = fact.unit == "shares" and fact.value != int(fact.value)
            if is_fractional_count or abs(fact.value) > _MAX_VALUES[fact.unit]:
                yield fact


def find_distant_periods(report: Report) -> Iterator[Fact]:
    """Yield numbers whose period ends years away from the filing's fiscal year."""
    if year_end := report.filing.fiscal_year_end:
        for fact in _iterate_facts(report):
            offset = fact.period_end.year - year_end.year if fact.period_end else 0
            if fact.kind == "number" and offset not in _PLAUSIBLE_YEAR_OFFSETS:
                yield fact


def find_mismatched_totals(report: Report) -> Iterator[Fact]:
    """Yield totals that differ from the sum of their parts."""
    findings = check_totals(report.tables)
    cell_ids = {finding.cell_ids[0] for finding in findings if finding.status == "mismatch"}
    return (fact for fact in _iterate_facts(report) if fact.cell_id in cell_ids)


def _iterate_facts(report: Report) -> Iterator[Fact]:
    return (fact for table in report.tables for fact in table.facts)


SCANS: dict[str, Callable[[Report], Iterator[Fact]]] = {
    "conflicting_values": find_conflicting_values,
    "unparsed_numbers": find_unparsed_numbers,
    "missing_units": find_missing_units,
    "implausible_sizes": find_implausible_sizes,
    "distant_periods": find_distant_periods,
    "mismatched_totals": find_mismatched_totals,
}


class ScanSummary:
    """For each scan, the count of flagged facts and an example from each of the first tables."""

    def __init__(self) -> None:
        self.fact_count = 0
        self.results: dict[str, dict[str, Any]] = {
            name: {"count": 0, "examples": []} for name in SCANS
        }

    def add_report(self, source: str, report: Report) -> None:
        self.fact_count += sum(len(table.facts) for table in report.tables)
        for name, scan in SCANS.items():
            facts, result = list(scan(report)), self.results[name]
            result["count"] += len(facts)
            by_table = {fact.table_id: fact for fact in facts}
            result["examples"] += [
                {
                    "input": source,
                    "cell_id": fact.cell_id,
                    "labels": " > ".join(fact.row_path + fact.column_path),
                    "text": fact.text,
                }
                for fact in list(by_table.values())[: _MAX_EXAMPLE_COUNT - len(result["examples"])]
            ]
