"""The default linking models, which score phrases, tables, cells and links.

All output probabilities, in a row for each candidate. Their backward pass takes the gradient with
respect to the logits, which for cross-entropy is the probability minus the target.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.util import registry
from thinc.api import Dropout, Linear, Model, chain
from thinc.types import Floats2d

from ufo_spacy.linking.features.encoding import (
    ModelInput,
    SharedInput,
    concatenate_inputs,
    encode_cell_pairs,
    encode_links,
    encode_phrases,
    encode_table_pairs,
    split_input,
)
from ufo_spacy.linking.features.ngrams import (
    CELL_BUCKET_COUNT,
    PHRASE_BUCKET_COUNT,
    RELEVANCE_BUCKET_COUNT,
    TABLE_BUCKET_COUNT,
)
from ufo_spacy.linking.features.packing import unpack_features
from ufo_spacy.linking.features.schema import list_features
from ufo_spacy.models.feature_schema import (
    declare_features,
    get_feature_names,
    initialize_feature_names,
)
from ufo_spacy.models.layers import (
    Backprop,
    Layer,
    build_bag_embedding,
    build_feature_dropout,
    build_group_mixer,
    build_inplace_relu,
    limit_blas_threads,
    use_cpu_ops,
)
from ufo_spacy.util.arrays import compute_sigmoid, max_by_group, sum_by_group

type LinkingModel = Model[list[ModelInput], Floats2d]

_NGRAM_SCALE = 2
"""N-gram embeddings start at zero. Scaling them up makes them learn as fast as the features."""
_BLOCK_SIZE = 4000
"""The number of pairs predicted at once. Larger arrays miss the CPU cache and cause page faults."""


class _SharedSpec(NamedTuple):
    """Describes a `SharedInput`: its feature groups in column order, and its n-gram buckets."""

    groups: tuple[str, ...]
    bucket_count: int


class _InputSpec(NamedTuple):
    """Describes the `ModelInput` that `encode` returns. `group` names its packed features."""

    encode: Callable[..., ModelInput]
    group: str
    shared: tuple[_SharedSpec, ...]
    pooled_count: int = 0


_TABLE_INPUT = _InputSpec(
    encode_table_pairs,
    "ranking",
    (_SharedSpec(("table",), TABLE_BUCKET_COUNT), _SharedSpec(("phrase",), PHRASE_BUCKET_COUNT)),
)
_CELL_INPUT = _InputSpec(
    encode_cell_pairs,
    "cell_pair",
    (
        _SharedSpec(("cell",), CELL_BUCKET_COUNT),
        _SharedSpec(("phrase", "table", "table_pair"), PHRASE_BUCKET_COUNT),
    ),
    pooled_count=3,
)
_WORDING = _SharedSpec(("wording",), RELEVANCE_BUCKET_COUNT)
_PHRASE_INPUT = _InputSpec(encode_phrases, "context", (_WORDING,))
_LINK_INPUT = _InputSpec(encode_links, "link", (_WORDING,))


@registry.architectures("ufo_spacy.TableRanker.v1")
def build_table_ranker(
    width: int = 64, feature_dropout: float = 0.1, word_dropout: float = 0.3
) -> LinkingModel:
    """Build a softmax over each phrase's tables and the option of no table."""
    dropouts = (feature_dropout, feature_dropout, word_dropout)
    return _build_model("table_ranker", _TABLE_INPUT, _apply_softmax, width, dropouts, 1)


@registry.architectures("ufo_spacy.CellScorer.v1")
def build_cell_scorer(
    width: int = 48, feature_dropout: float = 0.12, word_dropout: float = 0.3
) -> LinkingModel:
    """Build a model of two probabilities: the cell is linked if any is, and any cell is linked."""
    # Shared features can identify a company, and with it that company's labelling habits.
    dropouts = (feature_dropout, 2 * feature_dropout, word_dropout)
    return _build_model("cell_scorer", _CELL_INPUT, _apply_sigmoid, width, dropouts, 2)


@registry.architectures("ufo_spacy.CellScorer.v2")
def build_joint_cell_scorer(
    width: int = 64, feature_dropout: float = 0.12, word_dropout: float = 0.3
) -> LinkingModel:
    """Build one model with the two outputs of `CellScorer.v1` for both Name and Value cells."""
    dropouts = (feature_dropout, 2 * feature_dropout, word_dropout)
    model = _build_model("joint_cell_scorer", _CELL_INPUT, _apply_sigmoid, width, dropouts, 4)
    model.attrs["fields"] = ("name_cells", "value_cells")
    return model


@registry.architectures("ufo_spacy.PhraseFilter.v1")
def build_phrase_filter(
    width: int = 16, feature_dropout: float = 0.05, word_dropout: float = 0.8
) -> LinkingModel:
    """Build a model of two probabilities for a found phrase: it is useful, and it is marked."""
    dropouts = (feature_dropout, feature_dropout, word_dropout)
    return _build_model("phrase_filter", _PHRASE_INPUT, _apply_sigmoid, width, dropouts, 2)


@registry.architectures("ufo_spacy.LinkScorer.v1")
def build_link_scorer(
    width: int = 32, feature_dropout: float = 0.05, word_dropout: float = 0.8
) -> LinkingModel:
    """Build a model like `PhraseFilter.v1` that reads the phrase's predicted cells."""
    dropouts = (feature_dropout, feature_dropout, word_dropout)
    return _build_model("link_scorer", _LINK_INPUT, _apply_sigmoid, width, dropouts, 2)


def encode_input(model: Layer, candidates: Any) -> Any:
    """Convert `candidates` to an item of `model`'s input list, if the model has an encoder."""
    spec: _InputSpec | None = model.attrs.get("input_spec")
    return spec.encode(candidates, get_feature_names(model)) if spec else candidates


