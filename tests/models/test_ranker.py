import numpy as np
import pytest

from ufo_spacy.models.ranker import Ranker
from ufo_spacy.search.retrieval import RANKER_PATH

VALUES = np.array([[1, 0], [1, 0], [1, 0]], dtype=np.float32)
HASHES = np.array([[7, 0], [8, 0], [7, 9]], dtype=np.uint32)


@pytest.fixture
def ranker():
    ranker = Ranker(["first", "second"], np.array([0, 7, 9], dtype=np.uint32))
    ranker.network.initialize()
    ranker.hash_weights[1:] = 0.5, 2
    return ranker


def test_unknown_hash_has_no_weight(ranker):
    logits = ranker.predict(["first", "second"], VALUES, HASHES)
    assert logits - logits[1] == pytest.approx([0.5, 0, 2.5])


def test_round_trip_keeps_predictions(ranker, tmp_path):
    ranker.to_disk(tmp_path / "ranker.npz")
    loaded = Ranker.from_disk(tmp_path / "ranker.npz")
    inputs = ["first", "second"], VALUES, HASHES
    assert loaded.predict(*inputs) == pytest.approx(ranker.predict(*inputs))


def test_other_features_are_refused(ranker):
    with pytest.raises(ValueError, match=r"other features: \['second', 'third'\]"):
        ranker.predict(["first", "third"], VALUES, HASHES)


def test_other_format_version_is_refused(tmp_path):
    np.savez(tmp_path / "ranker.npz", format_version=2)
    with pytest.raises(ValueError, match="ranker format 2, expected 1"):
        Ranker.from_disk(tmp_path / "ranker.npz")


def test_shipped_ranker_is_small_and_has_no_report_text():
    assert RANKER_PATH.stat().st_size < 2_000_000
    with np.load(RANKER_PATH) as archive:
        texts = {name: array for name, array in archive.items() if array.dtype.kind == "U"}
    assert list(texts) == ["feature_names"]
    assert "".join(texts["feature_names"]).isascii()
