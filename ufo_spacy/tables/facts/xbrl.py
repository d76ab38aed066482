"""Attaches inline-XBRL tags to the facts that display them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from ufo_spacy.filings.layout import Layout, NumberTag, TextTag
from ufo_spacy.records import Cell, Fact, Table

_GET_START = attrgetter("start")


def attach_tags(table: Table, layout: Layout) -> Table:
    """Set the concept, value, period and dimensions of each tag on its fact.

    A fact that contains several tagged numbers, such as a range, is none of them. It is followed
    by a text fact for each.
    """
    if not (layout.numbers or layout.text_blocks):
        return table
    number_tags: dict[int | None, list[NumberTag]] = {}
    for tag, index in match_tags(table, layout):
        # Nested tags give one number several concepts. The outermost is kept.
        if index not in number_tags:
            number_tags[index] = [tag]
        elif number_tags[index][-1].start != tag.start:
            number_tags[index].append(tag)
    text_tags = dict(_match_text_tags(table, layout))
    if not (number_tags or text_tags):
        return table
    facts = []
    for index, fact in enumerate(table.facts):
        tags = number_tags.get(index, ())
        if len(tags) == 1:
            facts.append(_apply_tag(fact, tags[0], layout))
            continue
        facts.append(_apply_tag(fact, text_tags[index], layout) if index in text_tags else fact)
        for tag in tags:
            text = layout.text[tag.start : tag.end]
            part = replace(
                fact, text=text, kind="text", value=None, date=None, unit=None, scale=None
            )
            facts.append(_apply_tag(part, tag, layout))
    return replace(table, facts=tuple(facts))


def find_table_tags[Tag: (NumberTag, TextTag)](table: Table, tags: list[Tag]) -> list[Tag]:
    first = bisect_left(tags, table.start, key=_GET_START)
    return tags[first : bisect_left(tags, table.end, key=_GET_START)]


def find_tagged_cells(table: Table, layout: Layout) -> list[Cell]:
    tags = [tag for tag in find_table_tags(table, layout.numbers) if tag.end > tag.start]
    return [cell for cell, _, _ in _group_by_cell(table, tags)]


def match_tags(table: Table, layout: Layout) -> Iterator[tuple[NumberTag, int | None]]:
    """Yield each number tag in the table's own cells, and the index of its fact if it has one."""
    for cell, tags, indices in _group_by_cell(table, find_table_tags(table, layout.numbers)):
        if len(tags) == len(indices) == 1 and tags[0].end > tags[0].start:
            yield tags[0], indices[0]  # Most cells are this simple.
            continue
        matches = _match_by_offset(table, cell, [t for t in tags if t.end > t.start], indices)
        yield from matches
        if empty_tags := [tag for tag in tags if tag.end == tag.start]:
            # A nil tag is empty, and stands before or after its dash, so only its order counts.
            matched = {index for _, index in matches}
            nils = [i for i in indices if table.facts[i].kind == "nil" and i not in matched]
            if len(nils) in (1, len(empty_tags)):
                yield from zip(empty_tags, nils, strict=False)


def _match_text_tags(table: Table, layout: Layout) -> Iterator[tuple[int, TextTag]]:
    """Yield the index of each fact that has exactly one text tag, and that tag."""
    tags = [tag for tag in find_table_tags(table, layout.text_blocks) if tag.end > tag.start]
    for cell, cell_tags, indices in _group_by_cell(table, tags):
        inner_tags = [tag for tag in cell_tags if tag.end <= cell.end]
        if [(tag.start, tag.end) for tag in inner_tags] == [(cell.start, cell.end)]:
            yield from ((index, inner_tags[0]) for index in indices)
            continue
        tags_by_index: defaultdict[int | None, list[TextTag]] = defaultdict(list)
        for tag, index in _match_by_offset(table, cell, inner_tags, indices):
            tags_by_index[index].append(tag)
        for index in indices:
            # A text tag on a part of a number is its unit or its label.
            if len(tags_by_index[index]) == 1 and table.facts[index].kind != "number":
                yield index, tags_by_index[index][0]


def _group_by_cell[Tag: (NumberTag, TextTag)](
    table: Table, tags: list[Tag]
) -> Iterator[tuple[Cell, list[Tag], list[int]]]:
    """Yield each cell in which a tag starts, with those tags and the indices of its facts."""
    if not tags:
        return
    fact_indices: defaultdict[str, list[int]] = defaultdict(list)
    for index, fact in enumerate(table.facts):
        fact_indices[fact.cell_id].append(index)
    starts = [tag.start for tag in tags]
    for cell in table.cells:
        # The tags in a cell that contains a table belong to that table.
        if not 0 < len(cell.text) == cell.end - cell.start:
            continue
        first, last = bisect_left(starts, cell.start), bisect_left(starts, cell.end)
        if last > first:
            yield cell, tags[first:last], fact_indices[cell.cell_id]


def _match_by_offset[Tag: (NumberTag, TextTag)](
    table: Table, cell: Cell, tags: list[Tag], indices: list[int]
) -> list[tuple[Tag, int | None]]:
    """Pair each tag with the first of the cell's facts `indices` that ends after its start."""
    if len(indices) < 2:
        return [(tag, indices[0] if indices else None) for tag in tags]
    ends, offset = [], 0
    for index in indices[:-1]:
        text = table.facts[index].text
        if (start := cell.text.find(text, offset)) >= 0:
            offset = start + len(text)
        ends.append(cell.start + offset)
    return [(tag, indices[bisect_right(ends, tag.start)]) for tag in tags]


def _apply_tag(fact: Fact, tag: NumberTag | TextTag, layout: Layout) -> Fact:
    concept, value = (tag.concept, tag.value) if isinstance(tag, NumberTag) else (tag.name, None)
    if (context := layout.contexts.get(tag.context or "")) is None:
        return replace(fact, concept=concept, xbrl_value=value)
    return replace(
        fact,
        concept=concept,
        xbrl_value=value,
        period_start=context.start,
        period_end=context.end,
        dimensions=context.dimensions,
    )
