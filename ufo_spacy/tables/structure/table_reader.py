"""Reads a table's rows in order, and maintains its header, which an earlier table can supply."""

import re
from functools import cached_property

from msgspec.structs import replace

from ufo_spacy.document.captions import is_dateline, parse_title
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.records import TableRow
from ufo_spacy.tables.structure.column_headers import ColumnHeader
from ufo_spacy.tables.structure.column_splits import TablePart, inherit_spanning_labels
from ufo_spacy.tables.structure.header_paths import PathResolver
from ufo_spacy.tables.structure.row_hierarchy import RowHierarchy
from ufo_spacy.tables.structure.rows import ParsedCell, Row, has_column_labels

# A corner cell can name what the whole table measures: an amount, a cost, a balance, a count.
# In brackets, it can also name a kind of affiliate (会社), of asset or of settlement (決済型).
_MEASURE = re.compile(
    r"\W?(?:.*(?:価額|累計額|原価|残高|収益|利益|現在価値|引当金)|売上高|(?:金融)?(?:資産|負債)"
    r"|.{2,}(?:契約|会員|件|台)数)[:)>\]〕】]?|[(<\[〔].*(?:[子連用]会社|決済型|債権|証券)[)>\]〕]"
)


class TableReader:
    """Reads the classified `rows` of one table, and passes its body rows to `paths`.

    `title` is the title in a row above the header.
    """

    def __init__(self, rows: list[Row], column_count: int) -> None:
        self.rows, self.column_count = rows, column_count
        self.paths = PathResolver(rows)
        self.title: str | None = None
        self.is_continuation = False
        self._first_header = self.paths.header
        self._earlier_names: frozenset[str] = frozenset()

    @cached_property
    def _numeric_cells(self) -> list[ParsedCell]:
        return _sample_numeric_columns(self.rows)

    @property
    def _part(self) -> TablePart:
        return TablePart(self.rows, self._first_header, self._numeric_cells, self._earlier_names)

    @property
    def has_split_columns(self) -> bool:
        """Whether an innermost column label is over two adjacent columns of numbers."""
        labels = [e for row in self.paths.header.rows[-1:] for e in row if e.stop - e.col > 1]
        cols = {cell.col for cell in self._numeric_cells} if labels else set()
        return any(len(cols.intersection(range(e.col, e.stop))) > 1 for e in labels)

    def read_rows(self, previous: TableReader | None, has_lead_in: bool) -> None:
        """Read all rows. `previous` has read a table that this one may continue.

        `has_lead_in` says that text, such as a unit note, separates the two.
        """
        if previous and not has_column_labels(self.rows):
            self._inherit_header(previous)
        header_rows: list[Row] = []
        for row in self.rows:
            if row.kind != "body":
                header_rows.append(row)
                self.paths.row_records.append(TableRow(row.entries[0].cell.row, row.kind))
                continue
            if header_rows:
                self._update_header(header_rows)
                header_rows = []
                if not self.paths.value_cells:
                    self._complete_first_header(previous, has_lead_in)
            self.paths.add_body_row(row)
        if header_rows:
            self._update_header(header_rows)

    def inherit_periods(self, previous: TableReader) -> None:
        """Reuse the header of `previous` if it only names periods and this table has no header."""
        if has_column_labels(self.rows):
            return
        cells = [cell for cell in previous._numeric_cells if not previous._is_note_number(cell)]
        if not 1 < len(cells) == len(self._numeric_cells):
            return
        rows = [
            row for row in previous.paths.header.rows if all(is_dateline(e.text) for e in row[-2:])
        ]
        if rows and len(rows) == len(previous.paths.header.rows):
            pairs = zip(cells, self._numeric_cells, strict=True)
            self.paths.header = ColumnHeader(rows).remap_columns(pairs)

    def _is_note_number(self, cell: ParsedCell) -> bool:
        return any(label.text.startswith("注") for label in self.paths.header.get_labels(cell))

    def _complete_first_header(self, previous: TableReader | None, has_lead_in: bool) -> None:
        """Inherit the open headings or the spanning labels, if the table continues `previous`."""
        self._first_header = self.paths.header
        if previous and self.paths.header.has_same_labels(previous.paths.header):
            self.is_continuation = (
                self.paths.header.get_texts() == previous.paths.header.get_texts()
            )
            if self.is_continuation:
                self._inherit_headings(previous)
        elif previous and not has_lead_in:
            part = inherit_spanning_labels(self._part, previous._part)
            self.paths.header = self._first_header = part.header
            self._earlier_names = part.earlier_names

    def _inherit_header(self, previous: TableReader) -> None:
        """Inherit the header by column index, or at another width by the order of the numbers."""
        if previous.column_count == self.column_count:
            self.paths.header = previous.paths.header
        elif len(previous._numeric_cells) == len(self._numeric_cells) > 0:
            pairs = zip(previous._numeric_cells, self._numeric_cells, strict=True)
            self.paths.header = previous.paths.header.remap_columns(pairs)
        else:
            return
        self.is_continuation = True
        self._inherit_headings(previous)

    def _inherit_headings(self, previous: TableReader) -> None:
        """Keep the title and the open headings, unless this table starts its rows anew."""
        labels = _get_first_labels(self.rows)
        if self.title is None and (not labels or labels != _get_first_labels(previous.rows)):
            self.paths.hierarchy, self.title = previous.paths.hierarchy, previous.title

    def _update_header(self, block: list[Row]) -> None:
        """Apply a block of header and remark rows. New column labels restart the hierarchy."""
        if not self.paths.header.rows:
            remarks = (e.text for row in block if row.kind == "remark" for e in row.entries)
            self.title = next(filter(None, map(parse_title, remarks)), None)
        if has_column_labels(block):
            corners = (
                e for row in block if row.kind == "header" for e in row.entries if e.is_corner
            )
            names = (replace(corner, text=parse_label(corner.text).name) for corner in corners)
            self.paths.hierarchy = RowHierarchy(
                next((e for e in names if _MEASURE.fullmatch(e.text)), None)
            )
        self.paths.header = self.paths.header.update_rows(block)


def _get_first_labels(rows: list[Row]) -> list[str]:
    entries = next((row.entries for row in rows if row.kind == "body"), [])
    return [entry.text for entry in entries if entry.is_label]


def _sample_numeric_columns(rows: list[Row]) -> list[ParsedCell]:
    """Return one cell of each column of values or of note numbers, from left to right."""
    cell_by_col = {
        entry.col: entry
        for row in rows
        for entry in row.entries
        if (form := entry.content.form) == "values"
        or (form == "notes" and entry.text[:1].isdigit())
    }
    return [cell_by_col[col] for col in sorted(cell_by_col)]
