"""Pairs a bracketed header row with the bracketed values below it."""

import re

from msgspec.structs import replace

from ufo_spacy.document.captions import is_remark
from ufo_spacy.tables.structure.column_headers import Texts
from ufo_spacy.tables.structure.header_paths import ValueCell

_LEADING_PARENTHETICAL = re.compile(r"[(（\[［〔][^()（）\[\]［］〔〕]+[)）\]］〕]")


def assign_secondary_labels(cells: list[ValueCell]) -> list[ValueCell]:
    """Return `cells`, where a bracketed last column label applies only to the secondary values.

    Under 所有株式数 (shares held) and (交付予定株式数) (shares to be granted), 100 is held and
    (20) is to be granted. The unit after the parenthetical applies to both.
    """
    columns = {cell.column_labels for cell in cells if cell.is_secondary}
    paths = {labels: pair for labels in columns if (pair := _split_labels(labels))}
    if not paths:
        return cells
    return [
        replace(cell, column_labels=pair[cell.is_secondary])
        if (pair := paths.get(cell.column_labels))
        else cell
        for cell in cells
    ]


def _split_labels(labels: Texts) -> tuple[Texts, Texts] | None:
    """Return the column labels of a primary and of a secondary value, if they differ."""
    match = _LEADING_PARENTHETICAL.match(labels[-1]) if len(labels) > 1 else None
    if not match or is_remark(match[0]) or is_remark(labels[-1]):
        return None
    *outer, upper, lower = labels
    return (*outer, f"{upper}\n{lower[match.end() :]}".strip()), (*outer, f"{upper}\n{lower}")
