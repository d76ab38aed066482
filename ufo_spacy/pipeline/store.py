"""Stores a filing's structure and results in `Doc.user_data`.

The store is a dict of a format version, the completed stages, and up to three layers of records.
A layer becomes MessagePack in `to_bytes`, a DocBin or a pickle, and is free to deep-copy.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, NamedTuple, Self, cast

import srsly
from msgspec import msgpack
from spacy.tokens import Doc

from ufo_spacy.errors import MissingComponentError
from ufo_spacy.filings.layout import Layout
from ufo_spacy.pipeline.concatenation import Part, concatenate_parts
from ufo_spacy.records import Link, Report

FORMAT_VERSION = 2
_HEADER_KEY = "ufo_spacy"
"""Holds the format version. In format 1, it held the whole store."""
_STORE_KEY = ("._.", "ufo_spacy", 0, None)
"""Has the form of a token extension's key, the only kind that `Doc.from_docs` copies.

spaCy replaces the 0 with the offset of the Doc's text in the concatenated Doc.
"""

type Stage = Literal["tables", "roles", "facts", "phrases", "segments", "names", "links"]
type LayerName = Literal["layout", "report", "links"]


class StageInfo(NamedTuple):
    """The factory that completes a stage, and the attributes that expose its results."""

    factory: str
    attributes: tuple[str, ...]


# In pipeline order. The first attribute identifies the stage in `nlp.analyze_pipes`.
STAGES: dict[Stage, StageInfo] = {
    "tables": StageInfo(
        "ufo_table_extractor",
        ("doc._.ufo_tables", "doc._.ufo_paragraphs", "doc._.ufo_filing", "span._.ufo_cell"),
    ),
    "roles": StageInfo("ufo_cell_categorizer", ("span._.ufo_role",)),
    "facts": StageInfo("ufo_fact_builder", ("doc._.ufo_facts", "doc._.ufo_notes")),
    "phrases": StageInfo("ufo_mark_finder", ("doc.spans",)),
    "segments": StageInfo("ufo_mark_segmenter", ("span._.ufo_segments",)),
    "names": StageInfo("ufo_name_linker", ("span._.ufo_name_cells",)),
    "links": StageInfo("ufo_value_ruler", ("doc._.ufo_links", "span._.ufo_link")),
}
_LAYER_TYPES: dict[LayerName, Any] = {"layout": Layout, "report": Report, "links": tuple[Link, ...]}


class _Layer:
    """Records that are encoded only when their Doc is serialized. Copies of a Doc share a layer."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.cache: dict[Hashable, Any] = {}

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (msgpack.encode(self.value),)


def _encode_layer(value: object, chain: Callable[[object], object] | None = None) -> object:
    """Encode a layer for srsly, which serializes `user_data`. `chain` handles any other value."""
    if isinstance(value, _Layer):
        return msgpack.encode(value.value)
    return chain(value) if chain else value


srsly.msgpack_encoders.register("ufo_spacy.layer", func=_encode_layer)


def _decode_layer(store: dict[str, Any], name: LayerName) -> _Layer:
    if not isinstance(store[name], _Layer):
        store[name] = _Layer(msgpack.decode(store[name], type=_LAYER_TYPES[name]))
    return cast(_Layer, store[name])


def _validate_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This Doc was stored in ufo_spacy's format {version}, and this release reads formats"
            f" up to {FORMAT_VERSION}. Upgrade ufo_spacy."
        )


def _put_store(doc: Doc, store: dict[str, Any]) -> None:
    user_data = cast(dict[Any, Any], doc.user_data)
    user_data[_HEADER_KEY] = {"version": FORMAT_VERSION}
    user_data[_STORE_KEY] = {**store, "version": FORMAT_VERSION}


