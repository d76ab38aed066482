"""The default generator of candidate tables."""

from typing import NamedTuple

import numpy as np

from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.linking.index.tables import Bools
from ufo_spacy.linking.phrases.batch import PhraseBatch

_MIN_MATCH_SCORE = 0.45
_STATEMENT_BONUS = np.float32(0.15)


class TableLimits(NamedTuple):
    """All tables within `reach` groups are proposed, and the `match_count` best matches."""

    reach: int
    match_count: int


def _select_top(scores: np.ndarray, count: int) -> Bools:
    """Return a mask of the `count` highest positive scores of each row, including ties."""
    mask, count = scores > 0, min(count, scores.shape[1])
    rows = np.flatnonzero(np.count_nonzero(mask, axis=1) > count)
    mask[rows] &= scores[rows] >= np.partition(scores[rows], -count, axis=1)[:, [-count]]
    return np.asarray(mask)


def propose_likely_tables(
    batch: PhraseBatch, *, found: TableLimits, given: TableLimits
) -> TablePairs:
    """Propose the tables near a phrase and those that match it best, within its kind's limits.

    A note marker gets only the tables that cite its note.
    """
    index, hits = batch.index, {kind: counts > 0 for kind, counts in batch.table_hits.items()}
    # The phrases between the same two tables have the same distances.
    _, phrases, gaps = np.unique(batch.next_tables, return_index=True, return_inverse=True)
    distance = batch.compute_distance(phrases[:, None], np.arange(len(index.tables)))
    proximity = (1 / (np.abs(distance) + (distance > 0) / 2 + 3)).astype(np.float32)[gaps]
    match = batch.overlaps["phrase"].compute_best_matches(_MIN_MATCH_SCORE)
    match[batch.is_period] = 0
    match[hits["equal"] | hits["same_digits"]] += 0.5
    match[hits["explained"]] += 1
    match[hits["cites_heading"]] += 0.5
    scores = (match + proximity + _STATEMENT_BONUS * index.is_statement) * (match > 0)
    is_found = batch.is_found[:, None]
    is_near = np.abs(distance)[gaps] <= np.where(is_found, found.reach, given.reach)
    mask = is_near & ((index.containers < 0) | (match > 0))
    mask |= _select_top(scores, found.match_count) & is_found
    if not is_found.all():
        mask |= _select_top(scores, given.match_count) & ~is_found
    mask |= _select_top(hits["next_equal"] * proximity, 2)
    marked = hits["has_marker"][batch.is_marker] * proximity[batch.is_marker]
    mask[batch.is_marker] = _select_top(marked, given.match_count)
    starts = batch.starts[:, None]
    contains_phrase = (index.table_starts <= starts) & (starts < index.table_ends)
    return TablePairs.from_mask(batch, mask & ~contains_phrase)
