"""Measures the CPU time of indexing a filing for search, and of one question.

python benchmarks/search.py assets/sample.html assets/corpora/u4/table_qa/valid/reports/*
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import typer

from ufo_spacy.batch.processing import load_pipeline, process_filing
from ufo_spacy.search.retrieval import get_index, search_facts
from ufo_spacy.training.corpora.questions import read_natural_questions

QUESTIONS_FILE = Path(__file__).parent.parent / "assets" / "search_test.json"


def measure_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def main(filings: list[Path]) -> None:
    nlp = load_pipeline("ufo_spacy", links=False)
    questions = [entry.question for entry in read_natural_questions(QUESTIONS_FILE).values()]
    # The ranker and the vocabulary are loaded once per process.
    search_facts(nlp("<p></p>"), questions[0])
    for filing in filings:
        doc = process_filing(filing, nlp)
        index_seconds = measure_seconds(get_index, doc)
        times = [1000 * measure_seconds(search_facts, doc, question) for question in questions]
        typer.echo(
            f"{filing.name}: {len(doc._.ufo_facts):,} facts, index {index_seconds:.2f} s, question"
            f" median {statistics.median(times):.1f} ms, mean {statistics.mean(times):.1f} ms,"
            f" maximum {max(times):.0f} ms"
        )


if __name__ == "__main__":
    typer.run(main)
