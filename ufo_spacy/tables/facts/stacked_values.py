"""Assigns labels to each of several values in one cell."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ufo_spacy.japanese.labels import parse_label, split_by_unit
from ufo_spacy.japanese.values import Value
from ufo_spacy.tables.facts.label_attributes import PathAttributeCache, PathAttributes
from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell
from ufo_spacy.tables.structure.stacked_labels import split_years


class LabelledValue(NamedTuple):
    """A value with the attributes of its row and its column.

    `is_unnamed` marks a secondary value that no label names explicitly. `fallback` has its
    attributes if the nearest parenthetical is taken as its name.
    """

    value: Value
    row: PathAttributes
    column: PathAttributes
    is_unnamed: bool = False
    fallback: tuple[PathAttributes, PathAttributes] | None = None


def assign_labels(value_cell: ValueCell, paths: PathAttributeCache) -> Iterator[LabelledValue]:
    """Pair stacked values with stacked labels, and bracketed values with parentheticals."""
    values = value_cell.entry.content.values
    column = paths.single[value_cell.column_labels]
    if column.secondaries and _has_bare_secondary(values, column):
        row = paths.single[value_cell.row_labels]
        yield LabelledValue(values[0], row, column)
        for value in values[1:]:
            yield LabelledValue(value, row, column.secondaries[0].attributes, bool(value.bracket))
        return
    primary_count = sum(not value.bracket for value in values)
    paired = 0 < primary_count < len(values) or value_cell.is_secondary
    attributes = paths.paired if paired else paths.single
    rows, columns = [value_cell.row_labels] * len(values), [value_cell.column_labels] * len(values)
    stacked_count = primary_count or len(values)
    if stacked_count > 1 and not any(value.name for value in values):
        label = value_cell.column_labels[-1] if value_cell.column_labels else ""
        parts = years if len(years := split_years(label)) == 2 else split_by_unit(label)
        if len(parts) == stacked_count:
            columns = [(*value_cell.column_labels[:-1], part) for part in parts]
        else:
            rows = _unstack_labels(value_cell.row_labels, stacked_count)
    line, brackets = -1, {value.bracket for value in values}
    for value in values:
        line += not value.bracket or not primary_count
        row_texts = (*value_cell.row_labels, value.name) if value.name else rows[max(line, 0)]
        row, column = attributes[row_texts], attributes[columns[max(line, 0)]]
        if value.bracket:
            yield _label_secondary_value(value, row, column, paired, brackets)
        else:
            yield LabelledValue(value, row, column)


def _has_bare_secondary(values: tuple[Value, ...], column: PathAttributes) -> bool:
    """Return whether the second of two stacked values is the column's parenthetical: its area."""
    secondary = column.secondaries[0].attributes
    is_bare = [not (value.bracket or value.name) for value in values]
    is_pair = is_bare[:2] == [True, True] and sum(is_bare) == 2
    return is_pair and "".join(secondary.path).endswith("面積")


def _label_secondary_value(
    value: Value,
    row: PathAttributes,
    column: PathAttributes,
    paired: bool,
    brackets: set[str | None],
) -> LabelledValue:
    """Prefer a parenthetical with the same bracket as `value`, and then an explicit one."""
    # Where the columns say what is measured, a row's brackets hold a location or an alias.
    row_has_measure = not column.path or bool(column.time.period and not column.measure.quantity)
    choices = [
        (secondary, True)
        for secondary in row.secondaries
        if secondary.is_explicit or row_has_measure
    ]
    choices += [(secondary, False) for secondary in column.secondaries]
    if not choices:
        label = row.name
        is_labelled = any(
            parenthetical.printed == label for parenthetical in parse_label(label).parentheticals
        )
        return LabelledValue(value, row, column, paired and not is_labelled)
    secondary, in_row = max(
        choices, key=lambda choice: (choice[0].bracket == value.bracket, choice[0].is_explicit)
    )
    is_taken = secondary.bracket != value.bracket and secondary.bracket in brackets
    named = (secondary.attributes, column) if in_row else (row, secondary.attributes)
    if secondary.is_explicit:
        # In 625⏎(47)⏎[26], the label names (47), and a note can name [26] as a further area.
        return LabelledValue(value, *named, is_unnamed=is_taken)
    return LabelledValue(value, row, column, True, None if is_taken else named)


def _unstack_labels(texts: Texts, part_count: int) -> list[Texts]:
    """Split the two innermost labels, since the unit can have a cell of its own."""
    split = [_split_label(text, part_count) for text in texts[-2:]]
    if len(split) == 2 and split[1][0] != split[1][-1] and split[0][0] == texts[-2:-1]:
        split[0] = [(_list_lines(texts[-2], part_count),)] * part_count
    return [
        (*texts[:-2], *chain(*(parts[index] for parts in split))) for index in range(part_count)
    ]


def _list_lines(text: str, part_count: int) -> str:
    """List the lines of a label that names several groups among `part_count` stacked values.

    The text does not show where each group starts. Two lines are more often one wrapped name.
    """
    lines = text.split("\n")
    is_list = 2 < len(lines) < part_count and all(line[0] not in "(（" for line in lines)
    return "、".join(lines) if is_list else text


def _split_label(text: str, part_count: int) -> list[Texts]:
    """Split `text` by unit or by line. One extra line is a heading of the other lines."""
    if len(parts := split_by_unit(text)) == part_count:
        return [(part,) for part in parts]
    lines = text.split("\n")
    heading_count = len(lines) - part_count
    if heading_count in (0, 1) and all(parse_label(line).name for line in lines):
        return [(*lines[:heading_count], line) for line in lines[heading_count:]]
    return [(text,)] * part_count
