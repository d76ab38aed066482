"""The base class of the components that run models over batches of phrases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Optimizer, set_dropout_rate, to_numpy
from thinc.types import Floats2d

from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.models.layers import Layer, build_model_container
from ufo_spacy.models.linker import encode_input
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import Scorer, TrainableComponent
from ufo_spacy.pipeline.phrases import iterate_batches
from ufo_spacy.records import Link
from ufo_spacy.util.runtime import disable_gc

_VERDICT_WEIGHTS = {1: 1.0, 0: 0.15, -1: 4.0}
"""For useful, noise and wrong. A wrong link misleads a reader, while noise only distracts."""


class TrainingBatch(NamedTuple):
    """A model's input, with a row of `targets` and of loss `weights` for each row of its output."""

    inputs: Any
    targets: np.ndarray
    weights: np.ndarray
    phrase_count: int


def make_usefulness_batch(
    batch: PhraseBatch, gold: Sequence[Link], agrees: Sequence[bool]
) -> TrainingBatch:
    """Build the targets for found phrases. A positive one requires that the link `agrees`.

    A gold link is either a judgement, with a `score` of 1 (useful), 0 (noise) or -1 (wrong), or
    the mark at the phrase, without cells if there is none. The first output learns usefulness
    from judgements and from marks. Unmarked text is not known to be useless, so it trains only
    the second output, which shares the hidden layer.
    """
    is_judged = np.array([link.found for link in gold])
    scores = np.array([g.score if g.found else bool(g.name_cells + g.value_cells) for g in gold])
    targets = (scores > 0) & agrees
    weights = np.where(is_judged, [_VERDICT_WEIGHTS[sign] for sign in np.sign(scores * 1)], targets)
    return TrainingBatch(batch, np.c_[targets, targets], np.c_[weights, ~is_judged], len(batch))


def run_preceding_components(nlp: Language, doc: Doc, stage: store.Stage) -> None:
    """Run on `doc` the components of `nlp` before the first one that completes `stage`."""
    for _, component in takewhile(lambda p: getattr(p[1], "stage", None) != stage, nlp.components):
        component(doc)


class PhraseComponent(TrainableComponent):
    """Holds optional `models` by key. A subclass defines prediction and targets for a batch."""

    uses_overlaps = False
    """Whether prediction reads `PhraseBatch.overlaps`, which needs smaller batches."""

    def __init__(
        self, nlp: Language, name: str, models: Mapping[str, Layer | None], scorer: Scorer | None
    ) -> None:
        self.init_component(name, scorer)
        self.nlp, self.vocab = nlp, nlp.vocab
        self.models = {key: model for key, model in models.items() if model}
        self.model = build_model_container(list(self.models.values()))
        stages = (stage for model in self.models.values() for stage in model.attrs.get("needs", ()))
        self.needs = tuple(dict.fromkeys((*stages, *self.needs)))

    @disable_gc()
    def __call__(self, doc: Doc) -> Doc:
        # A collection during `set_annotations` would traverse all of the report's indexes.
        return cast(Doc, super().__call__(doc))

    def predict_batch(self, batch: PhraseBatch) -> Iterable[Link]:
        raise NotImplementedError

    def make_training_batches(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> Iterable[tuple[str, TrainingBatch]]:
        """Yield the key of each model that can learn from the `gold` links, and its data."""
        raise NotImplementedError

    def get_phrases(self, doc: Doc) -> Sequence[Link]:
        return store.get_links(doc)

    def predict(self, docs: Iterable[Doc]) -> list[list[Link]]:
        predictions = []
        with disable_gc():
            for doc in docs:
                self.validate_doc(doc)
                phrases = self.get_phrases(doc)
                batches = iterate_batches(doc, phrases, has_overlaps=self.uses_overlaps)
                predictions.append(
                    [link for batch in batches for link in self.predict_batch(batch)]
                )
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Sequence[Link]]) -> None:
        for doc, links in zip(docs, predictions, strict=True):
            store.set_links(doc, links, self.stage)

    def predict_probabilities(self, key: str, candidates: Any) -> np.ndarray:
        """Return a row for each output of the model `key`, with a column for each candidate."""
        model = self.models[key]
        return np.asarray(to_numpy(model.predict([encode_input(model, candidates)])).T)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        for model in self.models.values():
            model.initialize()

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
        validate_examples(examples, f"{type(self).__name__}.update")
        set_dropout_rate(self.model, drop)
        scores, callbacks = {}, {}
        for key, batches in self._collect_training_batches(examples).items():
            inputs = [batch.inputs for batch in batches]
            scores[key], callbacks[key] = self.models[key].begin_update(inputs)
        loss, d_scores = self.get_loss(examples, scores)
        for key, backprop in callbacks.items():
            backprop(d_scores[key])
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Mapping[str, Floats2d]
    ) -> tuple[float, dict[str, Floats2d]]:
        """Return the squared error per phrase, and each model's cross-entropy gradient."""
        loss, d_scores = 0.0, {}
        for key, batches in self._collect_training_batches(examples).items():
            output_count = scores[key].shape[1]
            targets = np.vstack([batch.targets[:, :output_count] for batch in batches])
            weights = np.vstack([batch.weights[:, :output_count] for batch in batches])
            errors = (to_numpy(scores[key]) - targets) * weights
            phrase_count = sum(batch.phrase_count for batch in batches)
            d_scores[key] = self.models[key].ops.asarray2f(errors / phrase_count)
            loss += float(np.square(errors).sum() / phrase_count)
        return loss, d_scores

    def _collect_training_batches(
        self, examples: Iterable[Example]
    ) -> dict[str, list[TrainingBatch]]:
        batches_by_model: dict[str, list[TrainingBatch]] = {}
        for example in examples:
            if not (self.models and store.is_done(example.reference, "links")):
                continue
            for batch, gold in self.iterate_labelled_batches(example):
                encoded = batch.partition.cache.get_or_compute(
                    self._encode_batch, batch, gold, key=gold
                )
                for key, training_batch in encoded:
                    batches_by_model.setdefault(key, []).append(training_batch)
        return batches_by_model

    def iterate_labelled_batches(
        self, example: Example
    ) -> Iterator[tuple[PhraseBatch, tuple[Link, ...]]]:
        """Yield the predicted Doc's labelled phrases in batches, each with its gold links."""
        doc = example.predicted
        if not store.is_done(doc, "segments"):
            run_preceding_components(self.nlp, doc, "names")
        store.require_stages(doc, self.name, [stage for stage in self.needs if stage != "names"])
        gold = {link.mark_id: link for link in store.get_links(example.reference)}
        labelled = [link for link in store.get_links(doc) if link.mark_id in gold]
        for batch in iterate_batches(doc, labelled):
            yield batch, tuple(gold[link.mark_id] for link in batch.links)

    def _encode_batch(
        self, batch: PhraseBatch, gold: Sequence[Link]
    ) -> list[tuple[str, TrainingBatch]]:
        return [
            (key, data._replace(inputs=encode_input(self.models[key], data.inputs)))
            for key, data in self.make_training_batches(batch, gold)
            if len(data.targets)
        ]
