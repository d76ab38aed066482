"""Renders a report's paragraphs and tables as HTML. All text from the filing is escaped."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ufo_spacy.filings.layout import Region
from ufo_spacy.output.viewer.table_layout import TableLayout
from ufo_spacy.records import Cell, Paragraph, Table

_OUTLINE_DEPTH = 5
# Their labels come from the style sheet, so that the report's text contains only the filing's.
_TABLE_TOOLS = '<div class="tools" lang="en">{}</div>'.format(
    "".join(
        f'<button data-action="{action}" aria-label="{label}"></button>'
        for action, label in {"link": "Link", "copy": "Copy", "csv": "CSV"}.items()
    )
)


class InlineElement(NamedTuple):
    """An element around the characters from `start` to `end`. `attributes` is HTML."""

    start: int
    end: int
    tag: str
    attributes: str


def get_paragraph_address(paragraph: Paragraph) -> str:
    return f"{'h' if paragraph.is_heading else 'p'}{paragraph.start}"


class ReportMarkup:
    """Cells and tables are identified by their index. Later `elements` cover earlier ones."""

    def __init__(
        self,
        text: str,
        paragraphs: Sequence[Paragraph],
        tables: Sequence[Table],
        elements: Sequence[InlineElement] = (),
        images: Sequence[Region] = (),
    ) -> None:
        self._text, self._paragraphs, self._elements = text, paragraphs, elements
        cells = (cell for table in tables for cell in table.cells)
        self.cell_indices = {cell.cell_id: index for index, cell in enumerate(cells)}
        self._table_indices = {table.table_id: index for index, table in enumerate(tables)}
        self._tables_by_parent: defaultdict[str | None, list[Table]] = defaultdict(list)
        for table in tables:
            if table.end > table.start:
                parent = table.parent if table.parent in self.cell_indices else None
                self._tables_by_parent[parent].append(table)
        self._images = images
        self._element_by_offset = np.full(len(text), -1, dtype=np.int32)
        for index, element in enumerate(elements):
            self._element_by_offset[element.start : element.end] = index
        self._boundaries: list[int] = (
            np.flatnonzero(np.diff(self._element_by_offset)) + 1
        ).tolist()

    def render_outline(self) -> str:
        return "".join(
            f'<a href="#{get_paragraph_address(heading)}" class="depth-{len(heading.section)}">'
            f"{escape(heading.text)}</a>"
            for heading in self._paragraphs
            if heading.is_heading and len(heading.section) <= _OUTLINE_DEPTH
        )

    def render_body(self) -> str:
        """Start a section at each heading, so that the browser lays out only the visible ones."""
        blocks: list[Region | Paragraph | Table] = [*self._images, *self._paragraphs]
        parts = []
        for block in sorted(blocks + self._tables_by_parent[None], key=lambda block: block.start):
            if isinstance(block, Region):
                label = escape(" ".join(filter(None, ["Image not shown", block.name])))
                parts.append(f'<div class="image" role="img" aria-label="{label}"></div>')
            elif isinstance(block, Table):
                parts.append(self._render_table(block, is_nested=False)[0])
            else:
                tag = f"h{min(len(block.section) + 1, 6)}" if block.is_heading else "p"
                content = self._render_text(block.start, block.end)
                parts += ["</section><section>"] * block.is_heading
                parts.append(f'<{tag} id="{get_paragraph_address(block)}">{content}</{tag}>')
        return "<section>" + "\n".join(parts) + "</section>"

    def _render_text(self, start: int, end: int) -> str:
        if start >= end:
            return ""
        boundaries = self._boundaries
        inner = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        parts = []
        for first, last in pairwise([start, *inner, end]):
            html = escape(self._text[first:last])
            if (index := self._element_by_offset.item(first)) >= 0:
                _, _, tag, attributes = self._elements[index]
                html = f"<{tag} {attributes}>{html}</{tag}>"
            parts.append(html)
        return "".join(parts)

    def _render_table(self, table: Table, *, is_nested: bool) -> tuple[str, float]:
        """Return the HTML, and the table's minimum width in em."""
        layout = TableLayout(table)
        rows: list[list[str]] = [[] for _ in range(table.n_rows)]
        for cell in table.cells:
            content, nested_width = self._render_cell_content(cell)
            layout.require_width(cell, nested_width)
            attributes = "".join(_iterate_attributes(cell, layout))
            index = self.cell_indices[cell.cell_id]
            rows[cell.row].append(f'<td data-cell="{index}"{attributes}>{content}</td>')
        # A `<caption>` is inside the table. Any other caption is a paragraph before it.
        caption = self._text[table.start : table.cells[0].start].strip() if table.cells else ""
        width = layout.compute_width()
        html = (
            _TABLE_TOOLS * (not table.is_layout and not is_nested)
            + f'<div class="{"layout" if table.is_layout else "grid"}"'
            + f' data-table="{self._table_indices[table.table_id]}">'
            + f'<table style="--width:{width:.1f}">'
            + (f"<caption>{escape(caption)}</caption>" if caption else "")
            + "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
            + "</table></div>"
        )
        return html, width

    def _render_cell_content(self, cell: Cell) -> tuple[str, float]:
        """Return the HTML, and the width of the widest table that is nested in `cell`."""
        if not self._text:
            return escape(cell.text), 0
        parts, offset, nested_width = [], cell.start, 0.0
        for table in self._tables_by_parent.get(cell.cell_id, ()):
            html, width = self._render_table(table, is_nested=True)
            parts += [self._render_text(offset, table.start).strip(), html]
            offset, nested_width = table.end, max(nested_width, width)
        return "".join([*parts, self._render_text(offset, cell.end).strip()]), nested_width


def _iterate_attributes(cell: Cell, layout: TableLayout) -> Iterator[str]:
    if cell.rowspan > 1:
        yield f' rowspan="{cell.rowspan}"'
    if cell.colspan > 1:
        yield f' colspan="{cell.colspan}"'
    if cell.end > cell.start:
        yield f' class="{cell.role or ""} {layout.classes[cell.cell_id]}"'
    if indent := layout.indents.get(cell.cell_id):
        yield f' style="--indent:{indent:.1f}em"'
