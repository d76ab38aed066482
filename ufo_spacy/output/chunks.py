"""Chunks for retrieval: prose by section and tables by whole rows, each with its context."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ufo_spacy.output import DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE
from ufo_spacy.output.flat_table import PATH_SEPARATOR, FlatRow, FlatTable, flatten_table
from ufo_spacy.output.labels import format_filer
from ufo_spacy.records import Chunk, Paragraph, Table
from ufo_spacy.tables.facts.scope import ScopeResolver

if TYPE_CHECKING:
    from spacy.tokens import Doc

_MAX_LEAD_IN_LENGTH = 60
# 。 is the Japanese full stop.
_SENTENCE = re.compile(r"[^。]+。?|。")


class _Line(NamedTuple):
    """A paragraph or a table row. For a row, `split_cells()` gives one labelled line per cell."""

    text: str
    cell_ids: tuple[str, ...] = ()
    label: str = ""
    split_cells: Callable[[], list[_Line]] = list


class _Block(NamedTuple):
    """`lines` of prose or of one `table`. Each chunk repeats the `context` and the `header`."""

    lines: list[_Line]
    context: tuple[str, ...] = ()
    header: _Line = _Line("")
    table: Table | None = None


def make_chunks(doc: Doc, size: int = DEFAULT_CHUNK_SIZE) -> list[Chunk]:
    """Split the report into chunks of at most `size` characters, in reading order."""
    # Imported on use, so that a process that only schedules or reads exports needs no spaCy.
    from ufo_spacy.pipeline import store

    if size < MIN_CHUNK_SIZE:
        raise ValueError(f"size must be at least {MIN_CHUNK_SIZE}, got {size}.")
    if not store.is_done(doc, "tables"):
        return []
    filing = doc._.ufo_filing
    scopes = ScopeResolver(store.get_report(doc), store.get_layout(doc).text)
    cell_scopes = {fact.cell_id: fact.scope for fact in doc._.ufo_facts}
    chunks: list[Chunk] = []
    for section, items in groupby(list_items(doc), lambda item: item.section):
        for block in _build_blocks(items):
            context = [format_filer(filing), PATH_SEPARATOR.join(section), *block.context]
            block_scope = block.table.scope if block.table else scopes.get_section_scope(section)
            for lines in _pack_block(block, "\n".join(filter(None, context)), size):
                cell_ids = tuple(dict.fromkeys(_list_cell_ids(lines)))
                # A table can have a consolidated and a non-consolidated column.
                value_scopes = {cell_scopes[key] for key in cell_ids if key in cell_scopes}
                scope, *other_scopes = value_scopes or [block_scope]
                chunk = Chunk(
                    chunk_id=f"c{len(chunks)}",
                    section=section,
                    text="\n".join(line.text for line in lines if line.text),
                    cell_ids=cell_ids,
                    company=filing.company,
                    fiscal_year_end=filing.fiscal_year_end,
                    scope=None if other_scopes else scope,
                )
                chunks.append(chunk)
    return chunks


def list_items(doc: Doc) -> list[Paragraph | Table]:
    """Return the paragraphs and tables of `doc` in reading order."""
    return sorted([*doc._.ufo_paragraphs, *doc._.ufo_tables], key=lambda item: item.start)


def _list_cell_ids(lines: Iterable[_Line]) -> list[str]:
    return [cell_id for line in lines for cell_id in line.cell_ids]


def _build_blocks(items: Iterable[Paragraph | Table]) -> Iterator[_Block]:
    prose: list[_Line] = []
    for item in items:
        if isinstance(item, Paragraph):
            prose += [] if item.is_heading else [_Line(item.text)]
        elif item.is_layout:
            prose += [_Line(cell.text, (cell.cell_id,)) for cell in item.cells if cell.text]
        elif flat_tables := list(flatten_table(item)):
            lead_in = _pop_lead_in(prose)
            yield _Block(prose)
            yield from (_build_table_block(item, flat, lead_in) for flat in flat_tables)
            prose = []
    yield _Block(prose)


def _pop_lead_in(prose: list[_Line]) -> list[_Line]:
    """Remove and return the short lines directly above a table, such as its date or unit."""
    lines: list[_Line] = []
    remaining = _MAX_LEAD_IN_LENGTH
    while (
        prose and "。" not in prose[-1].text and (remaining := remaining - len(prose[-1].text)) >= 0
    ):
        lines.insert(0, prose.pop())
    return lines


def _build_table_block(table: Table, flat: FlatTable, lead_in: list[_Line]) -> _Block:
    header_text = " | ".join(flat.column_names) if any(flat.column_names) else ""
    lines = [
        _Line(
            " | ".join(row.texts),
            tuple(filter(None, row.cell_ids)),
            split_cells=partial(_split_row, row, flat.column_names),
        )
        for row in flat.rows
    ]
    context = tuple(dict.fromkeys([*(line.text for line in lead_in), *flat.context]))
    header = _Line(header_text, (*_list_cell_ids(lead_in), *flat.header_cell_ids))
    return _Block(lines, context, header, table)


def _split_row(row: FlatRow, column_names: list[str]) -> list[_Line]:
    labels = (" / ".join(filter(None, [*row.path, name])) for name in column_names)
    return [
        _Line(text, (cell_id,), label and f"{label}: ")
        for text, cell_id, label in zip(row.texts, row.cell_ids, labels, strict=True)
        if cell_id
    ]


def _pack_block(block: _Block, context: str, size: int) -> Iterator[list[_Line]]:
    """Yield the lines of each chunk. A line that does not fit in one chunk is split."""
    capacity = size - len(context) - len(block.header.text) - 2
    body = block.lines
    if capacity < size // 2 and all(len(line.text) > capacity for line in body):
        # No chunk will contain the whole context, so it is also written once as body text.
        body = [*map(_Line, block.context), block.header, *body]
        capacity = -1
    for fits, lines in groupby(body, lambda line: len(line.text) <= capacity):
        if fits:
            for group in _group_lines(lines, capacity):
                yield [_Line(context), block.header, *group]
            continue
        short_context = _truncate_middle(context, size * 2 // 3)
        remaining = size - len(short_context) - 1
        for line in lines:
            parts = line.split_cells() or [line]
            pieces = (piece for part in parts for piece in _split_line(part, remaining))
            yield from ([_Line(short_context), *group] for group in _group_lines(pieces, remaining))


def group_by_length[T](
    items: Iterable[T], capacity: int, get_length: Callable[[T], int]
) -> Iterator[list[T]]:
    """Group consecutive items greedily, up to `capacity` characters with one between items."""
    group: list[T] = []
    length = 0
    for item in items:
        item_length = get_length(item)
        if group and length + item_length > capacity:
            yield group
            group, length = [], 0
        group.append(item)
        length += item_length + 1
    if group:
        yield group


def _group_lines(lines: Iterable[_Line], capacity: int) -> Iterator[list[_Line]]:
    return group_by_length(lines, capacity, lambda line: len(line.text))


def _split_line(line: _Line, capacity: int) -> Iterator[_Line]:
    """Split `line` after full stops, or anywhere in a longer sentence, and repeat its label."""
    label = _truncate_middle(line.label, capacity // 2)
    capacity -= len(label)
    sentences = [line.text] if len(line.text) <= capacity else _SENTENCE.findall(line.text)
    pieces = (
        _Line(sentence[offset : offset + capacity])
        for sentence in sentences
        for offset in range(0, len(sentence), capacity)
    )
    for group in _group_lines(pieces, capacity):
        yield _Line(label + "".join(piece.text for piece in group), line.cell_ids)


def _truncate_middle(text: str, max_length: int) -> str:
    """Drop the middle: a context starts with the company and ends with the unit and period."""
    if len(text) <= max_length:
        return text
    head_length = max_length // 3
    return f"{text[:head_length]}…{text[len(text) - (max_length - head_length - 1) :]}"
