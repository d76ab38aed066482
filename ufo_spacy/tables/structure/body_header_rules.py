"""The ordered rules that decide whether a row among the body rows starts a new header."""

from collections.abc import Sequence

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.tables.structure.header_rules import (
    MAX_HEADER_LENGTH,
    HeaderCandidate,
    HeaderRule,
    has_unit_or_period,
    reject_rate_ranges,
)


def _accept_unit_row(candidate: HeaderCandidate) -> bool | None:
    return bool(candidate.numeric_labels and candidate.row.has_only_units()) or None


def _reject_body_fragment(candidate: HeaderCandidate) -> bool | None:
    """A row beside cells that span it from the body is part of the body."""
    is_fragment = candidate.row.spanning and not candidate.header_above
    return False if is_fragment or not candidate.labels else None


def _accept_repeated_header(candidate: HeaderCandidate) -> bool | None:
    labels = candidate.labels
    return (len(labels) > 1 and all(e.text in candidate.header_texts for e in labels)) or None


def _reject_repeated_value(candidate: HeaderCandidate) -> bool | None:
    """One text in every column is a value, unless it extends a header: 実施|実施, "done"."""
    first, *others = candidate.labels
    is_repeated = others and all(entry.text == first.text for entry in others)
    return (
        False if is_repeated and not (candidate.header_above or has_unit_or_period(first)) else None
    )


def _reject_row_label(candidate: HeaderCandidate) -> bool | None:
    first = candidate.labels[0]
    is_label = len(first.text) > MAX_HEADER_LENGTH or first.col == candidate.shape.first_col
    return False if is_label else None


def _accept_wrapped_columns(candidate: HeaderCandidate) -> bool | None:
    """Distinct names over the numbers, with no row label: a wide table wraps below itself."""
    if not (candidate.has_empty_stub and len(candidate.numeric_labels) == len(candidate.labels)):
        return None
    names = {parse_label(entry.text).name for entry in candidate.labels}
    return (len(names) > 2 and not any(map(str.isdecimal, "".join(names)))) or None


def _decide_by_units_or_roles(candidate: HeaderCandidate) -> bool:
    return bool(candidate.numeric_labels) and (
        candidate.label_role_count == len(candidate.labels)
        or all(map(has_unit_or_period, candidate.numeric_labels))
    )


BODY_HEADER_RULES: Sequence[HeaderRule] = (
    _accept_unit_row,
    _reject_body_fragment,
    reject_rate_ranges,
    _accept_repeated_header,
    _reject_repeated_value,
    _reject_row_label,
    _accept_wrapped_columns,
    _decide_by_units_or_roles,
)
"""The rules for a row below the first body row."""
