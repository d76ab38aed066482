"""The data that the side panel shows for cells, phrases and notes, which it refers to by index."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ufo_spacy.checking import Finding
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import find_note_markers, has_note_sign
from ufo_spacy.output.labels import format_period, format_unit
from ufo_spacy.output.viewer.markup import InlineElement, get_paragraph_address
from ufo_spacy.records import Cell, Fact, Link, Note, Paragraph, Table

type Json = dict[str, Any]

_MAX_NOTE_LENGTH = 800


def _drop_empty(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _describe_fact(fact: Fact) -> Json:
    if fact.value is not None:
        value = f"{fact.value:,f}"
    else:
        value = fact.date.isoformat() if fact.date else "nil" if fact.kind == "nil" else fact.text
    return _drop_empty(
        kind=fact.kind,
        value=value,
        unit=fact.unit,
        printed=f"{fact.text} [{label}]" if (label := format_unit(fact)) else None,
        row=" › ".join(fact.row_path),
        column=" › ".join(fact.column_path),
        period=format_period(fact),
        scope=fact.scope and fact.scope.replace("_", "-"),
        entity=fact.entity,
        item=fact.item,
        concept=fact.concept,
    )


def describe_cells(tables: Iterable[Table]) -> Iterator[Json]:
    for table in tables:
        facts = defaultdict(list)
        for fact in table.facts:
            facts[fact.cell_id].append(_describe_fact(fact))
        for cell in table.cells:
            yield _drop_empty(role=cell.role, score=cell.score, facts=facts[cell.cell_id])


def describe_table(table: Table) -> Json:
    return {"id": table.table_id, "caption": table.caption, "section": " › ".join(table.section)}


def describe_link(link: Link, cell_indices: Mapping[str, int]) -> Json:
    return {
        "id": link.mark_id,
        "text": link.text,
        "score": link.score,
        "match": link.match,
        "name": [cell_indices[cell_id] for cell_id in link.name_cells],
        "value": [cell_indices[cell_id] for cell_id in link.value_cells],
        "note": [cell_indices[cell_id] for cell_id in link.note_cells],
    }


def describe_mismatch(finding: Finding, cell_indices: Mapping[str, int]) -> Json:
    """Describe a mismatch as a phrase, whose Value cells give the expected figure."""
    return {
        "id": f"mismatch-{finding.start}",
        "text": finding.text,
        "name": [],
        "value": [cell_indices[cell_id] for cell_id in finding.cell_ids],
        "note": [],
        "mismatch": {
            "sentence": finding.sentence,
            "stated": f"{finding.stated:,f} {finding.unit or ''}",
            "expected": f"{finding.expected:,f} {finding.unit or ''}",
        },
    }


def make_phrase_elements(phrases: Sequence[Link | Finding]) -> list[InlineElement]:
    """Where phrases overlap, a mismatch covers a link, and a shorter link a longer one."""
    elements = []
    for index, phrase in enumerate(phrases):
        if isinstance(phrase, Finding):
            kind = "mismatch"
        elif phrase.name_cells or phrase.value_cells or phrase.note_cells:
            kind = "matched" if phrase.match else ""
        else:
            kind = "unlinked"
        attributes = f'data-phrase="{index}" tabindex="0" class="{kind}"'
        elements.append(InlineElement(phrase.start, phrase.end, "mark", attributes))
    return sorted(elements, key=lambda item: ("mismatch" in item.attributes, item.start - item.end))


def describe_notes(
    notes: Iterable[Note],
    paragraphs: Iterable[Paragraph],
    tables: Sequence[Table],
    cell_indices: Mapping[str, int],
) -> Iterator[Json]:
    """A note's `address` is that of the paragraph or the cell in which it starts.

    If the note contains a table, its `text` ends there, and `table` is the table's id.
    """
    addresses = {cell.start: cell.cell_id for table in tables for cell in table.cells if cell.text}
    addresses |= {paragraph.start: get_paragraph_address(paragraph) for paragraph in paragraphs}
    starts = sorted(addresses)
    for note in notes:
        index = bisect_right(tables, note.start, key=lambda table: table.start)
        table = next((table for table in tables[index : index + 1] if table.start < note.end), None)
        text = note.text[: table.start - note.start] if table else note.text
        yield {
            "marker": note.marker,
            "text": text[:_MAX_NOTE_LENGTH] + "…" * (len(text) > _MAX_NOTE_LENGTH),
            "table": table and table.table_id,
            "address": addresses[starts[bisect_right(starts, note.start) - 1]],
            "cells": [cell_indices[cell_id] for cell_id in note.cell_ids],
        }


def make_marker_elements(
    text: str, cells: Iterable[Cell], notes: Sequence[Note]
) -> Iterator[InlineElement]:
    """Yield an element for each note marker in a cell, with the indices of its notes."""
    notes_by_cell: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for index, note in enumerate(notes):
        for cell_id in note.cell_ids:
            notes_by_cell[cell_id][note.marker] = index
    for cell in cells:
        note_indices = notes_by_cell.get(cell.cell_id, {})
        if not note_indices and not has_note_sign(cell.text):
            continue
        # A cell with a nested table is longer than its own text, which then has no fixed offset.
        if text[cell.start : cell.end] != cell.text:
            continue
        markers: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
        for start, end, marker in [*find_note_markers(cell.text)] or _find_note_numbers(cell.text):
            markers[start, end] += [str(note_indices[marker])] if marker in note_indices else []
        for (start, end), indices in markers.items():
            attributes = f'class="marker" data-notes="{" ".join(indices)}"'
            yield InlineElement(cell.start + start, cell.start + end, "span", attributes)


def _find_note_numbers(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the bare numbers of an IFRS statement's notes column (注記) as markers."""
    for match in re.finditer("[0-9]+", to_half_width(text)):
        yield *match.span(), f"注記{match[0]}"
