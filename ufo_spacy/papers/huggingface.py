"""Hugging Face checkpoints as Thinc layers. Importing this module imports torch."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch
from thinc.types import Floats2d, FloatsXd

from ufo_spacy.errors import import_extra
from ufo_spacy.models.layers import Backprop, Layer, init_children
from ufo_spacy.util.arrays import factorize_items

spacy_transformers = import_extra("spacy_transformers", "transformers")
torch = import_extra("torch", "transformers")
transformers = import_extra("transformers", "transformers")

type Texts = tuple[str, ...]
"""One text, or a pair of texts."""
type Encoding = dict[str, list[int]]


class _ChunkLimits(NamedTuple):
    token_count: int
    padding_count: int


# The sequences of one call run in chunks of similar length. Padding is the main cost on a CPU,
# and the number of chunks on a GPU.
_CHUNK_LIMITS = {"cpu": _ChunkLimits(4096, 48), "gpu": _ChunkLimits(65536, 16384)}


class CheckpointSettings(NamedTuple):
    """A checkpoint, and how to run it. The last three settings trade accuracy for time."""

    name: str
    max_length: int
    layers: int | None
    """The number of lowest layers to keep."""
    frozen_layers: int | None
    """The number of lowest layers to freeze, together with the embeddings."""
    bfloat16: bool
    """Multiply in 16 bits, which is slower on hardware without support. Weights stay in 32."""


def build_checkpoint_layer(
    settings: CheckpointSettings, model_class: Any, label_count: int
) -> Model[list[Encoding], FloatsXd]:
    """Map encodings to logits. `initialize` downloads the checkpoint; a saved model contains it."""
    empty = spacy_transformers.data_classes.HFObjects(None, None, None)
    model: Layer = spacy_transformers.layers.hf_wrapper.HFWrapper(
        empty, partial(_convert_inputs, settings), _convert_outputs, model_cls=model_class
    )

    def load_checkpoint(model: Layer, X: Any = None, Y: Any = None) -> None:
        depth = {"num_hidden_layers": settings.layers} if settings.layers else {}
        loaded = spacy_transformers.layers.transformer_model.huggingface_from_pretrained(
            settings.name, {}, {"num_labels": label_count, **depth}, model_cls=model_class
        )
        # Transformers keeps the precision of the checkpoint, and Thinc's optimizer needs 32 bits.
        loaded.transformer.float().config.dtype = torch.float32
        shim: Any = model.shims[0]
        shim._hfmodel, shim._model = loaded, loaded.transformer

    model.init = load_checkpoint
    return model


def _get_loaded_objects(model: Layer) -> Any:
    loaded = cast(Any, model.shims[0])._hfmodel
    if loaded.transformer is None:
        raise ValueError("The transformer is not loaded: initialize or train the pipeline first.")
    return loaded


def get_tokenizer(model: Layer) -> Any:
    return _get_loaded_objects(model).tokenizer


def save_checkpoint(model: Layer, directory: Path) -> None:
    """Save the layer's transformer and tokenizer, so that another training can start from them."""
    loaded = _get_loaded_objects(model)
    loaded.transformer.save_pretrained(directory)
    loaded.tokenizer.save_pretrained(directory)


def skip_update(model: Layer) -> None:
    """Drop the gradients if all are zero, or Adam's momentum would move the weights."""
    transformer = _get_loaded_objects(model).transformer
    gradients = (weights.grad for weights in transformer.parameters() if weights.grad is not None)
    # With gradient accumulation, an earlier batch may have left gradients to apply.
    if not torch.nn.utils.get_total_norm(gradients):
        transformer.zero_grad(set_to_none=True)


