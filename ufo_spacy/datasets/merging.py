"""Combines the rows that several tables give for the same subject."""

from collections.abc import Hashable
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Number, Text


def drop_duplicates[R: Row](rows: list[R], dataset: Dataset[R]) -> list[R]:
    """Keep the first of the rows that have the same `unique_by` key."""
    if not dataset.unique_by:
        return rows
    first_rows: dict[Hashable, R] = {}
    for row in rows:
        first_rows.setdefault(dataset.unique_by(row), row)
    return list(first_rows.values())


def merge_rows[R: Row](rows: list[R], dataset: Dataset[R]) -> list[R]:
    """Merge the rows that have the same `merge_by` key, in the order of first appearance."""
    if not dataset.merge_by:
        return rows
    merged: list[R] = []
    indices: dict[Hashable, int] = {}
    for row in rows:
        key = dataset.merge_by(row)
        if key in indices and (combined := _combine_rows(merged[indices[key]], row, dataset)):
            merged[indices[key]] = combined
        else:
            indices[key] = len(merged)
            merged.append(row)
    return merged


def _combine_rows[R: Row](first: R, second: R, dataset: Dataset[R]) -> R | None:
    """Fill the nulls of `first` from `second`. Return None if numbers or dates conflict."""
    changes: dict[str, Any] = {"cell_ids": tuple(dict.fromkeys(first.cell_ids + second.cell_ids))}
    for name, field in dataset.fields.items():
        old, new = getattr(first, name), getattr(second, name)
        if old is None:
            changes[name] = new
        elif new is None or new == old:
            continue
        elif isinstance(field.spec, Number) or isinstance(old, date | Decimal):
            return None
        elif isinstance(field.spec, Text) and field.spec.is_cumulative and new not in old:
            changes[name] = new if old in new else f"{old} {new}"
    return replace(first, **changes)
