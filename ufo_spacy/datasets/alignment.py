"""Corrects the boundary between two source rows whose names are centred without a rowspan."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ufo_spacy.datasets.fields import Column, Text
from ufo_spacy.datasets.source import SourceRow
from ufo_spacy.datasets.text import get_label_key, parse_date


def move_boundary(
    previous: SourceRow, row: SourceRow, texts: Sequence[Text], anchors: Sequence[Column]
) -> None:
    """Move the grid rows between `previous` and `row` to the one that they belong to.

    `row` starts with its chronology (a column of ascending dates, such as a career), or else with
    the `first_line` of one of `texts`. Grid rows with a cell for one of `anchors` do not move.
    """
    first_cells = {entry.cell.col: entry.cell for entry in reversed(row.cells)}
    starts = [_find_chronology_start(previous, c.col, c.text) for c in first_cells.values()]
    starts += [_find_first_line(previous, row, spec) for spec in texts if spec.first_line]
    for start in filter(None, starts):
        if all(
            (entry.cell.row < start) == (side is previous)
            for side in (previous, row)
            for spec in anchors
            for entry in spec.select_entries(side)
        ):
            cells = previous.cells + row.cells
            previous.cells = [entry for entry in cells if entry.cell.row < start]
            row.cells = [entry for entry in cells if entry.cell.row >= start]
            return


def _find_first_line(previous: SourceRow, row: SourceRow, spec: Text) -> int | None:
    """Return the nearest grid row that can start the text of `spec`, unless `row` starts so."""
    own, above = spec.select_entries(row), spec.select_entries(previous)
    entries = [*own, *reversed(above[1:])] if own else []
    first = next(
        (e for e in entries if re.match(spec.first_line, get_label_key(e.cell.text))), None
    )
    return first.cell.row if first and first is not own[0] else None


def _find_chronology_start(row: SourceRow, col: int, next_text: str) -> int | None:
    """Return the grid row where the dates in `col` last go back, if `next_text` continues them."""
    cells = [entry.cell for entry in row.cells if entry.cell.col == col]
    if len(cells) < 2 or not (next_date := parse_date(next_text)):
        return None
    dates = [(date, cell.row) for cell in cells if (date := parse_date(cell.text))]
    starts = [index for (above, _), (date, index) in pairwise(dates) if date < above]
    return starts[-1] if starts and dates[-1][0] <= next_date else None
