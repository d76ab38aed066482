"""Indents the rows that add up to the row above them, where the markup has lost their indent."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.tables.structure.row_hints import (
    MIN_INDENT,
    Numbers,
    are_aligned,
    compare_sums,
    get_numbers,
)
from ufo_spacy.tables.structure.row_names import are_companies, parse_row_name
from ufo_spacy.tables.structure.rows import ParsedCell, Row

# A profit, a balance or a net amount is what remains of the row above, and is no part of it.
_REMAINDER = re.compile(
    r"(?:利益|損失|損益|残高|簿価額?|純資産額?|資本|差額|収支|増減額?)(?:\(.*\))?$"
)
_MIN_RUN_LENGTH = 4
_MAX_PART_COUNT = 20
_MAX_DESCENDANT_COUNT = 40
_MIN_SIGNIFICANT_MULTIPLE = 10


class _Item(NamedTuple):
    """A row's innermost label, its numbers by column, and the labels of all its parts."""

    label: ParsedCell
    numbers: Numbers
    descendants: list[ParsedCell]


def infer_indents(rows: list[Row]) -> None:
    """Indent the parts of each sum, in a run of aligned rows that has ambiguous labels."""
    if len(rows) <= _MIN_RUN_LENGTH:
        return
    for run in _split_into_runs(rows):
        texts = [label.text for label, _ in run]
        # その他 (others) needs a parent, unless it ends the run or precedes its total.
        if len(set(texts)) < len(texts) or "その他" in texts[2:-2]:
            _indent_parts(run, {text for text, count in Counter(texts).items() if count > 1})


def _split_into_runs(rows: list[Row]) -> Iterator[list[tuple[ParsedCell, Row]]]:
    """Yield each run of several rows of values whose innermost labels are aligned."""
    run: list[tuple[ParsedCell, Row]] = []
    for row in rows:
        label = None
        for entry in row.entries if row.has_values else ():
            if not entry.is_label:
                break
            if entry.content.form != "unit":
                label = entry
        if run and not (label is row.entries[0] and are_aligned(run[0][0], label)):
            if len(run) >= _MIN_RUN_LENGTH:
                yield run
            run = []
        if label:
            run.append((label, row))
    if len(run) >= _MIN_RUN_LENGTH:
        yield run


def _indent_parts(run: list[tuple[ParsedCell, Row]], repeated: set[str]) -> None:
    """Nest `run` from the bottom, so that a part can have parts of its own."""
    below: list[_Item] = []
    for label, row in reversed(run):
        item = _Item(label, get_numbers(row), [])
        for _ in range(_count_parts(item, below[: -_MAX_PART_COUNT - 1 : -1], repeated)):
            part = below.pop()
            item.descendants.extend((part.label, *part.descendants))
        for part_label in item.descendants:
            cell = part_label.cell
            part_label.cell = replace(cell, indent=cell.indent + 3 * MIN_INDENT)
        below.append(item)


def _count_parts(total: _Item, below: list[_Item], repeated: set[str]) -> int:
    """Return how many of the first items of `below` add up to `total`, or 0."""
    name = parse_row_name(total.label.text)
    if not total.numbers or name.is_total or name.is_balance or name.is_part:
        return 0
    col, expected = next(iter(total.numbers.items()))
    actual = Decimal()
    for count, item in enumerate(below, 1):
        name = parse_row_name(item.label.text)
        if name.is_total or name.is_balance or len(item.descendants) > _MAX_DESCENDANT_COUNT:
            break
        actual += item.numbers.get(col, 0)
        if abs(actual - expected) > count:
            continue
        parts = [part for part in below[:count] if part.numbers]
        # One sum, or two equal rows, can be a coincidence, unless a part's name recurs.
        is_expected = total.label.text not in repeated and any(
            p.label.text in repeated or p.descendants for p in parts
        )
        match_count = _count_matching_columns(parts, total)
        if not match_count:
            continue
        is_verified = is_expected or min(match_count, len(parts)) > 1
        if not is_verified or are_companies(total.label.text, item.label.text):
            break
        # Rows without numbers belong to the parts if another sum has parts of the same name.
        while (
            count < len(below) and not below[count].numbers and below[count].label.text in repeated
        ):
            count += 1
        return 0 if _REMAINDER.search(name.name) else count
    return 0


def _count_matching_columns(parts: list[_Item], total: _Item) -> int:
    """Return in how many columns `parts` add up, or 0 unless that is most: rates do not add up."""
    threshold = _MIN_SIGNIFICANT_MULTIPLE * len(parts)
    matches = compare_sums([part.numbers for part in parts], total.numbers, threshold)
    has_other_column = any(part.numbers.keys() - total.numbers.keys() for part in parts)
    return 0 if has_other_column or 3 * sum(matches) < 2 * len(matches) else sum(matches)
