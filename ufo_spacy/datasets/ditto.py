"""Resolves the ditto marks 〃 and 同上 ("same as above")."""

import re

from msgspec.structs import replace

from ufo_spacy.datasets.text import PREFECTURE
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.records import Cell

DITTO = r"(?:〃|(?:同\s*上|上記[とに]同じ)。?)"
"""Matches a ditto mark or its equivalent in words."""

# A ditto mark can stand for the cell above, for its remark in brackets, or for its prefecture.
_DITTO_FORMS = [
    (re.compile(ditto), re.compile(original))
    for ditto, original in {
        rf"^(?:\s*{DITTO}\s*)+$": "(?s).+",
        rf"\(\s*(?:{DITTO}\s*)+\)": r"\([^()]+\)(?=[^()]*$)",
        r"(?:^|(?<=\())\s*(?:〃\s*|同\s+)(?=\w+[市区郡])": PREFECTURE,
    }.items()
]


def resolve_ditto(cell: Cell, above: Cell) -> Cell:
    """Return `cell` with its ditto mark replaced by the part of `above` that it repeats."""
    if "〃" not in cell.text and "同" not in cell.text:
        return cell
    text = to_half_width(cell.text)
    for ditto, original in _DITTO_FORMS:
        if (mark := ditto.search(text)) and (part := original.search(to_half_width(above.text))):
            cell_id = above.cell_id if mark[0] == text else cell.cell_id
            return replace(cell, cell_id=cell_id, text=text.replace(mark[0], part[0], 1))
    return cell
