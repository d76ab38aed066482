"""The input of a dataset's fields: tables with their context, and the cells of one row."""

import re
from collections.abc import Callable, Hashable
from datetime import date
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, cast

from msgspec import Struct

from ufo_spacy.datasets.nesting import flatten_tables
from ufo_spacy.datasets.text import get_label_key, normalize_name
from ufo_spacy.document.chapters import find_other_company
from ufo_spacy.japanese.labels import CLOSING, OPENING
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.japanese.value_grammar import DASH
from ufo_spacy.records import Cell, Fact, Paragraph, Report, Table
from ufo_spacy.tables.structure.parser import get_structure

type SectionPattern = str | Callable[[tuple[str, ...]], object]

_TITLE = re.compile("(?:[^。]|。[)）]){1,100}")  # A short line that is not a sentence.
_INTRODUCTION = re.compile("(?:次|以下|下記|下表)の(?:と[おう]り|通り)")  # "As follows".
_MAX_LINE_COUNT = 50
_EMPTY_BRACKETS = tuple(map("".join, zip(OPENING, CLOSING, strict=True)))
# A number or a dash after an opening bracket, but not one before a remark: 500(上限).
_BRACKETED = re.compile(
    rf"^[^0-9]*[{re.escape(OPENING)}][^{re.escape(CLOSING)}]*[0-9][^(]*$"
    rf"|^[{re.escape(OPENING)}]\s*{DASH}\s*[{re.escape(CLOSING)}]$"
)


class Entry(Struct, frozen=True):
    """A cell, or one `fact` of it, with the `label` that fields match: 当事業年度>株式数."""

    label: str
    cell: Cell
    fact: Fact | None = None

    @property
    def is_numeric(self) -> bool:
        """Whether the fact is a number, or a dash in place of one."""
        return bool(self.fact and self.fact.kind in ("number", "nil"))

    @property
    def is_nil(self) -> bool:
        """Whether the fact is a dash in place of a number."""
        return bool(self.fact and self.fact.kind == "nil")

    @property
    def unit(self) -> str | None:
        """The unit of the fact."""
        return self.fact.unit if self.fact else None

    @property
    def is_bracketed(self) -> bool:
        """Whether the fact is printed in brackets, as a secondary value is: 1,866(25)."""
        if self.label.endswith(_EMPTY_BRACKETS):
            return True
        return bool(self.fact and _is_in_brackets(self.fact.text))


@lru_cache(maxsize=2**12)
def _is_in_brackets(text: str) -> bool:
    return bool(_BRACKETED.search(split_notes(text)[0].strip()))


class SourceTable:
    """A table, and the `lines` of text above it under its own heading.

    Those from `new_line_index` on follow the previous table. `section_lines` go on above that
    heading, and `new_lines` are those of them that follow the previous table. The lines
    below the table start at `line_index` of the section's.
    """

    def __init__(
        self, section: SourceSection, table: Table, heading_index: int, previous_index: int
    ) -> None:
        self.section, self.table, self.line_index = section, table, len(section.lines)
        start = max(len(section.lines) - _MAX_LINE_COUNT, 0)
        self.section_lines, self.new_lines = section.lines[start:], section.lines[previous_index:]
        self.lines = section.lines[max(start, heading_index) :]
        self.new_line_index = max(previous_index - max(start, heading_index), 0)
        self.report, self.structure = section.report, get_structure(table)

    @cached_property
    def column_labels(self) -> list[list[str]]:
        """The label of each grid column, for each of the table's headers."""
        return [
            [
                ">".join(filter(None, (get_label_key(c.text) for c in header.get_labels(col))))
                for col in range(self.table.n_cols)
            ]
            for header in self.structure.headers
        ]

    @cached_property
    def latest_period_end(self) -> date | None:
        """The end of the latest period that the table has a fact for, apart from future ones."""
        limit = self.report.filing.filing_date or date.max
        ends = (fact.period_end for fact in self.table.facts)
        return max((end for end in ends if end and end <= limit), default=None)

    @cached_property
    def titles(self) -> list[str]:
        """The titles, short lines and section headings above the table, nearest first."""
        remarks = [remark for header in self.structure.headers[:1] for remark in header.remarks]
        caption = self.table.caption
        lines = (
            [*self.lines, caption] if caption and caption not in self.table.section else self.lines
        )
        lines = [line for line in lines if _TITLE.fullmatch(line)]
        texts = [*self.table.section, *lines, *remarks]
        return list(dict.fromkeys(map(normalize_for_matching, reversed(texts))))

    @cached_property
    def introduction(self) -> list[str]:
        """The sentence after the previous table that announces this one, then the later titles."""
        lines = [normalize_for_matching(line) for line in self.new_lines]
        for index, line in reversed(list(enumerate(lines))):
            sentence = line.rstrip("。)").rpartition("。")[2]
            if _INTRODUCTION.search(sentence):
                return [sentence, *lines[index + 1 :]]
            if not _TITLE.fullmatch(line):
                break
        return []

    def format_location(self) -> str:
        """Return the table's id and section, for a message."""
        return f"table {self.table.table_id} ({' > '.join(self.table.section[-2:])})"


