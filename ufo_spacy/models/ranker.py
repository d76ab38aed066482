"""The search ranker: a small network over named features, plus a weight per hashed feature."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from thinc.api import Linear, Model, Relu, chain

from ufo_spacy.models.layers import use_cpu_ops

FORMAT_VERSION = 1
_HIDDEN_WIDTH = 64


class Ranker:
    """Gives each candidate a logit, where 0 is as likely as "no answer".

    `hash_keys` are sorted and start with 0, whose weight stays 0 and stands for every unknown hash.
    """

    def __init__(self, feature_names: Sequence[str], hash_keys: np.ndarray) -> None:
        self.feature_names = tuple(feature_names)
        self.hash_keys = hash_keys
        self.hash_weights = np.zeros(len(hash_keys), dtype=np.float32)
        with use_cpu_ops():
            self.network: Model[Any, Any] = chain(
                Relu(_HIDDEN_WIDTH, len(feature_names)),
                Relu(_HIDDEN_WIDTH, _HIDDEN_WIDTH),
                Linear(1, _HIDDEN_WIDTH),
            )

    def look_up_hashes(self, hashes: np.ndarray) -> np.ndarray:
        """Return the index of each hash in `hash_keys`, or 0 for an unknown one."""
        indices = np.searchsorted(self.hash_keys, hashes, side="right") - 1
        return np.where(self.hash_keys[indices] == hashes, indices, 0).astype(np.int32)

    def predict(
        self, feature_names: Sequence[str], values: np.ndarray, hashes: np.ndarray
    ) -> np.ndarray:
        """Return a logit for each row of `values` and `hashes`."""
        if tuple(feature_names) != self.feature_names:
            differing = sorted(set(feature_names) ^ set(self.feature_names))
            raise ValueError(f"The ranker was trained on other features: {differing}. Retrain it.")
        if not len(values):
            return np.zeros(0, dtype=np.float32)
        hashed = self.hash_weights[self.look_up_hashes(hashes)].sum(axis=1)
        return np.asarray(self.network.predict(values)[:, 0] + hashed)

    def to_disk(self, path: Path) -> None:
        """Write the ranker as a NumPy archive."""
        parameters: dict[str, Any] = {
            key: layer.get_param(name) for key, layer, name in self._list_parameters()
        }
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                allow_pickle=False,
                format_version=FORMAT_VERSION,
                feature_names=self.feature_names,
                hash_keys=self.hash_keys,
                hash_weights=self.hash_weights.astype(np.float16),
                **parameters,
            )

    @classmethod
    def from_disk(cls, path: Path) -> Self:
        """Load a ranker that `to_disk` wrote."""
        with np.load(path, allow_pickle=False) as archive:
            if (version := archive.get("format_version")) != FORMAT_VERSION:
                raise ValueError(
                    f"{path} has ranker format {version}, expected {FORMAT_VERSION}. Retrain it."
                )
            ranker = cls(archive["feature_names"].tolist(), archive["hash_keys"])
            ranker.hash_weights[:] = archive["hash_weights"]
            for key, layer, name in ranker._list_parameters():
                layer.set_param(name, archive[key])
        return ranker

    def _list_parameters(self) -> Iterator[tuple[str, Model[Any, Any], str]]:
        for depth, layer in enumerate(self.network.layers):
            for name in layer.param_names:
                yield f"layer_{depth}_{name}", layer, name
