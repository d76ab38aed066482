"""The two models that judge found phrases, and the link's sentence."""

import pytest
import spacy
from spacy.tokens import DocBin

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.phrases import propose_phrases
from ufo_spacy.records import Link
from ufo_spacy.training.corpora.readers import make_judgement_corpus

TABLE = """<table><tr><td>区分</td><td>報酬(百万円)</td></tr>
<tr><td>取締役</td><td>50</td></tr><tr><td>監査役</td><td>9</td></tr></table>"""
POLICY = "<h3>(5)定款の定め</h3><p>当社の{}は10名以内とする旨を定款に定めております。</p>".format


def test_generic_words_get_no_link(nlp, case):
    doc = nlp(case("generic-word-links-to-unrelated-table"))
    assert "金額" in [link.text for link in propose_phrases(doc)]
    assert not {"取締役会", "金額"} & {link.text for link in doc._.ufo_links}


def test_label_links_in_a_note_but_not_in_a_policy(nlp):
    doc = nlp(f"{TABLE}<p>(注) 監査役には、退任した1名を含んでおります。</p>{POLICY('取締役')}")
    assert [link.text for link in doc._.ufo_links] == ["監査役"]


def test_given_phrase_is_answered_in_any_context(nlp):
    (link,) = nlp(TABLE + POLICY("<mark>取締役</mark>"))._.ufo_links
    assert link.name_cells == ("t0-r1c0",)


@pytest.mark.parametrize(
    "sentence",
    [
        "<mark>監査役</mark>の報酬です。",
        "役員(社外を除く。)のうち<mark>監査役</mark>(常勤。)です。",
    ],
)
def test_link_has_its_sentence(nlp, sentence):
    (link,) = nlp(f"{TABLE}<p>前の文です。{sentence}次の文です。</p>")._.ufo_links
    assert link.sentence == sentence.replace("<mark>", "").replace("</mark>", "")


def test_ruler_gives_the_same_links_without_the_inputs_of_the_finder(nlp, sample, sample_doc):
    doc = nlp(sample.read_text(encoding="utf-8"), disable=["ufo_value_ruler"])
    store.clear_cache(doc)
    assert nlp.get_pipe("ufo_value_ruler")(doc)._.ufo_links == sample_doc._.ufo_links


def test_found_spans_follow_a_retokenization_before_their_first_access(nlp):
    doc = nlp(f"{TABLE}<p>(注) 監査役には、退任した1名を含んでおります。</p>")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert [(span.text, span.label_) for span in doc.spans["ufo_marks"]] == [("監査役", "found")]


def test_threshold_without_a_generator_names_the_component_to_set():
    with pytest.raises(ValueError, match="ufo_name_linker"):
        spacy.load("ufo_spacy", config={"components.ufo_value_ruler.threshold": 0.5})


def test_both_models_learn_from_a_judgement(tmp_path):
    nlp = spacy.load("ufo_spacy")
    html = f"{TABLE}<p>(注) 監査役には、退任した1名を含んでおります。</p>"
    reference = nlp(html)
    (link,) = reference._.ufo_links
    judgement = Link(link.mark_id, link.text, link.start, link.end, True, score=-1.0)
    store.set_links(reference, [judgement], "links")
    DocBin(store_user_data=True, docs=[reference]).to_disk(tmp_path / "judged.spacy")
    examples = list(make_judgement_corpus(tmp_path / "judged.spacy")(nlp))
    optimizer = nlp.resume_training()
    first, *_, last = (nlp.update(examples, sgd=optimizer, losses={}) for _ in range(100))
    assert last["ufo_mark_finder"] < first["ufo_mark_finder"]
    assert last["ufo_value_ruler"] < first["ufo_value_ruler"]
    assert last["ufo_name_linker"] == 0
    assert nlp(html)._.ufo_links == []
