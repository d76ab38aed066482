"""The default generators of candidate cells."""

import numpy as np

from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs

_MIN_SIMILARITY = 0.4
_FULL_COVERAGE = 0.99
_MIN_STRIPPED_COVERAGE = 0.7
_LARGE_GROUP_CELL_COUNT = 2500
_MAX_LARGE_GROUP_ROW_COUNT = 20
_IDENTIFYING_HITS = ("equal", "next_equal", "cites_footnote", "cites_heading")


def propose_all_cells(tables: TablePairs) -> CellPairs:
    """Propose every filled cell, except for note markers, which have no Name or Value cells."""
    pairs = tables.expand_cells()
    return pairs.select(~tables.batch.is_marker[pairs.phrase])


def _limit_large_groups(pairs: CellPairs) -> CellPairs:
    """Reduce each large table group to its header and the rows that match the phrase best."""
    batch, index, phrase = pairs.batch, pairs.batch.index, pairs.phrase
    is_large = index.group_sizes[pairs.tables.table] > _LARGE_GROUP_CELL_COUNT
    if not is_large.any():
        return pairs
    key, in_header = index.keys.cell[pairs.cell], index.in_header[pairs.cell]
    score = batch.overlaps["phrase"].compute_similarity(phrase, key)
    score += batch.overlaps["sentence"].compute_key_coverage(phrase, key) > _FULL_COVERAGE
    score += sum(map(pairs.match_hits, _IDENTIFYING_HITS))
    matches = np.flatnonzero((score > _MIN_SIMILARITY) & ~in_header)
    matches = matches[np.lexsort((-score[matches], pairs.group[matches]))]
    ranks = np.arange(len(matches)) - np.searchsorted(pairs.group[matches], pairs.group[matches])
    rows = pairs.group * index.arrays.rows.line_count + index.arrays.rows.line[pairs.cell]
    in_best_row = np.isin(rows, rows[matches[ranks < _MAX_LARGE_GROUP_ROW_COUNT]])
    return pairs.select(in_best_row | in_header | ~is_large[pairs.table_pair])


def propose_likely_cells(tables: TablePairs, *, max_whole: int) -> CellPairs:
    """Propose the header rows, and the rows and columns that the phrase or its amounts match.

    A table group is proposed whole if it has at most `max_whole` cells, if the phrase matches
    nothing in it, or if the phrase may be its title. Found phrases are many, so they get fewer
    cells: an exact match excludes the similar labels, and any weak match prevents a whole group.
    """
    batch, index = tables.batch, tables.batch.index
    pairs = _limit_large_groups(propose_all_cells(tables))
    phrase, cell = pairs.phrase, pairs.cell
    overlap, key = batch.overlaps["phrase"], index.keys.cell[cell]
    key_coverage = overlap.compute_key_coverage(phrase, key)
    is_match = key_coverage * overlap.compute_text_coverage(phrase, key) > _MIN_SIMILARITY**2
    is_explaining = pairs.match_hits("explained")
    is_match |= (key_coverage > _FULL_COVERAGE) | is_explaining
    has_match = pairs.compute_group_max(is_match)
    is_match |= batch.overlaps["preceding"].compute_key_coverage(phrase, key) > _FULL_COVERAGE
    stripped_coverage = overlap.compute_key_coverage(phrase, index.keys.stripped[key])
    is_match |= stripped_coverage > _MIN_STRIPPED_COVERAGE
    is_found, is_exact = batch.is_found[phrase], batch.is_exact_match(phrase, key)
    is_match &= is_exact | is_explaining | ~(is_found & pairs.compute_group_max(is_exact))
    for kind in _IDENTIFYING_HITS:
        is_match |= pairs.match_hits(kind)
    has_match |= is_found & pairs.compute_group_max(is_match)
    is_next = batch.compute_distance(tables.phrase, tables.table) == 1
    keep = ~has_match | (np.bincount(pairs.group)[pairs.group] <= max_whole)
    keep |= (batch.may_be_title[tables.phrase] & is_next)[pairs.table_pair]
    row_start = pairs.find_related_pairs(index.arrays.rows.first_cells)
    row_has_match = np.zeros(len(pairs) + 1, dtype=bool)
    row_has_match[row_start[is_match & ~index.in_header[cell]]] = True
    keep |= index.in_header[cell] | row_has_match[row_start]
    for labels in (index.row_labels, index.col_labels, index.parent_labels):
        keep |= np.append(is_match, False)[pairs.find_related_pairs(labels.T)].any(axis=0)
    return pairs.select(keep)
