"""Which cells explain an amount in the prose."""

import random

import pytest

from ufo_spacy.linking.amounts.matching import AmountMatcher
from ufo_spacy.pipeline import store

STATEMENTS = """
第5【経理の状況】
1【連結財務諸表等】
(1)【連結財務諸表】
①【連結貸借対照表】

(単位：百万円)|前連結会計年度|当連結会計年度
現金及び預金|5,210|6,480
商品及び製品|1,311|1,522
仕掛品|2,014|2,347
資本金|4,321|4,321
支払手形|700|7,654
短期借入金|3,120|3,455
長期借入金|8,230|9,118
その他|1,873|2,946

②【連結損益計算書】

(単位：百万円)|前連結会計年度|当連結会計年度
売上高|120,000|123,456
営業利益|8,000|9,000
当期純利益|5,010|6,020
親会社株主に帰属する当期純利益|5,005|6,015

③【連結キャッシュ・フロー計算書】

(単位：百万円)|前連結会計年度|当連結会計年度
営業活動によるキャッシュ・フロー|7,105|8,342
投資活動によるキャッシュ・フロー|△2,480|△3,127

④【指標】

回次|前連結会計年度|当連結会計年度
自己資本利益率(％)|7.4|8.6
割引率(％)|1.5|2.1
"""


@pytest.fixture(scope="module")
def explain(read):
    """Return the match and the cell texts of each amount's best explanation, by its text."""

    def explain_prose(prose, tables=STATEMENTS):
        doc = read(f"第2【事業の状況】\n{prose}\n{tables}")
        matcher = AmountMatcher(store.get_report(doc))
        return {
            doc.text[mention.start : mention.end]: (
                best.match,
                *(fact.text for fact in best.quantity.facts),
            )
            for line in matcher.lines
            for mention in matcher.find_mentions(line)
            for best in mention.explanations[:1]
        }

    return explain_prose


@pytest.mark.parametrize(
    ("prose", "amount", "expected"),
    [
        ("売上高は1,234億56百万円でした。", "1,234億56百万円", ("exact", "123,456")),
        ("売上高は1,235億円でした。", "1,235億円", ("rounded", "123,456")),
        ("売上高は34億円増加しました。", "34億円", ("difference", "120,000", "123,456")),
        ("営業利益は12.5％増でした。", "12.5％", ("ratio", "8,000", "9,000")),
        ("売上高は1,234億円(前期比102.9％)でした。", "102.9％", ("ratio", "120,000", "123,456")),
        ("ROEは8.6％でした。", "8.6％", ("exact", "8.6")),
        ("ROEは前期比1.2ポイント改善しました。", "1.2ポイント", ("difference", "7.4", "8.6")),
        ("営業利益率は7.3％でした。", "7.3％", ("ratio", "9,000", "123,456")),
        (
            "投資活動の結果使用した資金は、前期より647百万円の支出増でした。",
            "647百万円",
            ("difference", "△2,480", "△3,127"),
        ),
        (
            "現金及び預金が1,270百万円、仕掛品が333百万円増加しました。",
            "1,270百万円",
            ("difference", "5,210", "6,480"),
        ),
        ("営業利益は9,000百万円(同112.5％)でした。", "112.5％", ("ratio", "8,000", "9,000")),
        ("営業利益は10億円増益(+12.5％)でした。", "12.5％", ("ratio", "8,000", "9,000")),
        (
            "ROEは8.6％(前期の7.4％から1.2ポイント)です。",
            "1.2ポイント",
            ("difference", "7.4", "8.6"),
        ),
        ("投資活動により31億27百万円の減少でした。", "31億27百万円", ("exact", "△3,127")),
        ("主な増加は、仕掛品333百万円です。", "333百万円", ("difference", "2,014", "2,347")),
        ("有利子負債は12,573百万円です。", "12,573百万円", ("sum", "3,455", "9,118")),
        (
            "フリー・キャッシュ・フローは5,215百万円です。",
            "5,215百万円",
            ("sum", "8,342", "△3,127"),
        ),
        (
            "棚卸資産が544百万円増加しました。",
            "544百万円",
            ("sum", "1,311", "2,014", "1,522", "2,347"),
        ),
        ("親会社株主に帰属する当期純利益は60億円でした。", "60億円", ("rounded", "6,015")),
    ],
)
def test_amount_is_explained(explain, prose, amount, expected):
    assert explain(prose)[amount] == expected