class SourceRow(Struct, dict=True):
    """What one row of a dataset is read from.

    `cells` and `values` hold the cells and the facts, and `labels` are the row's own labels,
    innermost first. `headings` are the heading rows above it, nearest first. `column` identifies
    the values that add up, where a row is one value. `index` counts the table's rows before it.
    A row with `is_part` breaks down the row above it. `subheading` is the nearest row above it that
    has only a label, whether or not the dataset declares it as a heading.
    """

    source: SourceTable
    cells: list[Entry]
    values: list[Entry]
    labels: list[str]
    headings: tuple[str, ...] = ()
    column: Hashable = None
    index: int = 0
    is_total: bool = False
    is_part: bool = False
    subheading: str | None = None

    @property
    def fact(self) -> Fact:
        """The row's first fact, which is its only one in a dataset with `per_value`."""
        return next(entry.fact for entry in self.values if entry.fact)

    @property
    def filer(self) -> str | None:
        """The comparable name of the filing company."""
        return normalize_name(self.source.report.filing.company or "")

    @property
    def context(self) -> list[str]:
        """The headings and titles above the row, nearest first."""
        return [*self.headings, *self.source.titles]

    def get_cached[T](self, compute: Callable[[SourceRow], T]) -> T:
        """Return `compute(self)`, which is evaluated once, for several fields to share."""
        cache = self.__dict__.setdefault("cache", {})
        if compute not in cache:
            cache[compute] = compute(self)
        return cast(T, cache[compute])


class SourceSection:
    """The part of a report that a dataset reads: the tables and text under matching headings.

    `blocks` are all of them, in reading order. `tables` are those with facts before the first
    line that matches `until`. `lines` holds the paragraphs and the text of tables without facts.
    """

    def __init__(self, report: Report, pattern: SectionPattern, until: str | None) -> None:
        self.report, self.blocks = report, _find_blocks(report, pattern)
        self.tables: list[SourceTable] = []
        self.lines: list[str] = []
        self._cache: dict[object, Any] = {}
        path, heading_index, previous_index = None, 0, 0
        for block in self.blocks:
            if block.section != path:
                path, heading_index = block.section, len(self.lines)
            if isinstance(block, Table) and block.facts:
                self.tables.append(SourceTable(self, block, heading_index, previous_index))
                previous_index = len(self.lines)
                continue
            parts = block.cells if isinstance(block, Table) else [block]
            texts = [part.text for part in parts if part.text]
            if until and self.tables and any(re.search(until, text) for text in texts):
                break
            self.lines += texts

    def get_cached[T](self, compute: Callable[[SourceSection], T]) -> T:
        """Return `compute(self)`, which is evaluated once."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        return cast(T, self._cache[compute])


def _find_blocks(report: Report, pattern: SectionPattern) -> list[Paragraph | Table]:
    """Return the paragraphs and flattened tables under matching headings, in reading order."""
    paths = {
        path
        for path in {p.section for p in report.paragraphs} | {t.section for t in report.tables}
        # A guarantor's report repeats the filer's headings. Only a pattern that names it reads it.
        if (find_other_company(path) or "") in str(pattern)
        and (pattern(path) if callable(pattern) else re.search(pattern, ">".join(path)))
    }
    paragraphs = [paragraph for paragraph in report.paragraphs if paragraph.section in paths]
    tables = flatten_tables([table for table in report.tables if table.section in paths])
    return sorted([*paragraphs, *tables], key=attrgetter("start"))
