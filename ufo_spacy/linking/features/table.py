"""Features of a table, and of a phrase with a table."""

import numpy as np

from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.linking.features.packing import MAX_PACKED_VALUE
from ufo_spacy.linking.features.series import compute_series_features
from ufo_spacy.linking.index.partitions import Partition
from ufo_spacy.linking.phrases.batch import AMOUNT_HITS, NOTE_HITS, PhraseBatch
from ufo_spacy.util.arrays import Features, Ints, Runs, expand_ranges, factorize_items

_RANKED_FEATURES = (
    *("exact", "similarity", "unigrams", "holds_phrase", "phrase_in_table", "sentence_in_table"),
    *("shared_depth", "in_sentence_count", "equal", "same_digits", "explained", "others_equal"),
    *("has_marker", *NOTE_HITS),
)
_UNBOUNDED_FEATURES = (
    *("shared_depth", "similar_count", "in_sentence_count", "paragraphs_between"),
    *("headings_between", "has_marker", *AMOUNT_HITS, *NOTE_HITS),
)
"""Counts and their logarithms, which the ranker's packed input has to clip."""


def compute_table_features(partition: Partition) -> Features:
    index, repeated = partition.index, partition.series.repeated_fractions
    numeric_counts = index.arrays.in_table @ index.is_numeric
    return {
        "size": np.log1p(index.table_sizes) / 4,
        "numeric_fraction": numeric_counts / np.maximum(index.table_sizes, 1),
        "is_statement": index.is_statement,
        "is_layout": index.is_layout,
        "is_nested": index.containers >= 0,
        "is_continuation": index.table_groups != np.arange(len(index.tables)),
        "repeats_previous": repeated,
        "repeated_by_next": np.roll(repeated, -1),
    }


def _encode_sections(batch: PhraseBatch) -> tuple[Ints, Ints]:
    """Return a column for each phrase and for each table, with its section's titles as codes.

    Equal codes mean equal titles from the outermost down to that level. 0 pads shorter sections.
    """
    sections, indices = factorize_items(
        [c.section for c in batch.contexts] + [table.section for table in batch.index.tables]
    )
    levels = range(1, max(map(len, sections)) + 1)
    prefixes = (s[:level] if level <= len(s) else () for level in levels for s in sections)
    codes = factorize_items([(), *prefixes])[1][1:].reshape(-1, len(sections))
    return codes[:, indices[: len(batch)]], codes[:, indices[len(batch) :]]


def compute_location_features(pairs: TablePairs) -> Features:
    batch, index, phrase, table = pairs.batch, pairs.batch.index, pairs.phrase, pairs.table
    distance = batch.compute_distance(phrase, table)
    start, end = index.table_starts[table], index.table_ends[table]
    gap = np.maximum(start - batch.ends[phrase], batch.starts[phrase] - end)
    phrase_codes, table_codes = batch.cache.get_or_compute(_encode_sections, batch)
    phrase_codes, table_codes = phrase_codes.take(phrase, axis=1), table_codes.take(table, axis=1)
    phrase_depth, table_depth = (phrase_codes > 0).sum(axis=0), (table_codes > 0).sum(axis=0)
    shared = ((phrase_codes == table_codes) & (table_codes > 0)).sum(axis=0)
    return {
        **{f"distance_{value}": distance == value for value in (-3, -2, -1, 1, 2, 3)},
        "is_after": distance > 0,
        "log_distance": np.log(np.abs(distance)) / 2,
        "log_gap": np.log1p(np.maximum(gap, 0)) / 5,
        "is_adjacent": (gap >= 0) & (gap < 60),
        "shared_depth": shared / 3,
        "same_section": (phrase_depth == shared) & (table_depth == shared),
        "phrase_levels_apart": np.minimum(phrase_depth - shared, 3) / 2,
        "table_levels_apart": np.minimum(table_depth - shared, 3) / 2,
    }