def _get_store(doc: Doc) -> dict[str, Any]:
    user_data = cast(dict[Any, Any], doc.user_data)
    if header := user_data.get(_HEADER_KEY):
        _validate_version(header["version"])
        if header["version"] == 1:
            _put_store(doc, header)
    else:
        _merge_stores(doc)
    return cast(dict[str, Any], user_data.get(_STORE_KEY, {}))


def _merge_stores(doc: Doc) -> None:
    """Replace the stores that `Doc.from_docs` copied, if any, with one for the whole text."""
    user_data = cast(dict[Any, Any], doc.user_data)
    keys = [key for key in user_data if isinstance(key, tuple) and key[:2] == _STORE_KEY[:2]]
    if not keys:
        return
    text = doc.text
    parts: list[Part] = []
    stages: set[Stage] = set()
    for key in sorted(keys):
        _validate_version(user_data[key]["version"])
        store, offset = user_data.pop(key), key[2]
        layers = {name: _decode_layer(store, name).value for name in _LAYER_TYPES if name in store}
        # `Span.as_doc` can copy a whole filing's store onto a slice of its text.
        if offset >= 0 and text.startswith(layers["layout"].text, offset):
            stages = stages.intersection(store["stages"]) if parts else set(store["stages"])
            parts.append(Part(offset, **layers))
    merged = concatenate_parts(parts, text)
    merged_layers: dict[str, Any] = {name: _Layer(getattr(merged, name)) for name in _LAYER_TYPES}
    _put_store(doc, {**merged_layers, "stages": [stage for stage in STAGES if stage in stages]})


def is_done(doc: Doc, stage: Stage) -> bool:
    return stage in _get_store(doc).get("stages", ())


def require_stages(doc: Doc, caller: str, stages: Sequence[Stage]) -> None:
    for stage in stages:
        if not is_done(doc, stage):
            factory = STAGES[stage].factory
            raise MissingComponentError(
                f"'{caller}' needs the {stage} that '{factory}' sets."
                f" Add '{factory}' to the pipeline before it, or enable it."
            )


def _complete_stage(doc: Doc, stage: Stage, name: LayerName, value: object) -> None:
    """Store a layer, and invalidate the later stages, which were computed from the old one."""
    earlier_stages = list(STAGES)[: list(STAGES).index(stage)]
    stages = [*(earlier for earlier in earlier_stages if is_done(doc, earlier)), stage]
    _put_store(doc, {**_get_store(doc), name: _Layer(value), "stages": stages})


def has_layout(doc: Doc) -> bool:
    return bool(_get_store(doc))


def get_layout(doc: Doc) -> Layout:
    return cast(Layout, _decode_layer(_get_store(doc), "layout").value)


def set_layout(doc: Doc, layout: Layout) -> None:
    _put_store(doc, {"stages": [], "layout": _Layer(layout)})


def get_report(doc: Doc) -> Report:
    return cast(Report, _decode_layer(_get_store(doc), "report").value)


def set_report(doc: Doc, report: Report, stage: Stage) -> None:
    _complete_stage(doc, stage, "report", report)


def get_links(doc: Doc) -> tuple[Link, ...]:
    return cast(tuple[Link, ...], _decode_layer(_get_store(doc), "links").value)


def set_links(doc: Doc, links: Sequence[Link], stage: Stage) -> None:
    _complete_stage(doc, stage, "links", tuple(links))


def get_cached[T](doc: Doc, name: LayerName, compute: Callable[[Doc], T]) -> T:
    """Return `compute(doc)`, cached until the layer `name` is replaced."""
    cache = _decode_layer(_get_store(doc), name).cache
    if compute not in cache:
        cache[compute] = compute(doc)
    return cast(T, cache[compute])


def clear_cache(doc: Doc) -> None:
    _decode_layer(_get_store(doc), "report").cache.clear()


def copy_without_tokens(doc: Doc) -> Doc:
    """Return an empty Doc with the same store, which is all that a model reads."""
    copy = Doc(doc.vocab)
    _put_store(copy, _get_store(doc))
    return copy
