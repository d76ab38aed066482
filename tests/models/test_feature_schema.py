import json

import pytest
import spacy
import srsly

from ufo_spacy.models import cell_categorizer
from ufo_spacy.tables.roles import features

COMPONENT = "ufo_cell_categorizer"


def reverse_dict(values):
    return dict(reversed(values.items()))


def test_feature_order_in_the_code_changes_no_prediction(nlp, sample, sample_doc, monkeypatch):
    def compute_reversed(arrays):
        result = features.compute_cell_features(arrays)
        return result._replace(shape=reverse_dict(result.shape), layout=reverse_dict(result.layout))

    monkeypatch.setattr(cell_categorizer, "compute_cell_features", compute_reversed)
    assert nlp(sample.read_text(encoding="utf-8"))._.ufo_tables == sample_doc._.ufo_tables


def test_a_missing_feature_is_named_at_load(monkeypatch):
    monkeypatch.delitem(features.SHAPE_PATTERNS, "officer")
    with pytest.raises(ValueError, match=rf"{COMPONENT}.*shape\.officer"):
        spacy.load("ufo_spacy")


@pytest.fixture
def saved_component(nlp, tmp_path):
    nlp.get_pipe(COMPONENT).to_disk(tmp_path, exclude=["vocab"])
    return tmp_path


def load_component(path):
    return spacy.blank("xx").add_pipe(COMPONENT).from_disk(path, exclude=["vocab"])


def test_format_1_gets_its_feature_names(saved_component, nlp, sample_doc):
    model = srsly.read_msgpack(saved_component / "model")
    for attrs in model["attrs"]:
        attrs.pop("feature_names", None)
    srsly.write_msgpack(saved_component / "model", model)
    (saved_component / "cfg").write_text(json.dumps({"format": 1}))
    migrated = load_component(saved_component)
    assert migrated.cfg["format"] == 2
    (scores,), (expected,) = (c.predict([sample_doc]) for c in (migrated, nlp.get_pipe(COMPONENT)))
    assert (scores == expected).all()


def test_a_newer_format_is_refused_before_the_weights_are_read(saved_component):
    (saved_component / "cfg").write_text(json.dumps({"format": 99}))
    (saved_component / "model").write_bytes(b"unknown")
    with pytest.raises(ValueError, match="format 99"):
        load_component(saved_component)
