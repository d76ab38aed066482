import numpy as np
import pytest

from ufo_spacy.linking.features.packing import MAX_PACKED_VALUE, pack_features, unpack_features


def test_packing_selects_by_name_and_rounds_to_64ths():
    features = {
        "flag": np.array([True, False]),
        "unused": np.array([-1.0, 9.0]),
        "fraction": np.array([0.505, MAX_PACKED_VALUE]),
    }
    unpacked = unpack_features(pack_features(features, ["fraction", "flag"]))
    assert unpacked.tolist() == [[0.5, 1.0], [MAX_PACKED_VALUE, 0.0]]


@pytest.mark.parametrize("value", [-0.1, 4.0, np.nan])
def test_packing_rejects_a_value_out_of_range(value):
    with pytest.raises(ValueError, match="'length' must be from 0 to"):
        pack_features({"length": np.array([1.0, value])}, ["length"])
