"""`ufo_mark_finder`: finds the phrases to link, where none are given."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.models.layers import Layer
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import RuleComponent, validate_fraction
from ufo_spacy.pipeline.components.phrase_component import (
    PhraseComponent,
    TrainingBatch,
    make_usefulness_batch,
)
from ufo_spacy.pipeline.phrases import propose_phrases
from ufo_spacy.pipeline.spans import set_found_spans
from ufo_spacy.records import Link


class MarkFinder(RuleComponent):
    """Keeps every phrase that the rules propose."""

    needs = ("tables", "facts")
    stage = "phrases"

    def __init__(self, name: str = "ufo_mark_finder") -> None:
        self.init_component(name)

    def annotate_doc(self, doc: Doc) -> None:
        links = propose_phrases(doc)
        store.set_links(doc, links, self.stage)
        set_found_spans(doc, links)


class FilteringMarkFinder(PhraseComponent):
    """Drops the proposed phrases that `model` scores below `min_score`."""

    needs, stage = MarkFinder.needs, MarkFinder.stage

    def __init__(self, nlp: Language, name: str, *, model: Layer, min_score: float) -> None:
        validate_fraction(name, min_score=min_score)
        super().__init__(nlp, name, {"phrases": model}, scorer=None)
        self.min_score = min_score

    def get_phrases(self, doc: Doc) -> Sequence[Link]:
        return propose_phrases(doc)

    def predict_batch(self, batch: PhraseBatch) -> Iterable[Link]:
        keep = ~batch.is_found | batch.is_linked_by_rule
        if not keep.all():
            usefulness = self.predict_probabilities("phrases", batch.select(~keep))[0]
            keep[~keep] = usefulness >= self.min_score
        return compress(batch.links, keep)

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Sequence[Link]]) -> None:
        for doc, links in zip(docs, predictions, strict=True):
            store.set_links(doc, links, self.stage)
            set_found_spans(doc, links)

    def make_training_batches(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> Iterator[tuple[str, TrainingBatch]]:
        if batch.is_found.all():
            yield "phrases", make_usefulness_batch(batch, gold, [True] * len(gold))


@Language.factory(
    "ufo_mark_finder",
    **MarkFinder.get_factory_meta(),
    default_config={"model": None, "min_score": 0.3},
)
def make_mark_finder(
    nlp: Language, name: str, model: Model[Any, Any] | None, min_score: float
) -> MarkFinder | FilteringMarkFinder:
    if model is None:
        return MarkFinder(name)
    return FilteringMarkFinder(nlp, name, model=model, min_score=min_score)
