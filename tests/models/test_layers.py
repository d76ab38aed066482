import numpy as np
import pytest
from gradients import assert_parameter_gradients
from scipy.sparse import csr_array
from thinc.api import Linear

from ufo_spacy.models.layers import (
    Neighborhood,
    build_bag_embedding,
    build_group_mixer,
    build_inplace_relu,
    build_neighborhood_encoder,
)

MEMBERSHIP = csr_array(np.array([[1, 1, 0], [0, 0, 1]], dtype="f"))
NEIGHBORHOOD = Neighborhood.from_relations(
    [np.array([1, 2, -1])], [(MEMBERSHIP, np.array([0, 0, 1]))]
)
GROUPINGS = [np.array([0, 0, 1]), np.array([1, 0, 1])]
VECTORS = np.random.default_rng(0).normal(size=(3, 4)).astype("f")


def test_neighbors_are_items_group_means_or_zeros():
    (gathered,), _ = NEIGHBORHOOD.gather_vectors(VECTORS)
    assert np.allclose(gathered[0], [*VECTORS[1], *VECTORS[:2].mean(axis=0)])
    assert not gathered[2, :4].any()


def test_prediction_in_blocks_equals_training_output(monkeypatch):
    monkeypatch.setattr("ufo_spacy.models.layers._BLOCK_SIZE", 2)
    encoder = build_neighborhood_encoder([Linear(4, 8), Linear(4, 8)]).initialize()
    expected, _ = encoder.begin_update((VECTORS, NEIGHBORHOOD))
    assert np.allclose(encoder.predict((VECTORS, NEIGHBORHOOD)), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("layer", "make_input"),
    [
        (build_inplace_relu(), lambda vectors: vectors),
        (build_group_mixer(4, 2), lambda vectors: (vectors, GROUPINGS)),
        (
            build_neighborhood_encoder([Linear(4, 8), Linear(4, 8)]),
            lambda vectors: (vectors, NEIGHBORHOOD),
        ),
    ],
    ids=["relu", "group_mixer", "neighborhood_encoder"],
)
def test_input_gradient_matches_finite_differences(layer, make_input):
    layer.initialize()
    direction, d_outputs = np.random.default_rng(1).normal(size=(2, 3, 4)).astype("f")
    outputs, backprop = layer.begin_update(make_input(VECTORS.copy()))
    change = layer.predict(make_input(VECTORS + 0.001 * direction)) - outputs
    expected = 0.001 * (backprop(d_outputs) * direction).sum()
    assert (change * d_outputs).sum() == pytest.approx(expected, rel=0.02, abs=1e-5)


def test_embedding_gradient_matches_finite_differences():
    layer = build_bag_embedding(3, 4).initialize()
    assert_parameter_gradients(layer, MEMBERSHIP, lambda out: ((out**2).sum(), 2 * out))
