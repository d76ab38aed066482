"""spaCy's own methods and commands work on our pipelines and Docs."""

import json
import warnings

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate
from spacy.cli.info import info_model
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

import ufo_spacy
from ufo_spacy.training.corpora.references import read_references


@pytest.fixture
def labelled_path(labelled_page, tmp_path):
    path = tmp_path / "page.html"
    path.write_text(labelled_page(), encoding="utf-8")
    return path


def describe_spans(doc):
    return {key: [(span.id_, span.text) for span in group] for key, group in doc.spans.items()}


def merge_adjacent_tokens(doc):
    """Merge the first two tokens of each cell that has several."""
    spans = [span[:2] for span in doc.spans["ufo_cells"] if len(span) > 1]
    with doc.retokenize() as retokenizer:
        for span in spans:
            retokenizer.merge(span)
    return len(spans)


def test_spans_keep_their_text_when_tokens_are_merged(nlp, sample):
    doc = nlp(sample.read_text(encoding="utf-8"))
    expected = describe_spans(doc)
    assert merge_adjacent_tokens(doc) > 10
    assert describe_spans(Doc(Vocab()).from_bytes(doc.to_bytes())) == expected
    assert describe_spans(doc) == expected


def test_given_marks_keep_their_text_when_tokens_are_split_before_linking(nlp, labelled_page):
    doc = nlp.make_doc(labelled_page(phrase="従業員数"))
    with doc.retokenize() as retokenizer:
        token = next(token for token in doc if token.text == "科目")
        retokenizer.split(token, ["科", "目"], [(token, 0), (token, 0)])
    assert [link.text for link in nlp(doc)._.ufo_links] == ["従業員数"]


def test_concatenated_docs_keep_their_results(nlp, sample_doc, case):
    other = nlp(case("serialise-links"))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        doc = Doc.from_docs([other, nlp("本文"), sample_doc])
    assert all(len(str(warning.message)) < 200 for warning in caught)
    facts = [*other._.ufo_facts, *sample_doc._.ufo_facts]
    assert [(f.text, f.value) for f in doc._.ufo_facts] == [(f.text, f.value) for f in facts]


def test_concatenated_docs_have_unique_ids_and_shifted_offsets(nlp, sample_doc, case):
    other = nlp(case("serialise-links"))
    with pytest.warns(UserWarning, match="W102"):
        doc = Doc.from_docs([other, sample_doc])
    cells = {cell.cell_id: cell for table in doc._.ufo_tables for cell in table.cells}
    assert len(cells) == sum(len(t.cells) for d in (other, sample_doc) for t in d._.ufo_tables)
    text = doc.text
    for record in (*cells.values(), *doc._.ufo_paragraphs, *doc._.ufo_links):
        assert text[record.start : record.end] == record.text
    assert all(span._.ufo_cell.text == span.text for span in doc.spans["ufo_cells"])
    assert all(cells[name] for link in doc._.ufo_links for name in link.value_cells)
    assert doc._.ufo_filing.company is None
    assert ufo_spacy.make_chunks(doc)
    assert len(nlp(doc)._.ufo_tables) == len(other._.ufo_tables) + len(sample_doc._.ufo_tables)


def test_a_slice_of_a_doc_has_no_tables(sample_doc):
    assert sample_doc[50:60].as_doc(copy_user_data=True)._.ufo_tables == []


@pytest.mark.parametrize("start", ["resume_training", "initialize"])
def test_the_shipped_pipeline_can_be_trained(start, labelled_page, labelled_path):
    nlp = spacy.load("ufo_spacy")
    optimizer = getattr(nlp, start)()
    (reference,) = read_references([labelled_path], nlp.vocab)
    examples = [Example(nlp.make_doc(labelled_page()), reference)]
    first, *_, last = (nlp.update(examples, sgd=optimizer, losses={}) for _ in range(30))
    for name in ("ufo_cell_categorizer", "ufo_name_linker"):
        assert 0 < last[name] < first[name]


def test_the_documented_update_runs(cli, examples, labelled_path, monkeypatch):
    monkeypatch.chdir(labelled_path.parent)
    cli("convert", labelled_path, "--out", "train.spacy")
    (code,), variables = examples("docs/training.md"), {}
    exec(code, variables)
    assert variables["losses"]["ufo_name_linker"] > 0


@pytest.mark.parametrize("name", ["roles", "links", "finetune", "fa_ttre"])
def test_debug_config_accepts_the_config(root, name, capsys):
    debug_config(root / "configs" / f"{name}.cfg")
    assert "Config is valid" in capsys.readouterr().out


def test_info_describes_the_package(nlp):
    assert info_model("ufo_spacy")["pipeline"] == nlp.pipe_names


def test_evaluate_prints_role_and_link_scores(labelled_path, tmp_path, capsys):
    corpus_path, scores_path = tmp_path / "dev.spacy", tmp_path / "scores.json"
    references = read_references([labelled_path], Vocab())
    DocBin(store_user_data=True, docs=references).to_disk(corpus_path)
    evaluate("ufo_spacy", corpus_path, scores_path, silent=False)
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("ufo_role_acc", "ufo_name", "ufo_value", "header"))
    scores = json.loads(scores_path.read_bytes())
    assert scores["cats_f_per_type"]["data"]["f"] > 0.5


def test_score_rejects_a_prediction_without_tables(nlp, labelled_path):
    (reference,) = read_references([labelled_path], nlp.vocab)
    example = Example(nlp(reference.text), reference)
    with pytest.raises(ValueError, match="plain text"):
        nlp.get_pipe("ufo_cell_categorizer").score([example])


@pytest.mark.parametrize(
    "name", ["table_extractor", "cell_categorizer", "fact_builder", "mark_segmenter", "name_linker"]
)
def test_analyze_pipes_reports_an_absent_component(nlp, name):
    assert not any(nlp.analyze_pipes()["problems"].values())
    with nlp.select_pipes(disable=[f"ufo_{name}"]):
        assert any(nlp.analyze_pipes()["problems"].values())
