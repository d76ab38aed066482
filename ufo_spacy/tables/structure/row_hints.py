"""Finds what only the whole table shows about a row: sums, repetitions and empty rows."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import is_total_label
from ufo_spacy.tables.structure.row_names import BALANCE, get_style
from ufo_spacy.tables.structure.rows import ParsedCell, Row

type Numbers = dict[int, Decimal]
"""The numbers of a row, by column."""

MIN_INDENT = 4.4
"""The smallest indent, in points. Less than half a character is a difference in padding."""

DEDUCTION = re.compile("貸倒引当金|減価償却累計額")
"""Matches an allowance or accumulated depreciation, which belongs to the asset that it reduces."""

# A breakdown (内訳) or a deduction opens a list of parts.
_BREAKDOWN = re.compile(f"内訳|^(?:{DEDUCTION.pattern})")
# The label of a part: "of which", a rate, a bullet or brackets.
_PART_LABEL = re.compile(r"うち|^内|率\W*$|^[-－・].|^[(（\[［〔][^株\d][^)）]+[)）\]］〕]$")
# The headings of a statement of changes in equity: "changes in the year", "transactions with
# owners", and any label that ends in a colon or is in brackets.
_MOVEMENT_HEADING = re.compile(r".*期変動額|所有者.*|.*:|[(<\[].*[)>\]]")
# These have no values: その他48社 ("48 other companies"), and commitments and contingencies (偶発).
_BLANK_ITEM = re.compile(
    r"(?:その他|他|ほか|\(.*\)).{0,12}?[0-9]+ ?(?:社|銘柄|名|件)"
    "|(?:コミットメント|契約債務).{2,3}偶発.{2}"
)
_MAX_PART_COUNT = 100
_MAX_SUBTOTAL_PART_COUNT = 30


class RowHints(NamedTuple):
    """What the whole table shows about its rows.

    A `repeated` label, such as 合計 (total), closes a group and not the table. A `childless` label
    has indented rows below it that are not its parts, as between two profits, apart from those
    that are named as parts, which `wholes` maps to it. `empty_rows` have
    no values and are not headings. `summed_rows` maps each row without a label to the rows above
    that it sums up. `last_label` is the label of the last row. `outer_headings` are directly above
    another heading, in a table with several such pairs. `list_ends` are labels without values that
    are aligned with the row of values above them.
    """

    repeated: set[str]
    childless: set[ParsedCell]
    wholes: dict[ParsedCell, ParsedCell]
    empty_rows: set[Row]
    summed_rows: dict[Row, list[Row]]
    last_label: ParsedCell | None
    outer_headings: set[ParsedCell]
    list_ends: set[ParsedCell]


def find_row_hints(rows: list[Row]) -> RowHints:
    rows = [row for row in rows if row.kind == "body"]
    labeled_rows = [row for row in rows if row.entries[0].is_label]
    texts = sorted([row.entries[0].text for row in labeled_rows if row.has_values])
    hints = RowHints(
        {text for text, following in pairwise(texts) if text == following},
        set(),
        {},
        set(),
        _find_summed_rows(rows) if 0 < len(labeled_rows) < len(rows) else {},
        rows[-1].entries[0] if rows else None,
        set(),
        set(),
    )
    _add_indent_hints(hints, labeled_rows)
    if len(texts) < len(labeled_rows):
        _add_heading_hints(hints, labeled_rows)
    return hints


def _add_heading_hints(hints: RowHints, rows: list[Row]) -> None:
    """Fill in the `hints` about the `rows` without values."""
    blank_items = (r for r in rows if not r.has_values and _BLANK_ITEM.fullmatch(_get_name(r)))
    hints.empty_rows.update(blank_items, _find_empty_rows(rows), _find_blank_items(rows))
    hints.childless.update([row.entries[0] for row in hints.empty_rows])
    for above, row in pairwise(rows):
        if row.has_values or not are_aligned(above.entries[0], row.entries[0]):
            continue
        if above.has_values and not is_total_label(_get_name(above)):
            hints.list_ends.add(row.entries[0])
        elif len(above.entries) == len(row.entries) == 1:
            hints.outer_headings.add(above.entries[0])
    if len(hints.outer_headings) < 2:
        hints.outer_headings.clear()


def is_deduction(row: Row) -> bool:
    return bool(DEDUCTION.match(row.entries[0].text))


def _add_indent_hints(hints: RowHints, rows: list[Row]) -> None:
    """Fill in the `hints` about the `rows` with values that have indented rows below them."""
    for index, (row, next_row) in enumerate(pairwise(rows)):
        label, col = row.entries[0], next_row.entries[0].col
        if label.col != col:
            label = next((entry for entry in row.entries if entry.col == col), label)
        if _is_indented_under(label, next_row) and (row.has_values or _has_text_value(row)):
            candidates = rows[index + 1 : index + _MAX_PART_COUNT]
            below = list(takewhile(partial(_is_indented_under, label), candidates))
            if not _are_parts(below, row):
                hints.childless.add(label)
                hints.wholes.update(dict.fromkeys(_find_named_parts(below), label))
        elif row.has_values and _is_detached_from_next(rows, index):
            hints.childless.add(row.entries[0])


def _find_named_parts(rows: list[Row]) -> Iterator[ParsedCell]:
    """Yield the labels of the first `rows` that are named as parts.

    A list can say うち (of which) only once, before its first item.
    """
    first = rows[0].entries[0]
    for row in rows if rows[0].has_values else ():
        label = row.entries[0]
        is_listed = (
            first.text.startswith("うち") and label.cell.indent > first.cell.indent - MIN_INDENT
        )
        if not (is_listed or _PART_LABEL.search(label.text[:80])):
            return
        yield label


def _find_empty_rows(rows: list[Row]) -> set[Row]:
    """Return the movements without values, in a table that leaves cells blank for no change."""
    value_rows = [row for row in rows if row.has_values]
    if len({len(row.entries) for row in value_rows}) < 2 or not any(
        BALANCE.search(_get_name(row)) for row in value_rows[:1]
    ):
        return set()
    return {
        row
        for row, next_row in pairwise(rows)
        if not row.has_values and row.entries[0].cell.row > value_rows[0].entries[0].cell.row
        if next_row.entries[0].col == row.entries[0].col
        and not _is_indented_under(row.entries[0], next_row)
        and not _MOVEMENT_HEADING.fullmatch(_get_name(row))
        and not BALANCE.search(_get_name(next_row) if len(row.entries) == 1 else "")
    }


def _find_blank_items(rows: list[Row]) -> set[Row]:
    """Return the first rows under a heading that have no values, unlike an earlier namesake."""
    blank_items: set[Row] = set()
    item_texts: set[str] = set()
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        label = row.entries[0]
        if row.has_values:
            item_texts.add(label.text)
        elif label.text in item_texts and not above.has_values:
            is_first = _is_indented_under(above.entries[0], row)
            if is_first and are_aligned(label, below.entries[0]):
                blank_items.add(row)
    return blank_items


def _find_summed_rows(rows: list[Row]) -> dict[Row, list[Row]]:
    summed_rows: dict[Row, list[Row]] = {}
    candidates: list[Row] = []
    for row in rows:
        first = row.entries[0]
        is_unlabeled = not (first.is_label or row.spanning or first.content.values[0].bracket)
        if row.has_values and is_unlabeled and (parts := _find_parts_above(candidates, row)):
            summed_rows[row] = parts
        elif row.has_values:
            candidates.append(row)
    return summed_rows


def _find_parts_above(rows: list[Row], total: Row) -> list[Row]:
    """Return the last two or more of `rows` that add up to the first number of `total`."""
    for col, expected in islice(get_numbers(total).items(), 1):
        actual = Decimal()
        for count, row in enumerate(reversed(rows[-_MAX_SUBTOTAL_PART_COUNT:]), 1):
            actual += get_numbers(row).get(col, 0)
            if count > 1 and is_close(actual, expected, count):
                return rows[-count:]
    return []


def _is_detached_from_next(rows: list[Row], index: int) -> bool:
    """Return whether the next label, in a later column, is no part of the row at `index`.

    That is so if a column separates the two, or if the row sums up the rows above it.
    """
    label, next_label = rows[index].entries[0], rows[index + 1].entries[0]
    if next_label.col <= label.col or next_label.content.form != "text" or rows[index + 1].spanning:
        return False
    before = rows[max(index - _MAX_PART_COUNT, 0) : index][::-1]
    above = takewhile(lambda row: row.has_values and row.entries[0].col == next_label.col, before)
    return next_label.col > label.stop or _is_sum(list(above), rows[index])


def _has_text_value(row: Row) -> bool:
    last = row.entries[-1]
    return not last.is_label and last.content.form != "notes"


def _is_key_and_value(row: Row) -> bool:
    """Return whether `row` is a date and an event, or a key and its date, name or named number."""
    is_name = row.entries[0].text.endswith(("名", "名称"))
    forms = [entry.content.form for entry in row.entries[:2]]
    return len(forms) > 1 and (is_name or "date" in forms or forms[1] == "named values")


def are_aligned(first: ParsedCell, second: ParsedCell) -> bool:
    return first.col == second.col and abs(first.cell.indent - second.cell.indent) < MIN_INDENT


def _is_indented_under(label: ParsedCell, row: Row) -> bool:
    first = row.entries[0]
    return first.cell.indent - label.cell.indent >= MIN_INDENT and first.col == label.col


def _are_parts(rows: list[Row], total: Row) -> bool:
    """Return whether all `rows` are a breakdown of `total`. An indent is not enough."""
    first = rows[0].entries[0]
    # 帰属 is "attributable to".
    is_attribution = "帰属" in first.text and "帰属" not in total.entries[0].text
    if rows[0].has_values and (is_attribution or _BREAKDOWN.search(first.text)):
        return True
    if not (total.has_values or _is_key_and_value(total)):
        # Under a row of text, only numbers or another kind of marker show a lower level.
        return rows[0].has_values or get_style(_get_name(rows[0])) != get_style(_get_name(total))
    if total.has_values and all(e.content.values[0].kind == "nil" for e in total.entries[1:]):
        # A heading can have dashes in the place of values.
        return len(rows) > 2 and first.cell.indent - total.entries[0].cell.indent > 1.5 * MIN_INDENT
    parts = [row for row in rows if row.entries[0].cell.indent - first.cell.indent < MIN_INDENT]
    return _is_sum(parts, total)


def _is_sum(rows: list[Row], total: Row) -> bool:
    """Return whether `rows` add up to `total` in a column, or a single row equals it in all."""
    parts = list(map(get_numbers, rows))
    matches = compare_sums(parts, get_numbers(total), len(parts))
    return any(matches) and (len(parts) > 1 or all(matches))


def compare_sums(parts: list[Numbers], total: Numbers, threshold: int) -> list[bool]:
    """Return whether `parts` add up, for each number of `total` whose size exceeds `threshold`."""
    return [
        is_close(sum((part.get(col, 0) for part in parts), Decimal()), number, len(parts))
        for col, number in total.items()
        if abs(number) > threshold
    ]


def is_close(actual: Decimal | int, expected: Decimal, part_count: int) -> bool:
    """Compare a sum with its total. Each part may be rounded down by one in its last digit."""
    tolerance = Decimal(part_count).scaleb(min(int(expected.as_tuple().exponent), 0))
    return abs(actual - expected) <= tolerance < abs(expected)


def _get_name(row: Row) -> str:
    return parse_label(row.entries[0].text).name


def get_numbers(row: Row) -> Numbers:
    return {e.col: number for e in row.entries if (number := e.content.values[0].number)}