def _apply_softmax(logits: np.ndarray, inputs: ModelInput) -> np.ndarray:
    """Normalise over each phrase's pairs and an implicit logit of 0."""
    (phrase,) = inputs.pools
    maxima = np.maximum(max_by_group(logits, phrase), 0)
    odds = np.exp(logits - maxima)
    return np.asarray(odds / (sum_by_group(phrase, odds)[phrase] + np.exp(-maxima)))


def _apply_sigmoid(logits: np.ndarray, inputs: ModelInput) -> np.ndarray:
    return compute_sigmoid(logits)


def _build_projection(width: int, dropout: float) -> Layer:
    return chain(build_feature_dropout(dropout), Linear(width))


def _build_shared_encoder(
    width: int, bucket_count: int, feature_dropout: float, ngram_dropout: float
) -> Layer:
    """Map a `SharedInput` to a vector for each of its items."""
    embed: Layer = chain(
        build_feature_dropout(ngram_dropout), build_bag_embedding(bucket_count, width)
    )
    layers = [_build_projection(width, feature_dropout), embed]
    return Model("side_encoder", _encode_shared, layers=layers)


def _encode_shared(model: Layer, shared: SharedInput, is_train: bool) -> tuple[Any, Backprop]:
    projected, bp_project = model.layers[0](shared.features, is_train)
    if is_train:
        # Each item gets its own dropout mask.
        embedded, bp_embed = model.layers[1](shared.ngrams.sum_fields(), is_train)
    else:
        by_text, bp_embed = model.layers[1](shared.ngrams.by_text, is_train)
        embedded = sum(by_text.take(field, axis=0) for field in shared.ngrams.texts.T)

    def backprop(d_items: np.ndarray) -> None:
        bp_project(d_items)
        bp_embed(_NGRAM_SCALE * d_items)

    embedded *= _NGRAM_SCALE
    embedded += projected
    return embedded, backprop


def _build_model(
    name: str,
    spec: _InputSpec,
    activate: Callable[[np.ndarray, ModelInput], np.ndarray],
    width: int,
    dropouts: tuple[float, float, float],
    output_count: int,
) -> LinkingModel:
    """Sum the encodings of a pair and its shared inputs, and mix the sum with its pools' means.

    `dropouts` apply to the pair's features, the shared features and the shared n-grams.
    """
    groups = [spec.group, *(group for shared in spec.shared for group in shared.groups)]
    attrs = {"needs": ("roles", "facts"), "input_spec": spec, "activation": activate}
    attrs |= declare_features(partial(list_features, groups))
    with use_cpu_ops():
        layers: list[Layer] = [
            _build_projection(width, dropouts[0]),
            *(_build_shared_encoder(width, s.bucket_count, *dropouts[1:]) for s in spec.shared),
            build_group_mixer(width, spec.pooled_count),
            chain(build_inplace_relu(), Dropout(), Linear(output_count, width)),
        ]
        forward = limit_blas_threads(_forward)
        return Model(name, forward, init=_init_weights, layers=layers, attrs=attrs)


def _init_weights(model: Layer, X: object = None, Y: object = None) -> None:
    names, spec = initialize_feature_names(model), model.attrs["input_spec"]

    def make_sample(groups: Sequence[str]) -> Floats2d:
        return model.ops.alloc2f(1, sum(len(names[group]) for group in groups))

    project, *encoders, mix, output = model.layers
    project.initialize(X=make_sample([spec.group]))
    for encoder, shared in zip(encoders, spec.shared, strict=True):
        encoder.layers[0].initialize(X=make_sample(shared.groups))
        encoder.layers[1].initialize()
    mix.initialize()
    output.initialize()


def _forward(model: Layer, batch: list[ModelInput], is_train: bool) -> tuple[Floats2d, Backprop]:
    inputs, activate = concatenate_inputs(batch), model.attrs["activation"]
    encoders = zip(model.layers[1:-2], inputs.shared, strict=True)
    vectors, callbacks = zip(
        *(encode(shared, is_train) for encode, shared in encoders), strict=True
    )
    if not is_train:
        blocks = split_input(inputs, _BLOCK_SIZE)
        logits = np.vstack([_score_pairs(model, block, vectors, is_train)[0] for block in blocks])
        return activate(logits, inputs), lambda d_logits: []
    logits, bp_score = _score_pairs(model, inputs, vectors, is_train)

    def backprop(d_logits: Floats2d) -> list[ModelInput]:
        d_hidden = bp_score(d_logits)
        for callback, shared in zip(callbacks, inputs.shared, strict=True):
            callback(sum_by_group(shared.rows, d_hidden, len(shared.features)))
        return []

    return activate(logits, inputs), backprop


def _score_pairs(
    model: Layer, inputs: ModelInput, shared_vectors: Sequence[np.ndarray], is_train: bool
) -> tuple[np.ndarray, Backprop]:
    """Return the logits. The callback returns the gradient of each pair's sum of encodings."""
    project, *_, mix, output = model.layers
    hidden, bp_project = project(unpack_features(inputs.packed), is_train)
    for vectors, shared in zip(shared_vectors, inputs.shared, strict=True):
        hidden += vectors.take(shared.rows, axis=0)
    mixed, bp_mix = mix((hidden, inputs.pools), is_train)
    logits, bp_output = output(mixed, is_train)

    def backprop(d_logits: Floats2d) -> np.ndarray:
        d_hidden = bp_mix(bp_output(d_logits))
        bp_project(d_hidden)
        return np.asarray(d_hidden)

    return logits, backprop
