"""The company that a table is about."""

import pytest

from tests.sketches import COVER

HOLDINGS = "(5)【株式の保有状況】"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("(1)当社が非支配持分を認識している架空電機(株)の要約財務情報", "架空電機(株)"),
        ("(1)9-Lamp,Inc.", "9-Lamp,Inc."),
        (f"{HOLDINGS} 最大保有会社である当社及び次に大きい架空商事(株)について 当社", None),
        ("(1)架空銀行株式会社の貸借対照表", "架空銀行株式会社"),
        ("(1)連結子会社である株式会社あおぞら灯器の財務諸表 ①損益計算書", "株式会社あおぞら灯器"),
        ("(1)貸出金(株式会社架空銀行単体)", "株式会社架空銀行"),
        ("重要な関連会社は架空電機(株)であり、その要約財務情報は次のとおりです。", "架空電機(株)"),
        ("子会社架空飲料(株)における報酬制度は次のとおりです。", "架空飲料(株)"),
        (
            "(1)関連会社 重要な関連会社は、大手である架空飲料(株)です。"
            " 同社の要約財務情報は次のとおりです。",
            "架空飲料(株)",
        ),
        (
            "(1)関連会社 関連会社は甲(株)です。 共同支配企業は乙(株)です。"
            " 同社の要約財務情報は次のとおりです。",
            None,
        ),
        ("(1)架空灯台工業(株)の状況", None),
        ("(1)架空電機株式会社との資本提携", None),
        ("(企業結合等関係) 1.架空電機株式会社", None),
        (f"{HOLDINGS} ②架空商事における株式の保有状況 a.特定投資株式", "架空商事"),
        (f"{HOLDINGS} ②架空商事における株式の保有状況 _ ③提出会社における株式の保有状況", None),
        (
            f"{HOLDINGS} 最大保有会社である架空商事については以下のとおりです。 _ 特定投資株式",
            "架空商事",
        ),
        (f"{HOLDINGS} 最も大きい会社(最大保有会社)は架空商事(株)であります。", "架空商事(株)"),
        (f"{HOLDINGS} 最大保有会社である当社については以下のとおりです。", None),
    ],
)
def test_entity_follows_titles(read_last_table, lines, expected):
    table = read_last_table(lines, COVER)
    assert (table.entity, table.facts[0].entity) == (expected, expected)


@pytest.mark.parametrize(
    ("names", "expected"), [("架空飲料㈱", "架空飲料(株)"), ("架空飲料㈱及び架空食品㈱", None)]
)
def test_results_of_large_subsidiary_belong_to_it(facts, names, expected):
    sketch = (
        f"4【関係会社の状況】\n5 {names}については、売上高の連結売上高に占める割合が10％を"
        "超えております。\n主要な損益情報等\n\n売上高|11百万円\n総資産額|12百万円"
    )
    assert facts(sketch)["11百万円"].entity == expected


@pytest.mark.parametrize(
    ("name_block", "expected"),
    [
        ("会社名|架空鉄道株式会社\n本店の所在の場所|架空市", "架空鉄道株式会社"),
        ("会社名　架空鉄道株式会社", "架空鉄道株式会社"),
        ("会社名　架空鉄道株式会社\n会社名　架空汽船株式会社", "保証会社"),
        ("概要です。", "保証会社"),
    ],
)
def test_report_of_guarantor_is_not_the_filers(facts, name_block, expected):
    actual = facts(
        "第二部【提出会社の保証会社等の情報】\n第1【保証会社情報】\n1【保証の対象となっている社債】"
        "\n\n銘柄|券面総額\n第1回社債|11\n\n3【継続開示会社に該当しない保証会社に関する事項】"
        f"\n\n{name_block}\n\n(2)企業の概況\n当社\n\n|金額\n売上高|12"
    )
    assert (actual["11"].entity, actual["12"].entity) == (None, expected)
