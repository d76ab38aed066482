"""Corrects the roles of a row to the nearest pattern seen in training.

A pattern has a letter per cell: `hddd` is a header and three data cells.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ufo_spacy.records import ROLES, Cell, Table

_ROLE_BY_LETTER = {role[0]: role for role in ROLES}


def _split_rows(table: Table) -> Iterator[list[Cell]]:
    return (list(cells) for _, cells in groupby(table.cells, key=lambda cell: cell.row))


def _get_pattern(row: Sequence[Cell]) -> str:
    return "".join(cell.role[0] for cell in row if cell.role)


def learn_patterns(tables: Sequence[Table]) -> list[str]:
    """Return the row patterns by descending frequency, which breaks ties in correction."""
    rows = (row for table in tables for row in _split_rows(table))
    counts = Counter(filter(None, map(_get_pattern, rows)))
    return sorted(counts, key=lambda pattern: (-counts[pattern], pattern))


def correct_pattern(pattern: str, patterns: Sequence[str]) -> str:
    """Apply the replacements among the edits to the nearest of `patterns`, keeping the length."""
    distances = process.cdist([pattern], patterns, scorer=Levenshtein.distance)
    nearest = patterns[int(distances.argmin())]
    letters = list(pattern)
    for edit in Levenshtein.editops(pattern, nearest):
        if edit.tag == "replace":
            letters[edit.src_pos] = nearest[edit.dest_pos]
    return "".join(letters)


def correct_tables(
    tables: Sequence[Table], patterns: Sequence[str], max_confidence: float
) -> tuple[Table, ...]:
    """Correct each row in which no cell that would change scores above `max_confidence`."""
    corrections = {pattern: pattern for pattern in ("", *patterns)}

    def correct_row(row: list[Cell]) -> list[Cell]:
        if not _has_uncertain_cell(row, max_confidence):
            return row
        pattern = _get_pattern(row)
        if pattern not in corrections:
            corrections[pattern] = correct_pattern(pattern, patterns)
        if corrections[pattern] == pattern:
            return row
        letters = iter(corrections[pattern])
        roles = [_ROLE_BY_LETTER[next(letters)] if cell.role else None for cell in row]
        pairs = list(zip(row, roles, strict=True))
        if any((cell.score or 0.0) > max_confidence for cell, role in pairs if role != cell.role):
            return row
        return [cell if role == cell.role else _override_role(cell, role) for cell, role in pairs]

    def correct_table(table: Table) -> Table:
        if not _has_uncertain_cell(table.cells, max_confidence):
            return table
        return replace(table, cells=tuple(chain(*map(correct_row, _split_rows(table)))))

    return tuple(map(correct_table, tables))


def _has_uncertain_cell(cells: Sequence[Cell], max_confidence: float) -> bool:
    return min([cell.score or 0.0 for cell in cells if cell.role], default=1.0) <= max_confidence


def _override_role(cell: Cell, role: str | None) -> Cell:
    """Set `role`, with at most the probability that the predicted role left to the others."""
    score = None if cell.score is None else round(min(cell.score, 1 - cell.score), 4)
    return replace(cell, role=role, score=score)
