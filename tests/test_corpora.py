"""The shipped pipeline on the real corpora. docs/accuracy.md has the figures themselves."""

import json

import pytest

import ufo_spacy

GOLD = {"tde": "tde/gold/UFO_TDE_v20230703-Gold.json", "ttre": "ttre/ufo_ttre_gs_20230530.json"}


@pytest.mark.parametrize(("task", "score"), [("tde", "ufo_role_acc"), ("ttre", "ufo_link_f")])
def test_the_model_score_matches_its_meta(nlp, cli, corpora, task, score):
    result = cli("evaluate", task, corpora / task / "test", "--gold", corpora / GOLD[task])
    expected = nlp.meta["performance"][score]
    assert json.loads(result.stdout)[score] == pytest.approx(expected, abs=0.002)


@pytest.mark.filterwarnings("ignore::ufo_spacy.ReadWarning")
def test_every_raw_filing_has_facts_and_amount_links(nlp, corpora):
    filings = sorted((corpora / "edinet").iterdir())
    assert len(filings) == 5
    for filing in filings:
        doc = nlp(ufo_spacy.read(filing, nlp))
        assert len(doc._.ufo_facts) > 1000
        assert any(link.match for link in doc._.ufo_links)


def test_extract_accepts_every_kind_of_filing(cli, corpora, tmp_path):
    filings = sorted((corpora / "filings").glob("*/*"))
    result = cli("extract", *filings, "--out", tmp_path, "--datasets")
    assert result.exit_code == 0, result.stderr
    assert ufo_spacy.read_results(tmp_path, "facts")["filing"].nunique() == len(filings) == 79
