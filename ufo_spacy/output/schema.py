"""The columns of each exported file, derived from the record types."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct, inspect

from ufo_spacy.output.chunks import make_chunks
from ufo_spacy.records import Cell, Chunk, Fact, Filing, Link, Note

if TYPE_CHECKING:
    from spacy.tokens import Doc

FORMAT_VERSION = 2
"""The version of the exported files. It increases when their fields change."""


class Field(NamedTuple):
    """The type of a column's values. `tuple` stands for a tuple of strings."""

    value_type: type
    is_nullable: bool = False


type Schema = dict[str, Field]
type Columns = dict[str, list[Any]]

RECORD_TYPES: dict[str, type[Struct]] = {
    "filing": Filing,
    "cells": Cell,
    "facts": Fact,
    "notes": Note,
    "links": Link,
    "chunks": Chunk,
}
"""The record type of each file that every export has."""

_EXCLUDED_FIELDS = {"cells": {"start", "end", "indent"}, "links": {"found", "segments", "tables"}}
_EXTRA_FIELDS = {"filing": {"warnings": Field(tuple), "format_version": Field(int)}}
_VALUE_TYPES: dict[type[inspect.Type], type] = {
    inspect.StrType: str,
    inspect.LiteralType: str,
    inspect.VarTupleType: tuple,
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.DecimalType: Decimal,
    inspect.DateType: datetime.date,
}


@cache
def get_schema(file_name: str) -> Schema:
    """Return the fields of the exported file `file_name`, in column order."""
    record_info = inspect.type_info(RECORD_TYPES.get(file_name) or _get_dataset_type(file_name))
    assert isinstance(record_info, inspect.StructType)
    record_fields = {
        field.name: _to_field(field.type)
        for field in record_info.fields
        if field.name not in {"filing", *_EXCLUDED_FIELDS.get(file_name, ())}
    }
    return {"filing": Field(str), **record_fields, **_EXTRA_FIELDS.get(file_name, {})}


def _get_dataset_type(name: str) -> type[Struct]:
    # Imported on use: compiling the declarations takes time that a plain export can save.
    from ufo_spacy.datasets import DATASETS

    if name not in DATASETS:
        raise ValueError(
            f"name must be one of {', '.join([*RECORD_TYPES, *DATASETS])}, got {name!r}."
        )
    return DATASETS[name].row_type


def _to_field(type_info: inspect.Type) -> Field:
    if not isinstance(type_info, inspect.UnionType):
        return Field(_VALUE_TYPES[type(type_info)])
    (value_info,) = (info for info in type_info.types if not isinstance(info, inspect.NoneType))
    return _to_field(value_info)._replace(is_nullable=True)


def collect_records(doc: Doc, chunk_size: int) -> dict[str, Sequence[Struct]]:
    """Return the records of `doc` for each file of `RECORD_TYPES`."""
    return {
        "filing": [doc._.ufo_filing],
        "cells": [cell for table in doc._.ufo_tables for cell in table.cells],
        "facts": doc._.ufo_facts,
        "notes": doc._.ufo_notes,
        "links": doc._.ufo_links,
        "chunks": make_chunks(doc, chunk_size),
    }


def collect_datasets(doc: Doc) -> dict[str, Sequence[Struct]]:
    """Return the rows of every standard dataset, by the name of its file."""
    from ufo_spacy.datasets import DATASETS, extract_dataset

    return {name: extract_dataset(doc, name) for name in DATASETS}


def build_columns(
    file_name: str, records: Sequence[Struct], filing: str, warnings: Sequence[str] = ()
) -> Columns:
    """Return the columns of `file_name` for `records`, which belong to the filing `filing`."""
    constants = {"filing": filing, "warnings": tuple(warnings), "format_version": FORMAT_VERSION}
    return {
        name: [constants[name]] * len(records)
        if name in constants
        else list(map(attrgetter(name), records))
        for name in get_schema(file_name)
    }
