"""`ufo_name_linker`: selects each phrase's tables, and its Name cells in them."""

import dataclasses
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ufo_spacy.errors import ReadWarning
from ufo_spacy.linking.candidates.pairs import CellGenerator, TableGenerator, TablePairs
from ufo_spacy.linking.decoding import select_tables
from ufo_spacy.linking.index.tables import MAX_GROUP_CELL_COUNT
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.models.layers import Layer
from ufo_spacy.pipeline.components.base import Scorer
from ufo_spacy.pipeline.components.cell_linker import CellLinker, find_gold_tables
from ufo_spacy.pipeline.components.phrase_component import TrainingBatch
from ufo_spacy.pipeline.phrases import get_partitions
from ufo_spacy.records import Link

_MAX_GOLD_GROUP_WEIGHT = 3


class NameLinker(CellLinker):
    needs = ("tables", "segments")
    fields, stage = ("name_cells",), "names"

    def __init__(
        self,
        nlp: Language,
        name: str = "ufo_name_linker",
        *,
        propose_tables: TableGenerator,
        propose_cells: CellGenerator,
        table_model: Layer | None = None,
        model: Layer | None = None,
        threshold: float | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(
            nlp,
            name,
            models={"tables": table_model, "cells": model},
            propose_cells=propose_cells,
            threshold=threshold,
            scorer=scorer,
        )
        self.propose_tables = propose_tables

    def validate_doc(self, doc: Doc) -> None:
        super().validate_doc(doc)
        if table_ids := get_partitions(doc).find_oversized_tables():
            message = (
                f"Tables with more than {MAX_GROUP_CELL_COUNT:,} filled cells get links only from"
                f" amounts and note markers: {', '.join(table_ids)}."
            )
            warnings.warn(message, ReadWarning, stacklevel=2)

    def _get_candidate_tables(self, batch: PhraseBatch) -> TablePairs:
        return (
            self.propose_tables(batch)
            if batch and batch.index.cells
            else TablePairs.from_links(batch)
        )

    def predict_batch(self, batch: PhraseBatch) -> Iterator[Link]:
        predicted = self._predict_names(batch.select(~batch.is_linked_by_rule))
        for link, is_linked_by_rule in zip(batch.links, batch.is_linked_by_rule, strict=True):
            yield link if is_linked_by_rule else next(predicted)

    def _predict_names(self, batch: PhraseBatch) -> Iterator[Link]:
        tables = self._get_candidate_tables(batch)
        if "tables" in self.models and len(tables):
            (weight,) = self.predict_probabilities("tables", tables)
            tables = select_tables(dataclasses.replace(tables, weight=weight))
        for link, link_tables in zip(self.select_cells(tables), tables.list_tables(), strict=True):
            yield replace(link, tables=link_tables)

    def get_training_tables(self, batch: PhraseBatch, gold: Sequence[Link]) -> TablePairs:
        if "tables" in self.models:
            return super().get_training_tables(batch, gold)
        # Without a ranker, the cell model must also reject the wrong tables: those that the
        # corpus lists, or else those that prediction will propose.
        if any(link.tables for link in batch.links):
            return TablePairs.from_links(batch)
        return self._get_candidate_tables(batch)

    def make_training_batches(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> Iterator[tuple[str, TrainingBatch]]:
        yield from super().make_training_batches(batch, gold)
        if "tables" not in self.models or batch.is_found.any():
            return
        tables = self._get_candidate_tables(batch)
        is_gold = find_gold_tables(batch, gold)[tables.phrase, tables.table]
        targets = is_gold / np.maximum(np.bincount(tables.phrase, is_gold), 1)[tables.phrase]
        # A phrase with several gold groups weighs more, to offset the split of its target.
        first_pairs = np.unique(tables.group[is_gold], return_index=True)[1]
        group_counts = np.bincount(tables.phrase[is_gold][first_pairs], minlength=len(batch))
        weights = group_counts.clip(1, _MAX_GOLD_GROUP_WEIGHT)[tables.phrase]
        yield "tables", TrainingBatch(tables, targets[:, None], weights[:, None], len(batch))


@Language.factory(
    "ufo_name_linker",
    **NameLinker.get_factory_meta(),
    default_config={
        "tables": {"@misc": "ufo_spacy.likely_tables.v1"},
        "cells": {"@misc": "ufo_spacy.best_matching_cells.v1"},
        "table_model": None,
        "model": None,
        "threshold": None,
        "scorer": {"@scorers": "ufo_spacy.link_scorer.v1"},
    },
    default_score_weights={"ufo_name_f": 0.0},
)
def make_name_linker(
    nlp: Language,
    name: str,
    tables: Callable[..., Any],
    cells: Callable[..., Any],
    table_model: Model[Any, Any] | None,
    model: Model[Any, Any] | None,
    threshold: float | None,
    scorer: Callable[..., Any] | None,
) -> NameLinker:
    return NameLinker(
        nlp,
        name,
        propose_tables=tables,
        propose_cells=cells,
        table_model=table_model,
        model=model,
        threshold=threshold,
        scorer=scorer,
    )
