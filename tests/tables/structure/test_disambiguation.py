"""Rows that share their labels get distinct paths."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a text to the right": (
        "名称|女性比率(%)|区分|取得率(%)\n甲社@2x1|5@2x1|総合職|11\n整備職|12",
        {"5": "甲社 = 女性比率", "12": "甲社 > 整備職 = 取得率"},
    ),
    "a comparison under each row": (
        "|第1四半期\n会員数|100\n(前年比)|11\n注文数|200\n(前年比)|12",
        {"11": "会員数 > (前年比) = 第1四半期", "12": "注文数 > (前年比) = 第1四半期"},
    ),
    "sections that only their totals name": (
        "|金額\n借入金|11\n流動負債合計|20\n借入金|12\n非流動負債合計|30",
        {"11": "流動負債 > 借入金 = 金額", "12": "非流動負債 > 借入金 = 金額"},
    ),
    "movements between balances": (
        "|金額\n2029年4月1日残高|10\n配当|11\n取引合計|20\n配当|12\n変動合計|30",
        {"12": "配当 = 金額"},
    ),
    "a recurring run of rows that do not add up": (
        """
        |平均給与
        正社員|700
        男性|720
        女性|610
        契約社員|400
        男性|430
        女性|380
        """,
        {
            "610": "正社員 > 女性 = 平均給与",
            "430": "契約社員 > 男性 = 平均給与",
            "400": "契約社員 = 平均給与",
        },
    ),
    "rows that only a price tells apart": (
        "行使価格(円)|株式数(株)\n623|1,100\n750|1,200",
        {"1,200": "750 = 株式数", "750": " = 行使価格"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
