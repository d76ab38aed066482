"""Features of a predicted link: its confidence, and how its tables and cells fit the sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.linking.features.relevance import find_adjacent_mentions
from ufo_spacy.linking.features.table import compute_location_features
from ufo_spacy.linking.index.keys import make_text_key, strip_parentheticals
from ufo_spacy.linking.phrases.batch import CellHits, PhraseBatch
from ufo_spacy.linking.phrases.finder import MAX_TITLE_GAP
from ufo_spacy.util.arrays import Features, Ints


class _LinkedCells(NamedTuple):
    """The Name and Value cells of each link, and the first and last table that have them."""

    names: list[list[int]]
    values: list[list[int]]
    first_table: Ints
    last_table: Ints

    @classmethod
    def from_batch(cls, batch: PhraseBatch) -> _LinkedCells:
        index = batch.index
        get_index = index.cell_indices.__getitem__
        names = [list(map(get_index, link.name_cells)) for link in batch.links]
        values = [list(map(get_index, link.value_cells)) for link in batch.links]
        cells = [n + v or [0] for n, v in zip(names, values, strict=True)]
        table = index.arrays.table
        return cls(names, values, table[list(map(min, cells))], table[list(map(max, cells))])


def _scale_probability(probabilities: Sequence[float]) -> np.ndarray:
    """Spread out the probabilities near 1, where most lie: 0.9 gives 1, and 0.999 gives 3."""
    return np.asarray(-np.log10(1 - np.minimum(probabilities, 0.999)))


def _scale_count(counts: Sequence[int] | Ints) -> np.ndarray:
    return np.asarray(np.minimum(np.log1p(counts) / 2, 3))


def _compute_coverage(part: str, text: str) -> float:
    """Return the fraction of `text` that `part` covers, or 0 if it is no part of it."""
    return len(part) / len(text) if part and part in text else 0


def _compute_name_features(batch: PhraseBatch, cells: _LinkedCells) -> Features:
    """Compare the labels of the Name cells with the phrase, its sentence and its section."""
    keys = batch.index.keys
    label_keys = keys.stripped[keys.cell].tolist()
    labels = [{keys.texts[label_keys[cell]] for cell in names} for names in cells.names]
    phrases = list(zip(map(strip_parentheticals, batch.keys), labels, strict=True))
    label_coverage, phrase_coverage = np.array(
        [
            [max((_compute_coverage(key, t) for t in texts), default=0) for key, texts in phrases],
            [max((_compute_coverage(t, key) for t in texts), default=0) for key, texts in phrases],
        ]
    )
    label_counts = np.array(list(map(len, labels)))
    sentences = zip(batch.sentences, labels, strict=True)
    titles = zip(("".join(c.section[-2:]) for c in batch.contexts), labels, strict=True)
    return {
        "has_exact_name": label_coverage == 1,
        "has_only_exact_names": (label_coverage == 1) & (label_counts == 1),
        "name_is_longer": (label_coverage > 0) & (label_coverage < 1),
        "name_coverage": label_coverage,
        "phrase_coverage": phrase_coverage,
        "names_in_sentence": np.array([all(t in text for t in texts) for text, texts in sentences]),
        "name_in_section": np.array([any(t in text for t in texts) for text, texts in titles]),
        "name_count": _scale_count(label_counts),
        "has_names": label_counts > 0,
    }


def _compute_cell_features(batch: PhraseBatch, cells: _LinkedCells) -> Features:
    index, names, values = batch.index, *map(CellHits.from_lists, (cells.names, cells.values))
    value_counts = np.bincount(values.phrase, minlength=len(batch))
    cites_note = [
        any(not {*link.name_cells, *link.value_cells}.isdisjoint(n.cell_ids) for n in notes if n)
        for link, notes in zip(batch.links, batch.notes, strict=True)
    ]

    def has_any(hits: CellHits, flags: np.ndarray) -> np.ndarray:
        return np.bincount(hits.phrase, flags[hits.cell], minlength=len(batch)) > 0

    return {
        "value_count": _scale_count(value_counts),
        "value_fraction": np.minimum(value_counts / index.group_sizes[cells.first_table], 1),
        "has_values": value_counts > 0,
        "name_in_header": has_any(names, index.in_header),
        "has_numbers": has_any(values, index.is_numeric),
        "cites_note": np.array(cites_note),
    }


def _compute_amount_features(batch: PhraseBatch) -> Features:
    """Compare the Value cells with the cells that explain the sentence's amounts.

    An amount after the phrase that other cells explain has another scope, segment or period.
    """
    rows = []
    for link, (_, others, _), adjacent in zip(
        batch.links, batch.mentions, find_adjacent_mentions(batch), strict=True
    ):
        cell_ids = set(link.value_cells) if others else set()
        explained = [
            mention
            for mention in others
            if any(not cell_ids.isdisjoint(e.cell_ids) for e in mention.explanations)
        ]
        is_explained = bool(adjacent and adjacent.explanations)
        agrees = any(mention is adjacent for mention in explained)
        rows.append((bool(explained), agrees, is_explained, adjacent is not None))
    explains_any, explains_adjacent, adjacent_is_explained, has_adjacent = np.array(rows).T
    return {
        "explains_amount": explains_any,
        "explains_next_amount": explains_adjacent,
        "next_amount_is_elsewhere": adjacent_is_explained & ~explains_adjacent,
        "next_amount_is_unexplained": has_adjacent & ~adjacent_is_explained,
    }


def _compute_section_features(batch: PhraseBatch, cells: _LinkedCells) -> Features:
    """Compare the scope and the titles of the phrase's section with those of its table."""
    index, keys, names = batch.index, batch.index.keys, batch.partition.names
    get_scope = batch.partition.shared.amounts.get_section_scope
    rows = []
    for key, context, table, values in zip(
        batch.keys, batch.contexts, cells.first_table.tolist(), cells.values, strict=True
    ):
        scopes = {get_scope(context.section), index.tables[table].scope}
        # A title that is a label, such as アジア (Asia), narrows its section to that segment.
        title = strip_parentheticals(make_text_key("".join(context.section[-1:])))
        is_narrowed = title in names.tables and title not in key
        paths = (keys.texts[k[cell]] for cell in values for k in (keys.row_path, keys.column_path))
        rows.append(
            (
                len(scopes - {None}) > 1,
                is_narrowed and not any(title in path for path in paths),
                key in title,
                key in keys.texts[keys.section[table]],
                key in keys.texts[keys.caption[table]],
                table in names.tables.get(key, ()),
            )
        )
    feature_names = (
        *("has_other_scope", "has_other_segment", "in_own_title"),
        *("in_table_title", "in_caption", "is_table_label"),
    )
    return dict(zip(feature_names, np.array(rows).T, strict=True))


