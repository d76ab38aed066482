from types import SimpleNamespace

import numpy as np
import pytest

from ufo_spacy.linking.decoding import maximize_expected_f1
from ufo_spacy.linking.phrases.segments import split_words


class Pairs(SimpleNamespace):
    def __len__(self):
        return len(self.phrase)


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([0.9, 0.8, 0.05], [0, 1]),
        ([0.2, 0.02, 0.02], [0]),
        ([0.3, 0.3, 0.3], [0, 1, 2]),
        ([0.001, 0.001, 0.001], []),
    ],
)
def test_the_set_with_the_best_expected_f1_is_selected(probabilities, expected):
    pairs = Pairs(phrase=np.zeros(3, int), group=np.zeros(3, int), weight=np.ones(3))
    assert maximize_expected_f1(pairs, np.array(probabilities)).nonzero()[0].tolist() == expected


def test_an_unlikely_table_adds_no_cell():
    pairs = Pairs(phrase=np.zeros(2, int), group=np.arange(2), weight=np.array([0.9, 0.1]))
    assert maximize_expected_f1(pairs, np.array([0.8, 0.99])).tolist() == [True, False]


@pytest.mark.parametrize(("has_cells", "selected_count"), [(0.9, 1), (0.5, 1), (0.2, 0)])
def test_a_phrase_that_likely_has_no_cells_gets_none(has_cells, selected_count):
    pairs = Pairs(phrase=np.zeros(2, int), group=np.zeros(2, int), weight=np.ones(2))
    assert (
        maximize_expected_f1(pairs, np.array([0.99, 0.01]), np.full(2, has_cells)).sum()
        == selected_count
    )


def test_a_phrase_splits_at_particles_and_brackets():
    assert split_words(("売上", "高", "の", "増加", "(", "国内", ")")) == ("売上高", "増加", "国内")
