"""Headers that recur, or that an earlier table supplies."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a repeated header": (
        """
        |灯器|保守|海外
        売上高|11|12|13
        |その他|調整額|合計
        売上高|14|15|16
        """,
        {"11": "売上高 = 灯器", "15": "売上高 = 調整額"},
    ),
    "after a page break": (
        """
        |前事業年度|当事業年度
        流動資産||
        >現金|11|12

        >売掛金|13||14
        """,
        {"14": "流動資産 > 売掛金 = 当事業年度"},
    ),
    "the corner names the measure": (
        """
        取得原価|建物|土地
        取得|11|12
        """,
        {"12": "取得原価 > 取得 = 土地"},
    ),
    "the corner names the measure in brackets": (
        "(帳簿価額)|建物|土地\n取得|11|12",
        {"12": "(帳簿価額) > 取得 = 土地"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
