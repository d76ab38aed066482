"""Thinc layers over items whose relations are given as indices or sparse matrices."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np
from scipy.sparse import csr_array, vstack
from thinc.api import Linear, Model, use_ops
from threadpoolctl import ThreadpoolController

from ufo_spacy.util.arrays import Ints, normalize_rows, sum_by_group

type Backprop = Callable[[Any], Any]
type Layer = Model[Any, Any]

_BLOCK_SIZE = 256
"""The number of items whose neighbors' vectors fit in the CPU cache."""


def use_cpu_ops() -> AbstractContextManager[Any]:
    """Build models that stay on the CPU, where SciPy computes their sparse products."""
    # NumPy's BLAS is several times as fast as BLIS on these narrow matrices.
    return use_ops("numpy", use_blis=False)


@cache
def _get_thread_controller() -> Any:
    return ThreadpoolController()


def limit_blas_threads(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Run `forward` and its callback on one BLAS thread. More only slow down other workers."""
    return partial(_call_single_threaded, forward)


def _call_single_threaded(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    with _get_thread_controller().limit(limits=1, user_api="blas"):
        result = function(*args, **kwargs)
    return (result[0], limit_blas_threads(result[1])) if isinstance(result, tuple) else result


class Neighborhood(NamedTuple):
    """A fixed number of neighbors for each item. A neighbor is an item or the mean of a group.

    `pooling` computes the group means. `indices` has a row for each item, and points into the
    item vectors, followed by the group means and a zero vector (index -1).
    """

    pooling: csr_array
    indices: Ints

    @classmethod
    def from_relations(
        cls, item_indices: Sequence[Ints], groupings: Sequence[tuple[csr_array, Ints]]
    ) -> Self:
        """Each grouping is a groups-by-items indicator matrix, and the group of each item."""
        item_count = len(item_indices[0])
        memberships, groups = zip(*groupings, strict=True)
        starts = np.cumsum([item_count, *(matrix.shape[0] for matrix in memberships[:-1])])
        group_indices = (start + group for start, group in zip(starts, groups, strict=True))
        zero_row = csr_array((1, item_count), dtype=np.float32)
        pooling = normalize_rows(vstack([*memberships, zero_row], format="csr"))
        return cls(pooling, np.column_stack([*item_indices, *group_indices]))

    def gather_vectors(self, vectors: np.ndarray) -> tuple[Iterator[np.ndarray], Backprop]:
        """Return the concatenated vectors of each item's neighbors, in blocks of items."""
        item_count, width = vectors.shape
        nodes = np.concatenate([vectors, self.pooling @ vectors])

        def backprop(d_neighbors: np.ndarray) -> np.ndarray:
            indices = self.indices.ravel() % len(nodes)
            d_nodes = sum_by_group(indices, d_neighbors.reshape(-1, width), len(nodes))
            return np.asarray(d_nodes[:item_count] + self.pooling.T @ d_nodes[item_count:])

        blocks = _split_blocks(self.indices)
        return (nodes.take(block, axis=0).reshape(len(block), -1) for block in blocks), backprop


def _split_blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(_BLOCK_SIZE, len(rows), _BLOCK_SIZE))


def build_neighborhood_encoder(layers: Sequence[Layer]) -> Layer:
    """Map (vectors, neighborhood) to vectors, with one residual update for each of `layers`."""
    return Model("context_encoder", _encode_neighbors, init=init_children, layers=list(layers))


def _encode_neighbors(
    model: Layer, inputs: tuple[np.ndarray, Neighborhood], is_train: bool
) -> tuple[np.ndarray, Backprop]:
    vectors, neighborhood = inputs
    callbacks = []
    for layer in model.layers:
        blocks, bp_gather = neighborhood.gather_vectors(vectors)
        if is_train:
            update, bp_layer = layer(np.concatenate(list(blocks)), is_train)
            callbacks.append((bp_gather, bp_layer))
        else:
            update = np.concatenate(list(map(layer.predict, blocks)))
        vectors = vectors + update

    def backprop(d_vectors: np.ndarray) -> np.ndarray:
        for bp_gather, bp_layer in reversed(callbacks):
            d_vectors = d_vectors + bp_gather(bp_layer(d_vectors))
        return d_vectors

    return vectors, backprop


