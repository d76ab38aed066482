import numpy as np
import pytest

from ufo_spacy.util.arrays import compute_sigmoid, factorize_items, match_items


def test_items_are_numbered_in_order_of_first_occurrence():
    distinct, indices = factorize_items(iter("babca"))
    assert (distinct, indices.tolist()) == (["b", "a", "c"], [0, 1, 0, 2, 1])


def test_absent_value_matches_no_item():
    masks = match_items(["JPY", None, "JPY"], ["JPY", "ratio"])
    assert masks["JPY"].tolist() == [True, False, True]
    assert masks["ratio"].tolist() == [False, False, False]


def test_sigmoid_does_not_overflow():
    with np.errstate(over="raise"):
        probabilities = compute_sigmoid(np.array([-1000, 0, 1000], dtype=np.float32))
    assert probabilities.tolist() == pytest.approx([0, 0.5, 1])
