"""A transformer with a CRF over its tokens. Importing this module imports torch."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
from thinc.api import Model, PyTorchWrapper, torch2xp, xp2torch
from thinc.types import Floats2d

from ufo_spacy.errors import import_extra
from ufo_spacy.models.layers import Backprop, Layer
from ufo_spacy.papers.huggingface import (
    CheckpointSettings,
    Encoding,
    Texts,
    build_checkpoint_layer,
    chunk_by_length,
    get_tokenizer,
)

torchcrf = import_extra("torchcrf", "transformers")
torch = import_extra("torch", "transformers")
transformers = import_extra("transformers", "transformers")


class _Window(NamedTuple):
    """Texts between separators. A special token has the text index -1."""

    tokens: list[int]
    text_indices: list[int]


def build_crf_tagger(
    settings: CheckpointSettings, label_count: int
) -> Model[list[Texts], Floats2d]:
    """Label every text of every sequence, one-hot, with the tag of its last token."""
    model_class = transformers.AutoModelForTokenClassification
    encoder = build_checkpoint_layer(settings, model_class, label_count)
    return Model(
        "crf_tagger",
        _tag_sequences,
        init=lambda model, X=None, Y=None: model.layers[0].initialize(),
        layers=[encoder, PyTorchWrapper(torchcrf.CRF(label_count, batch_first=True))],
        dims={"nO": label_count},
        attrs={"max_length": settings.max_length},
    )


def _split_windows(
    sequences: Sequence[Texts], tokenizer: Any, max_length: int
) -> Iterator[_Window]:
    """Split a long sequence into several windows, so that every text gets a label."""
    text_index = 0
    for texts in sequences:
        window = _Window([tokenizer.cls_token_id], [-1])
        for text in texts:
            tokens = tokenizer.encode(text, add_special_tokens=False)[: max_length - 2]
            tokens = tokens or [tokenizer.unk_token_id]
            if len(window.tokens) + len(tokens) >= max_length:
                yield window
                window = _Window([tokenizer.cls_token_id], [-1])
            window.tokens.extend([*tokens, tokenizer.sep_token_id])
            window.text_indices.extend([text_index] * len(tokens) + [-1])
            text_index += 1
        yield window


def _tag_sequences(
    model: Layer, sequences: list[Texts], is_train: bool
) -> tuple[Floats2d, Backprop]:
    encoder, ops = model.layers[0], model.ops
    crf = cast(Any, model.layers[1].shims[0])._model
    windows = list(_split_windows(sequences, get_tokenizer(encoder), model.attrs["max_length"]))
    encodings: list[Encoding] = [{"input_ids": window.tokens} for window in windows]
    labels = np.zeros(sum(map(len, sequences)), dtype=int)
    pad = torch.nn.utils.rnn.pad_sequence
    steps = []
    for chunk in chunk_by_length(encodings, ops.device_type):
        output, callback = encoder([encodings[index] for index in chunk], is_train)
        logits: Any = xp2torch(output, requires_grad=is_train)
        text_indices = [
            torch.tensor(windows[index].text_indices, device=logits.device) for index in chunk
        ]
        # The CRF skips the separators, so that its transitions reach from one text to the next.
        rows = [row[: len(ids)][ids >= 0] for row, ids in zip(logits, text_indices, strict=True)]
        emissions = pad(rows, batch_first=True)
        padded_indices = pad([ids[ids >= 0] for ids in text_indices], True, padding_value=-1)
        tags = chain(*crf.decode(emissions, padded_indices >= 0))
        for text_index, tag in zip(padded_indices[padded_indices >= 0].tolist(), tags, strict=True):
            labels[text_index] = tag
        if is_train:
            steps.append((logits, emissions, padded_indices, callback))
    scores = ops.xp.eye(model.get_dim("nO"), dtype="f")[labels]

    def backprop(d_scores: Floats2d) -> list[Texts]:
        # The CRF's own loss needs the labels, and `d_scores` is (scores - targets) / their number.
        targets = xp2torch((scores - d_scores * len(labels)).argmax(axis=1))
        for logits, emissions, padded_indices, callback in steps:
            (-crf(emissions, targets[padded_indices], padded_indices >= 0) / len(labels)).backward()
            callback(torch2xp(logits.grad, ops=ops))
        return []

    return scores, backprop
