"""Subtotals that are printed beside their last part."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a sum and its share": (
        """
        区分|金額@1x2|構成比
        材料費||700|70.0
        経費|
        >賃借料|110
        >その他|190|300|30.0
        """,
        {"190": "経費 > その他 = 金額", "300": "経費 = 金額", "30.0": "経費 = 構成比"},
    ),
    "an asset net of its depreciation": (
        "区分|金額@1x2\n土地||700\n建物|500\n減価償却累計額|△200|300",
        {"300": "建物 = 金額", "△200": "減価償却累計額 = 金額"},
    ),
    "a number that is no sum": (
        "区分|金額@1x2\n経費|\n>賃借料|110\n>その他|190|400",
        {"400": "経費 > その他 = 金額"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
