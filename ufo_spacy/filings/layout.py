"""A filing's visible text, and its structure by character offset.

A layout contains no gold label, so no model can read one. It is stored on the Doc as arrays:
add new fields last, with a default.
"""

import datetime
from decimal import Decimal

from ufo_spacy.records import Record


class Region(Record, frozen=True):
    """A named range of the text."""

    start: int
    end: int
    name: str


class TextTag(Region, frozen=True):
    """An inline-XBRL text fact (`ix:nonNumeric`). `name` is its concept."""

    context: str | None = None


class CellTag(Record, frozen=True):
    """A `<td>` or `<th>`, with its spans as written (rowspan 0 extends to the group's end)."""

    start: int
    end: int
    cell_id: str | None
    rowspan: int
    colspan: int
    indent: float


type RowGroup = list[list[CellTag]]


class TableTag(Record, frozen=True):
    """A `<table>`: its `<thead>` and `<tbody>` groups, each a list of rows.

    `parent` is the index of the table that it is nested in.
    """

    start: int
    end: int
    table_id: str | None
    groups: list[RowGroup]
    caption: str | None
    parent: int | None


class NumberTag(Record, frozen=True):
    """An inline-XBRL number. `value` includes the tag's scale and sign, and is null for a nil."""

    start: int
    end: int
    concept: str
    value: Decimal | None
    scale: int
    unit: str | None
    context: str | None


class XbrlContext(Record, frozen=True):
    """An XBRL context. An instant has no `start`. `dimensions` are `Axis=Member` pairs."""

    start: datetime.date | None
    end: datetime.date
    dimensions: tuple[str, ...] = ()


class Layout(Record, frozen=True):
    """A filing's visible text, one line per block, and the offsets of its elements.

    The name of a page is its file name, of a heading its tag, and of a mark its id. `contexts`
    are keyed by the `context` of `numbers` and `text_blocks`. `hidden_facts` has the XBRL
    header's facts by local name, such as `EDINETCodeDEI`. `units` maps the `unit` of `numbers`
    to its measure: `JPY`, `shares`, `pure` or a quotient such as `JPY/shares`. An image is an
    empty region at the text that follows it, named by its `alt` text.
    """

    text: str
    pages: list[Region] = []
    headings: list[Region] = []
    tables: list[TableTag] = []
    marks: list[Region] = []
    text_blocks: list[TextTag] = []
    numbers: list[NumberTag] = []
    contexts: dict[str, XbrlContext] = {}
    hidden_facts: dict[str, str] = {}
    units: dict[str, str] = {}
    images: list[Region] = []
