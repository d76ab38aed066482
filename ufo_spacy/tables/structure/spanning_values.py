"""Corrects the row path of a value that spans rows with different labels."""

from collections.abc import Sequence
from operator import eq

from msgspec.structs import replace

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.values import read_cell
from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell


def assign_spanned_labels(cells: list[ValueCell]) -> list[ValueCell]:
    """Return `cells`, where a value that spans rows has the labels of all of them."""
    first_by_row = {cell.entry.cell.row: cell for cell in reversed(cells)}
    assigned = cells.copy()
    for index, cell in enumerate(cells):
        row, rowspan = cell.entry.cell.row, cell.entry.cell.rowspan
        # Of lists side by side, only the first is compared with the rows below.
        if rowspan > 1 and cell.row_labels and _is_same_list(cell, first_by_row[row]):
            below = [first_by_row[r] for r in range(row + 1, row + rowspan) if r in first_by_row]
            assigned[index] = replace(cell, row_labels=_merge_paths(cell, below))
    return assigned


def _is_same_list(cell: ValueCell, other: ValueCell) -> bool:
    """Return whether the row path of one cell starts with that of the other."""
    return all(map(eq, cell.row_labels, other.row_labels, strict=False))


def _merge_paths(cell: ValueCell, below: Sequence[ValueCell]) -> Texts:
    """Return the path of `cell`, given the first value of each further row that it spans.

    Labels that differ are listed. They are dropped if they date events, or name the numbers
    beside them.
    """
    path = cell.row_labels
    *outer, last = path
    depth = len(outer)
    others = [
        other
        for other in below
        if other.row_labels[:depth] == path[:depth]
        and other.row_labels[depth : depth + 1] not in ((), (last,))
    ]
    texts = [last, *(other.row_labels[depth] for other in others)]
    if not others or any(text.startswith(("(", "（", "うち")) for text in texts):
        return path
    is_dated = all(read_cell(text).form == "date" for text in texts)
    if outer and (is_dated or any(_shares_header_with_label(other, cell) for other in others)):
        return path[:-1]
    labels = list(map(parse_label, texts))
    if any(label.units for label in labels):
        return path
    return (*outer, "、".join(dict.fromkeys(label.name for label in labels)))


def _shares_header_with_label(number: ValueCell, spanning: ValueCell) -> bool:
    """Return whether `number` is left of `spanning`, under a header that starts over its label."""
    entry = number.entry
    is_number = entry.content.form == "values" and entry.col < spanning.entry.col
    return is_number and any(e.col < entry.col for e in number.header.get_labels(entry)[-1:])
