"""The base of `ufo_name_linker` and `ufo_value_ruler`: rules propose cells, a model selects."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from spacy.language import Language

from ufo_spacy.linking.candidates.pairs import CellGenerator, CellPairs, TablePairs
from ufo_spacy.linking.decoding import compute_confidence, maximize_expected_f1
from ufo_spacy.linking.index.tables import Bools
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.models.layers import Layer
from ufo_spacy.pipeline.components.base import Scorer, validate_fraction
from ufo_spacy.pipeline.components.phrase_component import PhraseComponent, TrainingBatch
from ufo_spacy.records import Link

_SIZE_DISCOUNT = 0.9
_ANY_CELL_WEIGHT = 0.5
_MAX_PAIR_COUNT = 24_000
"""The number of phrase-cell pairs proposed at once. It bounds memory."""


def find_gold_tables(batch: PhraseBatch, gold: Sequence[Link]) -> Bools:
    """Return phrases by tables: where the Name and Value cells are, or else the note cells."""
    index = batch.index
    is_gold = np.zeros((len(gold), len(index.tables)), dtype=bool)
    for phrase, link in enumerate(gold):
        cell_ids = (link.name_cells + link.value_cells) or link.note_cells
        cells = index.get_cell_indices(cell_ids)
        is_gold[phrase, index.arrays.table[cells]] = True
    return is_gold


class CellLinker(PhraseComponent):
    """Selects cells within given tables, for the `fields` of a link that it or its model names."""

    fields: Sequence[str]

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        models: Mapping[str, Layer | None],
        propose_cells: CellGenerator | None,
        threshold: float | None,
        scorer: Scorer | None,
    ) -> None:
        validate_fraction(name, threshold=threshold)
        if not propose_cells and (models["cells"] or threshold is not None):
            raise ValueError(
                f"'{name}': model and threshold need a generator in cells, which is null. If"
                " ufo_name_linker selects the Value cells, set its threshold instead."
            )
        super().__init__(nlp, name, models, scorer)
        self.propose_cells = propose_cells
        self.uses_overlaps = propose_cells is not None
        self.threshold = threshold
        if "cells" in self.models:
            self.fields = self.models["cells"].attrs.get("fields", self.fields)

    def select_cells(self, tables: TablePairs) -> Iterator[Link]:
        """Yield the batch's links with their `fields` set. A model also raises their `score`."""
        links = tables.batch.links
        assert self.propose_cells
        cell_ids: list[dict[str, tuple[str, ...]]] = [dict.fromkeys(self.fields, ()) for _ in links]
        scores = np.zeros((len(self.fields), len(links)))
        for pairs in tables.propose_cells(self.propose_cells, _MAX_PAIR_COUNT):
            for index, (selected, confidence) in enumerate(self._decode_fields(pairs)):
                scores[index] += confidence
                for phrase, ids in selected.list_cell_ids():
                    cell_ids[phrase][self.fields[index]] = ids
        has_model = "cells" in self.models
        for link, fields, score in zip(links, cell_ids, scores.max(axis=0).tolist(), strict=True):
            yield replace(
                link, **fields, score=max(score, link.score or 0) if has_model else link.score
            )

    def _decode_fields(self, pairs: CellPairs) -> Iterator[tuple[CellPairs, np.ndarray | float]]:
        """Yield the selected pairs and each phrase's confidence, for each of `fields`."""
        if "cells" not in self.models or not len(pairs):
            yield pairs, 0.0
            return
        outputs = self.predict_probabilities("cells", pairs)
        for probabilities, *has_cells in np.split(outputs, len(self.fields)):
            if self.threshold is None:
                mask = maximize_expected_f1(pairs, probabilities, *has_cells)
            else:
                mask = probabilities * pairs.weight >= self.threshold
            selected = pairs.select(mask)
            yield selected, compute_confidence(selected, probabilities[mask])

    def get_training_tables(self, batch: PhraseBatch, gold: Sequence[Link]) -> TablePairs:
        """Return the gold tables, since a cell's score is conditional on its table."""
        return TablePairs.from_mask(batch, find_gold_tables(batch, gold)).expand_groups()

    def make_training_batches(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> Iterator[tuple[str, TrainingBatch]]:
        if "cells" not in self.models or not self.propose_cells or batch.is_found.any():
            return
        if not len(tables := self.get_training_tables(batch, gold)):
            return
        pairs = self.propose_cells(tables)
        any_cell_weights = _ANY_CELL_WEIGHT / np.bincount(pairs.phrase)[pairs.phrase]
        targets, weights = [], []
        for field in self.fields:
            is_gold = pairs.match_cell_ids([getattr(link, field) for link in gold])
            gold_count = np.bincount(pairs.phrase, is_gold)[pairs.phrase]
            # A phrase without gold cells trains only the second output, whether any cell is linked.
            # F1 is averaged over phrases, so each cell of a long answer weighs less.
            discounted = (gold_count > 0) * (gold_count + 1) ** -_SIZE_DISCOUNT
            targets += [is_gold, gold_count > 0]
            weights += [
                discounted if self.threshold is None else np.ones(len(pairs)),
                any_cell_weights,
            ]
        columns = np.column_stack(targets), np.column_stack(weights).astype(np.float32)
        yield "cells", TrainingBatch(pairs, *columns, len(batch))
