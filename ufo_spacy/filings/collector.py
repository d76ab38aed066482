"""Collects the text and the structure of one page from parser events."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.ids import CELL_IDS
from ufo_spacy.filings.limits import MAX_ATTRIBUTES, MAX_ELEMENT_DEPTH, MAX_TABLE_DEPTH
from ufo_spacy.filings.style import HEADING_TAGS, TABLE_TAGS, Style, compute_style
from ufo_spacy.filings.stylesheets import StyleSheet
from ufo_spacy.filings.text import DIGIT_SEPARATOR, LINE_BREAK, raise_note_marker
from ufo_spacy.filings.tree import END_TAG
from ufo_spacy.filings.xbrl import HEADER_TAGS, NUMBER_TAG, TEXT_TAG, XbrlHeader

type Attributes = Mapping[str, str]

IMAGE_TAGS = frozenset(["img", "svg", "object"])
_CELL_ATTRIBUTES = frozenset([*CELL_IDS, "rowspan", "colspan"])
_NO_ATTRIBUTES: Attributes = {}
_ROW_GROUP_TAGS = frozenset(["thead", "tbody", "tfoot"])
_REGION_TAGS = HEADING_TAGS | IMAGE_TAGS | {"mark", NUMBER_TAG, TEXT_TAG}
_TRACKED_TAGS = TABLE_TAGS | _REGION_TAGS | {"html", END_TAG}


class Extent(Struct, gc=False):
    """An element that covers `parts[first:last]`. `last` is -1 while it is open."""

    tag: str
    attributes: Attributes
    first: int
    last: int = -1


@dataclass(slots=True)
class TableExtent:
    """`parent` is an index into the page's tables."""

    extent: Extent
    parent: int | None
    groups: list[list[list[Extent]]] = field(default_factory=lambda: [[]])
    caption: Extent | None = None
    open_row: list[Extent] | None = None
    open_cell: Extent | None = None
    last_cell: Extent | None = None


