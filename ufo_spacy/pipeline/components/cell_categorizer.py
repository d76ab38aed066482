"""`ufo_cell_categorizer`: predicts each cell's role."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy
from thinc.types import Floats2d

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import Scorer, TrainableComponent, validate_fraction
from ufo_spacy.pipeline.spans import set_cell_spans
from ufo_spacy.records import ROLES, Table
from ufo_spacy.tables.cell_arrays import get_filled_cells
from ufo_spacy.tables.roles.annotation import CellQuery, assign_roles, make_gold_query
from ufo_spacy.util.runtime import disable_gc

_BATCH_CELL_COUNT = 4000
"""The approximate number of cells that the model reads at once, which bounds its memory."""


class CellCategorizer(TrainableComponent):
    """The model gives each queried cell a probability for each of `ROLES`.

    As with a `Softmax` layer, its backward pass takes the probabilities minus the targets.
    The loss weights all cells equally at a `size_discount` of 0, and all tables equally at 1.
    """

    needs = ("tables",)
    stage = "roles"

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[CellQuery], Floats2d],
        name: str = "ufo_cell_categorizer",
        *,
        size_discount: float = 0.0,
        scorer: Scorer | None = None,
    ) -> None:
        validate_fraction(name, size_discount=size_discount)
        self.init_component(name, scorer)
        self.vocab = vocab
        self.model = model
        self.size_discount = float(size_discount)

    @property
    def labels(self) -> tuple[str, ...]:
        return ROLES

    @disable_gc()
    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        scores = []
        for doc in docs:
            self.validate_doc(doc)
            queries = [
                CellQuery(table, range(cell_count))
                for table in store.get_report(doc).tables
                if (cell_count := len(get_filled_cells(table)))
            ]
            batch_scores = (to_numpy(self.model.predict(batch)) for batch in _make_batches(queries))
            scores.append(np.vstack([np.zeros((0, len(ROLES)), dtype="f"), *batch_scores]))
        return scores

    @disable_gc()
    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[np.ndarray]) -> None:
        for doc, probabilities in zip(docs, scores, strict=True):
            report = store.get_report(doc)
            report = replace(report, tables=assign_roles(report.tables, probabilities))
            store.set_report(doc, report, self.stage)
            set_cell_spans(doc, report)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples, "CellCategorizer.update")
        if queries := _make_gold_queries(examples):
            set_dropout_rate(self.model, drop)
            scores, backprop = self.model.begin_update(queries)
            loss, d_scores = self.get_loss(examples, scores)
            backprop(d_scores)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Any]:
        """Compute the cross-entropy over the cells that have a gold role."""
        tables = [[c.role for c in table.cells if c.role] for table in get_gold_tables(examples)]
        targets = np.eye(len(ROLES))[[ROLES.index(role) for roles in tables for role in roles]]
        sizes = np.array(list(map(len, tables)))
        weights = np.repeat(sizes**-self.size_discount, sizes)[:, None]
        weights /= weights.sum()
        probabilities = to_numpy(scores)
        loss = -(weights * targets * np.log(probabilities + 1e-9)).sum()
        return float(loss), self.model.ops.asarray((probabilities - targets) * weights, dtype="f")

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "CellCategorizer.initialize")
        self.model.initialize()


def _make_batches(queries: Sequence[CellQuery]) -> list[list[CellQuery]]:
    batch_indices = np.cumsum([len(query.cells) for query in queries]) // _BATCH_CELL_COUNT
    batches = groupby(zip(batch_indices, queries, strict=True), key=itemgetter(0))
    return [[query for _, query in batch] for _, batch in batches]


def get_gold_tables(examples: Iterable[Example]) -> list[Table]:
    """Return the references' tables in which at least one cell has a role."""
    return [
        table
        for example in examples
        if store.is_done(example.reference, "roles")
        for table in store.get_report(example.reference).tables
        if any(cell.role for cell in table.cells)
    ]


def _make_gold_queries(examples: Iterable[Example]) -> list[CellQuery]:
    return [make_gold_query(table) for table in get_gold_tables(examples)]


@Language.factory(
    "ufo_cell_categorizer",
    **CellCategorizer.get_factory_meta(),
    default_config={
        "model": {"@architectures": "ufo_spacy.GridCategorizer.v1"},
        "size_discount": 0.0,
        "scorer": {"@scorers": "ufo_spacy.role_scorer.v1"},
    },
    default_score_weights={"ufo_role_acc": 1.0, "ufo_role_per_type": None},
)
def make_cell_categorizer(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    size_discount: float,
    scorer: Callable[..., Any] | None,
) -> CellCategorizer:
    return CellCategorizer(nlp.vocab, model, name, size_discount=size_discount, scorer=scorer)
