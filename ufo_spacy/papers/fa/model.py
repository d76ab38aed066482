"""The FA team's role models, which read a table row by row."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ufo_spacy.models.layers import Backprop, Layer, init_children
from ufo_spacy.records import ROLES
from ufo_spacy.tables.cell_arrays import get_filled_cells
from ufo_spacy.tables.roles.annotation import CellQuery

type Row = tuple[str, ...]
_INPUT_SLICES = {"both": slice(2), "cell": slice(1), "row": slice(1, 2)}


@registry.architectures("ufo_spacy.RowTransformer.v1")
def build_row_transformer(
    name: str,
    reads: Literal["both", "cell", "row"] = "both",
    crf: bool = False,
    max_length: int = 128,
    layers: int | None = None,
    frozen_layers: int | None = None,
    bfloat16: bool = False,
) -> Model[list[CellQuery], Floats2d]:
    """Classify each cell from its text, its row's texts between separators, or both.

    With `crf`, tag the tokens of each row instead.
    """
    from ufo_spacy.papers.huggingface import CheckpointSettings, build_text_classifier

    settings = CheckpointSettings(name, max_length, layers, frozen_layers, bfloat16)
    if crf:
        from ufo_spacy.papers.fa.crf import build_crf_tagger

        return Model(
            "row_tagger",
            _tag_rows,
            init=init_children,
            layers=[build_crf_tagger(settings, len(ROLES))],
        )
    return Model(
        "row_classifier",
        _classify_cells,
        init=init_children,
        layers=[build_text_classifier(settings, len(ROLES))],
        attrs={"reads": reads},
    )


def _iterate_rows(queries: list[CellQuery]) -> Iterator[tuple[Row, Row]]:
    """Yield, for each row with a queried cell, the queried texts and all texts of the row."""
    for table, queried in queries:
        cells = get_filled_cells(table)
        rows = {row: tuple(c.text for c in group) for row, group in groupby(cells, lambda c: c.row)}
        for row, group in groupby([cells[index] for index in queried], lambda c: c.row):
            yield tuple(cell.text for cell in group), rows[row]


def _classify_cells(
    model: Layer, queries: list[CellQuery], is_train: bool
) -> tuple[Floats2d, Backprop]:
    from ufo_spacy.papers.huggingface import get_tokenizer

    classifier = model.layers[0]
    separator = get_tokenizer(classifier.layers[0]).sep_token
    inputs = []
    for texts, row in _iterate_rows(queries):
        # No more cells than this can fit, and a very wide row would take quadratic time.
        joined = separator.join(row[: classifier.attrs["max_length"]])
        inputs += [(text, joined)[_INPUT_SLICES[model.attrs["reads"]]] for text in texts]
    scores, backprop = classifier(inputs, is_train)
    return scores, backprop


def _tag_rows(model: Layer, queries: list[CellQuery], is_train: bool) -> tuple[Floats2d, Backprop]:
    return model.layers[0]([texts for texts, _ in _iterate_rows(queries)], is_train)
