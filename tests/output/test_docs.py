"""Runs the Python examples of the pages on output and language models."""

import pytest

from ufo_spacy import make_chunks


def run_example(code):
    exec(code, variables := {})
    return variables


def test_read_results_example(examples, cli, sample, tmp_path, monkeypatch):
    pytest.importorskip("pandas", reason="needs the export extra")
    monkeypatch.chdir(tmp_path)
    cli("extract", sample, "--out", "out")
    sales = run_example(examples("docs/output.md")[0])["sales"]
    assert set(sales[sales.period_end == "2026-03-31"].value) == {48_732_000_000}


def test_markdown_example(examples, root, monkeypatch):
    monkeypatch.chdir(root)
    variables = run_example(examples("docs/language-models.md")[0])
    assert "| 灯器事業 | 612 |" in variables["table"]
    assert "| 灯器事業 | 612 |" in variables["report"]


def test_chunk_example_is_current(root, sample_doc):
    example = (root / "docs/language-models.md").read_text("utf-8").split("\n```\n架空")[1]
    assert any(example.split("\n```")[0] in chunk.text for chunk in make_chunks(sample_doc))


def test_langchain_example(examples, root, monkeypatch, sample_doc):
    pytest.importorskip("langchain_core", reason="needs langchain-core")
    monkeypatch.chdir(root)
    hits = run_example(examples("docs/language-models.md")[1])["hits"]
    chunks = {f"sample/{chunk.chunk_id}": chunk for chunk in make_chunks(sample_doc)}
    assert len(hits) == 4
    for hit in hits:
        assert (chunks[hit.id].text, chunks[hit.id].scope) == (hit.page_content, "consolidated")