def build_group_mixer(width: int, grouping_count: int) -> Layer:
    """Map (vectors, groupings) to vectors, overwriting the input vectors.

    Adds a projection of each vector and of the mean of each of its groups. A mean is projected
    once for its whole group, which is cheaper than a neighborhood encoder.
    """
    layers = [build_inplace_relu(), *(Linear(width, width) for _ in range(grouping_count + 1))]
    return Model("group_mixer", _mix_groups, init=init_children, layers=layers)


def _mix_groups(
    model: Layer, inputs: tuple[np.ndarray, Sequence[Ints]], is_train: bool
) -> tuple[np.ndarray, Backprop]:
    activate, project_item, *group_projections = model.layers
    vectors, bp_activate = activate(inputs[0], is_train)
    mixed, bp_item = project_item(vectors, is_train)
    mixed += vectors
    callbacks = []
    for project_mean, group in zip(group_projections, inputs[1], strict=False):
        sizes = np.bincount(group)[:, None].astype(np.float32)
        projected, bp_mean = project_mean(sum_by_group(group, vectors) / sizes, is_train)
        mixed += projected.take(group, axis=0)
        callbacks.append((group, sizes, bp_mean))

    def backprop(d_mixed: np.ndarray) -> np.ndarray:
        d_vectors = d_mixed + bp_item(d_mixed)
        for group, sizes, bp_mean in callbacks:
            d_vectors += (bp_mean(sum_by_group(group, d_mixed)) / sizes).take(group, axis=0)
        return np.asarray(bp_activate(d_vectors))

    return mixed, backprop


def build_bag_embedding(bucket_count: int, width: int) -> Layer:
    """Map a sparse matrix of bucket weights to the weighted sums of the buckets' vectors."""
    dims: dict[str, int | None] = {"nV": bucket_count, "nO": width}
    return Model("bag_embed", _embed_bags, init=_init_embedding, dims=dims, params={"E": None})


def _embed_bags(model: Layer, bags: csr_array, is_train: bool) -> tuple[np.ndarray, Backprop]:
    def backprop(d_vectors: Any) -> None:
        model.inc_grad("E", bags.T @ d_vectors)

    embeddings: Any = model.get_param("E")
    return bags @ embeddings, backprop


def _init_embedding(model: Layer, X: object = None, Y: object = None) -> None:
    # Zeros, so that an n-gram that training never saw contributes nothing.
    model.set_param("E", model.ops.alloc2f(model.get_dim("nV"), model.get_dim("nO")))


def build_inplace_relu() -> Layer:
    """Build a ReLU that overwrites its input, which is three times as fast as Thinc's."""
    return Model("rectify", _apply_relu)


def _apply_relu(model: Layer, rows: np.ndarray, is_train: bool) -> tuple[np.ndarray, Backprop]:
    np.maximum(rows, 0, out=rows)
    return rows, lambda d_rows: d_rows * (rows > 0)


def build_feature_dropout(rate: float) -> Layer:
    """Build dropout for dense or sparse inputs, whose `rate` ignores `training.dropout`.

    It must be a model's first layer: its backward pass does not apply the mask.
    """
    return Model("feature_noise", _drop_features, attrs={"rate": rate})


def _drop_features(model: Layer, rows: Any, is_train: bool) -> tuple[Any, Backprop]:
    if is_train:
        rows = rows.copy()
        values = rows.data if isinstance(rows, csr_array) else rows
        # Random bytes are several times as fast to draw as Thinc's 64-bit floats.
        draws = np.frombuffer(np.random.bytes(values.size), np.uint8).reshape(values.shape)
        values *= draws >= round(256 * model.attrs["rate"])
        values *= 1 / (1 - model.attrs["rate"])
    return rows, lambda d_rows: d_rows


def init_children(model: Layer, X: object = None, Y: object = None) -> None:
    """Initialize a model whose layers need no sample data to infer their dimensions."""
    for layer in model.layers:
        layer.initialize()


def build_model_container(models: Sequence[Layer]) -> Layer:
    """Wrap models that a component calls separately, so that they are saved and updated as one."""
    return Model("bundle", _reject_call, layers=list(models))


def _reject_call(model: Layer, inputs: object, is_train: bool) -> NoReturn:
    raise TypeError("A model container has no forward pass: call one of its layers.")
