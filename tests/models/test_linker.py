import numpy as np
import pytest
import spacy
from frozen_sample import load_candidates
from gradients import assert_parameter_gradients
from thinc.api import set_dropout_rate

from ufo_spacy.linking.features import encoding
from ufo_spacy.models import linker

SETTINGS = {"width": 4, "feature_dropout": 0.0, "word_dropout": 0.0}


@pytest.fixture(scope="module")
def pairs():
    return load_candidates(phrase_count=4)


def assert_gradients(model, candidates, compute_loss):
    set_dropout_rate(model.initialize(), 0.0)
    assert_parameter_gradients(model, [linker.encode_input(model, candidates)] * 2, compute_loss)


def test_table_ranker_gradients_match_softmax_cross_entropy(pairs):
    is_first = np.diff(pairs.tables.phrase, prepend=-1) > 0
    targets = np.tile(is_first, 2)[:, None].astype("f")

    def compute_loss(probabilities):
        return -np.log(probabilities[targets > 0].astype(float)).sum(), probabilities - targets

    assert_gradients(linker.build_table_ranker(**SETTINGS), pairs.tables, compute_loss)


@pytest.mark.parametrize(
    "name", ["cell_scorer", "joint_cell_scorer", "phrase_filter", "link_scorer"]
)
def test_sigmoid_model_gradients_match_binary_cross_entropy(pairs, name):
    def compute_loss(probabilities):
        return -np.log(probabilities.astype(float)).sum(), probabilities - 1

    model = getattr(linker, f"build_{name}")(**SETTINGS)
    assert_gradients(model, pairs if "cell" in name else pairs.batch, compute_loss)


@pytest.mark.parametrize(
    "group", ["cell", "phrase", "table_pair", "ranking", "cell_pair", "context"]
)
def test_links_do_not_depend_on_the_order_of_features(nlp, sample, sample_doc, monkeypatch, group):
    compute = getattr(encoding, f"compute_{group}_features")
    monkeypatch.setattr(
        encoding, compute.__name__, lambda items: dict(reversed(compute(items).items()))
    )
    assert nlp(sample.read_text(encoding="utf-8"))._.ufo_links == sample_doc._.ufo_links


def test_loading_names_a_missing_feature():
    component = spacy.load("ufo_spacy").get_pipe("ufo_name_linker")
    component.models["tables"].attrs["feature_names"]["phrase"][0] = "removed"
    with pytest.raises(ValueError, match=r"phrase\.removed"):
        component.from_bytes(component.to_bytes())


@pytest.mark.parametrize("name", ["table_ranker", "joint_cell_scorer", "phrase_filter"])
def test_prediction_in_blocks_equals_the_training_pass(pairs, monkeypatch, name):
    monkeypatch.setattr(linker, "_BLOCK_SIZE", 3)
    model = set_dropout_rate(getattr(linker, f"build_{name}")(**SETTINGS).initialize(), 0.0)
    candidates = {"table_ranker": pairs.tables, "phrase_filter": pairs.batch}.get(name, pairs)
    inputs = [linker.encode_input(model, candidates)] * 2
    assert model.predict(inputs) == pytest.approx(model.begin_update(inputs)[0], abs=1e-5)
