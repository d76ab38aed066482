"""Base classes of the components: requirements, scoring and serialization."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import Pipe, TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example

from ufo_spacy.models.feature_schema import migrate_format_1, validate_feature_names
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.extensions import register_extensions
from ufo_spacy.util.runtime import disable_gc

type Scorer = Callable[[Iterable[Example]], dict[str, Any]]

FORMAT_VERSION = 2
"""The version of a saved component. Version 2 stores feature names with the weights."""


def validate_fraction(component_name: str, **settings: float | None) -> None:
    for setting, value in settings.items():
        if value is not None and not 0 <= value <= 1:
            raise ValueError(f"'{component_name}': {setting} must be from 0 to 1, got {value}.")


class Component:
    """Mixin for every component. It precedes the spaCy base class.

    `needs` are the stages that must be complete before the component runs, and `stage` is the one
    that it completes. Both the run-time check and spaCy's pipeline analysis derive from them.
    """

    name: str
    cfg: dict[str, Any]
    scorer: Scorer | None = None
    needs: Sequence[store.Stage] = ()
    stage: store.Stage

    @classmethod
    def get_factory_meta(cls) -> dict[str, Any]:
        """Return the `requires` and `assigns` arguments of `Language.factory`."""
        return {
            "requires": [store.STAGES[stage].attributes[0] for stage in cls.needs],
            "assigns": list(store.STAGES[cls.stage].attributes),
        }

    def init_component(self, name: str, scorer: Scorer | None = None) -> None:
        register_extensions()
        self.name = name
        self.scorer = scorer
        # `cfg` holds only learned state, so that loading it does not undo a config override.
        self.cfg = {"format": FORMAT_VERSION}

    def validate_doc(self, doc: Doc) -> None:
        store.require_stages(doc, self.name, self.needs)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples) if self.scorer else {}

    def _validate_format(self) -> None:
        if self.cfg["format"] > FORMAT_VERSION:
            raise ValueError(
                f"'{self.name}' was saved in ufo_spacy's format {self.cfg['format']}, and this"
                f" release reads formats up to {FORMAT_VERSION}. Upgrade ufo_spacy."
            )


class TrainableComponent(Component, TrainablePipe):  # type: ignore[misc]  # No stub in spaCy.
    """A component with a Thinc model, whose feature names are migrated and validated at load."""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load_state(super().from_bytes, data, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load_state(super().from_disk, path, exclude)

    def _load_state(self, load: Callable[..., Any], source: object, exclude: Iterable[str]) -> Self:
        # The version is checked first, since a newer model may not deserialize.
        load(source, exclude=[*exclude, "vocab", "model"])
        self._validate_format()
        load(source, exclude=exclude)
        if self.cfg["format"] == 1:
            migrate_format_1(self.model)
        self.cfg["format"] = FORMAT_VERSION
        validate_feature_names(self.model, self.name)
        return self


class RuleComponent(Component, Pipe):
    """A component without weights, whose whole state is its `cfg`."""

    def annotate_doc(self, doc: Doc) -> None:
        raise NotImplementedError

    @disable_gc()
    def __call__(self, doc: Doc) -> Doc:
        self.validate_doc(doc)
        self.annotate_doc(doc)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps(self.cfg).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.cfg.update(json.loads(data))
        self._validate_format()
        self.cfg["format"] = FORMAT_VERSION
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, "cfg").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, "cfg").read_bytes())
