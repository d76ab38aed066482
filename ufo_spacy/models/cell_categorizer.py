"""The default role model: a small network over the table's grid."""

import numpy as np
from spacy.util import registry
from thinc.api import Dropout, Linear, Model, Relu, chain, zero_init
from thinc.types import Floats2d

from ufo_spacy.models.feature_schema import (
    declare_features,
    get_feature_names,
    initialize_feature_names,
)
from ufo_spacy.models.layers import (
    Backprop,
    Layer,
    Neighborhood,
    build_bag_embedding,
    build_neighborhood_encoder,
    init_children,
    limit_blas_threads,
    use_cpu_ops,
)
from ufo_spacy.records import ROLES
from ufo_spacy.tables.cell_arrays import CellArrays
from ufo_spacy.tables.roles.annotation import CellQuery
from ufo_spacy.tables.roles.features import compute_cell_features, list_feature_names
from ufo_spacy.util.arrays import normalize_rows
from ufo_spacy.util.ngrams import count_ngrams

_NEIGHBOR_COUNT = 11


@registry.architectures("ufo_spacy.GridCategorizer.v1")
def build_grid_categorizer(
    rows: int = 4096,
    embed_width: int = 8,
    width: int = 48,
    depth: int = 2,
    temperature: float = 1.5,
) -> Model[list[CellQuery], Floats2d]:
    """Embed each cell's character n-grams, then mix it with its neighbors `depth` times.

    `temperature` calibrates the probabilities for companies that training never saw.
    """
    with use_cpu_ops():
        neighbor_layers = [
            Relu(width, _NEIGHBOR_COUNT * width, normalize=True, dropout=0.0) for _ in range(depth)
        ]
        layers: list[Layer] = [
            chain(build_bag_embedding(rows, embed_width), Dropout()),
            Relu(width, normalize=True),
            build_neighborhood_encoder(neighbor_layers),
            Linear(len(ROLES), width, init_W=zero_init),
        ]
        attrs = {"rows": rows, "temperature": temperature, **declare_features(list_feature_names)}
        forward = limit_blas_threads(_forward)
        return Model("grid", forward, init=_init_model, layers=layers, attrs=attrs)


def _init_model(model: Layer, X: object = None, Y: object = None) -> None:
    embed, project, *_ = model.layers
    feature_count = sum(map(len, initialize_feature_names(model).values()))
    project.layers[0].set_dim("nI", embed.layers[0].get_dim("nO") + feature_count)
    init_children(model)


def _build_neighborhood(arrays: CellArrays, is_text: np.ndarray) -> Neighborhood:
    """Relate a cell to itself, 4 adjacent cells, the first of its row and column, and 4 means."""
    rows, cols = arrays.rows, arrays.cols
    adjacent = [axis.find_neighbors(step) for axis in (rows, cols) for step in (-1, 1)]
    top_labels = arrays.in_table * (is_text & (rows.position < 2) & (cols.position > 0))
    left_labels = arrays.in_table * (is_text & (rows.position > 0) & (cols.position == 0))
    return Neighborhood.from_relations(
        [np.arange(len(arrays)), *adjacent, rows.first_cells, cols.first_cells],
        [
            (rows.members * is_text, rows.line),
            (cols.members * is_text, cols.line),
            (top_labels, arrays.table),
            (left_labels, arrays.table),
        ],
    )


def _forward(model: Layer, queries: list[CellQuery], is_train: bool) -> tuple[Floats2d, Backprop]:
    embed, project, encode, classify = model.layers
    feature_names = get_feature_names(model)
    arrays = CellArrays([query.table for query in queries])
    queried = np.concatenate(
        [start + np.asarray(q.cells) for start, q in zip(arrays.bounds, queries, strict=False)]
    )
    features = compute_cell_features(arrays)
    ngrams = count_ngrams([f"^{text}$" for text in features.shapes], (1, 2, 3), model.attrs["rows"])
    embedded, bp_embed = embed(normalize_rows(ngrams, 0.5)[features.shape_index], is_train)
    inputs = np.hstack([embedded, features.to_matrix(feature_names)])
    vectors, bp_project = project(inputs, is_train)
    neighborhood = _build_neighborhood(arrays, ~features.layout["is_figure"])
    vectors, bp_encode = encode((vectors, neighborhood), is_train)
    logits, bp_classify = classify(vectors[queried], is_train)
    scores = model.ops.softmax(logits, temperature=1.0 if is_train else model.attrs["temperature"])

    def backprop(d_logits: Floats2d) -> list[CellQuery]:
        d_vectors = np.zeros_like(vectors)
        d_vectors[queried] = bp_classify(d_logits)
        bp_embed(np.ascontiguousarray(bp_project(bp_encode(d_vectors))[:, : embedded.shape[1]]))
        return []

    return scores, backprop