def _compute_match_features(pairs: TablePairs) -> Features:
    batch, keys, phrase, table = pairs.batch, pairs.batch.index.keys, pairs.phrase, pairs.table
    bounds = keys.table_matrix.indptr.astype(np.int64)
    pair, entry = expand_ranges(bounds[table], bounds[table + 1])
    phrase_key = phrase[pair], keys.table_matrix.indices[entry].astype(np.int64)
    key_counts = np.diff(bounds)[table]
    pair_starts = np.cumsum(key_counts) - key_counts
    overlaps = batch.overlaps
    key_coverage = overlaps["phrase"].compute_key_coverage(*phrase_key)
    text_coverage = overlaps["phrase"].compute_text_coverage(*phrase_key)
    in_sentence = overlaps["sentence"].compute_key_coverage(*phrase_key)
    specificity = np.minimum(batch.partition.bigrams.key_weights / 2, 1)[phrase_key[1]]
    by_key = {
        "exact": batch.is_exact_match(*phrase_key),
        "similarity": np.sqrt(key_coverage * text_coverage),
        "unigrams": batch.unigram_overlap.compute_similarity(*phrase_key),
        "holds_phrase": text_coverage,
        "key_in_phrase": key_coverage * specificity,
        "key_in_sentence": in_sentence * specificity,
        "key_in_preceding": overlaps["preceding"].compute_key_coverage(*phrase_key) * specificity,
    }
    similar_count = np.add.reduceat(text_coverage > 0.6, pair_starts, dtype=np.float32)
    in_sentence_count = np.add.reduceat((in_sentence > 0.9) * specificity, pair_starts)
    caption, section = keys.caption[table], keys.section[table]
    return {
        **{name: np.maximum.reduceat(values, pair_starts) for name, values in by_key.items()},
        "similar_count": np.log1p(similar_count) / 2,
        "in_sentence_count": np.log1p(in_sentence_count) / 2,
        **{
            f"{part}_in_table": overlap.compute_table_coverage(phrase, table)
            for part, overlap in overlaps.items()
        },
        "phrase_in_caption": overlaps["phrase"].compute_text_coverage(phrase, caption),
        "phrase_in_section": overlaps["phrase"].compute_text_coverage(phrase, section),
        "caption_in_sentence": overlaps["sentence"].compute_key_coverage(phrase, caption),
        "section_in_sentence": overlaps["sentence"].compute_key_coverage(phrase, section),
        "section_in_topic": overlaps["topic"].compute_key_coverage(phrase, section),
        **{kind: np.log1p(counts[phrase, table]) for kind, counts in batch.table_hits.items()},
    }


def compute_table_pair_features(pairs: TablePairs) -> Features:
    batch = pairs.batch
    features = compute_location_features(pairs) | _compute_match_features(pairs)
    features |= compute_series_features(pairs)
    introduces_table = batch.introduces_table[pairs.phrase]
    may_be_title = batch.may_be_title[pairs.phrase]
    is_next, is_previous = features["distance_1"], features["distance_-1"]
    return features | {
        "is_title": may_be_title & is_next & (features["log_gap"] < 1),
        "is_note": is_previous & features["same_section"] & ~may_be_title,
        "is_introduced": introduces_table & is_next,
        "precedes_introduction": introduces_table & ~features["is_after"],
        "precedes_title": may_be_title & is_previous,
        "exact_in_statement": features["exact"] & batch.index.is_statement[pairs.table],
        "citing_similarity": (features["cites_footnote"] > 0) * features["similarity"],
        "exact_nearby": features["exact"] & (features["log_distance"] < 0.4),
    }


def compute_ranking_features(pairs: TablePairs) -> Features:
    """Return the pair features, and how they compare with those of the phrase's other tables."""
    features, phrases = compute_table_pair_features(pairs), Runs(pairs.phrase)
    for name in _RANKED_FEATURES:
        values = features[name].astype(np.float32)
        features[f"{name}_below_best"] = np.minimum(phrases.max(values) - values, MAX_PACKED_VALUE)
    evidence = features["similarity"] + features["explained"] + features["has_marker"]
    is_best = (evidence > 0) & (evidence >= phrases.max(evidence) - 0.05)
    for name, priority in {"nearest": -features["log_gap"], "first": -pairs.table}.items():
        priority = np.where(is_best, priority, -np.inf)
        features[f"{name}_of_best"] = is_best & (priority == phrases.max(priority))
    features["best_count"] = np.log1p(np.bincount(pairs.phrase, is_best))[pairs.phrase] / 2
    clipped = {name: np.minimum(features[name], MAX_PACKED_VALUE) for name in _UNBOUNDED_FEATURES}
    return features | clipped
