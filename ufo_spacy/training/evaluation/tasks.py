"""Scores a pipeline on reference Docs: the official score, by company, and by confidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ufo_spacy.document.chapters import find_chapter_at
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.extensions import get_links, get_tables
from ufo_spacy.training.corpora.readers import make_page_example
from ufo_spacy.training.corpora.references import COMPANY_KEY
from ufo_spacy.training.evaluation import scorers

_THRESHOLDS = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
_RESAMPLE_COUNT = 2000


class Outcome(NamedTuple):
    """The gold label of one cell or mark, and the predicted answer."""

    company: str
    name: str
    answer: Any
    gold: Any
    confidence: float | None
    chapter: str | None = None
    """For a mark, the chapter of the report that it is in."""


class Task(NamedTuple):
    """How one NTCIR-17 UFO task is scored. `headline` is the key of its official score."""

    answers: Callable[[Doc], dict[str, Any]]
    confidences: Callable[[Doc], dict[str, float | None]]
    score: Callable[[Sequence[tuple[Any, Any]]], dict[str, Any]]
    headline: str
    is_correct: Callable[[Any, Any], bool | None]
    """Whether an answer counts as correct for calibration, or null if it is empty."""


def _get_cell_confidences(doc: Doc) -> dict[str, float | None]:
    return {cell.cell_id: cell.score for table in get_tables(doc) for cell in table.cells}


def _get_link_confidences(doc: Doc) -> dict[str, float | None]:
    return {link.mark_id: link.score for link in get_links(doc)}


def _is_same_role(answer: str | None, gold: str) -> bool:
    return answer == gold


def _has_gold_cell(answer: scorers.LinkAnswer | None, gold: scorers.LinkAnswer) -> bool | None:
    cells = {cell for ids in (answer or {}).values() for cell in ids}
    return any(cell in cells for ids in gold.values() for cell in ids) if cells else None


TASKS = {
    "tde": Task(
        scorers.get_role_answers,
        _get_cell_confidences,
        scorers.score_roles,
        "ufo_role_acc",
        _is_same_role,
    ),
    "ttre": Task(
        scorers.get_link_answers,
        _get_link_confidences,
        scorers.score_links,
        "ufo_link_f",
        _has_gold_cell,
    ),
}


def _find_mark_chapters(doc: Doc) -> dict[str, str]:
    paragraphs = store.get_report(doc).paragraphs
    return {
        mark.name: find_chapter_at(paragraphs, mark.start) for mark in store.get_layout(doc).marks
    }


def collect_outcomes(task: Task, example: Example) -> list[Outcome]:
    company = example.reference.user_data[COMPANY_KEY]
    answers, confidences = task.answers(example.predicted), task.confidences(example.predicted)
    chapters = _find_mark_chapters(example.reference)
    return [
        Outcome(company, name, answers.get(name), gold, confidences.get(name), chapters.get(name))
        for name, gold in task.answers(example.reference).items()
    ]


def run_task(task: Task, nlp: Language, references: Iterable[Doc]) -> list[Outcome]:
    outcomes = []
    for reference in references:
        example = make_page_example(reference, nlp)
        nlp(example.predicted)
        outcomes.extend(collect_outcomes(task, example))
    return outcomes


def score_outcomes(task: Task, outcomes: Iterable[Outcome]) -> dict[str, Any]:
    return task.score([(outcome.answer, outcome.gold) for outcome in outcomes])


def summarize_outcomes(task: Task, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    by_company: defaultdict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_company[outcome.company].append(outcome)
    companies = {
        company: {"n": len(group), task.headline: score_outcomes(task, group)[task.headline]}
        for company, group in sorted(by_company.items())
    }
    sizes, scores = np.array([list(row.values()) for row in companies.values()]).T
    return {
        **score_outcomes(task, outcomes),
        "n": len(outcomes),
        "interval_95": _bootstrap_interval(scores, sizes),
        "by_company": companies,
        "by_confidence": _score_by_confidence(task, outcomes),
        **({"by_chapter": _score_by_chapter(outcomes)} if task is TASKS["ttre"] else {}),
    }


def _score_by_chapter(outcomes: Sequence[Outcome]) -> dict[str | None, dict[str, Any]]:
    pairs: defaultdict[str | None, list[tuple[Any, Any]]] = defaultdict(list)
    for outcome in outcomes:
        pairs[outcome.chapter].append((outcome.answer, outcome.gold))
    return {
        chapter: {"n": len(pairs[chapter]), **scorers.score_links(pairs[chapter])}
        for chapter in sorted(pairs, key=str)
    }


def _bootstrap_interval(scores: np.ndarray, sizes: np.ndarray) -> list[float]:
    """Return a percentile interval of the size-weighted mean, resampling whole companies."""
    samples = np.random.default_rng(0).integers(len(scores), size=(_RESAMPLE_COUNT, len(scores)))
    means = (scores * sizes)[samples].sum(axis=1) / sizes[samples].sum(axis=1)
    return [float(bound) for bound in np.percentile(means, [2.5, 97.5])]


def _score_by_confidence(task: Task, outcomes: Sequence[Outcome]) -> list[dict[str, float]]:
    """Return the coverage, mean score and accuracy of the answers at or above each threshold."""
    pairs = [
        (outcome.confidence, task.is_correct(outcome.answer, outcome.gold)) for outcome in outcomes
    ]
    confidence, correct = np.array([pair for pair in pairs if None not in pair]).reshape(-1, 2).T
    return [
        {
            "min_score": threshold,
            "coverage": float(selected.mean()),
            "mean_score": float(confidence[selected].mean()),
            "right": float(correct[selected].mean()),
        }
        for threshold in _THRESHOLDS
        if (selected := confidence >= threshold).any()
    ]
