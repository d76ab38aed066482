import pickle
import subprocess
import sys
from decimal import Decimal

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


def collect_results(doc):
    spans = {key: [(s.text, s.id_, s.label_) for s in group] for key, group in doc.spans.items()}
    return doc.text, doc._.ufo_tables, doc._.ufo_facts, doc._.ufo_links, spans


def run_python(code, *args):
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.split()


@pytest.mark.parametrize(
    "copy",
    [
        Doc.copy,
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
    ids=["copy", "bytes", "pickle"],
)
def test_results_survive(sample_doc, copy):
    assert collect_results(copy(sample_doc)) == collect_results(sample_doc)


def test_a_docbin_opens_in_a_process_that_loads_no_pipeline(nlp, case, tmp_path):
    doc = nlp(case("serialise-links"))
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "docs.spacy")
    code = """
import sys, spacy, ufo_spacy
ufo_spacy.register_extensions()
(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())
print(*(span._.ufo_link.match for span in doc.spans["ufo_marks"]), doc._.ufo_facts[0].value)
"""
    matches = [str(link.match) for link in doc._.ufo_links]
    assert run_python(code, tmp_path / "docs.spacy") == [*matches, "1200000000000"]


def test_a_docbin_of_format_1_opens(nlp, root):
    """`serialise-links.html` as the first release stored it. This file must not be regenerated."""
    (doc,) = DocBin().from_disk(root / "tests/pipeline/format-1.spacy").get_docs(Vocab())
    (link,) = [link for link in doc._.ufo_links if link.match == "rounded"]
    (fact,) = [fact for fact in doc._.ufo_facts if fact.cell_id in link.value_cells]
    assert (fact.row_path, fact.value, fact.unit) == (("売上高",), Decimal(1234567000000), "JPY")
    assert nlp(doc)._.ufo_tables[0].n_rows == 4


def test_a_newer_format_is_refused(sample_doc):
    doc = sample_doc.copy()
    doc.user_data["ufo_spacy"] = {**doc.user_data["ufo_spacy"], "version": 99}
    with pytest.raises(ValueError, match="format 99"):
        _ = doc._.ufo_facts


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_the_same_results_and_keep_contexts(root, method):
    code = """
import multiprocessing, pathlib, sys, spacy
multiprocessing.set_start_method(sys.argv[1])
nlp = spacy.load("ufo_spacy")
html = pathlib.Path(sys.argv[2]).read_text(encoding="utf-8")
alone = nlp(html)
for doc, number in nlp.pipe([(html, n) for n in range(3)], as_tuples=True, n_process=2):
    same = (doc._.ufo_tables, doc._.ufo_links) == (alone._.ufo_tables, alone._.ufo_links)
    print(number, same and len(doc.spans["ufo_marks"]) > 0)
"""
    output = run_python(code, method, root / "tests/cases/serialise-links.html")
    assert output == ["0", "True", "1", "True", "2", "True"]


def test_a_pipeline_survives_disk_and_bytes(nlp, sample, sample_doc, tmp_path):
    nlp.to_disk(tmp_path / "model")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "model"), from_bytes):
        assert collect_results(copy(sample.read_text(encoding="utf-8"))) == collect_results(
            sample_doc
        )
