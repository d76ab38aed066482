"""Reads the rows of a declared dataset from a report."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, DeclaredField, Row
from ufo_spacy.datasets.fields import Choice, FieldError, Number
from ufo_spacy.datasets.grouping import RowGrouper
from ufo_spacy.datasets.merging import drop_duplicates, merge_rows
from ufo_spacy.datasets.pivoting import group_by_column, group_by_value, has_subject_columns
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.text import get_label_key, join_path
from ufo_spacy.datasets.totals import check_column, is_final_total, mark_totals_and_parts
from ufo_spacy.errors import ReadWarning
from ufo_spacy.records import Report

_MAX_QUOTE_LENGTH = 30


class DatasetWarning(ReadWarning):
    """A table of a dataset was found, but some of its rows or values are left out."""


def read_dataset[R: Row](report: Report, dataset: Dataset[R]) -> list[R]:
    """Return the rows of `dataset` in `report`, and warn about each table that loses any."""
    reader = _DatasetReader(dataset, report)
    rows = reader.read_rows()
    for source, problems in reader.problems.items():
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        message = f"{dataset.name}: {source.format_location()}: {problems[0]}{more}"
        warnings.warn(message, DatasetWarning, stacklevel=3)
    return rows


class _DatasetReader[R: Row]:
    def __init__(self, dataset: Dataset[R], report: Report) -> None:
        self.dataset = dataset
        self.section = SourceSection(report, dataset.section, dataset.until)
        self.sources = self.section.tables
        self.keys: set[str] = set()
        self.grouper = RowGrouper(dataset)
        self.additive = {
            name: field.column
            for name, field in dataset.fields.items()
            if isinstance(field.column, Number) and field.column.is_additive
        }
        # The rows that lack a required number until they are merged, by their first cell.
        self.partial_rows: dict[tuple[str, ...], SourceRow] = {}
        self.problems: defaultdict[SourceTable, list[str]] = defaultdict(list)

    def read_rows(self) -> list[R]:
        rows: list[R] = []
        where, keep_total = self.dataset.where or bool, self.dataset.keep_total
        for source_rows in self._group_tables():
            if any(map(where, source_rows)) and self._check_totals(source_rows):
                # A total without any other row is the table's one row.
                selected = list(filter(where, source_rows))
                details = [
                    row for row in selected if not row.is_total or (keep_total and keep_total(row))
                ] or selected
                self._drop_shared_values(details)
                for index, source_row in enumerate(details):
                    source_row.index = index
                rows += filter(None, map(self._read_row, details))
                self.keys.update(map(self._get_key, details))
        rows = list(filter(self._check_complete, merge_rows(rows, self.dataset)))
        if not rows and self.dataset.fallback and (rows := [*self.dataset.fallback(self.section)]):
            self.problems.clear()
        if self.dataset.is_mandatory and not (rows or self.problems):
            numeric = (s for s in self.sources if any(fact.value for fact in s.table.facts))
            if source := next(numeric, None):
                self.problems[source].append("no rows, since its labels are not recognised")
        return drop_duplicates(rows, self.dataset)

    def _group_tables(self) -> Iterator[list[SourceRow]]:
        """Yield the source rows of each table, together with those of its continuations."""
        order, key = self.dataset.order, self.grouper.key
        has_totals = self.additive or not self.dataset.per_value
        rows: list[SourceRow] = []
        for source in sorted(self.sources, key=order) if order else self.sources:
            if not (
                table_rows := [
                    row for row in self._group_cells(source) if not self._is_skipped(row)
                ]
            ):
                if rows and self._lacks_header(source, rows[-1].source):
                    self.problems[source].append("no rows, since it has no column labels")
                continue
            if has_totals:
                mark_totals_and_parts(table_rows, key)
            # Notes may interrupt a list, so a table continues one that has not reached its total.
            if rows and (
                is_final_total(rows[-1], source)
                or rows[-1].source.table.section != source.table.section
            ):
                yield rows
                rows = []
            rows += table_rows
        yield rows

    def _lacks_header(self, source: SourceTable, previous: SourceTable) -> bool:
        """Return whether `source` has the columns of the dataset's `previous` table, unlabelled."""
        has_labels = any(map(any, source.column_labels))
        is_alike = source.table.n_cols == previous.table.n_cols
        has_numbers = any(fact.value for fact in source.table.facts)
        return self.dataset.is_mandatory and is_alike and has_numbers and not has_labels

    def _group_cells(self, source: SourceTable) -> list[SourceRow]:
        if self.dataset.group:
            return self.dataset.group(source)
        pattern, exclude = re.compile(self.dataset.table), self.dataset.exclude
        column_labels = [label for labels in source.column_labels for label in labels]
        if exclude and any(re.search(exclude, label) for label in column_labels):
            return []
        matches = [label for label in column_labels if pattern.search(label)]
        # The first column's label can also head the row labels of a transposed table.
        is_in_columns = any(x in matches for labels in source.column_labels for x in labels[1:])
        # The caption is the label of a row that has none.
        caption = () if matches else (source.table.caption or "",)
        row_labels = (join_path(fact.row_path or caption) for fact in source.table.facts)
        is_transposed = not is_in_columns and any(map(pattern.search, row_labels))
        if not (is_transposed or matches):
            return []
        if self.dataset.per_value:
            return list(group_by_value(source))
        if self.dataset.subject:
            is_transposed = has_subject_columns(source, self.dataset.subject, is_transposed)
        if is_transposed:
            return list(group_by_column(source, self.dataset.subject))
        return self.grouper.group_rows(source)

    def _get_key(self, row: SourceRow) -> str:
        entries = self.grouper.key.select_entries(row) if self.grouper.key else row.cells[:1]
        return "".join(get_label_key(entry.cell.text) for entry in entries)

    def _is_skipped(self, row: SourceRow) -> bool:
        return bool(self.dataset.skip and re.search(self.dataset.skip, self._get_key(row)))

    def _check_totals(self, rows: list[SourceRow]) -> bool:
        """Return whether `rows` add up. Their totals decide which of them are parts."""
        overlap = self.dataset.overlap
        for name, spec in self.additive.items():
            total = check_column(rows, spec)
            if not total or not check_column(self._drop_repeated(rows), spec):
                continue
            overlaps = [bool(overlap and re.search(overlap, self._get_key(row))) for row in rows]
            # Indents can be only layout, and a part can have no indent.
            for flags in ([False] * len(rows), overlaps):
                marked = [replace(row, is_part=flag) for row, flag in zip(rows, flags, strict=True)]
                if not check_column(marked, spec):
                    rows[:] = marked
                    break
            else:
                problem = f"no rows, since {name} does not add up to the total {total.text!r}"
                self.problems[rows[0].source].append(problem)
                return False
        return True

    def _drop_repeated(self, rows: list[SourceRow]) -> list[SourceRow]:
        """Return `rows` without the subjects of earlier tables, which a total need not count."""
        if not self.dataset.merge_by:
            return rows
        return [row for row in rows if self._get_key(row) not in self.keys]

    def _drop_shared_values(self, rows: list[SourceRow]) -> None:
        """Remove each additive value whose cell spans several rows, since it is their sum."""
        counts = Counter(id(e.fact) for row in rows for e in row.values if e.fact)
        for row in rows if self.additive else ():
            entries = [
                entry for spec in self.additive.values() for entry in spec.match_entries(row.values)
            ]
            shared = {id(entry) for entry in entries if counts[id(entry.fact)] > 1}
            row.values = [entry for entry in row.values if id(entry) not in shared]

    def _read_row(self, row: SourceRow) -> R | None:
        values: dict[str, Any] = {}
        problems = []
        is_partial = False
        for name, field in self.dataset.fields.items():
            reason = None
            try:
                values[name] = _read_field(field, row)
            except FieldError as error:
                values[name], reason = None, f"{name} cannot be read: {error}"
                problems.append(reason)
            if values[name] is None and field.is_required:
                if not self._can_merge_field(field, row):
                    self._report_dropped_row(row, field, reason)
                    return None
                is_partial = True
        if problems:
            self.problems[row.source] += problems
        entries = [
            e for field in self.dataset.fields.values() for e in field.spec.select_entries(row)
        ]
        cell_ids = tuple(dict.fromkeys(entry.cell.cell_id for entry in entries or row.values))
        if is_partial:
            self.partial_rows[cell_ids[:1]] = row
        return self.dataset.row_type(**values, cell_ids=cell_ids)

    def _can_merge_field(self, field: DeclaredField, row: SourceRow) -> bool:
        """Return whether `field` is a number that `row` has no cell for, but another table may."""
        is_number = isinstance(field.spec, Number)
        is_absent = bool(row.values) and not field.spec.select_entries(row)
        return bool(self.dataset.merge_by) and is_number and is_absent

    def _check_complete(self, row: R) -> bool:
        """Return whether the merged `row` has its required fields, and record the loss if not."""
        fields = self.dataset.fields.values()
        missing = [f for f in fields if f.is_required and getattr(row, f.name) is None]
        if missing:
            self._report_dropped_row(self.partial_rows[row.cell_ids[:1]], missing[0], None)
        return not missing

    def _report_dropped_row(self, row: SourceRow, field: DeclaredField, reason: str | None) -> None:
        """Record the loss, unless `row` has no number or is a value that no option selects."""
        is_unselected = self.dataset.per_value and isinstance(field.spec, Choice)
        if reason or (not is_unselected and any(e.fact and e.fact.value for e in row.values)):
            text = (row.cells or row.values)[0].cell.text[:_MAX_QUOTE_LENGTH]
            reason = reason or f"it has no {field.name}"
            self.problems[row.source].append(f"the row of {text!r} is left out, since {reason}")


def _read_field(field: DeclaredField, row: SourceRow) -> Any:
    value = field.spec.read_value(row)
    if not (field.is_integer and isinstance(value, Decimal)):
        return value
    if value != value.to_integral_value():
        raise FieldError(f"{value} is not an integer")
    return int(value)
