"""The FA team's rules for linking."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.papers.lines import count_lines, is_in_same_line, is_name
from ufo_spacy.records import Link


def find_preceding_table(batch: PhraseBatch) -> TablePairs:
    """Return the last table before each phrase, skipping layout tables."""
    is_top_level = batch.index.is_top_level
    counts = np.concatenate([[0], np.cumsum(is_top_level)])
    return TablePairs.from_mask(
        batch, (counts[1:] == counts[batch.next_tables, None]) & is_top_level
    )


def select_name_cells(tables: TablePairs, *, depth: int, min_similarity: float) -> CellPairs:
    """Select the cells of the top rows and left columns that resemble a segment of the phrase."""
    pairs, arrays = tables.expand_cells(), tables.batch.index.arrays
    pairs = pairs.select(np.minimum(arrays.rows.position, arrays.cols.position)[pairs.cell] < depth)
    segments = [
        [normalize_for_matching(segment) for segment in link.segments]
        for link in tables.batch.links
    ]
    texts = {
        cell: normalize_for_matching(arrays.cells[cell].text) for cell in set(pairs.cell.tolist())
    }
    is_similar = [
        any(
            Levenshtein.normalized_similarity(segment, texts[cell]) > min_similarity
            for segment in segments[phrase]
        )
        for phrase, cell in zip(pairs.phrase.tolist(), pairs.cell.tolist(), strict=True)
    ]
    return pairs.select(np.array(is_similar, dtype=bool))


def select_value_cells(tables: TablePairs) -> CellPairs:
    """Select the intersections of the Names' rows and columns or, failing that, whole lines.

    A Name heads its row if it is nearer to the left edge than to the top, else its column.
    """
    pairs, arrays = tables.expand_cells(), tables.batch.index.arrays
    named = is_name(pairs)
    heads_row = (arrays.cols.position < arrays.rows.position)[pairs.cell]
    kinds = ((named & heads_row, arrays.rows), (named & ~heads_row, arrays.cols))
    in_row, in_column = (is_in_same_line(pairs, *kind) for kind in kinds)
    row_count, column_count = (count_lines(pairs, *kind) for kind in kinds)
    has_both_kinds = (row_count > 0) & (column_count > 0)
    return pairs.select(np.where(has_both_kinds, in_row & in_column, in_row | in_column) & ~named)


def move_text_to_notes(
    batch: PhraseBatch, links: Sequence[Link], *, min_digits: float
) -> Iterator[Link]:
    """Move each Value whose share of digits is under `min_digits` to the task's `etc` cells."""
    index = batch.index

    def is_numeric(cell_id: str) -> bool:
        text = normalize_for_matching(index.cells[index.cell_indices[cell_id]].text)
        return sum(map(str.isdigit, text)) >= min_digits * max(len(text), 1)

    for link in links:
        yield replace(
            link,
            value_cells=tuple(filter(is_numeric, link.value_cells)),
            note_cells=tuple(name for name in link.value_cells if not is_numeric(name)),
        )
