"""The labels over a column."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "header of several rows": (
        """
        区分@2x1|国 内@1x2|海外@2x1
        東日本|西⏎日本
        売上高|11|12|13
        """,
        {"11": "売上高 = 国内 > 東日本", "12": "売上高 = 国内 > 西日本", "13": "売上高 = 海外"},
    ),
    "headers over alternating rows": (
        """
        銘柄@2x1|株式数(株)
        貸借対照表計上額(百万円)
        架空電機㈱@2x1|1,000
        25
        """,
        {"1,000": "架空電機(株) = 株式数", "25": "架空電機(株) = 貸借対照表計上額"},
    ),
    "a comparison names what it compares": (
        """
        |受注高(千円)|前期比(％)|受注残高(千円)|前期比(％)
        灯器|11|1.2|13|1.4
        """,
        {"1.2": "灯器 = 受注高 > 前期比", "1.4": "灯器 = 受注残高 > 前期比"},
    ),
    "a value that overhangs the next label": (
        "年月日|増減額|残高@1x2\n2030年5月1日|11@1x2|12",
        {"11": "2030年5月1日 = 増減額"},
    ),
    "a period over two measures in one cell": (
        "銘柄|前事業年度⏎株式数(株)⏎計上額(百万円)\n甲社|900⏎18",
        {"900": "甲社 = 前事業年度 > 株式数", "18": "甲社 = 前事業年度 > 計上額"},
    ),
    "stacked labels of a holding without units": (
        "銘柄@2x1|株式数\n貸借対照表計上額|\n甲社@2x1|900株\n18百万円|",
        {"900株": "甲社 = 株式数", "18百万円": "甲社 = 貸借対照表計上額"},
    ),
    "a value over two issues": (
        "|第1回新株予約権|第2回新株予約権\n個数|11|12\n行使の条件|在職が必要@1x2",
        {"在職が必要": "行使の条件 = 第1回新株予約権、第2回新株予約権"},
    ),
    "a value over different measures": (
        "|残高|構成比\n短期|11|12\n平均期間|4.5@1x2",
        {"4.5": "平均期間 = "},
    ),
    "a unit without its closing bracket": (
        "|売上高(百万円\n灯器|11",
        {"11": "灯器 = 売上高"},
    ),
    "a per cent sign without brackets": (
        "|平均利率%\n借入金|1.1",
        {"1.1": "借入金 = 平均利率"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
