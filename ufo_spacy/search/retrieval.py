"""`search_facts`: from a question to the facts that answer it."""

from functools import cache
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from ufo_spacy.document.cover import build_calendar
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.models.ranker import Ranker
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.facts import get_fact_report
from ufo_spacy.records import Fact, Filing, Record, Report
from ufo_spacy.search.features import build_candidates
from ufo_spacy.search.index import PATH_FIELDS, FactIndex
from ufo_spacy.search.question import parse_question
from ufo_spacy.util.arrays import compute_sigmoid
from ufo_spacy.util.runtime import disable_gc

RANKER_PATH = Path(__file__).with_name("ranker.npz")
MIN_ANSWER_SCORE = 0.3
"""If the best fact scores lower, the question has no answer."""
MIN_HIT_SCORE = 0.05
"""The lowest score of a hit after the first."""
# If a question only names a standard item, the statements outrank a note with the same label.
_ITEM_FEATURES = ("is_named_item", "is_primary_item", "subject_is_complete", "column_is_matched")
_ITEM_BONUS = 3
# A fact whose labels are exactly the question is an answer, however unfamiliar its table is.
_EXACT_MATCH_FEATURES = (
    "subject_in_paths",
    "subject_is_complete",
    "pair_is_complete",
    *(f"{field}_is_matched" for field in PATH_FIELDS),
)


class SearchHit(Record, frozen=True):
    """A fact, and a score from 0 to 1 that estimates whether it answers the question."""

    fact: Fact
    score: float


def search_facts(doc: Doc, question: str, limit: int = 5) -> list[SearchHit]:
    """Return at most `limit` facts that answer `question`, best first, or none if no table does.

    A question that names no period or scope asks for the latest consolidated figure.
    """
    if limit < 1:
        raise ValueError(f"limit must be at least 1, got {limit}.")
    return search_index(get_index(doc), question, load_ranker())[:limit]


def search_index(index: FactIndex, question: str, ranker: Ranker) -> list[SearchHit]:
    """Return every hit for `question`, best first."""
    query = parse_question(question, index)
    if all(term.is_generic for term in query.terms):
        return []
    candidates = build_candidates(query, index, is_strict=True)
    logits = ranker.predict(candidates.feature_names, candidates.values, candidates.hashes)
    logits += _ITEM_BONUS * candidates.has_features(*_ITEM_FEATURES)
    scores = compute_sigmoid(logits.astype(np.float64))
    scores += (1 - scores) * MIN_ANSWER_SCORE * candidates.has_features(*_EXACT_MATCH_FEATURES)
    if scores.max(initial=0) < MIN_ANSWER_SCORE:
        return []
    return [
        SearchHit(index.facts[candidates.facts[position]], float(scores[position]))
        for position in np.argsort(-scores, kind="stable")
        if scores[position] >= MIN_HIT_SCORE
    ]


def find_best_fact(
    index: FactIndex, question: str, ranker: Ranker, table_id: str | None = None
) -> Fact | None:
    """Return the best fact or label cell however low it scores, as the U4 tasks require.

    If the table `table_id` has no facts, the whole report is searched: it may repeat the figure.
    """
    table_id = table_id if (index.table_ids == table_id).any() else None
    query = parse_question(question, index)
    candidates = build_candidates(query, index, is_strict=False, table_id=table_id)
    logits = ranker.predict(candidates.feature_names, candidates.values, candidates.hashes)
    return index.facts[candidates.facts[logits.argmax()]] if len(logits) else None


def get_index(doc: Doc) -> FactIndex:
    """Return the index of the facts of `doc`, which is built on first use."""
    if not get_fact_report(doc, "search_facts").tables:
        return FactIndex(Report(Filing(), (), ()), Calendar(""))
    return store.get_cached(doc, "report", _build_index)


@cache
def load_ranker(path: Path | None = None) -> Ranker:
    """Load the ranker at `path`, or the shipped one."""
    return Ranker.from_disk(path or RANKER_PATH)


@disable_gc()
def _build_index(doc: Doc) -> FactIndex:
    return FactIndex(get_fact_report(doc, "search_facts"), build_calendar(store.get_layout(doc)))
