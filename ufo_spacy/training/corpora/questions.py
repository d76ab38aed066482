"""Reads question files: those of NTCIR-18 U4, and this project's natural questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress
from pathlib import Path

from msgspec import DecodeError, Struct, json
from spacy.language import Language
from spacy.vocab import Vocab

from ufo_spacy.filings.sources import read_layout
from ufo_spacy.pipeline import get_linking_components
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.records import Fact
from ufo_spacy.search.index import FactIndex
from ufo_spacy.search.retrieval import get_index

NATURAL_FORMAT_VERSION = 1


class Question(Struct, frozen=True):
    """A question on the report `doc_id`, with whichever answers its file gives.

    U4 gives `table_id`, `cell_id` and `value`. A natural question gives `cell_ids`: every cell
    that prints the answer, or none if no table does. If those cells hold several facts,
    `fact_position` is the index of the answer among them.
    """

    question: str
    doc_id: str
    table_id: str | None = None
    cell_id: str | None = None
    value: str | None = None
    cell_ids: tuple[str, ...] | None = None
    fact_position: int = 0


class _NaturalQuestions(Struct):
    format_version: int
    questions: list[Question]


def read_task_questions(path: Path) -> dict[str, Question]:
    """Read a U4 `questions.json`, which maps ids to questions."""
    return decode_file(path, dict[str, Question], "U4 questions")


def read_natural_questions(path: Path) -> dict[str, Question]:
    """Read a file of natural questions. Their ids are their positions in the file."""
    content = decode_file(path, _NaturalQuestions, "natural questions")
    if content.format_version != NATURAL_FORMAT_VERSION:
        raise ValueError(
            f"{path} has format_version {content.format_version},"
            f" expected {NATURAL_FORMAT_VERSION}."
        )
    return {str(position): question for position, question in enumerate(content.questions)}


def read_training_questions(
    task_files: Iterable[Path], natural_file: Path | None, excluded_doc_ids: Collection[str]
) -> dict[str, Question]:
    """Read and merge question files, without the questions on `excluded_doc_ids`."""
    files = [*map(read_task_questions, task_files)]
    files += [read_natural_questions(natural_file)] if natural_file else []
    return {
        f"{file_index}/{key}": question
        for file_index, questions in enumerate(files)
        for key, question in questions.items()
        if question.doc_id not in excluded_doc_ids
    }


def decode_file[T](path: Path, content_type: type[T], description: str) -> T:
    """Decode the JSON file `path`, or raise `ValueError` that names it and `description`."""
    try:
        return json.decode(path.read_text(encoding="utf-8-sig"), type=content_type)
    except (DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a JSON file of {description}: {error}") from None


def index_reports(
    reports: Iterable[Path], questions: Mapping[str, Question], nlp: Language
) -> Iterator[tuple[FactIndex, dict[str, Question]]]:
    """Yield the index of each report that has questions, and those questions by id.

    A report's name is its `doc_id`. A directory that has another name stands for its entries.
    """
    by_report: defaultdict[str, dict[str, Question]] = defaultdict(dict)
    for question_id, question in questions.items():
        by_report[question.doc_id][question_id] = question
    paths = {
        path.resolve().stem: path
        for report in reports
        for path in ([report] if _is_report(report, by_report) else sorted(report.iterdir()))
    }
    if not paths.keys() & by_report.keys():
        examples = ", ".join(list(by_report)[:3])
        raise ValueError(f"No report is named after a question's doc_id, such as {examples}.")
    for doc_id, path in paths.items():
        if doc_id in by_report:
            # Facts do not depend on words, so the text is not tokenised.
            doc = make_doc(read_layout(path), Vocab(), None)
            yield get_index(nlp(doc, disable=get_linking_components(nlp))), by_report[doc_id]


def find_answers(index: FactIndex, question: Question) -> list[Fact]:
    """Return the facts that the labels of a natural question point to."""
    cell_facts: dict[str, list[Fact]] = {cell_id: [] for cell_id in question.cell_ids or ()}
    for fact in compress(index.facts, ~index.is_label_cell):
        if fact.cell_id in cell_facts:
            cell_facts[fact.cell_id].append(fact)
    position = question.fact_position
    return [fact for facts in cell_facts.values() for fact in facts[position : position + 1]]


def _is_report(path: Path, doc_ids: Mapping[str, object]) -> bool:
    return path.resolve(strict=True).stem in doc_ids or not path.is_dir()
