"""The public result records: frozen, typed, and comparable with `==`.

Records are stored as arrays, so the order of their fields is part of the Doc format
(`pipeline/store.py`): add new fields last, with a default.
"""

import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

import ufo_spacy

if TYPE_CHECKING:
    from pandas import DataFrame

Role = Literal["header", "attribute", "data", "metadata"]
ROLES: tuple[Role, ...] = ("header", "attribute", "data", "metadata")
Kind = Literal["number", "nil", "date", "text"]
Match = Literal["exact", "rounded", "difference", "ratio", "sum"]
Scope = Literal["consolidated", "non_consolidated"]
RowKind = Literal["remark", "header", "heading", "body"]


class Record(Struct, frozen=True, array_like=True, gc=False):
    """Base of everything that is stored on a Doc."""


class Cell(Record, frozen=True):
    """A table cell. A merged cell is stored once, at its top left corner.

    `text` is `doc.text[start:end]`, without the text of any table nested in the cell.
    `indent` is the left indent of the first line, in points.
    """

    cell_id: str
    table_id: str
    row: int
    col: int
    rowspan: int
    colspan: int
    text: str
    start: int
    end: int
    indent: float = 0.0
    role: Role | None = None
    score: float | None = None


class Fact(Record, frozen=True):
    """One value of a table, with its labels, unit and period.

    `item` is the name of a standard item. `entity` is the company that the table is about, if
    that is not the filer. `dimensions` are the `Axis=Member` pairs of the value's XBRL context,
    and null for an untagged value.
    """

    cell_id: str
    table_id: str
    section: tuple[str, ...]
    caption: str | None
    row_path: tuple[str, ...]
    column_path: tuple[str, ...]
    text: str
    kind: Kind
    value: Decimal | None = None
    date: datetime.date | None = None
    unit: str | None = None
    scale: int | None = None
    period_start: datetime.date | None = None
    period_end: datetime.date | None = None
    notes: tuple[str, ...] = ()
    concept: str | None = None
    xbrl_value: Decimal | None = None
    scope: Scope | None = None
    item: str | None = None
    entity: str | None = None
    is_total: bool | None = None
    dimensions: tuple[str, ...] | None = None


class HeaderCell(Record, frozen=True):
    """A column label over `colspan` columns from `col`.

    In a continuation table, `cell_id` can name a cell of an earlier table. `col` is always a
    column of the table that holds this record.
    """

    cell_id: str
    text: str
    col: int
    colspan: int


class TableHeader(Record, frozen=True):
    """Rows of column labels, and the `remarks` (title, unit, date) that apply to all columns."""

    rows: tuple[tuple[HeaderCell, ...], ...] = ()
    remarks: tuple[str, ...] = ()

    def get_labels(self, col: int) -> list[HeaderCell]:
        """Return the labels over column `col`, outermost first."""
        return [cell for row in self.rows for cell in row if 0 <= col - cell.col < cell.colspan]


class TableRow(Record, frozen=True):
    """A grid row in which at least one filled cell starts.

    `kind` is `remark` (a title, unit or date for all columns), `header` (column labels),
    `heading` (a label for the rows below, without values) or `body`. The other fields describe
    heading and body rows. `header_index` points into `TableStructure.headers`. `label_cells` are
    the ids of the row's labels, including those that span it from above. `parent_cells` are the
    ids of the labels that the row is nested under, outermost first, and `parents` their names.
    """

    index: int
    kind: RowKind
    header_index: int = 0
    label_cells: tuple[str, ...] = ()
    parent_cells: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    is_total: bool = False


class TableStructure(Record, frozen=True):
    """The row types, column headers and row hierarchy of a table.

    A table has several `headers` if column labels recur among its rows. `previous_table` is the
    id of the table before it, if at most a unit or a date separates them. `is_continuation` says
    that this table holds further rows of that one, as after a page break.
    """

    rows: tuple[TableRow, ...] = ()
    headers: tuple[TableHeader, ...] = ()
    previous_table: str | None = None
    is_continuation: bool = False


class Table(Record, frozen=True):
    """A table's cells, in reading order, and its facts.

    `parent` is the id of the cell that contains a nested table. `is_layout` marks a
    table that only positions text, such as a boxed unit note. `structure`, `scope` and
    `entity` are set together with the facts. A fact's labels can give it another scope.
    """

    table_id: str
    section: tuple[str, ...]
    caption: str | None
    n_rows: int
    n_cols: int
    cells: tuple[Cell, ...]
    start: int
    end: int
    parent: str | None = None
    is_layout: bool = False
    facts: tuple[Fact, ...] = ()
    structure: TableStructure | None = None
    scope: Scope | None = None
    entity: str | None = None

    def to_pandas(self, exact: bool = False) -> DataFrame:
        """Return the values in base units, indexed by row path and column path.

        Numbers are floats, or `Decimal`s if `exact`. A table without facts gives its text grid.
        """
        return ufo_spacy.table_frame(self, exact)

    def _repr_html_(self) -> str:
        return ufo_spacy.render(self)._repr_html_()


class Paragraph(Record, frozen=True):
    """A line of text outside every table."""

    text: str
    start: int
    end: int
    section: tuple[str, ...]
    is_heading: bool = False


class Filing(Record, frozen=True):
    """The filer and the reporting period. A field that the input does not state is null.

    `period_start` and `period_end` delimit the period reported on, which can be a half-year.
    """

    company: str | None = None
    edinet_code: str | None = None
    fiscal_year_start: datetime.date | None = None
    fiscal_year_end: datetime.date | None = None
    securities_code: str | None = None
    filing_date: datetime.date | None = None
    document_type: str | None = None
    accounting_standard: str | None = None
    is_amendment: bool | None = None
    period_start: datetime.date | None = None
    period_end: datetime.date | None = None


class Note(Record, frozen=True):
    """A note, and the ids of the cells that refer to it by `marker`, such as ※1 or (注)2.

    `text` is `doc.text[start:end]`.
    """

    note_id: str
    marker: str
    section: tuple[str, ...]
    text: str
    start: int
    end: int
    cell_ids: tuple[str, ...] = ()


class Report(Record, frozen=True):
    """The prose, tables and notes of one filing, each in reading order."""

    filing: Filing
    paragraphs: tuple[Paragraph, ...]
    tables: tuple[Table, ...]
    notes: tuple[Note, ...] = ()


class Link(Record, frozen=True):
    """A phrase and the ids of the cells that it refers to.

    `found` is false for a phrase that the input marked. `segments` are its parts between
    particles and brackets. `note_cells` carry the note marker that the phrase is.
    `tables` are the ids of the tables that it may refer to, each with its probability.
    """

    mark_id: str
    text: str
    start: int
    end: int
    found: bool = False
    segments: tuple[str, ...] = ()
    name_cells: tuple[str, ...] = ()
    value_cells: tuple[str, ...] = ()
    note_cells: tuple[str, ...] = ()
    score: float | None = None
    match: Match | None = None
    tables: tuple[tuple[str, float], ...] = ()
    sentence: str | None = None


class Chunk(Record, frozen=True):
    """A self-contained passage for retrieval, and the cells that it quotes."""

    chunk_id: str
    section: tuple[str, ...]
    text: str
    cell_ids: tuple[str, ...]
    company: str | None = None
    fiscal_year_end: datetime.date | None = None
    scope: Scope | None = None
