"""Builds the ranker's training examples from labelled questions and from the facts themselves."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import compress
from typing import NamedTuple

import numpy as np

from ufo_spacy.records import Fact
from ufo_spacy.search.features import Candidates, build_candidates
from ufo_spacy.search.index import FactIndex
from ufo_spacy.search.question import parse_question
from ufo_spacy.training.corpora.questions import Question, find_answers

NATURAL_WEIGHT = 2.0
PARAPHRASE_WEIGHT = 0.5
# One U4 question in this many is also trained on without its template.
PARAPHRASE_INTERVAL = 4
GENERATED_QUESTION_COUNT = 40
_MAX_GENERATED_ANSWER_COUNT = 3
_MAX_LABEL_LENGTH = 20
_ROUNDING_TOLERANCE = Decimal("0.005")
# A U4 question without a member, whose label has at most one qualifier.
_SIMPLE_TEMPLATE = re.compile(
    r"([0-9]{4}年)(?:時点)?(?:の..決算)?における「([^、（]+)[^、]*?(?:、([^、]+))?」"
)
_FULL_MATCH_FEATURES = ("subject_is_complete", "row_is_matched", "column_is_matched")


class Example(NamedTuple):
    """The candidates of one question, which of them answer it, and which are wrong.

    A candidate is neither if it would be a fair answer in a report that had no better one.
    """

    candidates: Candidates
    is_answer: np.ndarray
    is_wrong: np.ndarray
    weight: float


def build_examples(index: FactIndex, questions: Mapping[str, Question]) -> Iterator[Example]:
    """Yield the examples for one report: its questions, paraphrases, and generated questions."""
    cell_facts: defaultdict[str | None, list[Fact]] = defaultdict(list)
    for fact in index.facts:
        cell_facts[fact.cell_id].append(fact)
    for position, question in enumerate(questions.values()):
        if question.cell_ids is not None:
            yield from _build_natural_example(index, question)
        elif not question.cell_id:
            # Table Retrieval gives only the table, so any of its facts counts as the answer.
            if facts := list(compress(index.facts, index.table_ids == question.table_id)):
                yield from _build_example(index, question.question, facts)
        elif facts := cell_facts[question.cell_id]:
            answers = [fact for fact in facts if _has_value(fact, question.value)] or facts[:1]
            yield from _build_example(index, question.question, answers)
            text = _paraphrase_question(question.question, answers[0], index)
            if text and position % PARAPHRASE_INTERVAL == 0:
                yield from _build_example(index, text, answers, PARAPHRASE_WEIGHT)
    for text, answers in _generate_questions(index):
        yield from _build_example(index, text, answers)


def _build_natural_example(index: FactIndex, question: Question) -> Iterator[Example]:
    answers = find_answers(index, question)
    if answers or not question.cell_ids:
        yield from _build_example(index, question.question, answers, NATURAL_WEIGHT)


def _build_example(
    index: FactIndex, question: str, answers: list[Fact], weight: float = 1.0
) -> Iterator[Example]:
    """Yield the example for `question`, unless its `answers` are not among the candidates."""
    query = parse_question(question, index)
    candidates = build_candidates(query, index, is_strict=not query.is_template)
    facts = [index.facts[fact] for fact in candidates.facts]
    answer_ids = set(map(id, answers))
    is_answer = np.array([id(fact) in answer_ids for fact in facts], bool)
    if not facts or (answers and not is_answer.any()):
        return
    answers = list(compress(facts, is_answer))
    is_copy = np.array([any(_is_copy(fact, answer) for answer in answers) for fact in facts])
    is_full_match = candidates.has_features(*_FULL_MATCH_FEATURES) & bool(answers)
    if not query.is_template:
        is_answer |= is_copy & candidates.has_features("is_named_item")
    yield Example(candidates, is_answer, ~(is_answer | is_copy | is_full_match), weight)


def _is_copy(fact: Fact, answer: Fact) -> bool:
    """Return whether `fact` prints the figure of `answer` in another table, possibly rounded."""
    if not (fact.value and answer.value) or fact.table_id == answer.table_id:
        return False
    return abs(abs(fact.value / answer.value) - 1) < _ROUNDING_TOLERANCE


def _has_value(fact: Fact, value: str | None) -> bool:
    magnitude = None if fact.value is None else f"{abs(fact.value).normalize():f}"
    return magnitude == (value or "").lstrip("-")


def _paraphrase_question(question: str, answer: Fact, index: FactIndex) -> str | None:
    """Reword a simple U4 question without the template, its default period and default scope."""
    if not (match := _SIMPLE_TEMPLATE.search(question)) or not answer.period_end:
        return None
    year, subject, qualifier = match.groups("")
    parts = [
        year if answer.period_end < index.reported.end else "",
        _name_scope(answer, index),
        qualifier if qualifier != "経営指標等" else "",
        subject,
    ]
    return "の".join(filter(None, parts))


def _generate_questions(index: FactIndex) -> Iterator[tuple[str, list[Fact]]]:
    """Yield questions made of the labels of random facts, so that every kind of table is seen."""
    generator = random.Random(len(index.facts))
    series: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for position in np.flatnonzero(index.is_latest & ~index.is_label_cell).tolist():
        leaves = (index.fields[name].get_labels(position) for name in ("row", "column"))
        series[*leaves, index.facts[position].scope].append(position)
    by_table: defaultdict[str, list[list[int]]] = defaultdict(list)
    for positions in series.values():
        if (
            len(positions) <= _MAX_GENERATED_ANSWER_COUNT
            and index.facts[positions[0]].kind != "nil"
        ):
            by_table[index.facts[positions[0]].table_id].append(positions)
    tables = list(by_table.values())
    for table in generator.sample(tables, min(GENERATED_QUESTION_COUNT, len(tables))):
        positions = generator.choice(table)
        words = []
        for name, probability in {"title": 0.3, "row_parents": 0.3, "row": 1, "column": 1}.items():
            labels = index.fields[name].get_labels(positions[0])
            key = index.labels.keys[labels[-1]] if labels else ""
            if index.labels.specific_lengths[labels[-1] if labels else 0] and (
                probability == 1
                or (generator.random() < probability and len(key) <= _MAX_LABEL_LENGTH)
            ):
                words.append(key)
        answers = [index.facts[position] for position in positions]
        if words:
            leaves = (index.fields[name].get_labels(positions[0]) for name in ("row", "column"))
            is_ambiguous = (*leaves, "consolidated") in series
            scope = [_name_scope(answers[0], index)] * (is_ambiguous or generator.random() < 0.3)
            yield " ".join(filter(None, scope + words)), answers


def _name_scope(fact: Fact, index: FactIndex) -> str:
    """Return 単体 (non-consolidated) if a question for `fact` needs it, or an empty string."""
    return "単体" if fact.scope == "non_consolidated" and index.is_consolidated_report else ""
