"""Merges the results of Docs that `Doc.from_docs` has concatenated."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from ufo_spacy.filings.layout import Layout
from ufo_spacy.records import Filing, Link, Report

_OFFSET_FIELDS = {"start", "end"}
_ID_FIELDS = {
    *("cell_id", "table_id", "mark_id", "note_id", "parent", "context", "previous_table"),
    *("cell_ids", "name_cells", "value_cells", "note_cells", "tables"),
    *("label_cells", "parent_cells"),
}


class Part(NamedTuple):
    """The layers of one Doc, whose text starts at `offset` in the concatenated text."""

    offset: int
    layout: Layout
    report: Report = Report(Filing(), (), ())
    links: tuple[Link, ...] = ()


def concatenate_parts(parts: Sequence[Part], text: str) -> Part:
    """Return the layers of `text`. The ids of the second part end in `@2`, and so on.

    A field of the filing on which the parts disagree is null.
    """
    layouts: list[Layout] = [Layout(text)]
    reports, links = [], []
    for number, part in enumerate(parts, 1):
        suffix = f"@{number}" if number > 1 else ""
        table_count = sum(len(layout.tables) for layout in layouts)
        layouts.append(_relocate_layout(part, suffix, table_count))
        reports.append(_relocate_value(part.report, part.offset, suffix))
        links.append(_relocate_value(part.links, part.offset, suffix))
    filing = Filing(**_intersect_dicts([asdict(report.filing) for report in reports]))
    layout = replace(
        _concatenate_fields(layouts, list),
        contexts={key: value for layout in layouts for key, value in layout.contexts.items()},
        hidden_facts=_intersect_dicts([layout.hidden_facts for layout in layouts[1:]]),
    )
    report = _concatenate_fields([Report(filing, (), ()), *reports], tuple)
    return Part(0, layout, report, tuple(chain(*links)))


def _relocate_value(value: Any, offset: int, suffix: str, field: str = "") -> Any:
    """Return `value` with `offset` added to its character offsets, and `suffix` to its ids."""
    match value:
        case Struct():
            fields = asdict(value).items()
            return type(value)(
                *(_relocate_value(item, offset, suffix, name) for name, item in fields)
            )
        case list() | tuple():
            return type(value)(_relocate_value(item, offset, suffix, field) for item in value)
        case int() if field in _OFFSET_FIELDS:
            return value + offset
        case str() if field in _ID_FIELDS:
            return value + suffix
    return value


def _relocate_layout(part: Part, suffix: str, first_table_index: int) -> Layout:
    layout: Layout = _relocate_value(part.layout, part.offset, suffix)
    return replace(
        layout,
        tables=[
            tag if tag.parent is None else replace(tag, parent=first_table_index + tag.parent)
            for tag in layout.tables
        ],
        marks=[replace(mark, name=mark.name + suffix) for mark in layout.marks],
        contexts={name + suffix: context for name, context in layout.contexts.items()},
    )


def _concatenate_fields[R: Struct](records: Sequence[R], sequence_type: Callable[..., Any]) -> R:
    """Return the first record, with each `sequence_type` field concatenated over `records`."""
    return replace(
        records[0],
        **{
            name: sequence_type(item for record in records for item in getattr(record, name))
            for name, value in asdict(records[0]).items()
            if type(value) is sequence_type
        },
    )


def _intersect_dicts(dicts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Return the items that are equal in all of `dicts`."""
    return {
        key: value
        for key, value in (dicts[0] if dicts else {}).items()
        if all(other.get(key) == value for other in dicts)
    }
