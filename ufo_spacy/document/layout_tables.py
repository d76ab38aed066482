"""Recognises the tables that only position text."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from operator import attrgetter

from ufo_spacy.document.captions import is_remark, is_unit_note
from ufo_spacy.document.headings import is_bare_numbering
from ufo_spacy.japanese.terms import is_note_start
from ufo_spacy.japanese.values import read_cell
from ufo_spacy.records import Cell

# A formula is set as a table for the sake of its fraction bar: 調整後行使価額|=|調整前行使価額|×|1.
# One that defines a percentage may have only ×100.
_OPERATOR = re.compile(r"[=＝]\s*$|^\s*[=＝]|[=＝].*[×÷]\s*$|^[×÷]\s*100$")
_MAX_FORMULA_CELL_COUNT = 16
# The number, note marker or bullet of a list item: (注)1., ※2：, ③, ・.
_ITEM_MARKER = re.compile(r"[\s\d(（)）.．:：注※*＊・①-⑳]{1,9}")


def is_layout_table(cells: Sequence[Cell]) -> bool:
    """Return whether `cells` are a formula, footnotes, a box around text, or a title.

    A title has a number or a unit note beside it.
    """
    texts = _get_first_texts(cells, 4)
    if is_formula(cells) or (texts and _ITEM_MARKER.fullmatch(texts[0]) and _is_prose_list(cells)):
        return True
    if len(texts) == 2 and is_bare_numbering(texts[0]) and read_cell(texts[1]).form == "text":
        return True
    if len(texts) > 3 or any(read_cell(text).form == "values" for text in texts):
        return False
    # A period's name can have its dates in the next cell.
    has_remark = len(texts) < 2 or any(map(is_unit_note, texts)) or is_remark("".join(texts))
    return has_remark and sum(not is_remark(text) for text in texts) < 2


def is_formula(cells: Sequence[Cell]) -> bool:
    """Return whether `cells` have an operator and no number longer than one digit."""
    texts = _get_first_texts(cells, _MAX_FORMULA_CELL_COUNT + 1)
    return (
        len(texts) <= _MAX_FORMULA_CELL_COUNT
        and any(map("".join(texts).__contains__, "=＝×÷"))
        and any(map(_OPERATOR.search, texts))
        and all(len(text) == 1 or read_cell(text).form != "values" for text in texts)
    )


def _is_prose_list(cells: Sequence[Cell]) -> bool:
    """Return whether each row is one text after item markers, and is a footnote or a sentence."""
    filled = [cell for cell in cells if cell.text]
    for _, row in groupby(filled, attrgetter("row")):
        *markers, last = row
        if read_cell(last.text).form == "values":
            return False
        if not all(_ITEM_MARKER.fullmatch(marker.text) for marker in markers):
            return False
    return is_note_start(filled[0].text) or any(cell.text.endswith("。") for cell in filled)


def _get_first_texts(cells: Sequence[Cell], count: int) -> list[str]:
    return list(islice(filter(None, map(attrgetter("text"), cells)), count))
