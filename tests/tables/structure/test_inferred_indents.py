"""Rows that add up to the row above, without an indent."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "parts with recurring names, at two levels": (
        """
        |金額
        有価証券|1,000
        満期保有目的|300
        国債|110
        社債|190
        売却可能|700
        国債|450
        社債|250
        貸出金|5,000
        """,
        {
            "110": "有価証券 > 満期保有目的 > 国債 = 金額",
            "250": "有価証券 > 売却可能 > 社債 = 金額",
            "5,000": "貸出金 = 金額",
        },
    ),
    "others among parts that add up in two columns": (
        """
        |国内|海外
        売上高|901|902
        保守費|300|500
        燃料|100|350
        その他|200|150
        宣伝費|41|42
        研究費|43|44
        """,
        {"150": "保守費 > その他 = 海外", "41": "宣伝費 = 国内"},
    ),
    "a sum in one column can be a coincidence": (
        "|金額\n灯器|300\n保守|110\nその他|190\n全社|41\n消去|42",
        {"110": "保守 = 金額"},
    ),
    "a profit is no part of the sales": (
        """
        |国内|海外
        売上高|300|500
        売上原価|100|350
        売上総利益|200|150
        その他|41|42
        税金|43|44
        配当|45|46
        """,
        {"100": "売上原価 = 国内"},
    ),
    "loans in round amounts": (
        """
        |期首|期末
        甲銀行|1,000|1,000
        乙銀行|600|600
        丙銀行|400|400
        丁銀行|70|70
        乙銀行|80|80
        """,
        {"400": "丙銀行 = 期末"},
    ),
    "a rate after an equal row": (
        """
        |前期|当期
        分配金|2,400|2,500
        利益分配金|2,400|2,500
        利益率|1.1|1.2
        年換算|2.2|2.4
        自己資本比率|40.1|40.2
        年換算|80.2|80.4
        """,
        {"1.2": "利益率 = 当期"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
