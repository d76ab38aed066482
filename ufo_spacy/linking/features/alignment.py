"""Aligns the bigrams of a phrase with the labels that match them best.

In 土地の当期増加額 (the increase in land), the row 土地 and the column 当期増加額 each align with a
part. The column 当期減少額 (the decrease) shares bigrams too, but loses them to the better match.
"""

import numpy as np

from ufo_spacy.linking.candidates.pairs import CellPairs
from ufo_spacy.linking.index.ngrams import PositionSets
from ufo_spacy.util.arrays import Runs

_MIN_KEY_COVERAGE = 0.3
_MIN_TEXT_COVERAGE = 0.5
_TIE_RATIO = 0.95
_PARENTHETICAL_WEIGHT = 0.3


def align_positions(
    pairs: CellPairs, key_coverage: np.ndarray, text_coverage: np.ndarray
) -> PositionSets:
    """Return, for each pair, the phrase positions that no cell of its group matches better.

    `key_coverage` ignores the cell's parentheticals. A cell that loses half of its positions
    gets none.
    """
    aligned = np.zeros(len(pairs), dtype=np.uint64)
    is_candidate = (key_coverage > _MIN_KEY_COVERAGE) | (text_coverage > _MIN_TEXT_COVERAGE)
    candidates = np.flatnonzero(is_candidate)
    if not len(candidates):
        return aligned
    overlap = pairs.batch.overlaps["phrase"]
    phrase, key = pairs.phrase[candidates], pairs.batch.index.keys.cell[pairs.cell[candidates]]
    positions = overlap.find_shared_positions(phrase, key)
    counts = np.bitwise_count(positions)
    # Of two labels with one name, the one whose parenthetical also matches scores higher.
    full_coverage = overlap.compute_key_coverage(phrase, key)
    scores = counts * (key_coverage[candidates] + _PARENTHETICAL_WEIGHT * full_coverage)
    by_position = np.unpackbits(positions.view(np.uint8).reshape(-1, 8), axis=1) * scores[:, None]
    best = Runs(pairs.group[candidates]).max(by_position)
    is_best = (by_position > 0) & (by_position >= _TIE_RATIO * best)
    retained = np.packbits(is_best, axis=1).view(np.uint64)[:, 0]
    aligned[candidates] = retained * (2 * np.bitwise_count(retained) > counts)
    return aligned
