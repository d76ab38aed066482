"""`ufo_value_ruler`: completes each link, scores it, and drops the found ones that score low."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ufo_spacy.linking.candidates.pairs import CellGenerator, TablePairs
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.linking.phrases.context import read_sentence
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import Scorer, validate_fraction
from ufo_spacy.pipeline.components.cell_linker import CellLinker
from ufo_spacy.pipeline.components.phrase_component import TrainingBatch, make_usefulness_batch
from ufo_spacy.pipeline.spans import set_found_spans
from ufo_spacy.records import Link

type Postprocessor = Callable[[PhraseBatch, Sequence[Link]], Iterable[Link]]


class ValueRuler(CellLinker):
    needs = ("tables", "segments", "names")
    fields, stage = ("value_cells",), "links"

    def __init__(
        self,
        nlp: Language,
        name: str = "ufo_value_ruler",
        *,
        propose_cells: CellGenerator | None,
        model: Model[Any, Any] | None = None,
        link_model: Model[Any, Any] | None = None,
        threshold: float | None = None,
        finish: Postprocessor | None = None,
        min_score: float = 0.0,
        scorer: Scorer | None = None,
    ) -> None:
        validate_fraction(name, min_score=min_score)
        super().__init__(
            nlp,
            name,
            models={"cells": model, "links": link_model},
            propose_cells=propose_cells,
            threshold=threshold,
            scorer=scorer,
        )
        self.finish = finish
        self.min_score = min_score

    def predict_batch(self, batch: PhraseBatch) -> Iterator[Link]:
        links = batch.links
        if self.propose_cells:
            links = list(self.select_cells(TablePairs.from_links(batch)))
        if "links" in self.models:
            links = self._rescore_found_links(PhraseBatch(batch.partition, links))
        for link in self.finish(batch, links) if self.finish else links:
            is_confident = link.score is None or link.score >= self.min_score
            if not link.found or (is_confident and _has_cells(link)):
                sentence = read_sentence(batch.index.layout.text, link.start, link.end)
                yield replace(link, score=link.score and round(link.score, 4), sentence=sentence)

    def _rescore_found_links(self, batch: PhraseBatch) -> list[Link]:
        """Replace the confidence of each found link with the probability that it is useful."""
        links, mask = list(batch.links), batch.is_found & list(map(_has_cells, batch.links))
        if mask.any():
            scores = self.predict_probabilities("links", batch.select(mask))[0].tolist()
            for index, score in zip(np.flatnonzero(mask), scores, strict=True):
                links[index] = replace(links[index], score=score)
        return links

    def make_training_batches(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> Iterator[tuple[str, TrainingBatch]]:
        yield from super().make_training_batches(batch, gold)
        mask = batch.is_found & list(map(_has_cells, batch.links))
        if "links" in self.models and mask.any():
            batch, gold = batch.select(mask), list(compress(gold, mask))
            agrees = list(map(_agrees_with_gold, batch.links, gold, strict=True))
            yield "links", make_usefulness_batch(batch, gold, agrees)

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Sequence[Link]]) -> None:
        docs = list(docs)
        super().set_annotations(docs, predictions)
        for doc, links in zip(docs, predictions, strict=True):
            set_found_spans(doc, links)
            # The indexes are many times the size of the results.
            store.clear_cache(doc)


def _has_cells(link: Link) -> bool:
    return bool(link.name_cells or link.value_cells or link.note_cells)


def _agrees_with_gold(link: Link, gold: Link) -> bool:
    """Return whether `link` has a table of a judged link, or a cell of a mark."""
    if gold.found:
        return not dict(link.tables).keys().isdisjoint(dict(gold.tables))
    return not {*link.name_cells, *link.value_cells}.isdisjoint(gold.name_cells + gold.value_cells)


@Language.factory(
    "ufo_value_ruler",
    **ValueRuler.get_factory_meta(),
    default_config={
        "cells": {"@misc": "ufo_spacy.cells_under_names.v1"},
        "model": None,
        "link_model": None,
        "threshold": None,
        "finish": {"@misc": "ufo_spacy.with_evidence.v1"},
        "min_score": 0.5,
        "scorer": {"@scorers": "ufo_spacy.link_scorer.v1"},
    },
    default_score_weights={"ufo_name_f": 0.0, "ufo_value_f": 0.0, "ufo_link_f": 1.0},
)
def make_value_ruler(
    nlp: Language,
    name: str,
    cells: Callable[..., Any] | None,
    model: Model[Any, Any] | None,
    link_model: Model[Any, Any] | None,
    threshold: float | None,
    finish: Callable[..., Any] | None,
    min_score: float,
    scorer: Callable[..., Any] | None,
) -> ValueRuler:
    return ValueRuler(
        nlp,
        name,
        propose_cells=cells,
        model=model,
        link_model=link_model,
        threshold=threshold,
        finish=finish,
        min_score=min_score,
        scorer=scorer,
    )
