"""Reads all standard datasets from the invented report."""

import pytest
from msgspec.structs import astuple

from ufo_spacy import extract_dataset
from ufo_spacy.datasets import DATASETS

# For each dataset: the number of rows, and the fields of the last one.
EXPECTED = {
    "financials": (8, "total_assets|consolidated|None|2031-03-31|21500000000|JPY"),
    "segments": (6, "保守|segment_assets|None|2031-03-31|2500000000|JPY"),
    "major_shareholders": (3, "3|架空測器従業員持株会|神奈川県架空市|450000|0.0450|None"),
    "shareholder_types": (7, "individuals_and_others|2860|4500000|0.4500|None"),
    "cross_shareholdings": (
        2,
        "架空測器株式会社|架空化学株式会社|specified|None|None|12000|30000000|取引関係の維持|False",
    ),
    "officers": (
        4,
        "渚三郎|監査役|1962-07-07|2029年6月の定時株主総会の終結の時から4年間|None|True",
    ),
    "officer_pay": (3, "社外役員|None|11000000|2|False"),
    "affiliates": (3, "株式会社架空校正|associate|東京都大田区|30000000|JPY|保守|0.350"),
    "facilities": (2, "架空測器株式会社|大阪営業所|大阪市北区|保守|40000000|JPY|70"),
    "employees": (3, "non_consolidated|None|320|21|42.3|16.1|6840000|False"),
    "diversity": (1, "架空測器株式会社|0.125|0.800|0.742|0.789|0.660|None|None"),
    "dividends": (2, "2031-06-25|None|125000000|12.50"),
    "audit_fees": (5, "2031-03-31|subsidiaries|audit|5000000|False"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", DATASETS)
def test_row_count_and_last_row(example_doc, name):
    rows = extract_dataset(example_doc, name)
    assert (len(rows), "|".join(map(str, astuple(rows[-1])[:-2]))) == EXPECTED[name]
