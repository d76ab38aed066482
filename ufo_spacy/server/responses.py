"""Formats a tool's result as one page of JSON, of bounded length."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from ufo_spacy.output.formats import JSON_ENCODER

type Item = dict[str, Any]

MAX_RESPONSE_LENGTH = 16_000
"""The maximum length of a response, in characters."""

_MAX_WARNINGS_LENGTH = 2_000
# What remains for the items, after the warnings and the keys of the response.
_MAX_ITEMS_LENGTH = MAX_RESPONSE_LENGTH - _MAX_WARNINGS_LENGTH - 200
_TRUNCATION_MARKER = "…[truncated]"


def to_item(record: Struct, **extra_fields: object) -> Item:
    """Return `extra_fields` and the fields of `record`, without those that are null or empty."""
    fields = extra_fields | asdict(record)
    return {name: value for name, value in fields.items() if value not in (None, ())}


def format_page(items: Iterable[Item], offset: int = 0, warnings: Sequence[str] = ()) -> str:
    """Return as many of `items` from `offset` as fit, with `next_offset` if any remain."""
    page: list[Item] = []
    response: Item = {"items": page}
    remaining = _MAX_ITEMS_LENGTH
    for item in islice(items, offset, None):
        item = _shrink_to_fit(item, _MAX_ITEMS_LENGTH - 1)
        if (remaining := remaining - len(_encode_json(item)) - 1) < 0:
            response["next_offset"] = offset + len(page)
            break
        page.append(item)
    if warnings:
        response["warnings"] = _shrink_to_fit(warnings, _MAX_WARNINGS_LENGTH)
    return _encode_json(response)


def _encode_json(value: object) -> str:
    return JSON_ENCODER.encode(value).decode()


def _shrink_to_fit(value: Any, max_length: int) -> Any:
    """Truncate the strings and lists in `value` until its JSON fits in `max_length`."""
    shrunk, limit = value, max_length
    while len(_encode_json(shrunk)) > max_length and limit:
        limit = limit * 3 // 4
        shrunk = _truncate_value(value, limit)
    return shrunk


def _truncate_value(value: Any, limit: int) -> Any:
    match value:
        case str() if len(value) > limit:
            return value[:limit] + _TRUNCATION_MARKER
        case list() | tuple():
            marker = [_TRUNCATION_MARKER] if len(value) > limit else []
            return [_truncate_value(element, limit) for element in value[:limit]] + marker
        case dict():
            return {key: _truncate_value(element, limit) for key, element in value.items()}
    return value
