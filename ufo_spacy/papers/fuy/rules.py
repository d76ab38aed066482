"""The fuy team's candidates for Name, and its two rules for Value."""

import re
from typing import Literal

import numpy as np

from ufo_spacy.document.chapters import find_chapter, find_chapter_at
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.papers.lines import count_lines, is_in_same_line, is_name
from ufo_spacy.util.arrays import Ints, factorize_items

# Nothing but symbols, digits, magnitudes (百万: million) and yen or sen: △1,200百万円.
_SYMBOLS_OR_MONEY = re.compile(r"[\W\d_ー百千万億兆円銭]*")
_NAME_LINE_COUNT = 3

Fallback = Literal["cell", "phrase", "never"]


def find_tables_in_scope(batch: PhraseBatch, *, scope: Literal["block", "chapter"]) -> TablePairs:
    """Return the tables in each phrase's chapter, or in the innermost `ix:nonNumeric` around it."""
    index = batch.index
    if scope == "chapter":
        phrase_chapters = np.array(
            [find_chapter_at(index.paragraphs, link.start) for link in batch.links]
        )
        chapters = np.array([find_chapter(table.section) for table in index.tables])
        return TablePairs.from_mask(batch, phrase_chapters[:, None] == chapters)
    starts, ends = np.zeros((2, len(batch), 1), dtype=int)
    for block in sorted(index.layout.text_blocks, key=lambda block: block.start - block.end):
        inside = (block.start <= batch.starts) & (batch.ends <= block.end)
        starts[inside], ends[inside] = block.start, block.end
    return TablePairs.from_mask(batch, (starts <= index.table_starts) & (index.table_ends <= ends))


def can_be_name(index: LinkIndex, cells: Ints) -> np.ndarray:
    """Mask the `cells` in the first three rows or columns that hold more than symbols or money."""
    unique_cells, inverse = np.unique(cells, return_inverse=True)
    has_words = [not _SYMBOLS_OR_MONEY.fullmatch(index.cells[cell].text) for cell in unique_cells]
    edge_distance = np.minimum(index.arrays.rows.position, index.arrays.cols.position)[cells]
    return np.asarray((edge_distance < _NAME_LINE_COUNT) & np.array(has_words, dtype=bool)[inverse])


def is_exact(pairs: CellPairs) -> np.ndarray:
    """Mask the pairs whose texts are equal, ignoring width and white space."""
    batch = pairs.batch
    unique_cells, inverse = np.unique(pairs.cell, return_inverse=True)
    texts = [*batch.texts, *(batch.index.cells[cell].text for cell in unique_cells)]
    _, text_ids = factorize_items(map(normalize_for_matching, texts))
    return np.asarray(text_ids[pairs.phrase] == text_ids[len(batch) + inverse])


def propose_name_cells(tables: TablePairs, *, fallback: Fallback) -> CellPairs:
    """Propose the cells that equal the phrase, and those that can be a Name.

    `fallback` sets when the latter are proposed: always (`cell`), only for a phrase without an
    exact match (`phrase`), or `never`.
    """
    pairs = tables.expand_cells()
    exact = is_exact(pairs)
    use_fallback = {
        "cell": True,
        "phrase": ~np.isin(pairs.phrase, pairs.phrase[exact]),
        "never": False,
    }
    return pairs.select(
        exact | (use_fallback[fallback] & can_be_name(tables.batch.index, pairs.cell))
    )


def select_value_cells(tables: TablePairs, *, rule: Literal[1, 2]) -> CellPairs:
    """Select the Names' rows and columns (Rule 1), or a subset by their arrangement (Rule 2).

    In Rule 2, Names in one row select their columns, Names in one column select their rows, and
    other Names select the intersections.
    """
    pairs, arrays = tables.expand_cells(), tables.batch.index.arrays
    named, axes = is_name(pairs), (arrays.rows, arrays.cols)
    in_row, in_column = (is_in_same_line(pairs, named, axis) for axis in axes)
    if rule == 1:
        linked = in_row | in_column
    else:
        one_row, one_column = (count_lines(pairs, named, axis) == 1 for axis in axes)
        linked = (one_row & in_column) | (one_column & in_row) | (in_row & in_column)
    is_inner = np.minimum(arrays.rows.position, arrays.cols.position) > 0
    return pairs.select(linked & is_inner[pairs.cell] & ~named)
