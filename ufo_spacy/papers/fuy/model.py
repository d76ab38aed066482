"""The fuy team's Name model: a transformer classifies a pair of a phrase and a cell."""

from collections.abc import Iterator

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ufo_spacy.document.chapters import CHAPTERS, find_chapter
from ufo_spacy.linking.candidates.pairs import CellPairs
from ufo_spacy.models.layers import Backprop, Layer, init_children
from ufo_spacy.papers.fuy.masking import mask_proper_nouns
from ufo_spacy.papers.fuy.rules import is_exact


@registry.architectures("ufo_spacy.PairTransformer.v1")
def build_pair_transformer(
    name: str,
    per_chapter: bool = False,
    mask: bool = False,
    max_length: int = 512,
    layers: int | None = None,
    frozen_layers: int | None = None,
    bfloat16: bool = False,
    segment_ids: bool = False,
) -> Model[list[CellPairs], Floats2d]:
    """Predict whether a cell is a phrase's Name. In prediction, equal texts get probability 1.

    With `per_chapter` there is a classifier for each chapter, and the last also takes any
    table outside them. With `mask`, proper nouns are replaced by their kind.
    """
    from ufo_spacy.papers.huggingface import CheckpointSettings, build_text_classifier

    settings = CheckpointSettings(name, max_length, layers, frozen_layers, bfloat16)
    classifier_count = len(CHAPTERS) if per_chapter else 1
    classifiers = [build_text_classifier(settings, 2, segment_ids) for _ in range(classifier_count)]
    return Model(
        "pair_transformer", _forward, init=init_children, layers=classifiers, attrs={"mask": mask}
    )


def _iterate_texts(pairs: CellPairs, mask: bool) -> Iterator[tuple[str, ...]]:
    for phrase, cell in zip(pairs.phrase.tolist(), pairs.cell.tolist(), strict=True):
        texts = (pairs.batch.texts[phrase], pairs.batch.index.cells[cell].text)
        yield tuple(map(mask_proper_nouns, texts)) if mask else texts


def _assign_classifiers(pairs: CellPairs, classifier_count: int) -> np.ndarray:
    """Return the index of the classifier for each pair."""
    index_by_chapter = dict(zip(CHAPTERS, range(classifier_count), strict=False))
    tables = pairs.batch.index.tables
    by_table = [
        index_by_chapter.get(find_chapter(table.section), classifier_count - 1) for table in tables
    ]
    return np.asarray(np.array(by_table)[pairs.tables.table[pairs.table_pair]])


def _forward(model: Layer, batch: list[CellPairs], is_train: bool) -> tuple[Floats2d, Backprop]:
    from ufo_spacy.papers.huggingface import skip_update

    texts = [pair for pairs in batch for pair in _iterate_texts(pairs, model.attrs["mask"])]
    assignments = np.concatenate([_assign_classifiers(pairs, len(model.layers)) for pairs in batch])
    if not is_train:
        assignments[np.concatenate([is_exact(pairs) for pairs in batch])] = -1
    scores = model.ops.alloc2f(len(texts), 1) + 1
    callbacks = []
    for index, classifier in enumerate(model.layers):
        if rows := np.flatnonzero(assignments == index).tolist():
            probabilities, callback = classifier([texts[row] for row in rows], is_train)
            scores[rows] = probabilities[:, 1:]
            callbacks.append((rows, callback))
        elif is_train:
            skip_update(classifier.layers[0])

    def backprop(d_scores: Floats2d) -> list[CellPairs]:
        for rows, callback in callbacks:
            callback(model.ops.xp.hstack([-d_scores[rows], d_scores[rows]]))
        return []

    return scores, backprop