def _compute_position_features(batch: PhraseBatch, cells: _LinkedCells) -> Features:
    """Describe where the tables are. A title that links to an earlier table is mostly wrong."""
    index, first, last = batch.index, cells.first_table, cells.last_table
    pairs = TablePairs(batch, np.arange(len(batch)), first, np.ones(len(batch), np.float32))
    location = compute_location_features(pairs)
    is_earlier, skips_next = first < batch.next_tables, last < batch.next_tables
    next_gap = np.append(index.table_starts, 10**9)[batch.next_tables] - batch.ends
    return location | {
        "shared_depth": np.minimum(location["shared_depth"], 3),
        "in_statement": index.is_statement[first],
        "mixes_statement": index.is_statement[first] != index.is_statement[last],
        "table_spread": _scale_count(
            index.group_positions[last + 1] - index.group_positions[first]
        ),
        "on_both_sides": is_earlier & ~skips_next,
        "skips_introduced_table": batch.introduces_table & skips_next,
        "skips_titled_table": batch.may_be_title & skips_next & (next_gap < MAX_TITLE_GAP),
        "title_of_earlier_table": batch.may_be_title & is_earlier & ~index.is_statement[first],
    }


def compute_link_features(batch: PhraseBatch) -> Features:
    cells = _LinkedCells.from_batch(batch)
    scores = [link.score or 0.0 for link in batch.links]
    weights = [max(dict(link.tables).values(), default=0.0) for link in batch.links]
    return {
        "confidence": np.array(scores),
        "log_confidence": _scale_probability(scores),
        "table_probability": np.minimum(weights, 1),
        "log_table_probability": _scale_probability(weights),
        "has_several_tables": np.array([len(link.tables) > 1 for link in batch.links]),
        **_compute_position_features(batch, cells),
        **_compute_section_features(batch, cells),
        **_compute_name_features(batch, cells),
        **_compute_cell_features(batch, cells),
        **_compute_amount_features(batch),
    }
