"""Splits a report into partitions of a bounded number of tables, so that cost stays linear."""

import datetime
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from ufo_spacy.filings.layout import Layout
from ufo_spacy.linking.index.cache import ResultCache
from ufo_spacy.linking.index.names import NameIndex
from ufo_spacy.linking.index.ngrams import NgramIndex, vectorize_bigrams, vectorize_unigrams
from ufo_spacy.linking.index.notes import NumberedLabelIndex
from ufo_spacy.linking.index.report import ReportIndex
from ufo_spacy.linking.index.series import SeriesIndex
from ufo_spacy.linking.index.tables import MAX_GROUP_CELL_COUNT, LinkIndex
from ufo_spacy.linking.index.values import ValueIndex
from ufo_spacy.linking.index.years import YearIndex
from ufo_spacy.records import Report

MAX_TABLE_COUNT = 500
"""A phrase links only within its partition of this many tables. Real reports have up to 422."""

_OVERLAP_TABLE_COUNT = 3
_MAX_CACHE_SIZE = 1024


class Partition:
    """The indexes of a run of tables, each built on first use.

    `cache` holds the model inputs that are derived from them.
    """

    def __init__(self, index: LinkIndex, shared: ReportIndex) -> None:
        self.index = index
        self.shared = shared
        self.cache = ResultCache(_MAX_CACHE_SIZE)

    @cached_property
    def numbered_labels(self) -> NumberedLabelIndex:
        return NumberedLabelIndex(self.index.cells)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.index)

    @cached_property
    def years(self) -> YearIndex:
        return YearIndex(self.index, self.shared.clock)

    @cached_property
    def values(self) -> ValueIndex:
        return ValueIndex(self.index)

    @cached_property
    def series(self) -> SeriesIndex:
        return SeriesIndex(self.index, self.shared.paragraphs, self.years.cell_years)

    @cached_property
    def bigrams(self) -> NgramIndex:
        return NgramIndex(self.index.keys, vectorize_bigrams)

    @cached_property
    def unigrams(self) -> NgramIndex:
        return NgramIndex(self.index.keys, vectorize_unigrams)

    @cached_property
    def tables_by_date(self) -> dict[datetime.date | None, list[int]]:
        """For each date, the tables that have it as a value or as a period's end, in order."""
        tables = defaultdict(list)
        for index, table in enumerate(self.index.tables):
            for date in {fact.date or fact.period_end for fact in table.facts}:
                tables[date].append(index)
        return tables


class Partitions:
    """The partitions of a report. Adjacent ones share the tables near their boundary."""

    def __init__(self, report: Report, layout: Layout) -> None:
        tables, self.shared = report.tables, ReportIndex(report)
        starts = range(0, len(tables) or 1, MAX_TABLE_COUNT)
        runs = (
            tables[
                max(start - _OVERLAP_TABLE_COUNT, 0) : start
                + MAX_TABLE_COUNT
                + _OVERLAP_TABLE_COUNT
            ]
            for start in starts
        )
        self._partitions = [
            Partition(LinkIndex(run, report.paragraphs, layout), self.shared) for run in runs
        ]
        self._start_offsets = [tables[start].start for start in starts[1:]]

    def find_oversized_tables(self) -> list[str]:
        """Return the id of the first table of each group that is too large to search."""
        table_ids = (
            index.tables[table].table_id
            for index in (partition.index for partition in self._partitions)
            for table in index.table_groups[index.group_sizes > MAX_GROUP_CELL_COUNT]
        )
        return list(dict.fromkeys(table_ids))

    def get_partition(self, offset: int) -> Partition:
        """Return the partition for a phrase at character `offset`."""
        return self._partitions[bisect_right(self._start_offsets, offset)]
