import ufo_spacy
from ufo_spacy.batch import job
from ufo_spacy.batch.processing import process_filing, resolve_model
from ufo_spacy.output.schema import build_columns, collect_records


def test_internal_error_fails_the_filing_without_traceback(extract, report, monkeypatch):
    monkeypatch.setattr(job, "collect_records", lambda *args: [][0])
    result = extract(report)
    assert result.exit_code == 1
    assert result.stderr == f"Error: {report}: IndexError: list index out of range\n"


def test_vocab_does_not_grow_with_the_filing_count(report, write_filing):
    model, digest = resolve_model("ufo_spacy")
    settings = job.Settings(ufo_spacy.__version__, digest, "jsonl", True, 1000)
    sizes = set()
    for amount in range(3):
        write_filing(report, 987_000 + amount)
        assert job.run_job(model, job.Job("", report, "", settings)).counts["fact"] == 1
        sizes.add(len(job._get_pipeline(model, settings.release, digest, True).vocab.strings))
    assert len(sizes) == 1


def test_coarse_tokens_give_the_same_output(nlp, sample, sample_doc):
    doc = process_filing(sample, nlp)
    assert len(doc) < len(sample_doc)
    expected = collect_records(sample_doc, 1000)
    for name, records in collect_records(doc, 1000).items():
        assert build_columns(name, records, "") == build_columns(name, expected[name], "")
    assert ufo_spacy.render(doc) == ufo_spacy.render(sample_doc)
