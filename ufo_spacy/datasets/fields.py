"""Field specifications: how a field of a dataset's row is read from a table."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.datasets.source import Entry, SourceRow
from ufo_spacy.datasets.text import normalize_text
from ufo_spacy.japanese.numbers import scale_number
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.records import Fact

type Patterns = str | tuple[str, ...]


class FieldError(ValueError):
    """A cell that belongs to a field is ambiguous or cannot be parsed."""


class Field(Struct, frozen=True):
    """Base of the field specifications."""

    def select_entries(self, row: SourceRow) -> Sequence[Entry]:
        """Return the entries of `row` that the field is read from."""
        return ()

    def read_value(self, row: SourceRow) -> Any:
        """Return the field's value, or None if `row` does not state it."""
        raise NotImplementedError


class Column(Field, frozen=True):
    """A field that is read from the cells under a label.

    `label` is a regular expression, or several in order of preference. Labels that match
    `exclude` are skipped. `default` computes the value where the row has no such cell.
    """

    label: Patterns
    exclude: str | None = None
    default: Callable[[SourceRow], Any] | None = None

    def match_entries(self, entries: Sequence[Entry]) -> list[Entry]:
        """Return the `entries` under the most preferred label that any of them has."""
        labels = _match_labels(self.label, self.exclude, tuple([e.label for e in entries]))
        return [entry for entry in entries if entry.label in labels] if labels else []


class Text(Column, frozen=True):
    """The text of the cells, converted by `parse`.

    The field with `is_key` names the row, and its column may have no label. If it `is_unique`,
    all grid rows that its cell spans are one row. With `fill_down`, an empty cell repeats the
    cell above it. With `is_cumulative`, merged rows keep both texts. `first_line` matches the
    start of the text, and shows where a row starts if its name is centred without a rowspan.
    """

    parse: Callable[[str], Any] = normalize_text
    is_key: bool = False
    is_unique: bool = False
    fill_down: bool = False
    is_cumulative: bool = False
    first_line: str = ""

    def select_entries(self, row: SourceRow) -> Sequence[Entry]:
        return self.match_entries(row.cells) or [
            e for e in row.cells[:1] if self.is_key and not e.label
        ]

    def read_value(self, row: SourceRow) -> Any:
        if entries := self.select_entries(row):
            return self.parse("\n".join([entry.cell.text for entry in entries]))
        return self.default(row) if self.default else None


class Number(Column, frozen=True):
    """A number in base units. Its fact's unit must fully match `unit`, if that is given.

    Of two values in a cell, the one without brackets is read. With `is_additive`, the rows are
    checked against the table's total rows. `where` selects among the facts under `label`.
    """

    unit: str | None = None
    is_additive: bool = False
    where: Callable[[SourceRow, Entry], bool] | None = None

    def select_entries(self, row: SourceRow) -> Sequence[Entry]:
        where = self.where
        entries = self.match_entries(
            [e for e in row.values if where(row, e)] if where else row.values
        )
        if len(entries) > 1:
            return [entry for entry in entries if not entry.is_bracketed] or entries
        return entries

    def get_fact(self, row: SourceRow) -> Fact | None:
        """Return the one numeric fact of the field. Raise FieldError if there is no single one."""
        entries = self.select_entries(row)
        facts = [e.fact for e in entries if e.fact and e.fact.value is not None]
        if not facts:
            for entry in entries:
                text = entry.fact.text if entry.fact else entry.cell.text
                if re.search("[0-9]", split_notes(text)[0]):
                    raise FieldError(f"{text[:30]!r} is not a number")
            return None
        if total := find_total(facts):
            facts = [total]
        if len({fact.value for fact in facts}) > 1:
            raise FieldError(f"it has several values, {[fact.text for fact in facts[:3]]}")
        fact = facts[0]
        if self.unit and not fact.unit and self.is_additive:
            fact = _take_unit_of_parts(fact, row, self.unit)
        if self.unit and not re.fullmatch(self.unit, fact.unit or ""):
            raise FieldError(f"the unit of {fact.text!r} is {fact.unit or 'unknown'}")
        return fact

    def read_value(self, row: SourceRow) -> Any:
        if fact := self.get_fact(row):
            return fact.value
        return self.default(row) if self.default and not self.select_entries(row) else None


class Choice(Field, frozen=True):
    """The key of `options` whose regular expression matches the row's innermost matching label.

    With `in_context`, the headings and titles above the row are searched too, nearest first.
    """

    options: Mapping[Any, str]
    in_context: bool = False
    default: Any = None

    def read_value(self, row: SourceRow) -> Any:
        for text in [*row.labels, *row.context] if self.in_context else row.labels:
            for option, pattern in self.options.items():
                if re.search(pattern, text):
                    return option
        return self.default


class FromFact(Field, frozen=True):
    """An `attribute` of the row's fact, such as `period_end`."""

    attribute: str

    def read_value(self, row: SourceRow) -> Any:
        return getattr(row.fact, self.attribute)


class Computed(Field, frozen=True):
    """The result of `function` for the row. The cells of `source` are cited for it."""

    function: Callable[[SourceRow], Any]
    source: Column | None = None

    def select_entries(self, row: SourceRow) -> Sequence[Entry]:
        return self.source.select_entries(row) if self.source else ()

    def read_value(self, row: SourceRow) -> Any:
        return self.function(row)


def find_total(facts: Sequence[Fact]) -> Fact | None:
    """Return the last or first of a row's `facts` if it totals the rest, by label or value."""
    if len(facts) < 2:
        return None
    first, last = facts[0], facts[-1]
    if (last.is_total and not first.is_total) or _is_sum(last, facts[:-1]):
        return last
    # A first value that the others share equally can be a coincidence.
    is_uneven = len({fact.value for fact in facts[1:]}) > 1
    return first if is_uneven and _is_sum(first, facts[1:]) else None


def _take_unit_of_parts(total: Fact, row: SourceRow, unit: str) -> Fact:
    """Return `total` in the `unit` of the row's other values, if it is then their sum."""
    parts = [e.fact for e in row.values if e.fact and re.fullmatch(unit, e.unit or "")]
    if not parts or total.value is None or total.scale:
        return total
    value = scale_number(total.value, parts[0].scale or 0)
    scaled = replace(total, value=value, unit=parts[0].unit, scale=parts[0].scale)
    return scaled if _is_sum(scaled, parts) else total


def _is_sum(total: Fact, parts: Sequence[Fact]) -> bool:
    difference = sum(fact.value or Decimal() for fact in parts) - (total.value or Decimal())
    tolerance: int = len(parts) * 10**total.scale if total.scale else 0
    return len(parts) > 1 and abs(difference) <= tolerance


@lru_cache(maxsize=2**12)
def _match_labels(patterns: Patterns, exclude: str | None, labels: tuple[str, ...]) -> set[str]:
    allowed = [label for label in labels if not (exclude and re.search(exclude, label))]
    for pattern in (patterns,) if isinstance(patterns, str) else patterns:
        if matches := {label for label in allowed if re.search(pattern, label)}:
            return matches
    return set()
