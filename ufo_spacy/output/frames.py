"""Tables, facts and links as pandas DataFrames. pandas is imported on first use."""

import datetime
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from ufo_spacy.document.grid import build_slot_grid
from ufo_spacy.errors import import_extra
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.output.schema import Columns, Schema, build_columns, get_schema
from ufo_spacy.records import Fact, Table

if TYPE_CHECKING:
    import pandas as pd
    from spacy.tokens import Doc

type LabelPath = tuple[str, ...]

_DTYPES: dict[type, str] = {
    str: "string",
    tuple: "object",
    bool: "boolean",
    int: "Int64",
    float: "float64",
    Decimal: "object",
    datetime.date: "datetime64[s]",
}


class _ColumnKey(NamedTuple):
    """Identifies a DataFrame column. `value_index` tells apart several values in one cell."""

    grid_column: int
    path: LabelPath
    value_index: int


def find_tables(doc: Doc, section: str = "", caption: str = "") -> list[Table]:
    """Return the tables with `section` in one of their headings and `caption` in their caption.

    Character width and whitespace are ignored. Layout tables are excluded.
    """
    section, caption = normalize_for_matching(section), normalize_for_matching(caption)
    return [
        table
        for table in doc._.ufo_tables
        if not table.is_layout
        and caption in normalize_for_matching(table.caption or "")
        and any(section in normalize_for_matching(heading) for heading in table.section or [""])
    ]


def facts_frame(source: Doc | Table | Iterable[Table]) -> pd.DataFrame:
    """Return one row for each fact of a Doc, a table or several tables. Values are `Decimal`s."""
    from spacy.tokens import Doc

    if isinstance(source, Doc):
        return _build_record_frame("facts", source._.ufo_facts)
    tables = [source] if isinstance(source, Table) else source
    return _build_record_frame("facts", [fact for table in tables for fact in table.facts])


def links_frame(doc: Doc) -> pd.DataFrame:
    """Return one row for each link."""
    return _build_record_frame("links", doc._.ufo_links)


def _build_record_frame(file_name: str, records: Sequence[Struct]) -> pd.DataFrame:
    columns = build_columns(file_name, records, filing="")
    del columns["filing"]
    return build_frame(columns, get_schema(file_name))


def build_frame(columns: Columns, schema: Schema) -> pd.DataFrame:
    """Return `columns` as a DataFrame whose dtypes follow `schema`, even if it has no rows."""
    pandas = import_extra("pandas", "export")
    dtypes = {name: _DTYPES[schema[name].value_type] for name in columns}
    frame: pd.DataFrame = pandas.DataFrame(columns, dtype=object).astype(dtypes)
    return frame


def table_frame(table: Table, exact: bool = False) -> pd.DataFrame:
    """Return the values in base units, by row path and column path. See `Table.to_pandas`."""
    pandas = import_extra("pandas", "export")
    if not table.facts:
        texts = [[cell.text if cell else "" for cell in row] for row in build_slot_grid(table)]
        text_frame: pd.DataFrame = pandas.DataFrame(texts)
        return text_frame
    row_paths, columns = _pivot_facts(table)
    keys = sorted(columns, key=lambda key: key.grid_column)
    frame: pd.DataFrame = pandas.DataFrame(
        {
            index: _build_series([columns[key].get(row) for row in range(len(row_paths))], exact)
            for index, key in enumerate(keys)
        }
    )
    frame.index, frame.columns = _build_index(row_paths), _build_index([key.path for key in keys])
    return frame


def _pivot_facts(table: Table) -> tuple[list[LabelPath], dict[_ColumnKey, dict[int, Fact]]]:
    """Return the row paths, and each column's facts by row index.

    A column is a grid column under one path. Headers stacked over alternating rows therefore give
    two columns, and equal headers side by side remain two.
    """
    cells = {cell.cell_id: cell for cell in table.cells}
    grid_rows: dict[tuple[int, LabelPath], dict[_ColumnKey, Fact]] = {}
    value_counts: Counter[Hashable] = Counter()
    for fact in table.facts:
        cell, position = cells[fact.cell_id], (fact.cell_id, fact.row_path, fact.column_path)
        key = _ColumnKey(cell.col, fact.column_path, value_counts[position])
        grid_rows.setdefault((cell.row, fact.row_path), {})[key] = fact
        value_counts[position] += 1
    row_paths: list[LabelPath] = []
    columns: dict[_ColumnKey, dict[int, Fact]] = {}
    for (_, path), facts in grid_rows.items():
        # A grid row merges into the previous one if it has the same path and fills other columns.
        overlaps = any(len(row_paths) - 1 in columns.get(key, ()) for key in facts)
        if overlaps or row_paths[-1:] != [path]:
            row_paths.append(path)
        for key, fact in facts.items():
            columns.setdefault(key, {})[len(row_paths) - 1] = fact
    return row_paths, columns


def _build_series(facts: Sequence[Fact | None], exact: bool) -> pd.Series[Any]:
    pandas = import_extra("pandas", "export")
    kinds = {fact.kind for fact in facts if fact} - {"nil"}
    dtype = "object"
    if kinds <= {"number"} and not exact:
        dtype = _DTYPES[float]
    elif kinds == {"date"}:
        dtype = _DTYPES[datetime.date]
    series: pd.Series[Any] = pandas.Series([_get_value(fact, exact) for fact in facts], dtype=dtype)
    return series


def _get_value(fact: Fact | None, exact: bool) -> object:
    if fact is None or fact.kind == "nil":
        return None
    if fact.value is not None:
        return fact.value if exact else float(fact.value)
    return fact.date or fact.text


def _build_index(paths: list[LabelPath]) -> pd.Index[Any]:
    """Pad shorter paths with trailing empty labels, which pandas ignores in a column lookup."""
    pandas = import_extra("pandas", "export")
    depth = max(map(len, paths))
    padded = [(*path, *[""] * (depth - len(path))) for path in paths]
    index: pd.Index[Any] = pandas.RangeIndex(len(paths))
    if depth == 1:
        index = pandas.Index([label for (label,) in padded])
    elif depth > 1:
        index = pandas.MultiIndex.from_tuples(padded)
    return index
