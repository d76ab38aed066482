"""Adapts a pipeline to `spacy evaluate` and `nlp.create_optimizer`, which are not configurable."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ufo_spacy.pipeline import store


def interpolate_optimizer_config(nlp: Language) -> None:
    """Resolve variables such as `${training.max_steps}`, on which `nlp.create_optimizer` fails."""
    training = nlp.config["training"]
    if "${" in str(training.get("optimizer")):
        training["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]


def _has_pages(doc: Doc) -> bool:
    return store.has_layout(doc) and bool(store.get_layout(doc).pages)


def has_lost_layout(example: Example) -> bool:
    """Return whether the predicted Doc was made from the plain text of an HTML reference."""
    return _has_pages(example.reference) and not _has_pages(example.predicted)


def compute_printed_scores(nlp: Language, examples: Sequence[Example]) -> dict[str, Any]:
    """Return our scores under the keys that `spacy evaluate` prints.

    Cell roles take the text classifier's keys, and links take the span classifier's. If the
    pipeline has such a component, its own scores overwrite these.
    """
    scores: dict[str, Any] = {}
    for name, component in nlp.pipeline:
        if nlp.get_pipe_meta(name).factory.startswith("ufo_") and hasattr(component, "score"):
            scores |= component.score(examples)
    printed: dict[str, Any] = {}
    if scores.get("ufo_role_acc") is not None:
        printed["cats_score"] = scores["ufo_role_acc"]
        printed["cats_score_desc"] = "ufo_role_acc"
        printed["cats_f_per_type"] = scores["ufo_role_per_type"]
    if scores.get("ufo_link_f") is not None:
        printed["spans_sc_f"] = scores["ufo_link_f"]
        printed["spans_sc_per_type"] = {
            f"ufo_{field}": {metric: scores[f"ufo_{field}_{metric}"] for metric in "prf"}
            for field in ("name", "value")
        }
    return printed
