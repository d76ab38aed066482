"""Answers and scores questions: U4's Table QA and Table Retrieval, and natural questions."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from msgspec import Struct

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.models.ranker import Ranker
from ufo_spacy.records import Fact, Report
from ufo_spacy.search.index import FactIndex
from ufo_spacy.search.retrieval import find_best_fact, search_index
from ufo_spacy.training.corpora.questions import Question, decode_file, find_answers

type IndexedQuestions = Iterable[tuple[FactIndex, Mapping[str, Question]]]

_NIL = "－"
_TOP_HIT_COUNT = 5
# U4's values have XBRL's sign, whatever is printed. These patterns match the question's label.
# Accumulated depreciation (償却累計額) and impairment (減損損失累計額) are negative.
_NEGATIVE_LABEL = re.compile("(?:償却|減損損失)累計額")
# Expenses (原価, 費, 支払利息), losses (損) and liabilities (負債) are positive, except in the
# reconciliation of segments.
_POSITIVE_LABEL = re.compile(
    "^(?!.*Reconciling).*(?:原価|(?:費用?|負債|[却分]損)[、」]|費及び|支払利息|減損損失)"
)
# XBRL tags 40歳4ヶ月 as years (年) and months (月), where the fact is one number of years.
_YEARS_OR_MONTHS = re.compile("「平均(?:年齢|勤続年数)（([年月])）")
# These items are the text of the cell: 内容 (description), 任期 (term) and 理由 (reason).
_TEXT_LABEL = re.compile("「(?:内容|任期|[^、]*理由)")


class CellAnswer(Struct, frozen=True):
    """A Table QA answer, as U4's answer file has it."""

    cell_id: str
    value: str


class _TableAnswer(Struct):
    table_id: str


class NaturalOutcome(NamedTuple):
    """The result of one natural question. `rank` is that of the first right hit, from 1."""

    is_answerable: bool
    hit_count: int
    rank: int | None


def answer_questions(
    task: str, reports: IndexedQuestions, ranker: Ranker, *, use_table: bool = True
) -> dict[str, Any]:
    """Return a `CellAnswer` (task `tqa`) or a table id (task `tr`) for each question id.

    With `use_table`, Table QA searches only the table that the question gives.
    """
    answers: dict[str, Any] = {}
    for index, questions in reports:
        for key, question in questions.items():
            table_id = question.table_id if use_table and task == "tqa" else None
            fact = find_best_fact(index, question.question, ranker, table_id)
            if task == "tr":
                answers[key] = fact.table_id if fact else ""
            elif fact:
                answers[key] = CellAnswer(
                    fact.cell_id, format_value(fact, question.question, index.report)
                )
            else:
                answers[key] = CellAnswer("", "")
    return answers


def read_answers(task: str, path: Path, *, is_gold: bool = False) -> dict[str, Any]:
    """Read an answer file of `task`. Gold answers may also be in a `questions.json`."""
    description = f"{task} answers"
    answers: dict[str, Any]
    if task == "tqa":
        answers = decode_file(path, dict[str, CellAnswer], description)
    else:
        tables = decode_file(path, dict[str, str | _TableAnswer], description)
        answers = {key: getattr(table, "table_id", table) for key, table in tables.items()}
    if is_gold and not any(getattr(answer, "cell_id", answer) for answer in answers.values()):
        raise ValueError(f"{path} has no {description}. Give them with --gold.")
    return answers


def format_value(fact: Fact, question: str, report: Report) -> str:
    """Return the value of `fact` as U4 writes the answer to `question`."""
    if fact.kind == "nil":
        return _NIL
    if fact.kind == "text" or _TEXT_LABEL.search(question):
        table = next(table for table in report.tables if table.table_id == fact.table_id)
        return next((cell.text for cell in table.cells if cell.cell_id == fact.cell_id), fact.text)
    if fact.value is None:
        return str(fact.date)
    value = fact.value
    if (part := _YEARS_OR_MONTHS.search(question)) and "月" in fact.text:
        value = value // 1 if part[1] == "年" else Decimal(round(value % 1 * 12))
    elif _NEGATIVE_LABEL.search(question):
        value = -abs(value)
    elif _POSITIVE_LABEL.search(question):
        value = abs(value)
    return format(value, "f")


def score_answers(task: str, answers: Mapping[str, Any], gold: Mapping[str, Any]) -> dict[str, Any]:
    """Return the accuracy of cells and values (`tqa`) or tables (`tr`). Unanswered is wrong."""
    pairs = [(answers[key], expected) for key, expected in gold.items() if key in answers]
    if task == "tr":
        counts = {"accuracy": sum(answer == expected for answer, expected in pairs)}
    else:
        counts = {
            "cell_accuracy": sum(answer.cell_id == expected.cell_id for answer, expected in pairs),
            "value_accuracy": sum(
                normalize_value(answer.value) == normalize_value(expected.value)
                for answer, expected in pairs
            ),
        }
    scores = {name: count / len(gold) for name, count in counts.items()}
    return {**scores, "n": len(gold), "n_unanswered": len(gold) - len(pairs)}


def normalize_value(value: str) -> str:
    """Return `value` as U4 compares it: NFKC, no white space or commas, four decimal places."""
    text = normalize_for_matching(value).replace(",", "")
    try:
        return f"{Decimal(text):z.4f}"
    except InvalidOperation:
        return text


def run_natural_question(index: FactIndex, question: Question, ranker: Ranker) -> NaturalOutcome:
    """Search for `question`, and find its answer among the first five hits."""
    hits = search_index(index, question.question, ranker)[:_TOP_HIT_COUNT]
    answers = find_answers(index, question)
    ranks = (rank for rank, hit in enumerate(hits, 1) if hit.fact in answers)
    return NaturalOutcome(bool(question.cell_ids), len(hits), next(ranks, None))


def score_natural_outcomes(outcomes: list[NaturalOutcome]) -> dict[str, Any]:
    """Return accuracy on the answerable questions, and abstention on the others."""
    answerable = [outcome for outcome in outcomes if outcome.is_answerable]
    unanswerable = [outcome for outcome in outcomes if not outcome.is_answerable]
    rates = {
        "first_accuracy": [outcome.rank == 1 for outcome in answerable],
        "top_five_accuracy": [outcome.rank is not None for outcome in answerable],
        "answerable_abstention": [not outcome.hit_count for outcome in answerable],
        "unanswerable_abstention": [not outcome.hit_count for outcome in unanswerable],
        "first_precision": [outcome.rank == 1 for outcome in outcomes if outcome.hit_count],
    }
    return {
        **{name: fmean(flags) if flags else None for name, flags in rates.items()},
        "n_answerable": len(answerable),
        "n_unanswerable": len(unanswerable),
    }
