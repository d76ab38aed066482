"""Groups the cells of a table into the source rows of a dataset."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from ufo_spacy.datasets.alignment import move_boundary
from ufo_spacy.datasets.declaration import Dataset
from ufo_spacy.datasets.ditto import resolve_ditto
from ufo_spacy.datasets.fields import Number, Text
from ufo_spacy.datasets.source import Entry, SourceRow, SourceTable
from ufo_spacy.datasets.splitting import select_unique_entries, split_lines, split_stack
from ufo_spacy.datasets.text import ANNOTATION, PART_LABEL, get_label_key, join_path, normalize_text
from ufo_spacy.datasets.totals import is_bare_total
from ufo_spacy.japanese.normalization import normalize_for_matching, to_half_width
from ufo_spacy.records import Cell, Fact, TableRow

_MAX_HEADING_COUNT = 3
# A grid row without numbers is a row of its own if it fills this many text fields.
_MIN_ROW_FIELD_COUNT = 3
# A remark on the name above: (社外取締役を除く) is "excluding outside directors".
_QUALIFIER = re.compile("[(（].*を(?:除く|含む)")


class RowGrouper:
    """Joins the grid rows that make up one row of a dataset, across continuation tables."""

    def __init__(self, dataset: Dataset[Any]) -> None:
        specs = [field.column for field in dataset.fields.values()]
        self.numbers = [spec for spec in specs if isinstance(spec, Number)]
        self.texts = [spec for spec in specs if isinstance(spec, Text)]
        self.key = next((spec for spec in self.texts if spec.is_key), None)
        self.names = [spec for spec in self.texts if spec.is_key or spec.fill_down]
        self.heading = re.compile(dataset.heading) if dataset.heading else None
        self.headings: tuple[str, ...] = ()
        self.subheading: str | None = None
        self.cells_above: dict[str, Cell] = {}
        self.row_above: SourceRow | None = None

    def group_rows(self, source: SourceTable) -> list[SourceRow]:
        """Return the rows of `source`. Call it for a report's tables in reading order."""
        if not (self.row_above and self.row_above.source.table.section == source.table.section):
            self.headings, self.cells_above, self.row_above = (), {}, None
        if not source.structure.is_continuation:
            self.subheading = None
        for text in source.lines[source.new_line_index :]:
            if self.heading and (match := self.heading.fullmatch(to_half_width(text))):
                self._add_heading(match[0])
        rows: list[SourceRow] = []
        is_open = False
        for grid_row, line in self._read_grid_rows(source):
            index = grid_row.index
            if self._take_heading(line, index):
                is_open = False
            if grid_row.kind in ("header", "remark"):
                continue
            if grid_row.kind == "heading" and len(line.cells) == 1:
                cell = line.cells[0].cell
                labels = source.column_labels[grid_row.header_index]
                if is_open and "。" in cell.text and cell.colspan > 1:
                    # A sentence across the columns describes the row above.
                    rows[-1].cells.append(Entry("", cell))
                    continue
                if len(set(labels[cell.col : cell.col + cell.colspan])) > 1:
                    self.subheading, is_open = normalize_text(cell.text), False
                    continue
            new_part = replace(
                line,
                cells=[entry for entry in line.cells if entry.cell.row == index],
                values=[entry for entry in line.values if entry.cell.row == index],
            )
            if not rows and (above := self._find_unfinished_row(line)):
                above.values += line.values
            elif is_open and self._is_further_line(rows[-1], new_part, line):
                # A tall cell that starts below the row's name belongs to the next row.
                is_named = self.key and self.key.select_entries(line)
                rows[-1].cells += [e for e in new_part.cells if is_named or e.cell.rowspan == 1]
                rows[-1].values += new_part.values
            elif any(spec.select_entries(line) for spec in (*self.texts, *self.numbers)):
                if grid_row.kind == "heading" and len(line.cells) == 1:
                    self.subheading = normalize_text(line.cells[0].cell.text)
                rows.append(replace(line, headings=self.headings, subheading=self.subheading))
                is_open = True
        if len(rows) > 1 and self._is_trailing_line(rows[-1]):
            last = rows.pop()
            rows[-1].cells += last.cells
        for previous, row in pairwise(rows):
            move_boundary(previous, row, self.texts, [*self.names, *self.numbers])
        filled = map(self._fill_down, rows)
        parts = [part for row in filled for part in split_stack(row, self.numbers, self.texts)]
        if any(spec.is_unique for spec in self.texts):
            return [line for part in parts for line in split_lines(part, self.numbers, self.texts)]
        return parts

    def _read_grid_rows(self, source: SourceTable) -> Iterator[tuple[TableRow, SourceRow]]:
        """Yield each grid row, with the cells that span into it from above."""
        facts: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in source.table.facts:
            facts[fact.cell_id].append(fact)
        cells: defaultdict[int, list[Cell]] = defaultdict(list)
        for cell in source.table.cells:
            if cell.text:
                cells[cell.row].append(cell)
        spanning: list[Cell] = []
        # A grid row whose first line is a heading is recorded twice, and its body comes last.
        rows = {row.index: row for row in source.structure.rows}
        row = None
        for index in sorted(cells):
            spanning = [c for c in spanning if c.row + c.rowspan > index]
            # The cells of a body row may span lines that hold only a unit or a further label.
            if index in rows:
                is_further = len(spanning) >= _MIN_ROW_FIELD_COUNT and rows[index].kind != "body"
            else:
                is_further = bool(spanning or _QUALIFIER.match(cells[index][0].text))
            if row and row.kind == "body" and is_further:
                row = replace(row, index=index, label_cells=())
            else:
                row = rows.get(index)
            spanning += cells[index]
            if not row:
                continue
            labels = source.column_labels[row.header_index]
            line = SourceRow(source, [], [], [])
            for cell in sorted(spanning, key=lambda cell: cell.col):
                label = _get_cell_label(cell, labels, self.texts, is_first=not line.cells)
                cell_facts = facts[cell.cell_id]
                line.values += [Entry(_get_value_label(f, cell), cell, f) for f in cell_facts]
                if not cell_facts and row.kind == "body" and cell.cell_id in row.label_cells:
                    line.values.append(Entry(label, cell))
                    line.labels.insert(0, get_label_key(cell.text))
                if label in self.cells_above:
                    cell = resolve_ditto(cell, self.cells_above[label])
                if row.kind == "body":
                    self.cells_above[label] = cell
                line.cells.append(Entry(label, cell))
            yield row, line
            if row.kind == "header":
                spanning = []

    def _take_heading(self, line: SourceRow, index: int) -> bool:
        """Move a heading from the first cells of `line` to `headings`. Return whether it is new."""
        for position, entry in enumerate(line.cells[:2]):
            text, heading = entry.cell.text, self.heading
            whole = heading and heading.fullmatch(normalize_for_matching(text))
            if not (match := heading and (heading.match(to_half_width(text)) or whole)):
                continue
            if position and not any(spec.match_entries([entry]) for spec in self.names):
                continue
            rest = "" if match is whole else text[match.end() :].strip()
            named = [replace(entry, cell=replace(entry.cell, text=rest))] if rest else []
            line.cells[position : position + 1] = named
            if entry.cell.row == index:
                self._add_heading(match[0])
            return entry.cell.row == index
        return False

    def _add_heading(self, text: str) -> None:
        self.subheading = None
        self.headings = (normalize_for_matching(text), *self.headings[:_MAX_HEADING_COUNT])

    def _is_further_line(self, row: SourceRow, new_part: SourceRow, line: SourceRow) -> bool:
        """Return whether the next grid row is a further line of `row`.

        `line` has all of the grid row's cells, and `new_part` those that start in it.
        """
        keys = self.key.select_entries(new_part) if self.key else ()
        if keys and len(line.cells) == 1 and _is_subheading(keys[0], row):
            return False
        first = line.cells[0].cell if line.cells and line.cells == new_part.cells else None
        if first and is_bare_total(first.text):
            # Right of a unique name, it is the total of that name's lines.
            return any(e.cell.col < first.col for e in select_unique_entries(row, self.texts))
        if any(_is_same_subject(spec, row, new_part, line) for spec in self.texts):
            return True
        numbers = [spec for spec in self.numbers if _has_number(spec, new_part)]
        entries = [entry for spec in numbers for entry in spec.select_entries(new_part)]
        if not (keys or numbers) and self._is_leading_line(new_part, row):
            return False
        if not keys or ANNOTATION.match(keys[0].cell.text):
            return not any(
                _has_number(spec, row) and not entry.is_bracketed
                for spec in numbers
                for entry in spec.select_entries(new_part)
            )
        if any(entry.fact for spec in numbers for entry in spec.select_entries(row)):
            # The second line of a name can be beside the secondary values in brackets.
            is_secondary = all(entry.is_bracketed for entry in entries)
            is_primary = not any(e.is_bracketed for s in numbers for e in s.select_entries(row))
            return is_secondary and is_primary and not PART_LABEL.match(keys[0].cell.text)
        if not (self.key and self.key.select_entries(row)):
            return True
        if not numbers:
            has_value = any(
                entry.is_numeric and not entry.is_bracketed for entry in new_part.values
            )
            text_count = sum(bool(spec.select_entries(new_part)) for spec in self.texts)
            is_one_line = keys[0].cell.rowspan == 1
            return is_one_line and not has_value and text_count < _MIN_ROW_FIELD_COUNT
        # A name can break across rows that alternate between two stacked headers.
        columns = {entry.cell.col for entry in row.values if entry.fact}
        return all(entry.cell.col in columns for entry in entries)

    def _find_unfinished_row(self, line: SourceRow) -> SourceRow | None:
        """Return the last row before a page break, if `line` has no key and its missing numbers."""
        above, key = self.row_above, self.key
        if not (above and key and line.source.structure.is_continuation):
            return None
        if key.match_entries(line.cells) or not key.match_entries(above.cells):
            return None
        numbers = [spec for spec in self.numbers if _has_number(spec, line)]
        is_missing = numbers and not any(spec.select_entries(above) for spec in numbers)
        return above if is_missing else None

    def _is_leading_line(self, line: SourceRow, row: SourceRow) -> bool:
        """Return whether `line`, which has no key and no number, precedes the key of the next row.

        It does if it lies to the left of `row`, or if such a line precedes the key of `row` too.
        """
        keys = self.key.select_entries(row) if self.key else ()
        cells = [entry.cell for entry in row.cells if entry.cell.rowspan == 1]
        if not (keys and cells and line.cells):
            return False
        is_left = line.cells[-1].cell.col < min(entry.cell.col for entry in row.cells)
        return is_left or cells[0].row < keys[0].cell.row == cells[-1].row

    def _is_trailing_line(self, last: SourceRow) -> bool:
        """Return whether the `last` row of a table is only a further line of a centred text."""
        specs = [*self.names, *self.numbers]
        has_text = any(spec.first_line and spec.select_entries(last) for spec in self.texts)
        return has_text and not any(spec.select_entries(last) for spec in specs)

    def _fill_down(self, row: SourceRow) -> SourceRow:
        above, self.row_above = self.row_above, row
        if not (above and above.headings == row.headings and row.cells):
            return row
        labels = {label for labels in row.source.column_labels for label in labels}
        first_col = min(entry.cell.col for entry in row.cells)
        for spec in self.texts:
            if spec.fill_down and not spec.select_entries(row):
                entries = spec.select_entries(above)
                row.cells += [e for e in entries if e.label in labels and e.cell.col < first_col]
        return row