class PageCollector:
    """An lxml parser target that appends text nodes to `parts`, and records each element's range.

    libxml2 nests a cell in one whose end tag is missing, so rows and cells are tracked here as
    in a browser: each one that opens closes the previous one.
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        # The parser calls this without a Python frame. Hidden text is removed afterwards.
        self.data = self.parts.append
        self.tables: list[TableExtent] = []
        # Headings, images, marks and XBRL tags, each with the cell that contains it.
        self.regions: list[tuple[Extent, Extent | None]] = []
        # The change of the indent, in points, at each index into `parts`.
        self.indent_indices: list[int] = []
        self.indent_changes: list[float] = []
        self.header = XbrlHeader()
        self.style_sheets: list[StyleSheet] = []
        self.frame_urls: list[str] = []
        self.has_irregular_markup = False
        self.has_end = self.ends_in_table = False
        self.unclosed_cell_text = ""
        self._stack: list[tuple[Style, Extent | None, int]] = []
        self._undisplayed_stack: list[tuple[Attributes, int]] = []
        self._visibility_stack = [True]
        self._visibility_start = 0
        self._open_tables: list[tuple[int, TableExtent]] = []
        self._table: TableExtent | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        parts = self.parts
        if attribute_count := len(attributes):
            css, has_hidden_attribute = attributes.get("style", ""), "hidden" in attributes
            if attribute_count > MAX_ATTRIBUTES:
                raise ReadError(f"a tag has more than {MAX_ATTRIBUTES} attributes")
        else:
            attributes, css, has_hidden_attribute = _NO_ATTRIBUTES, "", False
        style = compute_style(tag, css, has_hidden_attribute)
        if self._undisplayed_stack or not style.is_displayed:
            self._undisplayed_stack.append((attributes, len(parts)))
            _validate_depth(len(self._undisplayed_stack) + len(self._stack))
            return
        if style.boundary:
            parts.append(style.boundary)
        first = len(parts)
        extent = None
        if tag in _TRACKED_TAGS:
            extent = self._open_extent(Extent(tag, attributes, first))
        elif ":" in tag and not tag.startswith("ix:"):
            self.has_irregular_markup = True
        if style.indent:
            self.indent_indices.append(first)
            self.indent_changes.append(style.indent)
        if style.is_visible is not None:
            self._erase_invisible_text()
            self._visibility_stack.append(style.is_visible)
        self._stack.append((style, extent, first))
        if len(self._stack) > MAX_ELEMENT_DEPTH:
            _validate_depth(len(self._stack))

    def end(self, tag: str) -> None:
        if self._undisplayed_stack:
            self._end_undisplayed_element(tag)
            return
        style, extent, first = self._stack.pop()
        if extent and extent.last < 0:
            self._close_extent(extent)
        if style.indent:
            self.indent_indices.append(len(self.parts))
            self.indent_changes.append(-style.indent)
        if style.is_visible is not None:
            self._erase_invisible_text()
            self._visibility_stack.pop()
        if style.is_superscript:
            raise_note_marker(self.parts, first)
        if style.boundary:
            self.parts.append(style.boundary)

    def comment(self, text: str) -> None:
        # The HTML parser reports a CDATA section as a comment.
        self.has_irregular_markup |= text.startswith("[CDATA[")

    def close(self) -> None:
        """lxml requires this method."""

    def release_memory(self) -> None:
        """Discard what was collected. A reference cycle in lxml's parser keeps its target alive."""
        for items in (self.parts, self.tables, self.regions, self.indent_indices):
            items.clear()

    def _end_undisplayed_element(self, tag: str) -> None:
        attributes, first = self._undisplayed_stack.pop()
        if tag in HEADER_TAGS:
            self.header.add_element(tag, attributes, "".join(self.parts[first:]).strip())
        elif tag == "style":
            css = "".join(self.parts[first:])
            self.style_sheets.append(StyleSheet(css, attributes.get("media", "")))
        elif tag in ("frame", "iframe") and "src" in attributes:
            self.frame_urls.append(attributes["src"])
        elif self._undisplayed_stack:
            return
        del self.parts[first:]

    def _erase_invisible_text(self) -> None:
        """Erase the text since the last change of visibility, if it was invisible."""
        if not self._visibility_stack[-1]:
            for index in range(self._visibility_start, len(self.parts)):
                if self.parts[index] not in (LINE_BREAK, DIGIT_SEPARATOR):
                    self.parts[index] = ""
        self._visibility_start = len(self.parts)

    def _open_extent(self, extent: Extent) -> Extent:
        tag, table = extent.tag, self._table
        if tag in _REGION_TAGS:
            self.regions.append((extent, table.open_cell if table else None))
        elif tag == "table":
            self._open_table(extent)
        elif tag not in TABLE_TAGS:
            self.header.add_namespaces(extent.attributes)
            self.has_end, self.ends_in_table = tag == END_TAG, table is not None
            if table and table.open_cell:
                self.unclosed_cell_text = "".join(self.parts[table.open_cell.first :])
        elif table is None:
            self.has_irregular_markup = True
        else:
            if table.open_cell:
                self._close_extent(table.open_cell)
            if tag == "tr":
                _open_row(table)
            elif tag == "caption":
                table.caption = table.open_cell = table.last_cell = extent
            elif tag in _ROW_GROUP_TAGS:
                self.has_irregular_markup |= tag == "tfoot"
                table.groups.append([])
                table.open_row = None
            else:
                if _CELL_ATTRIBUTES.isdisjoint(extent.attributes):
                    extent.attributes = _NO_ATTRIBUTES
                (_open_row(table) if table.open_row is None else table.open_row).append(extent)
                table.open_cell = table.last_cell = extent
        return extent

    def _open_table(self, extent: Extent) -> None:
        # A table nests only in a cell. Anywhere else, it closes the open one.
        if self._table and not self._table.open_cell:
            self._close_extent(self._table.extent)
        if len(self._open_tables) == MAX_TABLE_DEPTH:
            raise ReadError(f"tables are nested more than {MAX_TABLE_DEPTH} deep")
        self._table = TableExtent(extent, self._open_tables[-1][0] if self._table else None)
        self._open_tables.append((len(self.tables), self._table))
        self.tables.append(self._table)

    def _close_extent(self, extent: Extent) -> None:
        extent.last = len(self.parts)
        if (table := self._table) is None:
            return
        if extent is table.open_cell:
            table.open_cell = None
        elif extent.tag == "tr":
            table.open_row = None
        elif extent is table.extent:
            self._open_tables.pop()
            self._table = self._open_tables[-1][1] if self._open_tables else None
        elif extent.tag in _ROW_GROUP_TAGS:
            table.groups.append([])


def _open_row(table: TableExtent) -> list[Extent]:
    table.open_row = []
    table.groups[-1].append(table.open_row)
    return table.open_row


def _validate_depth(depth: int) -> None:
    if depth > MAX_ELEMENT_DEPTH:
        raise ReadError(f"elements are nested too deep: more than {MAX_ELEMENT_DEPTH:,} levels")
