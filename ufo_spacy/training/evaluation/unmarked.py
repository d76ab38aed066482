"""Scores links on pages whose marks are removed, since real filings have none."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.extensions import get_links
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.records import Link
from ufo_spacy.training.corpora.judgements import find_longest_overlap
from ufo_spacy.training.evaluation.tasks import TASKS, collect_outcomes, summarize_outcomes


def answer_by_overlap(gold: Sequence[Link], found: Sequence[Link]) -> list[Link]:
    """Return, for each gold mark, the found link that overlaps it most, under the mark's id."""
    matches = ((mark, find_longest_overlap(mark, found)) for mark in gold)
    return [replace(link, mark_id=mark.mark_id, found=False) for mark, link in matches if link]


def evaluate_unmarked(nlp: Language, references: Iterable[Doc]) -> dict[str, Any]:
    task, outcomes, found_count = TASKS["ttre"], [], 0
    for reference in references:
        layout = replace(store.get_layout(reference), marks=[])
        doc = nlp(make_doc(layout, nlp.vocab, nlp.tokenizer))
        found_count += len(get_links(doc))
        store.set_links(doc, answer_by_overlap(get_links(reference), get_links(doc)), "links")
        outcomes += collect_outcomes(task, Example(doc, reference))
    return {**summarize_outcomes(task, outcomes), "n_found": found_count}
