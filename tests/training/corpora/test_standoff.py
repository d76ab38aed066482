import json
import re
from itertools import islice

import pytest
from spacy.vocab import Vocab

from ufo_spacy.pipeline import store
from ufo_spacy.training.corpora.readers import make_mark_corpus, read_docs
from ufo_spacy.training.corpora.standoff import read_standoff


def test_offsets_ignore_white_space(write_standoff, tmp_path):
    links_file = write_standoff(tmp_path)
    page = tmp_path / "2.html"
    for html in (page.read_text("utf-8"), "<p>当期の\n\n営業　利益 が増えました。</p>"):
        page.write_text(html, "utf-8")
        (doc,) = read_standoff([tmp_path], Vocab(), links_file)
        (link,) = store.get_links(doc)
        assert "".join(link.text.split()) == "営業利益"
        assert (link.name_cells, link.value_cells) == (("t-r1c0",), ("t-r1c1", "t-r1c2"))


def move_link_end(links_file):
    labels = json.loads(links_file.read_text())
    labels["links"][0][1] = 99
    links_file.write_text(json.dumps(labels))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda page: page.write_text("<p>前期の営業利益</p>", "utf-8"), "is not the one"),
        (lambda page: page.unlink(), "2.html, which was not given"),
        (lambda page: page.with_name("links.jsonl").write_text("{}"), "links.jsonl: Object"),
        (lambda page: page.with_name("links.jsonl").write_text('{"version": 3}'), "format 3"),
        (lambda page: move_link_end(page.with_name("links.jsonl")), "99 is not within 1.html"),
    ],
)
def test_mismatched_labels_are_rejected(cli, write_standoff, tmp_path, change, message):
    options = ("--standoff", write_standoff(tmp_path), "--out", tmp_path / "out.spacy")
    change(tmp_path / "2.html")
    result = cli("convert", tmp_path, *options)
    assert result.exit_code == 1 and message in result.stderr


def test_a_background_corpus_counts_once(nlp, cli, write_standoff, labelled_page, tmp_path):
    main, background = tmp_path / "main.spacy", tmp_path / "background.spacy"
    (tmp_path / "main.html").write_text(labelled_page(), "utf-8")
    cli("convert", tmp_path / "main.html", "--out", main)
    cli("convert", tmp_path, "--standoff", write_standoff(tmp_path), "--out", background)
    examples = make_mark_corpus(main, background=background, weight=2)(nlp)
    names = [store.get_links(example.reference)[0].name_cells for example in examples]
    assert names == [("r2c0",), ("r2c0",), ("t-r1c0",)]
    assert len(list(read_docs(background))) == 1


@pytest.mark.parametrize(("verdict", "score"), [("useful", 1), ("noise", 0), ("wrong", -1)])
def test_judgement_becomes_a_found_link(write_standoff, tmp_path, verdict, score):
    (doc,) = read_standoff([tmp_path], Vocab(), write_standoff(tmp_path, verdict))
    (link,) = store.get_links(doc)
    assert (link.text, link.found, link.score) == ("営業利益", True, score)


def test_format_1_checksum_ignores_superscript_markup(write_standoff, tmp_path):
    labels_file, page = write_standoff(tmp_path), tmp_path / "1.html"
    page.write_text(page.read_text("utf-8").replace(">80<", ">8<sup>0</sup><"), "utf-8")
    (doc,) = read_standoff([tmp_path], Vocab(), labels_file)
    assert "⁰" in doc.text and store.get_links(doc)[0].text == "営業利益"


@pytest.mark.parametrize("name", ["model_links", "model_judgements"])
def test_model_labels_quote_no_report(root, name):
    assert (root / "assets" / f"{name}.jsonl").read_bytes().isascii()


def test_model_links_match_their_reports_and_exclude_task_companies(root, corpora):
    def find_companies(pages):
        matches = (re.search(r"E\d{5}", page.read_text("utf-8")) for page in pages)
        return {code[0] for code in matches if code}

    links_file, reports = root / "assets/model_links.jsonl", corpora / "u4/table_qa/train"
    names = {json.loads(line)["pages"][0][:8] for line in links_file.read_text().splitlines()}
    labelled = find_companies(next(reports.rglob(f"{name}-0000000.html")) for name in names)
    tasks = find_companies([*corpora.glob("ttre/**/*.html"), *corpora.glob("tde/test/*.html")])
    assert len(labelled) == 59 and len(tasks) == 16 and not labelled & tasks
    for doc in islice(read_standoff([reports], Vocab(), links_file), 10):
        cells = {cell.cell_id for table in store.get_report(doc).tables for cell in table.cells}
        for link in store.get_links(doc):
            assert cells >= {*link.name_cells, *link.value_cells}
