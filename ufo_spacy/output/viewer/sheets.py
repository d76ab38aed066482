"""Tables and datasets as sheets: rows of spreadsheet values under one header row.

A sheet's `cells` give the index of the cell behind each value, or -1.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from ufo_spacy.datasets import DATASETS, DatasetWarning, extract_dataset, normalize_name
from ufo_spacy.output.flat_table import flatten_table
from ufo_spacy.output.formats import escape_formula
from ufo_spacy.output.labels import format_unit
from ufo_spacy.output.viewer.panel_data import Json
from ufo_spacy.records import Cell, Fact, Table

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Text that a spreadsheet would convert to a number or a date, such as 0071, 6,21 or (1).
_NUMERIC_TEXT = re.compile(r"\(?\d[\d,./:%eE -]*\)?")
_UNIT_COLUMN = "単位"
_ROW_METADATA = ("filing", "cell_ids")


def _escape_text(text: str) -> str:
    return f"'{text}" if _NUMERIC_TEXT.fullmatch(text) else escape_formula(text)


def _group_by_cell(facts: Iterable[Fact]) -> defaultdict[str, list[Fact]]:
    groups = defaultdict(list)
    for fact in facts:
        groups[fact.cell_id].append(fact)
    return groups


def _format_cell(text: str, facts: Sequence[Fact]) -> str:
    """Return a single number in its printed unit, without markers or separators."""
    match facts:
        case [Fact(kind="nil")]:
            return ""
        case [Fact(value=Decimal() as value, scale=scale)]:
            return f"{value.scaleb(-(scale or 0)).normalize():f}"
        case [Fact(date=date)] if date:
            return date.isoformat()
    return _escape_text(text)


def make_table_sheets(table: Table, cell_indices: Mapping[str, int]) -> list[Json]:
    """Return one sheet for each header. A last column lists the units of the row's numbers."""
    facts = _group_by_cell(table.facts)
    sheets = []
    for flat in flatten_table(table):
        rows = []
        for row in flat.rows:
            row_facts = [facts[cell_id] for cell_id in row.cell_ids]
            units = dict.fromkeys(format_unit(fact) for group in row_facts for fact in group)
            values = map(_format_cell, row.texts, row_facts, strict=True)
            rows.append([*values, _escape_text(", ".join(filter(None, units)))])
        sheets.append(
            {
                "header": [*map(_escape_text, flat.column_names), _UNIT_COLUMN],
                "rows": rows,
                "cells": [[cell_indices.get(key, -1) for key in row.cell_ids] for row in flat.rows],
            }
        )
    return sheets


def _format_value(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value:f}"
        case str():
            return _escape_text(value)
    return str(value)


def _find_source_cell(value: Any, cells: Sequence[Cell], facts: Mapping[str, list[Fact]]) -> Cell:
    """Return the cell that holds `value` among a dataset row's `cells`, or else the first."""
    for cell in cells:
        if any(value in (fact.value, fact.date) for fact in facts.get(cell.cell_id, ())):
            return cell
        if isinstance(value, str) and value in (normalize_name(cell.text) or ""):
            return cell
    return cells[0]


def make_dataset_sheets(doc: Doc, cell_indices: Mapping[str, int]) -> Iterator[Json]:
    """Yield a sheet for each dataset that has rows or warnings."""
    cells = [cell for table in doc._.ufo_tables for cell in table.cells]
    facts = _group_by_cell(doc._.ufo_facts)
    for name, dataset in DATASETS.items():
        with warnings.catch_warnings(record=True, action="always", category=DatasetWarning) as log:
            records = list(map(asdict, extract_dataset(doc, name)))
        header = [key for key in dataset.row_type.__struct_fields__ if key not in _ROW_METADATA]
        source_indices = []
        for record in records:
            row_cells = [cells[cell_indices[cell_id]] for cell_id in record["cell_ids"]]
            source_indices.append(
                [
                    cell_indices[_find_source_cell(record[key], row_cells, facts).cell_id]
                    if record[key] is not None and row_cells
                    else -1
                    for key in header
                ]
            )
        if records or log:
            yield {
                "name": name,
                "warnings": [str(entry.message) for entry in log],
                "header": header,
                "rows": [[_format_value(record[key]) for key in header] for record in records],
                "cells": source_indices,
            }
