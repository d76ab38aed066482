"""Resolves the row path and the column path of each value in a table."""

from collections import Counter
from functools import cached_property
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.values import CellContent, Value
from ufo_spacy.records import TableRow
from ufo_spacy.tables.structure.column_headers import ColumnHeader, Texts
from ufo_spacy.tables.structure.dated_events import split_events
from ufo_spacy.tables.structure.inner_labels import find_prefix, find_scope_stop
from ufo_spacy.tables.structure.row_hierarchy import Labels, RowHierarchy
from ufo_spacy.tables.structure.row_hints import find_row_hints, is_deduction
from ufo_spacy.tables.structure.row_names import parse_row_name
from ufo_spacy.tables.structure.rows import ParsedCell, Row

_MAX_PATH_LENGTH = 16


class ValueCell(Struct, frozen=True, gc=False):
    """A cell that is not a label, with the printed texts of its labels, outermost first.

    `is_secondary` marks a bracketed value that belongs to the one to its left or above it.
    `is_total` marks a cell in a row or a column of totals.
    """

    entry: ParsedCell
    row_labels: Texts
    column_labels: Texts
    header: ColumnHeader
    is_secondary: bool = False
    is_total: bool = False


class PathResolver:
    """Resolves the body rows among the classified `rows` of one table, from the top.

    The caller updates `header` and `hierarchy` at each block of header rows. The results are
    `value_cells`, `row_records`, and the `headers` that those point to. `holding_labels` are the
    labels that contain a table, with their paths. `has_shared_values` says that a value spans
    another row with a label.
    """

    def __init__(self, rows: list[Row]) -> None:
        self.value_cells: list[ValueCell] = []
        self.holding_labels: list[ValueCell] = []
        self.has_shared_values = False
        self.row_records: list[TableRow] = []
        self.headers: list[ColumnHeader] = []
        self.header = ColumnHeader([])
        self.hierarchy = RowHierarchy()
        self._rows = rows
        self._hints = find_row_hints(rows)
        self._parents: dict[ParsedCell, Labels] = {}
        self._previous_labels: list[ParsedCell] = []
        # The number of rows since the last one with a label of its own, or -1 in a heading row.
        self._subrow_index = 0
        self._previous_row: Row | None = None

    def add_body_row(self, row: Row) -> None:
        if self._is_simple(row):
            self._add_simple_row(row)
            return
        labels = [entry for entry in row.entries if entry.is_label]
        new_labels = [label for label in labels if label.content.form != "unit"]
        is_heading = not row.has_values and not any(map(self._is_value, row.entries))
        is_heading = is_heading and row not in self._hints.empty_rows
        if is_heading and any(entry.content.form == "values" for entry in row.spanning):
            # The row is only a second line of the label beside those values.
            self._record_row(row, labels, is_heading)
            return
        starts_item = new_labels and not row.spanning and not self._is_second_subrow(row)
        if row.spanning and new_labels and not is_heading:
            self.has_shared_values |= not all(entry.is_label for entry in row.spanning)
        self._previous_row = row
        if starts_item:
            entries, self._previous_labels = row.entries, labels
        else:
            entries = self._add_inherited_labels(row, bool(new_labels))
            labels = [entry for entry in entries if entry.is_label]
        self._subrow_index = -1 if is_heading else 0 if starts_item else self._subrow_index + 1
        self._assign_parents(new_labels, entries, is_heading)
        if row.has_values and not new_labels:
            self.hierarchy.add_unlabeled_row()
        is_total = self._record_row(row, labels, is_heading)
        if not is_heading:
            self._add_value_cells(row, entries, bool(new_labels), is_total)

    def _is_simple(self, row: Row) -> bool:
        """Return whether `row` is one label and plain values, as most rows are."""
        if row.spanning or self.header.has_alternating_labels:
            return False
        # A label of several lines can be the dates of several events.
        forms = ("values",) if "\n" in row.entries[0].text else ("values", "text", "date")
        label, *values = row.entries
        for entry in values:
            if entry.is_label or entry.content.form not in forms or entry.content.values[0].bracket:
                return False
        return label.is_label and label.content.form != "unit" and bool(values)

    def _add_simple_row(self, row: Row) -> None:
        """Add a row for which `_is_simple` is true. The general path gives the same result."""
        label, header = row.entries[0], self.header
        self._previous_row, self._previous_labels, self._subrow_index = row, [label], 0
        parents = self.hierarchy.add_label(label, label.text, False, False, self._hints)
        self._parents[label] = parents
        is_total = self._record_row(row, [label], False)
        path = (*[parent.text for parent in parents], label.text) if parents else (label.text,)
        for entry in row.entries[1:]:
            column, is_total_column = header.select_path(entry, 0)
            self.value_cells.append(
                ValueCell(entry, path, column, header, False, is_total or is_total_column)
            )

    def _is_second_subrow(self, row: Row) -> bool:
        """Return whether `row` completes the row above, so that its label is a wrapped line."""
        if not (self._previous_row and self.header.has_alternating_labels) or self._subrow_index:
            return False
        for subrow in (row, self._previous_row):
            values = (e for e in subrow.entries if e.content.form == "values")
            first = next(values, None)
            if not (first and self.header.expects_second_subrow(first)):
                return False
        return True

    def _add_value_cells(
        self, row: Row, entries: list[ParsedCell], has_label: bool, is_total: bool
    ) -> None:
        path = () if entries[0].is_label else self._get_unlabeled_path(row, entries)
        header = self.header
        prefixes: list[tuple[ParsedCell, Texts]] = []
        previous: ValueCell | None = None
        # A label between values applies only under the header that it shares with the next one.
        outer_path, scope_stop = path, 0
        for index, entry in enumerate(entries):
            if 0 < scope_stop <= entry.col:
                path, scope_stop = outer_path, 0
            if entry.is_label:
                if previous and prefixes:
                    following = entries[index : index + _MAX_PATH_LENGTH]
                    path = find_prefix(
                        header,
                        following,
                        prefixes[-_MAX_PATH_LENGTH:],
                        previous.row_labels,
                        previous.column_labels,
                    )
                if previous and (stop := find_scope_stop(header, entries[index : index + 2])):
                    outer_path, scope_stop = path, stop
                prefixes.append((entry, path if prefixes else ()))
                previous = None
                parents = self._get_parent_texts(entry) if self._parents.get(entry) else ()
                path = (*path, *parents, entry.text)[-_MAX_PATH_LENGTH:]
                if index and entry.has_nested_table():
                    column = header.get_paths(entry)[0]
                    self.holding_labels.append(ValueCell(entry, path, column, header))
                continue
            column, is_total_column = header.select_path(entry, self._subrow_index)
            content = entry.content
            is_marker = content.form == "notes" and not entry.has_nested_table()
            if is_marker and previous and column in ((), previous.column_labels):
                # A note marker in a cell of its own refers to the value before it.
                continue
            is_secondary = False
            if content.values[0].bracket:
                column = column or (previous.column_labels if previous else ())
                is_secondary = not has_label or bool(previous and previous.column_labels == column)
            previous = ValueCell(
                entry, path, column, header, is_secondary, is_total or is_total_column
            )
            if content.form == "text" and path and "\n" in path[-1]:
                self.value_cells.extend(_split_stacked_events(previous))
            else:
                self.value_cells.append(previous)

    def _get_unlabeled_path(self, row: Row, entries: list[ParsedCell]) -> Texts:
        first, *others = self._hints.summed_rows.get(row) or [row]
        if others and all(map(is_deduction, others)) and first.entries[0].is_label:
            return (*self._get_parent_texts(first.entries[0]), first.entries[0].text)
        # Only the first row without a label is a subtotal. The next may sum up several groups.
        is_subtotal = self._subrow_index < 2 and not any(entry.is_label for entry in entries)
        headings = self.hierarchy.get_headings() if is_subtotal else ()
        return self._get_trailing_label(row) or tuple([heading.text for heading in headings])

    def _get_parent_texts(self, label: ParsedCell) -> list[str]:
        return [parent.text for parent in self._parents.get(label, ())]

    def _record_row(self, row: Row, labels: list[ParsedCell], is_heading: bool) -> bool:
        """Add the record of a body row, and return whether the row is a total."""
        if not self.headers or self.headers[-1] is not self.header:
            self.headers.append(self.header)
        label_ids: tuple[str, ...] = ()
        parent_ids, parent_names = label_ids, label_ids
        is_total = row in self._hints.summed_rows
        for label in labels:
            label_ids += (label.cell.cell_id,)
            is_total = is_total or (not is_heading and parse_row_name(label.text).is_total)
            for parent in self._parents.get(label, ()):
                parent_ids += (parent.cell.cell_id,)
                parent_names += (parse_label(parent.text).name,)
        self.row_records.append(
            TableRow(
                row.entries[0].cell.row,
                "heading" if is_heading else "body",
                len(self.headers) - 1,
                label_ids,
                parent_ids,
                parent_names,
                is_total,
            )
        )
        return is_total

    def _get_trailing_label(self, row: Row) -> Texts:
        """Return the account (表示科目) at the right end of a row of an IFRS reconciliation."""
        last = row.entries[-1]
        is_account = last.content.form == "text" and any(
            "表示科目" in label.text for label in self.header.get_labels(last)
        )
        return (last.text,) if is_account else ()

    def _is_value(self, entry: ParsedCell) -> bool:
        """Return whether `entry` is a value. A note reference is one only among other values."""
        if entry.is_label or entry.content.form != "notes":
            return not entry.is_label
        return entry.has_nested_table() or entry.col in self._value_cols

    @cached_property
    def _value_cols(self) -> set[int]:
        """The columns in which at least a tenth of the cells are more than note references."""
        votes: Counter[int] = Counter()
        for entry in (e for row in self._rows for e in row.entries if not e.is_label):
            votes[entry.col] += -1 if entry.content.form == "notes" else 9
        return {col for col, vote in votes.items() if vote >= 0}

    def _add_inherited_labels(self, row: Row, has_label: bool) -> list[ParsedCell]:
        """Return the cells of `row`, with the labels that span it or that it shares."""
        labels = [entry for entry in row.spanning if entry.is_label]
        # Beside a label that spans it, only a row of bracketed values shares the other labels.
        is_secondary = row.entries[0].content.values[0].bracket
        may_share = not labels or (is_secondary and set(labels) < set(self._previous_labels))
        if not has_label and may_share:
            shared = self._previous_labels if self._continues_previous_row(row) else labels
            return [label for label in shared if label.stop <= row.entries[0].col] + row.entries
        entries = sorted(labels + row.entries, key=attrgetter("col")) if labels else row.entries
        self._previous_labels = [entry for entry in entries if entry.is_label]
        return entries

    def _continues_previous_row(self, row: Row) -> bool:
        """Return whether an unlabelled row shares the label above. Otherwise it is a subtotal."""
        return not self._get_trailing_label(row) and (
            self._subrow_index < 0
            or any(
                entry.content.values[0].bracket
                or entry.content.form != "values"
                or len(self.header.get_paths(entry)) > 1
                for entry in row.entries
            )
        )

    def _assign_parents(
        self, new_labels: list[ParsedCell], entries: list[ParsedCell], is_heading: bool
    ) -> None:
        """Add the labels that precede the row's first value to the hierarchy."""
        leading = []
        for entry in entries:
            if not entry.is_label:
                break
            if entry.content.form != "unit":
                leading.append(entry)
        if is_heading and len({entry.text for entry in leading}) == 1:
            del leading[1:]  # Lists side by side repeat their heading.
        path: Texts = ()
        # The rows of a heading inherit the unit that is printed beside it.
        unit = f"\n{entries[-1].text}" if is_heading and entries[-1].content.form == "unit" else ""
        for entry in leading[:_MAX_PATH_LENGTH] or entries[: bool(unit)]:
            if entry in new_labels or not leading:
                is_last = not leading or entry is leading[-1]
                text = entry.text + unit if is_last and leading else entry.text
                parents = self.hierarchy.add_label(
                    entry, text, is_heading, not is_last, self._hints
                )
                if path:
                    parents = tuple(parent for parent in parents if parent.text not in path)
                self._parents[entry] = parents
            elif new_labels and new_labels[0].col < entry.col:
                # A label that spans rows loses its parents when the label to its left changes.
                self._parents[entry] = ()
            if len(leading) > 1:
                path += (*self._get_parent_texts(entry), entry.text)


def _split_stacked_events(cell: ValueCell) -> list[ValueCell]:
    """Return one cell for each date of a label with a date on each line, or else `cell`."""
    *outer, dates = cell.row_labels
    return [
        replace(
            cell,
            entry=replace(
                cell.entry, text=event, content=CellContent("text", (Value(event, "text"),))
            ),
            row_labels=(*outer, date),
        )
        for date, event in split_events(dates, cell.entry.text)
    ] or [cell]
