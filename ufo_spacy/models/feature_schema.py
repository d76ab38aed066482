"""Saves the names of a model's input features with its weights.

A model selects its inputs by these names, so adding or reordering features in the code does not
change what saved weights read.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from thinc.api import Model

type FeatureNames = dict[str, list[str]]
"""The names in column order, for each group of features."""

_SAVED_NAMES = "feature_names"
_LIST_AVAILABLE = "list_features"


def declare_features(list_features: Callable[[], FeatureNames]) -> dict[str, Any]:
    """Return the `attrs` of a model whose feature code provides `list_features()`."""
    return {_SAVED_NAMES: {}, _LIST_AVAILABLE: list_features}


def initialize_feature_names(model: Model[Any, Any]) -> FeatureNames:
    """Give a new model all available features. A loaded model keeps its names and dimensions."""
    if not model.attrs[_SAVED_NAMES]:
        model.attrs[_SAVED_NAMES] = model.attrs[_LIST_AVAILABLE]()
    return get_feature_names(model)


def get_feature_names(model: Model[Any, Any]) -> FeatureNames:
    names: FeatureNames = model.attrs[_SAVED_NAMES]
    if not names:
        raise ValueError(f"The model '{model.name}' has no weights. Call nlp.initialize() first.")
    return names


def migrate_format_1(root: Model[Any, Any]) -> None:
    """Add the feature names to models that were loaded from format 1, which stored none."""
    names_by_model = json.loads(Path(__file__).with_name("format_1_features.json").read_bytes())
    for model in root.walk():
        if _LIST_AVAILABLE in model.attrs:
            model.attrs[_SAVED_NAMES] = names_by_model[model.name]


def validate_feature_names(root: Model[Any, Any], component_name: str) -> None:
    """Raise a ValueError if a loaded model reads a feature that the code does not provide."""
    for model in root.walk():
        if _LIST_AVAILABLE not in model.attrs:
            continue
        available = model.attrs[_LIST_AVAILABLE]()
        missing = [
            f"{group}.{name}"
            for group, names in model.attrs[_SAVED_NAMES].items()
            for name in names
            if name not in available.get(group, ())
        ]
        if missing:
            raise ValueError(
                f"The model '{model.name}' of '{component_name}' was trained on features that this"
                f" release does not provide: {', '.join(missing)}. Upgrade ufo_spacy or retrain."
            )
