"""Selects each phrase's tables and cells from their probabilities."""

from dataclasses import replace

import numpy as np

from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.linking.index.tables import Bools
from ufo_spacy.util.arrays import Ints, max_by_group

_MIN_TABLE_PROBABILITY = 0.02
_MIN_FRACTION_OF_BEST = 0.25
_MIN_BEST_IF_FOUND = 0.25
"""A found phrase whose best table has a lower probability gets no tables."""
_MIN_CELL_PROBABILITY = 0.005
_TABLE_WEIGHT_EXPONENT = 0.7
"""Flattens table weights: the F1 estimate assumes one correct group, but there can be several."""
_ABSTENTION_VALUE = 0.5
"""The F1 lost by answering a phrase without gold cells, which the mean would otherwise skip."""
_NEIGHBOR_WEIGHT = 3.0


def _boost_shared_tables(pairs: TablePairs, neighborhoods: Ints) -> TablePairs:
    """Shift each phrase's weight toward the tables of the phrases with an equal `neighborhoods`."""
    index, neighborhoods = pairs.batch.index, np.unique(neighborhoods, return_inverse=True)[1]
    # Every table of a group carries the group's weight, which must count once.
    group_weight = pairs.weight * (np.diff(pairs.group, prepend=-1) > 0)
    neighborhood = neighborhoods[pairs.phrase]
    codes = neighborhood * len(index.tables) + index.table_groups[pairs.table]
    shared = np.unique(codes, return_inverse=True)[1]
    neighbor_count = np.maximum(np.bincount(neighborhoods)[neighborhood] - 1, 1)
    neighbor_weight = np.bincount(shared, group_weight)[shared] - pairs.weight
    boost = 1 + _NEIGHBOR_WEIGHT * neighbor_weight / neighbor_count
    total = np.bincount(pairs.phrase, group_weight)
    boosted_total = np.maximum(np.bincount(pairs.phrase, group_weight * boost), 1e-9)
    weight = pairs.weight * boost * (total / boosted_total)[pairs.phrase]
    return replace(pairs, weight=weight.astype(np.float32))


def select_tables(pairs: TablePairs) -> TablePairs:
    """Keep the table groups whose probability is comparable to the phrase's best."""
    batch, pairs = pairs.batch, pairs.expand_groups()
    # The phrases of one sentence mostly refer to one table, as do those between two tables.
    sentence_starts = batch.starts - np.array([len(c.before) for c in batch.contexts], int)
    pairs = _boost_shared_tables(_boost_shared_tables(pairs, sentence_starts), batch.next_tables)
    best = max_by_group(pairs.weight, pairs.phrase)
    is_likely = pairs.weight >= np.maximum(_MIN_FRACTION_OF_BEST * best, _MIN_TABLE_PROBABILITY)
    return pairs.select(is_likely & ((best >= _MIN_BEST_IF_FOUND) | ~batch.is_found[pairs.phrase]))


def maximize_expected_f1(
    pairs: CellPairs, probabilities: np.ndarray, has_cells: np.ndarray | float = 1.0
) -> Bools:
    """Return a mask of the cells that give each phrase the best expected F1, possibly none.

    `probabilities` are conditional on the cell's table group being correct and on the phrase
    having any cell. `has_cells` is each pair's estimate of the latter.
    """
    ranked = np.flatnonzero(probabilities * pairs.weight >= _MIN_CELL_PROBABILITY)
    probabilities = probabilities.astype(float)
    joint = probabilities * pairs.weight**_TABLE_WEIGHT_EXPONENT
    # `joint` is from 0 to 1, so this sorts by phrase and then by descending probability.
    ranked = ranked[np.argsort(2 * pairs.phrase[ranked] - joint[ranked], kind="stable")]
    # The expected number of gold cells, given that the group is correct and has at least one.
    any_cell = -np.expm1(np.bincount(pairs.group, np.log1p(-0.999 * probabilities)))
    gold_count = np.bincount(pairs.group, probabilities) / np.maximum(any_cell, 1e-9)
    phrase = pairs.phrase[ranked]
    phrase_starts = np.searchsorted(phrase, phrase)
    selected_count = np.arange(len(ranked)) - phrase_starts + 1
    # The F1 of each prefix of the ranking, summed over the phrase's table groups.
    first_group = pairs.group[np.searchsorted(pairs.phrase, phrase)]
    group_offsets = pairs.group[ranked] - first_group
    f1 = np.zeros(len(ranked))
    for offset in np.unique(group_offsets):
        gains = joint[ranked] * (group_offsets == offset)
        total = np.cumsum(gains)
        correct_count = total - (total - gains)[phrase_starts]
        group_gold_count = gold_count.take(first_group + offset, mode="clip")
        f1 += 2 * correct_count / (selected_count + group_gold_count)
    best_f1 = max_by_group(f1, phrase)
    best_count = max_by_group(selected_count * (f1 == best_f1), phrase)
    pair_weight = pairs.weight / np.bincount(pairs.group)[pairs.group]
    p_any, p_none = (
        np.bincount(pairs.phrase, pair_weight * p)[phrase] for p in (has_cells, 1 - has_cells)
    )
    is_answered = p_any * best_f1 >= p_none * _ABSTENTION_VALUE
    mask = np.zeros(len(pairs), dtype=bool)
    mask[ranked[(selected_count <= best_count) & is_answered]] = True
    return mask


def compute_confidence(pairs: CellPairs, probabilities: np.ndarray) -> np.ndarray:
    """Return each phrase's probability that the best of `pairs` in some table group is correct."""
    tables = pairs.tables
    best = np.zeros(len(tables))
    np.maximum.at(best, np.searchsorted(tables.group, pairs.group), probabilities * pairs.weight)
    return np.minimum(np.bincount(tables.phrase, best, minlength=len(tables.batch)), 1.0)
