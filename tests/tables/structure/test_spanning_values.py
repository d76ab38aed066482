"""The row path of a value that spans rows."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "labels are listed": (
        "事業所名|建物(百万円)|従業員数(人)\n北工場|11|40@2x1\n南工場|12",
        {"40": "北工場、南工場 = 従業員数", "11": "北工場 = 建物"},
    ),
    "labels of the numbers beside them are dropped": (
        "区分|設備概要@1x2|帳簿価額(百万円)\n灯台設備@2x1|灯台数|3か所|500@2x1\n最大出力|70kW",
        {"500": "灯台設備 = 帳簿価額", "70kW": "灯台設備 > 最大出力 = 設備概要"},
    ),
    "a part is not listed": (
        "区分|人数(人)|上限(百万円)\n取締役|8|300@2x1\n(うち社外)|2",
        {"300": "取締役 = 上限"},
    ),
    "dates of a career are dropped": (
        "氏名|略歴@1x2|所有株式数(株)\n甲野 一郎@2x1|2001年4月|甲社入社|300@2x1\n"
        "2009年6月|同社取締役",
        {"300": "甲野 一郎 = 所有株式数"},
    ),
    "a value of a second list keeps its label": (
        "保証先|金額|保証先|金額\n甲社|11|丙社@2x1|13@2x1\n乙社|12",
        {"13": "丙社 = 金額"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
