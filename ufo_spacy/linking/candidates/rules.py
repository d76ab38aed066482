"""Rules that select Name and Value cells, for a pipeline without linking models."""

import numpy as np

from ufo_spacy.linking.candidates.cells import propose_all_cells
from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.util.arrays import max_by_group


def select_best_matching_cells(tables: TablePairs, *, min_similarity: float) -> CellPairs:
    """Select the cells most similar to the phrase, in the nearest table that has such a cell."""
    pairs = propose_all_cells(tables)
    batch, phrase = pairs.batch, pairs.phrase
    key = batch.index.keys.cell[pairs.cell]
    similarity = batch.overlaps["phrase"].compute_similarity(phrase, key)
    distance = batch.compute_distance(phrase, tables.table[pairs.table_pair])
    score = similarity - np.log(np.abs(distance) + (distance > 0) / 2) / 100
    return pairs.select((similarity >= min_similarity) & (score == max_by_group(score, phrase)))


def select_cells_under_names(tables: TablePairs) -> CellPairs:
    """Select the numbers whose row or column label is a Name cell, or both if both kinds exist."""
    pairs, index = propose_all_cells(tables), tables.batch.index
    name_cells = [link.name_cells for link in tables.batch.links]
    is_name = np.append(pairs.match_cell_ids(name_cells), False)
    is_numeric = index.is_numeric[pairs.cell]
    keep, has_name = is_numeric, np.zeros(len(pairs), dtype=bool)
    for labels in (index.row_labels, index.col_labels):
        is_under_name = is_name[pairs.find_related_pairs(labels.T)].any(axis=0) & is_numeric
        keep = keep & (is_under_name | ~max_by_group(is_under_name, pairs.table_pair))
        has_name |= is_under_name
    return pairs.select(keep & has_name)
