"""Encodes candidate pairs as the input matrices of the linking models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.linking.features.cell import compute_cell_features
from ufo_spacy.linking.features.link import compute_link_features
from ufo_spacy.linking.features.ngrams import (
    NgramBags,
    hash_cell_ngrams,
    hash_phrase_ngrams,
    hash_relevance_ngrams,
    hash_table_ngrams,
)
from ufo_spacy.linking.features.packing import pack_features
from ufo_spacy.linking.features.pair import compute_cell_pair_features
from ufo_spacy.linking.features.phrase import compute_phrase_features
from ufo_spacy.linking.features.relevance import compute_context_features, compute_wording_features
from ufo_spacy.linking.features.table import (
    compute_ranking_features,
    compute_table_features,
    compute_table_pair_features,
)
from ufo_spacy.linking.index.partitions import Partition
from ufo_spacy.linking.index.tables import Floats
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.util.arrays import (
    Features,
    Ints,
    concatenate_indices,
    renumber_indices,
    stack_features,
)

type FeatureSelection = Mapping[str, Sequence[str]]
"""For each group of features, the names that a model reads, in column order."""


class SharedInput(NamedTuple):
    """The input of items that many pairs share, such as phrases. Pair `i` uses row `rows[i]`."""

    features: Floats
    ngrams: NgramBags
    rows: Ints


class ModelInput(NamedTuple):
    """The `packed` features of each pair, its `shared` inputs, and its index in each pooling."""

    packed: NDArray[np.uint8]
    shared: tuple[SharedInput, ...]
    pools: tuple[Ints, ...]


def _encode_partition(
    partition: Partition, compute: Callable[[Partition], Features], names: Sequence[str]
) -> Floats:
    # Row-major, since each batch selects rows.
    return np.ascontiguousarray(stack_features(compute(partition), names))


def _get_encoded_partition(
    partition: Partition, compute: Callable[[Partition], Features], names: Sequence[str]
) -> Floats:
    return partition.cache.get_or_compute(
        _encode_partition, partition, compute, names, key=(compute, *names)
    )


def _encode_phrases(batch: PhraseBatch, names: Sequence[str]) -> tuple[Floats, NgramBags]:
    return stack_features(compute_phrase_features(batch), names), hash_phrase_ngrams(batch)


def _get_encoded_phrases(batch: PhraseBatch, names: Sequence[str]) -> tuple[Floats, NgramBags]:
    return batch.cache.get_or_compute(_encode_phrases, batch, names, key=tuple(names))


def _encode_tables(partition: Partition, table: Ints, names: Sequence[str]) -> SharedInput:
    features = _get_encoded_partition(partition, compute_table_features, names)
    ngrams = partition.cache.get_or_compute(hash_table_ngrams, partition.index)
    tables, rows = renumber_indices(table)
    return SharedInput(features[tables], ngrams.select_items(tables), rows)


def encode_table_pairs(pairs: TablePairs, names: FeatureSelection) -> ModelInput:
    """Encode `pairs` with the table and the phrase as shared inputs, pooled by phrase."""
    shared = (
        _encode_tables(pairs.batch.partition, pairs.table, names["table"]),
        SharedInput(*_get_encoded_phrases(pairs.batch, names["phrase"]), pairs.phrase),
    )
    packed = pack_features(compute_ranking_features(pairs), names["ranking"])
    return ModelInput(packed, shared, (renumber_indices(pairs.phrase)[1],))


def encode_cell_pairs(pairs: CellPairs, names: FeatureSelection) -> ModelInput:
    """Encode `pairs` with the cell and the table pair as shared inputs.

    The pools are the row, the column and the table group, each for one phrase.
    """
    partition, tables, arrays = pairs.batch.partition, pairs.tables, pairs.batch.index.arrays
    cells, rows = renumber_indices(pairs.cell)
    cell_features = _get_encoded_partition(partition, compute_cell_features, names["cell"])
    phrase_features, phrase_ngrams = _get_encoded_phrases(pairs.batch, names["phrase"])
    table_pair_features = [
        phrase_features[tables.phrase],
        _get_encoded_partition(partition, compute_table_features, names["table"])[tables.table],
        stack_features(compute_table_pair_features(tables), names["table_pair"]),
    ]
    shared = (
        SharedInput(cell_features[cells], hash_cell_ngrams(partition.index.keys, cells), rows),
        SharedInput(
            np.hstack(table_pair_features),
            phrase_ngrams.select_items(tables.phrase),
            pairs.table_pair,
        ),
    )
    positions = (axis.position[pairs.cell] for axis in (arrays.rows, arrays.cols))
    lines = (pairs.table_pair * (position.max() + 1) + position for position in positions)
    pools = tuple(renumber_indices(indices)[1] for indices in (*lines, pairs.group))
    packed = pack_features(compute_cell_pair_features(pairs), names["cell_pair"])
    return ModelInput(packed, shared, pools)


class _RelevanceInputs(NamedTuple):
    """The inputs that the phrase filter and the link scorer share. `rows` is keyed by offsets."""

    rows: dict[tuple[int, int], int]
    context: Features
    wording: Features
    ngrams: NgramBags


def _compute_relevance_inputs(batch: PhraseBatch) -> _RelevanceInputs:
    return _RelevanceInputs(
        {(link.start, link.end): row for row, link in enumerate(batch.links)},
        compute_context_features(batch),
        compute_wording_features(batch),
        hash_relevance_ngrams(batch),
    )


def _encode_relevance(batch: PhraseBatch, names: Sequence[str]) -> tuple[Features, SharedInput]:
    """Return the context features and the wording, whose features are `names`.

    They are taken from the partition's first batch if that has every phrase, as the finder's does.
    """
    spans = [(link.start, link.end) for link in batch.links]
    inputs = batch.partition.cache.get_or_compute(_compute_relevance_inputs, batch)
    if not all(span in inputs.rows for span in spans):
        inputs = _compute_relevance_inputs(batch)
    rows = np.array([inputs.rows[span] for span in spans])
    wording = stack_features(inputs.wording, names)[rows]
    context = {name: values[rows] for name, values in inputs.context.items()}
    return context, SharedInput(wording, inputs.ngrams.select_items(rows), np.arange(len(batch)))


def encode_phrases(batch: PhraseBatch, names: FeatureSelection) -> ModelInput:
    """Encode the context of each phrase of `batch`, with its wording as a shared input."""
    context, wording = _encode_relevance(batch, names["wording"])
    return ModelInput(pack_features(context, names["context"]), (wording,), ())


def encode_links(batch: PhraseBatch, names: FeatureSelection) -> ModelInput:
    """Encode each predicted link of `batch` and its context, with its wording as a shared input."""
    context, wording = _encode_relevance(batch, names["wording"])
    packed = pack_features(compute_link_features(batch) | context, names["link"])
    return ModelInput(packed, (wording,), ())


def split_input(inputs: ModelInput, size: int) -> Iterator[ModelInput]:
    """Yield blocks of about `size` pairs. The last pools must be sorted and contain the others."""
    groups = inputs.pools[-1] if inputs.pools else np.arange(len(inputs.packed))
    starts = np.unique(np.searchsorted(groups, groups[::size]))
    for start, stop in pairwise([*starts, len(groups)]):
        yield ModelInput(
            inputs.packed[start:stop],
            tuple(shared._replace(rows=shared.rows[start:stop]) for shared in inputs.shared),
            tuple(pool[start:stop] - pool[start:stop].min() for pool in inputs.pools),
        )


def _concatenate_shared(*inputs: SharedInput) -> SharedInput:
    features, ngrams, rows = zip(*inputs, strict=True)
    joined_rows = concatenate_indices(rows, list(map(len, features)))
    return SharedInput(np.vstack(features), NgramBags.from_parts(ngrams), joined_rows)


def concatenate_inputs(inputs: Sequence[ModelInput]) -> ModelInput:
    if len(inputs) == 1:
        return inputs[0]
    packed, shared, pools = zip(*inputs, strict=True)
    return ModelInput(
        np.vstack(packed),
        tuple(map(_concatenate_shared, *shared, strict=True)),
        tuple(
            concatenate_indices(parts, [part.max() + 1 for part in parts])
            for parts in zip(*pools, strict=True)
        ),
    )