def _is_subheading(key: Entry, row: SourceRow) -> bool:
    """Return whether `key`, alone in its grid row, is not a further line of the name of `row`.

    Under a label such as 事業所名(所在地), a name goes on until it has its remark in brackets,
    unless it has several lines within one cell.
    """
    texts = [to_half_width(entry.cell.text) for entry in row.cells if entry.label == key.label]
    if _QUALIFIER.match(key.cell.text):
        return False
    is_complete = texts and (texts[-1].endswith(")") or "\n" in texts[-1])
    return "(" not in key.label or bool(is_complete and not re.match("[(（他ほ]", key.cell.text))


def _is_same_subject(spec: Text, row: SourceRow, new_part: SourceRow, line: SourceRow) -> bool:
    """Return whether the unique name of `row` spans `line`, or is blank there and fills down."""
    if not spec.is_unique or spec.select_entries(new_part):
        return False
    is_blank = spec.fill_down and any(entry.is_numeric for entry in new_part.values)
    return bool(spec.select_entries(row if is_blank else line))


def _has_number(spec: Number, row: SourceRow) -> bool:
    return any(entry.is_numeric for entry in spec.select_entries(row))


def _get_cell_label(cell: Cell, labels: list[str], specs: list[Text], is_first: bool) -> str:
    """Return the label over `cell`, or the first that `specs` read if it spans several columns.

    A remark that spans many columns belongs to none.
    """
    if cell.colspan == 1:
        return labels[cell.col]
    spanned = list(dict.fromkeys(filter(None, labels[cell.col : cell.col + cell.colspan])))
    is_remark = not is_first and len({label.partition(">")[0] for label in spanned}) > 2
    read = (x for x in spanned if any(spec.match_entries([Entry(x, cell)]) for spec in specs))
    return next(read, spanned[0]) if spanned and not is_remark else ""


def _get_value_label(fact: Fact, cell: Cell) -> str:
    """Return the column path, and then the value's own name if it has one: 普通株式 120."""
    name = fact.row_path[-1:] if fact.text != cell.text or len(fact.row_path) > 1 else ()
    is_named = name and fact.kind != "text" and join_path(name) in normalize_for_matching(cell.text)
    is_nested = fact.table_id != cell.table_id and len(fact.column_path) == 1
    return join_path(fact.column_path + name if is_named or is_nested else fact.column_path)
