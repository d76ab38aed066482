import gc
import tomllib

import pytest
import spacy
from spacy.util import registry

import ufo_spacy

HTML = "<table><tr><td>売上高</td><td>5百万円</td></tr></table><p>売上高は5百万円です。</p>"


def test_every_entry_point_is_a_registered_name(root):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group, names in project["entry-points"].items():
        for name in names:
            assert callable(registry.get(group.removeprefix("spacy_"), name))


def test_every_registered_name_has_an_entry_point(root):
    declared = (root / "pyproject.toml").read_text(encoding="utf-8")
    for kind in ("architectures", "misc", "readers", "scorers", "tokenizers"):
        names = [name for name in getattr(registry, kind).get_all() if name.startswith("ufo_")]
        assert names and [name for name in names if f'"{name}"' not in declared] == []


@pytest.mark.parametrize(
    "missing",
    ["table_extractor", "cell_categorizer", "fact_builder", "mark_segmenter", "name_linker"],
)
def test_a_missing_component_is_named(nlp, missing):
    with pytest.raises(ufo_spacy.MissingComponentError, match=f"Add 'ufo_{missing}'"):
        nlp(HTML, disable=[f"ufo_{missing}"])


def test_html_tokenized_as_plain_text_is_refused():
    other = spacy.blank("en")
    other.add_pipe("ufo_table_extractor")
    with pytest.raises(ufo_spacy.MissingComponentError, match="from_html"):
        other(HTML)


@pytest.mark.parametrize(
    ("factory", "setting", "value"),
    [
        ("ufo_pattern_corrector", "max_confidence", 2.0),
        ("ufo_pattern_corrector", "max_confidence", "high"),
        ("ufo_cell_categorizer", "size_discount", -1.0),
        ("ufo_value_ruler", "min_score", 1.5),
        ("ufo_name_linker", "treshold", 0.5),
    ],
)
def test_a_bad_setting_is_named(factory, setting, value):
    with pytest.raises(ValueError, match=setting):
        spacy.blank("xx").add_pipe(factory, config={setting: value})


def test_a_setting_can_be_overridden_at_loading(nlp, sample, sample_doc):
    strict = spacy.load("ufo_spacy", config={"components.ufo_value_ruler.min_score": 0.95})
    links = strict(sample.read_text(encoding="utf-8"))._.ufo_links
    assert 0 < len(links) < len(sample_doc._.ufo_links)
    assert min(link.score for link in links) >= 0.95


def test_the_garbage_collector_state_is_restored(nlp):
    thresholds = gc.get_threshold()
    nlp(HTML)
    assert gc.isenabled()
    assert gc.get_threshold() == thresholds
    gc.disable()
    try:
        nlp(HTML)
        assert not gc.isenabled()
    finally:
        gc.enable()
