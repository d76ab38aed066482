"""Extends the row paths that would otherwise lead to different values in one column."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from ufo_spacy.document.captions import is_remark
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import BARE_TOTAL
from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell
from ufo_spacy.tables.structure.row_names import BALANCE, are_companies

# Labels that qualify the row above: in brackets, a comparison or a rate, or a deduction such as
# an allowance (貸倒引当金).
_DEPENDENT_LABEL = re.compile(r"[(\[].*[)\]]|.{0,8}[比率]|貸倒引当金.?|減価償却累計額.*")
# 流動負債合計 or 合計(流動負債) is the total of the section 流動負債 (current liabilities).
_NAMED_TOTAL = re.compile(rf"(.{{2,}}?)の?{BARE_TOTAL}|{BARE_TOTAL}\((.{{2,}})\)")
# A date in a row path would be taken for the period of the row.
_DATE = re.compile(r"\d\s?[年月./]\s?\d|\d\s?年")
_MAX_TEXT_LENGTH = 60
_MAX_SEARCH_DISTANCE = 60

type _Rows = Sequence[list[ValueCell]]
# Given all rows and the indices of those with one path, a strategy returns their new paths.
type _Strategy = Callable[[_Rows, list[int]], list[Texts] | None]


def disambiguate_paths(cells: list[ValueCell]) -> list[ValueCell]:
    """Return `cells`, with longer row paths where rows share a path and a column of numbers."""
    # The cells of a row share one tuple, so most tables are ruled out without grouping them.
    paths = [cell.row_labels for cell in cells]
    if all(paths) and len(set(paths)) == len(set(map(id, paths))):
        return cells
    rows = [list(row) for _, row in groupby(cells, attrgetter("entry.cell.row", "row_labels"))]
    indices_by_path: defaultdict[Texts, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        indices_by_path[row[0].row_labels].append(index)
    extended = rows.copy()
    for indices in indices_by_path.values():
        if len(indices) < 2 or not _have_conflict([rows[index] for index in indices]):
            continue
        new_paths = next(filter(None, (strategy(rows, indices) for strategy in _STRATEGIES)), None)
        for index, new_path in zip(indices, new_paths or (), strict=False):
            extended[index] = [
                cell if _is_unaffected(cell, new_path) else replace(cell, row_labels=new_path)
                for cell in rows[index]
            ]
    return [cell for row in extended for cell in row]


def _is_unaffected(cell: ValueCell, path: Texts) -> bool:
    """Return whether `cell` is the text that ends `path`, or spans the rows that it tells apart."""
    is_appended = path[:-1] == cell.row_labels
    return is_appended and (cell.entry.text == path[-1] or cell.entry.cell.rowspan > 1)


def _have_conflict(rows: _Rows) -> bool:
    columns = [
        cell.column_labels
        for row in rows
        for cell in row
        if cell.entry.content.form == "values" and not cell.is_secondary
    ]
    return len(set(columns)) < len(columns)


def _append_distinct_text(rows: _Rows, indices: list[int]) -> list[Texts] | None:
    """Append the text in the column that best tells the rows apart."""
    texts_by_col: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for index in indices:
        for entry in (cell.entry for cell in rows[index]):
            is_name = 1 < len(entry.text) <= _MAX_TEXT_LENGTH and not _DATE.search(entry.text)
            if is_name and entry.content.form == "text":
                texts_by_col[entry.col][index] = entry.text
    complete = (texts for texts in texts_by_col.values() if len(texts) == len(indices))
    best = max(complete, key=lambda texts: len(set(texts.values())), default={})
    if len(set(best.values())) < 2:
        return None
    return [(*rows[index][0].row_labels, best[index]) for index in indices]


def _use_first_value(rows: _Rows, indices: list[int]) -> list[Texts] | None:
    """Name rows without any label after their first number, such as an exercise price."""
    first_cells = [rows[index][0] for index in indices]
    if any(cell.row_labels or cell.entry.col or not cell.column_labels for cell in first_cells):
        return None
    paths: list[Texts] = [(cell.entry.text,) for cell in first_cells]
    is_key = len(set(paths)) == len(paths) and all(
        len(row) > 1 and row[0].column_labels != row[1].column_labels
        for row in map(rows.__getitem__, indices)
    )
    return paths if is_key and not any(is_remark(path[0]) for path in paths) else None


def _prepend_previous_row(rows: _Rows, indices: list[int]) -> list[Texts] | None:
    """Nest a label that qualifies another row under the nearest independent row above it."""
    path = rows[indices[0]][0].row_labels
    if not _is_dependent(path):
        return None
    paths = []
    for index in indices:
        above = reversed(rows[max(index - _MAX_SEARCH_DISTANCE, 0) : index])
        parents = (row[0].row_labels for row in above if not _is_dependent(row[0].row_labels))
        paths.append((*next(parents, path[:-1]), path[-1]))
    return paths if len(set(paths)) == len(paths) else None


def _prepend_section_total(rows: _Rows, indices: list[int]) -> list[Texts] | None:
    """Name each row's section after the total that closes it, where no heading opens it."""
    path = rows[indices[0]][0].row_labels
    # The movements between dated balances are told apart by their periods.
    if not path or rows[indices[0]][0].is_total or BALANCE.search("".join(rows[0][0].row_labels)):
        return None
    paths = []
    for index in indices:
        below = rows[index + 1 : index + _MAX_SEARCH_DISTANCE]
        names = (parse_label(text).name for row in below for text in row[0].row_labels[-1:])
        total = next(filter(None, map(_NAMED_TOTAL.fullmatch, names)), None)
        paths.append((*path[:-1], total[1] or total[2], *path[-1:]) if total else path)
    return paths if len(set(paths)) == len(paths) else None


def _prepend_run_head(rows: _Rows, indices: list[int]) -> list[Texts] | None:
    """Nest a run of labels that recurs, each time after one other row, under that row."""
    period = indices[1] - indices[0]
    if not 2 < period <= _MAX_SEARCH_DISTANCE or indices != [
        *range(indices[0], indices[-1] + 1, period)
    ]:
        return None

    def is_recurring(offset: int) -> bool:
        if indices[0] + offset < 0 or indices[-1] + offset >= len(rows):
            return False
        return len({rows[index + offset][0].row_labels for index in indices}) == 1

    distance = next((d for d in range(1, period) if not is_recurring(-d)), period)
    if distance > indices[0] or not all(is_recurring(d - distance) for d in range(1, period)):
        return None
    heads = [rows[index - distance][0] for index in indices]
    if are_companies(*heads[0].row_labels[-1:], *rows[indices[0]][0].row_labels[-1:]):
        return None
    if any(head.is_total or BALANCE.search("".join(head.row_labels)) for head in heads):
        return None
    return [(*head.row_labels, *rows[indices[0]][0].row_labels[-1:]) for head in heads]


def _is_dependent(path: Texts) -> bool:
    return bool(path and _DEPENDENT_LABEL.fullmatch(parse_label(path[-1]).name))


_STRATEGIES: Sequence[_Strategy] = (
    _append_distinct_text,
    _use_first_value,
    _prepend_previous_row,
    _prepend_section_total,
    _prepend_run_head,
)