def _convert_inputs(
    settings: CheckpointSettings, model: Layer, encodings: list[Encoding], is_train: bool
) -> tuple[Any, Backprop]:
    transformer = _get_loaded_objects(model).transformer
    if is_train and settings.frozen_layers is not None:
        base = transformer.base_model
        for module in (base.embeddings, *base.encoder.layer[: settings.frozen_layers]):
            module.requires_grad_(False)
    if settings.bfloat16:
        # Thinc disables a GPU's autocast around the call, so it must be enabled inside.
        autocast = torch.autocast(transformer.device.type, torch.bfloat16)
        transformer.forward = autocast(partial(type(transformer).forward, transformer))
    # Through NumPy, which converts nested lists several times as fast as torch.
    padded = get_tokenizer(model).pad(encodings)
    batch = {key: torch.from_numpy(np.array(padded[key])).to(transformer.device) for key in padded}
    return ArgsKwargs((), batch), lambda d_inputs: []


def _convert_outputs(
    model: Layer, inputs_outputs: Any, is_train: bool
) -> tuple[FloatsXd, Backprop]:
    logits = inputs_outputs[1].logits.float()

    def backprop(d_logits: FloatsXd) -> ArgsKwargs:
        return ArgsKwargs((logits,), {"grad_tensors": xp2torch(d_logits, device=logits.device)})

    return cast(FloatsXd, torch2xp(logits, ops=model.ops)), backprop


def chunk_by_length(encodings: Sequence[Encoding], device_type: str) -> list[list[int]]:
    """Return the indices of `encodings`, in chunks of similar length."""
    limits = _CHUNK_LIMITS[device_type]
    lengths = [len(encoding["input_ids"]) for encoding in encodings]
    chunks: list[list[int]] = []
    token_count = 0
    for index in np.argsort(lengths, kind="stable").tolist():
        padded_count = len(chunks[-1]) * lengths[index] if chunks else limits.token_count
        if padded_count >= limits.token_count or padded_count - token_count > limits.padding_count:
            chunks.append([])
            token_count = 0
        chunks[-1].append(index)
        token_count += lengths[index]
    return chunks


def build_text_classifier(
    settings: CheckpointSettings, label_count: int, segment_ids: bool = False
) -> Model[list[Texts], Floats2d]:
    """Map texts or pairs to probabilities. The backward pass takes these minus the targets.

    `segment_ids` marks the tokens of a pair's second text, for a tokenizer that does not.
    """
    model_class = transformers.AutoModelForSequenceClassification
    return Model(
        "text_classifier",
        _classify_texts,
        init=init_children,
        layers=[build_checkpoint_layer(settings, model_class, label_count)],
        dims={"nO": label_count},
        attrs={"max_length": settings.max_length, "segment_ids": segment_ids},
    )


def _encode_texts(model: Layer, inputs: Sequence[Texts]) -> list[Encoding]:
    tokenizer, columns = get_tokenizer(model.layers[0]), map(list, zip(*inputs, strict=True))
    batch = tokenizer(*columns, truncation=True, max_length=model.attrs["max_length"])
    if model.attrs.get("segment_ids"):
        text_indices = map(batch.sequence_ids, range(len(inputs)))
        batch["token_type_ids"] = [[index or 0 for index in row] for row in text_indices]
    return [dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)]


def _classify_texts(model: Layer, inputs: list[Texts], is_train: bool) -> tuple[Floats2d, Backprop]:
    encoder, ops = model.layers[0], model.ops
    unique_inputs, input_indices = factorize_items(inputs)
    encodings = _encode_texts(model, unique_inputs)
    logits = ops.alloc2f(len(unique_inputs), model.get_dim("nO"))
    callbacks = []
    for chunk in chunk_by_length(encodings, ops.device_type):
        logits[chunk], callback = encoder([encodings[index] for index in chunk], is_train)
        if is_train:
            callbacks.append((chunk, callback))
    indices = ops.asarray1i(input_indices.tolist())

    def backprop(d_scores: Floats2d) -> list[Texts]:
        d_logits = ops.alloc2f(*logits.shape)
        ops.scatter_add(d_logits, indices, ops.asarray2f(d_scores))
        for chunk, callback in callbacks:
            callback(d_logits[chunk])
        return []

    return ops.softmax(logits)[indices], backprop
