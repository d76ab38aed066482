"""Prepares a trained pipeline for distribution."""

import json
from collections.abc import Iterable
from pathlib import Path

import spacy

from ufo_spacy import __version__

_SCORE_PREFIX = "ufo_"
# For `nlp.resume_training`. The schedule of the first training would decay to a rate of 0.
_FINE_TUNING_OPTIMIZER = {"learn_rate": 0.001, "L2": 0.0}


def release_pipeline(
    model_path: Path, output_directory: Path, meta_path: Path | None, score_paths: Iterable[Path]
) -> None:
    """Save the pipeline without the strings of its training pages or the paths to them.

    The scores in `score_paths` replace those of training, which were measured on seen pages.
    """
    nlp = spacy.load(model_path, exclude=["strings"])
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    optimizer = nlp.config["training"]["optimizer"]
    if isinstance(optimizer.get("learn_rate"), dict):
        optimizer.update(_FINE_TUNING_OPTIMIZER)
    # `spacy package` does not detect this requirement in an editable install.
    nlp.meta["requirements"] = [f"ufo_spacy>={__version__}"]
    nlp.meta.update(json.loads(meta_path.read_bytes()) if meta_path else {})
    nlp.meta["performance"] = {
        name: score
        for path in score_paths
        for name, score in json.loads(path.read_bytes()).items()
        if name.startswith(_SCORE_PREFIX)
    }
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output_directory)
