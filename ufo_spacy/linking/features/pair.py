"""Features of a phrase with a cell: of the cell, of its labels, and relative to its table group."""

from functools import reduce

import numpy as np

from ufo_spacy.linking.candidates.pairs import CellPairs
from ufo_spacy.linking.features.alignment import align_positions
from ufo_spacy.linking.features.packing import MAX_PACKED_VALUE
from ufo_spacy.linking.features.value import compute_value_features
from ufo_spacy.linking.index.tables import Bools
from ufo_spacy.linking.phrases.batch import AMOUNT_HITS, NOTE_HITS
from ufo_spacy.util.arrays import Features, Ints

_FULL_COVERAGE = 0.99
_PARENT_FEATURES = ("exact", "similarity", "alignment", "aligned", "in_preceding", "adjacent")
_RANKED_FEATURES = (
    *("similarity", "unigrams", "in_phrase", "in_preceding", "path_aligned_fraction", "crossing"),
    *("row_similarity", "col_similarity", "row_unigrams", "col_unigrams"),
    *("row_alignment", "col_alignment"),
)
# Filters narrow a table's values in order, most reliable first. Each is a weighted sum of
# features, and keeps the remaining values with the highest sum.
_FILTERS: dict[str, dict[str, int]] = {
    "amount": {"explained": 2, "equal": 1},
    "names": {"row_aligned": 2, "col_aligned": 2, "parent_aligned": 1},
    "kind": dict.fromkeys(
        ("year_of_phrase", "brackets_of_phrase", "implied_unit", "same_unit", "holds_amount"), 1
    ),
    "note": {"cites_footnote": 2, "in_row_of_cites_footnote": 1, "col_cites_footnote": 1},
    "adjacent": dict.fromkeys(("row_adjacent", "col_adjacent", "parent_adjacent"), 1),
    "sentence": {"year_of_sentence": 1, "brackets_of_sentence": 1},
    "topic": {"row_all_in_topic": 1, "col_all_in_topic": 1, "year_of_topic": 1},
    "other_amounts": {"next_equal": 2, "others_equal": 1},
    "coverage": {"path_aligned_fraction": 1},
}


class _LabelPairs:
    """For each pair, the pairs of its phrase with the cell's labels, or -1: labels by pairs."""

    def __init__(self, pairs: CellPairs) -> None:
        index = pairs.batch.index
        cells = {"row": index.row_labels, "col": index.col_labels, "parent": index.parent_labels}
        self.by_kind = {kind: pairs.find_related_pairs(labels.T) for kind, labels in cells.items()}
        self.all = np.vstack(list(self.by_kind.values()))
        self.row_start = pairs.find_related_pairs(index.arrays.rows.first_cells)
        self.col_start = pairs.find_related_pairs(index.arrays.cols.first_cells)

    def compute_max(self, kind: str, features: Features) -> Features:
        """Return the maximum of each feature over a pair's labels of this `kind`."""
        labels = self.by_kind[kind]
        return {
            f"{kind}_{name}": np.append(values, np.zeros(1, values.dtype))[labels].max(axis=0)
            for name, values in features.items()
        }


def _mark_related(related_pairs: Ints, mask: Bools) -> Bools:
    """Return a mask of the `related_pairs` of the pairs in `mask`."""
    result = np.zeros(len(mask) + 1, dtype=bool)
    result[related_pairs.take(np.flatnonzero(mask), axis=-1)] = True
    return result[:-1]


def _expand_to_lines(mask: Bools, line_starts: Ints) -> Bools:
    """Return a mask of the pairs that share a row or column with a pair in `mask`."""
    return np.append(_mark_related(line_starts, mask), False)[line_starts]


def _compute_text_features(pairs: CellPairs) -> Features:
    batch, phrase = pairs.batch, pairs.phrase
    key = batch.index.keys.cell[pairs.cell]
    stripped_key = batch.index.keys.stripped[key]
    coverage = {
        part: overlap.compute_key_coverage(phrase, stripped_key)
        for part, overlap in batch.overlaps.items()
    }
    return {
        "exact": batch.is_exact_match(phrase, key),
        "similarity": batch.overlaps["phrase"].compute_similarity(phrase, key),
        "unigrams": batch.unigram_overlap.compute_similarity(phrase, key),
        "holds_phrase": batch.overlaps["phrase"].compute_text_coverage(phrase, key),
        **{f"in_{part}": values for part, values in coverage.items()},
        # Full coverage separates near-identical labels, such as 第33期 and 第34期 (fiscal years).
        "adjacent": np.maximum(coverage["preceding"], coverage["following"]) > _FULL_COVERAGE,
        **{f"all_in_{part}": coverage[part] > _FULL_COVERAGE for part in ("phrase", "topic")},
    }


