"""The official scores of the two NTCIR-17 UFO tasks, on answers and on Examples."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import Scorer
from ufo_spacy.pipeline.spacy_adapters import has_lost_layout
from ufo_spacy.records import ROLES
from ufo_spacy.training.corpora.references import LINK_FIELDS

LinkAnswer = Mapping[str, Sequence[str]]


def get_role_answers(doc: Doc) -> dict[str, str]:
    tables = store.get_report(doc).tables if store.is_done(doc, "roles") else ()
    return {cell.cell_id: cell.role for table in tables for cell in table.cells if cell.role}


def get_link_answers(doc: Doc) -> dict[str, LinkAnswer]:
    links = store.get_links(doc) if any(store.is_done(doc, s) for s in ("names", "links")) else ()
    return {
        link.mark_id: {key: getattr(link, field) for key, field in LINK_FIELDS.items()}
        for link in links
        if not link.found
    }


def score_roles(pairs: Sequence[tuple[str | None, str]]) -> dict[str, Any]:
    """Compute the accuracy over all cells, from (answer, gold) pairs."""
    if not pairs:
        return {"ufo_role_acc": None, "ufo_role_per_type": None}
    per_type = {role: PRFScore() for role in ROLES}
    for role, score in per_type.items():
        score.score_set(
            {i for i, (answer, _) in enumerate(pairs) if answer == role},
            {i for i, (_, gold) in enumerate(pairs) if gold == role},
        )
    return {
        "ufo_role_acc": fmean(answer == gold for answer, gold in pairs),
        "ufo_role_per_type": {role: score.to_dict() for role, score in per_type.items()},
    }


def score_marks(pairs: Iterable[tuple[LinkAnswer | None, LinkAnswer]], key: str) -> list[PRFScore]:
    """Score each mark, except those whose answer and gold are both empty."""
    scores = []
    for answer, gold in pairs:
        cells, gold_cells = set((answer or {}).get(key, ())), set(gold.get(key, ()))
        if cells or gold_cells:
            scores.append(score := PRFScore())
            score.score_set(cells, gold_cells)
    return scores


def score_links(pairs: Sequence[tuple[LinkAnswer | None, LinkAnswer]]) -> dict[str, Any]:
    """Compute F1 per mark, averaged over marks, for Name and for Value, and their mean.

    Precision is averaged over the marks with an answer, and recall over those with gold.
    """
    scores = {}
    for key in ("name", "value"):
        marks = score_marks(pairs, key)
        scores[f"ufo_{key}_p"] = fmean([s.precision for s in marks if s.tp + s.fp] or [0.0])
        scores[f"ufo_{key}_r"] = fmean([s.recall for s in marks if s.tp + s.fn] or [0.0])
        scores[f"ufo_{key}_f"] = fmean([s.fscore for s in marks] or [0.0])
    scores["ufo_link_f"] = (scores["ufo_name_f"] + scores["ufo_value_f"]) / 2
    return scores if pairs else dict.fromkeys(scores)


def pair_with_gold(answers: Mapping[str, Any], gold: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    """Pair each gold label with its answer, which is None if missing."""
    return [(answers.get(name), label) for name, label in gold.items()]


def _pair_examples(
    examples: Iterable[Example], answers: Callable[[Doc], Mapping[str, Any]]
) -> list[tuple[Any, Any]]:
    examples = list(examples)
    if any(map(has_lost_layout, examples)):
        raise ValueError(
            "A predicted Doc was made from its reference's plain text, so it has no tables. Use"
            " `ufo-spacy evaluate`, or the corpus reader 'ufo_spacy.PageCorpus.v1'."
        )
    return [
        pair
        for example in examples
        for pair in pair_with_gold(answers(example.predicted), answers(example.reference))
    ]


def score_role_examples(examples: Iterable[Example]) -> dict[str, Any]:
    return score_roles(_pair_examples(examples, get_role_answers))


def score_link_examples(examples: Iterable[Example]) -> dict[str, Any]:
    return score_links(_pair_examples(examples, get_link_answers))


@registry.scorers("ufo_spacy.role_scorer.v1")
def make_role_scorer() -> Scorer:
    return score_role_examples


@registry.scorers("ufo_spacy.link_scorer.v1")
def make_link_scorer() -> Scorer:
    return score_link_examples
