"""Assembles the collected pages of a filing into a `Layout`."""

import re
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from ufo_spacy.filings.collector import IMAGE_TAGS, Extent, PageCollector
from ufo_spacy.filings.contents import make_several_filings_error
from ufo_spacy.filings.ids import (
    CELL_IDS,
    MARK_ID,
    TABLE_IDS,
    UniqueIds,
    get_element_id,
    make_mark_id,
)
from ufo_spacy.filings.layout import CellTag, Layout, NumberTag, Region, TableTag, TextTag
from ufo_spacy.filings.text import VisibleText
from ufo_spacy.filings.xbrl import NUMBER_TAG, TEXT_TAG, XbrlHeader, parse_number, parse_scale

# HTML reads the leading digits of a span, whatever follows them, up to these maxima.
_SPAN = re.compile(r"\s*\+?0*([0-9]{1,9})")
_MAX_COLSPAN, _MAX_ROWSPAN = 1000, 65534
# The part of a file name that the pages of one XBRL instance share.
_INSTANCE_NAME = re.compile(r"(?:jp[a-z]{3}[0-9]{6}|ifrs|tse)-.*")


class LayoutBuilder:
    def __init__(self) -> None:
        self._layout = Layout("")
        self._texts: list[str] = []
        self._offset = 0
        self._make_mark_id_unique = UniqueIds()
        self._filer_ids: list[str] = []
        # For each XBRL instance, the ids under which its contexts are stored.
        self._context_ids: dict[str, dict[str, str]] = {}

    def add_page(self, name: str, page: PageCollector) -> None:
        text = VisibleText(page.parts, self._offset)
        self._layout.pages.append(Region(text.start, text.end, name))
        if text.text:
            self._texts.append(text.text)
            self._offset = text.end
        match = _INSTANCE_NAME.search(name)
        context_ids = self._context_ids.setdefault(match[0] if match else "", {})
        self._add_header(page.header, context_ids)
        self._add_tables(page, text)
        self._add_regions(page, text, context_ids)

    def to_layout(self) -> Layout:
        if len(edinet_codes := {name.partition("-")[0] for name in self._filer_ids}) > 1:
            raise make_several_filings_error(edinet_codes)
        if self._filer_ids:
            self._layout.hidden_facts.setdefault("identifier", self._filer_ids[0])
        return replace(self._layout, text="\n".join(self._texts))

    def _add_header(self, header: XbrlHeader, context_ids: dict[str, str]) -> None:
        layout = self._layout
        for context_id, context in header.contexts.items():
            # Context ids are unique only within an instance, and a filing can have several.
            is_conflict = layout.contexts.get(context_id, context) != context
            stored_id = f"{context_id}#{len(layout.pages)}" if is_conflict else context_id
            layout.contexts[stored_id], context_ids[context_id] = context, stored_id
        layout.units.update(header.units)
        # The first header is that of the main instance.
        layout.hidden_facts.update(header.facts | layout.hidden_facts)
        if header.filer_id:
            self._filer_ids.append(header.filer_id)

    def _add_regions(
        self, page: PageCollector, text: VisibleText, context_ids: dict[str, str]
    ) -> None:
        layout = self._layout
        extents = [extent for extent, _ in page.regions]
        cells = [cell or extent for extent, cell in page.regions]
        spans = zip(extents, *_find_spans(extents, text), *_find_spans(cells, text), strict=True)
        for extent, start, end, cell_start, cell_end in spans:
            attributes, tag = extent.attributes, extent.tag
            concept, context = attributes.get("name", ""), attributes.get("contextref")
            context = context and context_ids.get(context, context)
            if tag == NUMBER_TAG and cell_end > cell_start:
                # An empty tag has the offset of the next glyph, which can be the next cell's.
                if start == end:
                    start = end = min(start, cell_end - 1)
                scale, unit = parse_scale(attributes), attributes.get("unitref")
                value = parse_number(attributes, text.get_text(start, end), scale)
                layout.numbers.append(NumberTag(start, end, concept, value, scale, unit, context))
            elif tag == TEXT_TAG:
                layout.text_blocks.append(TextTag(start, end, concept, context))
            elif tag in IMAGE_TAGS:
                layout.images.append(Region(start, start, attributes.get("alt", "")))
            elif tag == "mark":
                mark_id = attributes.get(MARK_ID) or make_mark_id(start, end)
                layout.marks.append(Region(start, end, self._make_mark_id_unique(mark_id)))
            elif tag != NUMBER_TAG:
                layout.headings.append(Region(start, end, tag))

    def _add_tables(self, page: PageCollector, text: VisibleText) -> None:
        tables, base_index = page.tables, len(self._layout.tables)
        cells = [
            cell for table in tables for group in table.groups for row in group for cell in row
        ]
        firsts = [cell.first for cell in cells]
        indents = text.measure_indents(firsts, page.indent_indices, page.indent_changes)
        cell_tags = map(_make_cell_tag, cells, *_find_spans(cells, text), indents, strict=True)
        caption_spans = _find_spans([table.caption for table in tables if table.caption], text)
        captions = map(text.get_text, *caption_spans, strict=True)
        # Without its end tag, a table's element also contains the prose that follows it.
        lasts = [t.last_cell.last if t.last_cell else t.extent.first for t in tables]
        starts, ends = text.find_spans([table.extent.first for table in tables], lasts)
        self._layout.tables.extend(
            TableTag(
                start,
                end,
                table_id=get_element_id(table.extent.attributes, TABLE_IDS),
                groups=[
                    [list(islice(cell_tags, len(row))) for row in group]
                    for group in table.groups
                    if group
                ],
                caption=(next(captions) or None) if table.caption else None,
                parent=None if table.parent is None else base_index + table.parent,
            )
            for table, start, end in zip(tables, starts, ends, strict=True)
        )


def _find_spans(extents: list[Extent], text: VisibleText) -> tuple[list[int], list[int]]:
    return text.find_spans([e.first for e in extents], [e.last for e in extents])


def _make_cell_tag(cell: Extent, start: int, end: int, indent: float) -> CellTag:
    indent = indent if end > start else 0.0
    if not (attributes := cell.attributes):
        return CellTag(start, end, None, 1, 1, indent)
    rowspan, colspan = _parse_spans(attributes.get("rowspan", ""), attributes.get("colspan", ""))
    return CellTag(start, end, get_element_id(attributes, CELL_IDS), rowspan, colspan, indent)


@lru_cache(maxsize=256)
def _parse_spans(*values: str) -> tuple[int, int]:
    rowspan, colspan = (int(match[1]) if match else 1 for match in map(_SPAN.match, values))
    return min(rowspan, _MAX_ROWSPAN), min(colspan, _MAX_COLSPAN) or 1