def _compute_label_features(pairs: CellPairs, labels: _LabelPairs) -> Features:
    """Compare the texts of the cell and its labels with the phrase and its context."""
    batch, phrase = pairs.batch, pairs.phrase
    text, overlap = _compute_text_features(pairs), batch.overlaps["phrase"]
    aligned = align_positions(pairs, text["in_phrase"], text["holds_phrase"])
    text["alignment"] = text["in_phrase"] * (aligned > 0)
    text["aligned"] = aligned > 0
    features = text | labels.compute_max("row", text) | labels.compute_max("col", text)
    features |= labels.compute_max("parent", {name: text[name] for name in _PARENT_FEATURES})
    path_aligned = np.bitwise_or.reduce(np.pad(aligned, (0, 1))[labels.all]) | aligned
    position_counts = overlap.position_counts[phrase].astype(np.float32)
    features["aligned_fraction"] = np.bitwise_count(aligned) / position_counts
    features["path_aligned_fraction"] = np.bitwise_count(path_aligned) / position_counts
    row_alignment = np.maximum(features["row_alignment"], features["parent_alignment"])
    features["crossing"] = np.minimum(row_alignment, features["col_alignment"])
    keys, sentence_overlap = batch.index.keys, batch.overlaps["sentence"]
    for path, path_keys in (("row_path", keys.row_path), ("column_path", keys.column_path)):
        key = path_keys[pairs.cell]
        features[f"{path}_holds_phrase"] = overlap.compute_text_coverage(phrase, key)
        features[f"{path}_in_sentence"] = sentence_overlap.compute_key_coverage(phrase, key)
    return features


def _compute_hit_features(pairs: CellPairs, labels: _LabelPairs) -> Features:
    """Mark the cells that an amount or the enclosing note identifies, and their neighbors."""
    features: Features = {kind: pairs.match_hits(kind) for kind in (*AMOUNT_HITS, *NOTE_HITS)}
    for kind in AMOUNT_HITS:
        for axis in ("row", "col"):
            features[f"{axis}_label_of_{kind}"] = _mark_related(
                labels.by_kind[axis], features[kind]
            )
    for kind in (*NOTE_HITS, "next_equal"):
        features[f"in_row_of_{kind}"] = in_row = _expand_to_lines(features[kind], labels.row_start)
        features[f"outside_row_of_{kind}"] = pairs.compute_group_max(in_row) & ~in_row
    features["in_col_of_next_equal"] = _expand_to_lines(features["next_equal"], labels.col_start)
    return features | labels.compute_max("col", {"cites_footnote": features["cites_footnote"]})


def _compute_rank_features(pairs: CellPairs, labels: _LabelPairs, base: Features) -> Features:
    """Compare the `base` features of a pair with the best in its table group."""
    features = {}
    for name in _RANKED_FEATURES:
        features[f"best_{name}"] = best = pairs.compute_group_max(base[name])
        features[f"is_best_{name}"] = (best > 0) & (base[name] == best)
    for name in ("exact", "explained"):
        features[f"any_{name}"] = pairs.compute_group_max(base[name])
    is_best = features["is_best_similarity"]
    best_counts = np.log1p(np.bincount(pairs.group, is_best)) / 2
    features["best_count"] = np.minimum(best_counts, MAX_PACKED_VALUE)[pairs.group]
    features["in_best_row"] = _expand_to_lines(is_best, labels.row_start)
    features["in_best_col"] = _expand_to_lines(is_best, labels.col_start)
    # Unlabelled rows and nested tables belong to the labelled row before them.
    row = pairs.batch.index.arrays.rows.line[pairs.cell]
    first_best_row = -pairs.compute_group_max(np.where(is_best, -row, -np.inf))
    features["in_first_best_row"] = row == first_best_row
    features["after_best_row"] = (row > first_best_row) / (np.abs(row - first_best_row) + 1)
    return features


def _compute_filter_features(pairs: CellPairs, labels: _LabelPairs, base: Features) -> Features:
    """Apply `_FILTERS`, and record after each which values remain, how few, and their labels.

    There are too few labelled phrases for a model to learn these conjunctions.
    """
    remains = pairs.batch.index.is_value[pairs.cell] & (base["alignment"] < 0.9)
    features = {}
    for name, weights in _FILTERS.items():
        terms = (np.float32(weight) * base[feature] for feature, weight in weights.items())
        score = reduce(np.add, terms, np.ones(len(pairs), dtype=np.float32)) * remains
        remains = remains & (score == pairs.compute_group_max(score))
        counts = np.maximum(np.bincount(pairs.group, remains), 1).astype(np.float32)
        features[f"remains_after_{name}"] = remains
        features[f"uniqueness_after_{name}"] = remains * (counts**-0.5)[pairs.group]
        features[f"is_label_after_{name}"] = _mark_related(labels.all, remains)
    return features


def compute_cell_pair_features(pairs: CellPairs) -> Features:
    labels = _LabelPairs(pairs)
    base = _compute_label_features(pairs, labels) | _compute_hit_features(pairs, labels)
    base |= compute_value_features(pairs)
    ranks = _compute_rank_features(pairs, labels, base)
    return base | ranks | _compute_filter_features(pairs, labels, base)
