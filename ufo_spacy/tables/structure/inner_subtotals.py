"""Relabels a subtotal that is printed beside its last part, in a second column of amounts."""

from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell
from ufo_spacy.tables.structure.row_hints import DEDUCTION, is_close

type _Row = dict[int, ValueCell]

_MAX_PART_COUNT = 30


def assign_subtotal_labels(cells: list[ValueCell]) -> list[ValueCell]:
    """Return `cells`, where a sum beside its last part has the path of the whole.

    In 経費 (expenses), その他|17|129 is 17 of other expenses and 129 of expenses in all. A share
    (構成比) after the sum belongs to the sum.
    """
    rows = [
        {cell.entry.col: cell for cell in row}
        for _, row in groupby(cells, attrgetter("entry.cell.row"))
    ]
    subtotals: dict[int, ValueCell] = {}
    for index, row in enumerate(rows):
        for col, cell in row.items():
            total = row.get(cell.entry.stop)
            if not total or total.column_labels != cell.column_labels:
                continue
            above = rows[max(index - _MAX_PART_COUNT, 0) : index]
            if path := _find_subtotal_path(above, cell, total):
                # The parts above have no value in the columns of the sum.
                for other in row.values():
                    if other.entry.col > col and other.entry.col not in above[-1]:
                        subtotals[id(other)] = replace(other, row_labels=path, is_total=True)
    return [subtotals.get(id(cell), cell) for cell in cells]


def _find_subtotal_path(above: list[_Row], last: ValueCell, total: ValueCell) -> Texts:
    """Return the path of `total`, if it sums up `last` and the parts directly `above` that."""
    expected, actual = total.entry.content.values[0].number, _get_number(last)
    for count, row in enumerate(reversed(above), 2):
        part = row.get(last.entry.col)
        if not (part and expected) or total.entry.col in row:
            break
        actual += _get_number(part)
        if is_close(actual, expected, count):
            is_net = count == 2 and last.row_labels and DEDUCTION.match(last.row_labels[-1])
            if is_net:
                return part.row_labels
            return part.row_labels[:-1] if part.row_labels[:-1] == last.row_labels[:-1] else ()
    return ()


def _get_number(cell: ValueCell) -> Decimal:
    return cell.entry.content.values[0].number or Decimal()