SEGMENTS = """
第5【経理の状況】
(セグメント情報等)
前連結会計年度

(単位：百万円)|風車事業|保守事業|合計
売上高|7,200|2,450|9,650
{}|850|△310|540

当連結会計年度

(単位：百万円)|風車事業|保守事業|合計
売上高|8,712|2,588|11,300
セグメント利益|1,137|358|1,495
""".format


@pytest.mark.parametrize("label", ["セグメント利益又は損失(△)", "セグメント利益(△は損失)"])
def test_profit_label_with_loss_wording_continues_its_series(explain, label):
    explanations = explain(
        "風車事業の営業利益は1,137百万円(前期比33.8％増)でした。", SEGMENTS(label)
    )
    assert explanations["33.8％"] == ("ratio", "850", "1,137")


def test_change_is_printed_in_the_row_of_its_level(explain):
    table = "\n区分|受注高(百万円)|前期比(％)\n風車|8,712|95.9\n保守|2,588|104.1\n"
    explanations = explain("風車の受注高は8,712百万円(前期比4.1％減)でした。", table)
    assert explanations["4.1％"][1:] == ("95.9",)


def test_share_is_named_after_its_amount(explain):
    prose = "風車事業の売上高は8,712百万円で、全体の77.1％を占めます。"
    assert explain(prose, SEGMENTS("セグメント利益"))["77.1％"] == ("ratio", "8,712", "11,300")


@pytest.mark.parametrize(
    "prose",
    [
        "未払金は7,654百万円でした。",
        "売上高は123,456株でした。",
        "売上高は1,236億円でした。",
        "営業利益は12.5％減でした。",
        "営業利益は90億円を目標とします。",
        "営業利益は90億円未満に抑えます。",
        "割引率が2.1％上昇した場合、債務が減ります。",
        "その他の寄付金は2,946百万円でした。",
    ],
    ids=["label", "unit", "size", "direction", "target", "bound", "sensitivity", "other"],
)
def test_equal_digits_are_insufficient(explain, prose):
    assert explain(prose) == {}


@pytest.mark.parametrize(
    ("prose", "column"),
    [("資本金は前期と同額の4,321百万円です。", "c2"), ("前期末の資本金は4,321百万円です。", "c1")],
)
def test_named_year_selects_among_equal_cells(read, prose, column):
    matcher = AmountMatcher(store.get_report(read(f"{prose}\n{STATEMENTS}")))
    (mention,) = [mention for line in matcher.lines for mention in matcher.find_mentions(line)]
    assert mention.explanations[0].cell_ids[0].endswith(column)


def test_growth_spans_the_tables_of_two_years(explain):
    tables = """(セグメント情報)
        前連結会計年度(自 2029年4月1日 至 2030年3月31日)

        (単位：百万円)|灯器事業|保守事業
        売上高|7,200|2,450

        当連結会計年度(自 2030年4月1日 至 2031年3月31日)

        (単位：百万円)|灯器事業|保守事業
        売上高|8,700|2,600"""
    assert explain("保守事業の売上高は前期比6.1％増でした。", tables) == {
        "6.1％": ("ratio", "2,450", "2,600")
    }


def test_random_prose_is_parsed_without_error(explain):
    rng = random.Random(0)
    parts = [
        "(",
        ")",
        "売上高",
        "は",
        "、",
        "。",
        "前期",
        "比",
        "増",
        "90億円",
        "0％",
        "率",
        "#",
        "同",
    ]
    prose = "\n".join("".join(rng.choices(parts, k=40)) for _ in range(100))
    assert all(amount.endswith(("円", "％")) for amount in explain(prose))


PRINTED_RATES = """
第5【経理の状況】

(単位：百万円)|前連結会計年度|当連結会計年度|増減率(％)
部品事業|30,511|28,260|△7.4
機器事業|12,000|12,888|7.4
"""


def test_printed_rate_in_the_same_row_outranks_its_operands(explain):
    explained = explain("事業利益は28,260百万円(7.4％減)でした。", PRINTED_RATES)
    assert explained["7.4％"] == ("exact", "△7.4")
