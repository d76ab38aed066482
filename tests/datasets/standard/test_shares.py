import pytest

from ufo_spacy import DatasetWarning, extract_dataset

HOLDINGS = "(5)【株式の保有状況】\n"


def test_large_holding_reports_are_ignored(extract):
    table = "氏名又は名称|住所|所有株式数(株)\n{}|東京都|300\n\n".format
    note = "(注) 大量保有報告書の内容は次のとおりです。\n\n"
    sketch = f"(6)【大株主の状況】\n\n{table('甲社')}{note}{table('乙社')}"
    assert extract("major_shareholders", sketch, "name") == ["甲社"]


def test_the_yearly_tables_of_an_older_report_are_joined(extract):
    table = "{}\n{}\n\n銘柄|株式数(株)|貸借対照表計上額(円)|保有目的\n{}|取引の維持\n\n".format
    sketch = (
        HOLDINGS
        + table("前事業年度", "特定投資株式", "㈱甲|10|500")
        + table("当事業年度", "特定投資株式", "株式会社甲|12|640")
        + table("", "みなし保有株式", "株式会社甲|3|160")
    )
    fields = ("issuer", "holding_type", "share_count", "prior_share_count")
    assert extract("cross_shareholdings", sketch, *fields) == [
        ("株式会社甲", "specified", 12, 10),
        ("株式会社甲", "deemed", 3, None),
    ]


def test_holdings_of_a_subsidiary_with_an_undisclosed_year(extract):
    sketch = f"""{HOLDINGS}① 架空電源株式会社における株式の保有状況
        特定投資株式

        銘柄@3|当事業年度|前事業年度|保有目的@3|当社の株式の保有の有無@3
        株式数(株)|株式数(株)
        貸借対照表計上額(円)|貸借対照表計上額(円)
        甲社@2|*|20|取引の維持@2|有(注)1@2
        *|700
        乙社@2|30|30|取引の維持@2|無@2
        900|800"""
    fields = ("holder", "carrying_amount", "prior_carrying_amount", "is_mutual")
    assert extract("cross_shareholdings", sketch, *fields) == [
        ("架空電源株式会社", None, 700, True),
        ("架空電源株式会社", 900, 800, False),
    ]


@pytest.mark.parametrize(
    "table",
    [
        """銘柄@2|株式数(株)@1x2|貸借対照表計上額(円)@1x2|保有目的@2
        2030年3月期|2031年3月期|2030年3月期|2031年3月期
        甲社|9|10|400|500|取引の維持""",
        """銘柄|年度|株式数(株)|貸借対照表計上額(円)|保有目的
        甲社@2|当事業年度|10|500|取引の維持@2
        前事業年度|9|400""",
    ],
)
def test_the_years_can_be_inner_columns_or_rows(extract, table):
    fields = ("share_count", "carrying_amount", "prior_share_count", "prior_carrying_amount")
    assert extract("cross_shareholdings", f"{HOLDINGS}\n{table}", *fields) == [(10, 500, 9, 400)]


def test_purposes_below_the_numbers(extract):
    sketch = f"""{HOLDINGS}
        銘柄@2|当事業年度@1x2|前事業年度@1x2|当社の株式の保有の有無@2
        株式数(株)|貸借対照表計上額(百万円)|株式数(株)|貸借対照表計上額(百万円)
        保有目的、定量的な保有効果@1x6
        ㈱甲|1,000|20|900|18|有
        取引の維持のため保有しています。@1x6
        ㈱乙|2,000|30|1,500|25|無
        取引の強化のため保有しています。@1x6"""
    assert extract("cross_shareholdings", sketch, "purpose") == [
        "取引の維持のため保有しています。",
        "取引の強化のため保有しています。",
    ]


def test_a_page_break_between_the_lines_of_a_holding(extract):
    sketch = f"""{HOLDINGS}
        銘柄@3|当事業年度|前事業年度|保有目的@3|当社の株式の保有の有無@3
        株式数(株)|株式数(株)
        貸借対照表計上額(百万円)|貸借対照表計上額(百万円)
        ㈱甲@2|1,000|900|取引維持@2|有@2
        20|18
        ㈱乙|2,000|1,500|取引強化|無

        銘柄@3|当事業年度|前事業年度|保有目的@3|当社の株式の保有の有無@3
        株式数(株)|株式数(株)
        貸借対照表計上額(百万円)|貸借対照表計上額(百万円)
        |30|25||
        ㈱丙@2|3,000|2,500|取引@2|無@2
        40|35"""
    assert extract("cross_shareholdings", sketch, "share_count", "carrying_amount") == [
        (1000, 20_000_000),
        (2000, 30_000_000),
        (3000, 40_000_000),
    ]


def test_deemed_holdings_under_a_heading_row(extract):
    sketch = f"""{HOLDINGS}
        銘柄@3|2030年度|2029年度|保有目的@3|発行者による当社株式の保有@3
        株式数(株)|株式数(株)
        貸借対照表計上額(百万円)|貸借対照表計上額(百万円)
        ㈱甲@2|1,000|900|取引維持@2|○@2
        20|18
        ㈱乙@2|※|1,500|取引@2|無@2
        ※|25
        みなし保有株式@1x5
        ㈱甲@2|500|400|議決権行使の指図@2|有@2
        10|8"""
    assert extract("cross_shareholdings", sketch, "holding_type", "is_mutual") == [
        ("specified", True),
        ("specified", False),
        ("deemed", True),
    ]


def test_a_purpose_in_a_note(extract):
    sketch = f"{HOLDINGS}\n銘柄|株式数(株)|保有目的\n甲社|10|(注)1\n\n(注)1 取引の維持のためです。"
    assert extract("cross_shareholdings", sketch, "purpose") == ["取引の維持のためです。"]


def test_a_ditto_in_words_after_a_page_break(extract):
    sketch = f"""{HOLDINGS}
        銘柄@3|当事業年度|前事業年度|保有目的@3|当社の株式の保有の有無@3
        株式数(株)|株式数(株)
        貸借対照表計上額(百万円)|貸借対照表計上額(百万円)
        ㈱甲@2|1,000|900|取引維持@4|有@2
        20|18
        ㈱乙@2|2,000|1,500|無@2
        30|25

        銘柄@3|当事業年度|前事業年度|保有目的@3|当社の株式の保有の有無@3
        株式数(株)|株式数(株)
        貸借対照表計上額(百万円)|貸借対照表計上額(百万円)
        ㈱丙@2|3,000|2,500|上記に同じ@2|無@2
        40|35"""
    assert extract("cross_shareholdings", sketch, "purpose") == ["取引維持"] * 3


MEASURES_IN_SUBROWS = """銘柄@3|当事業年度|前事業年度|保有目的@3
    株式数(株)|株式数(株)
    貸借対照表計上額(円)|貸借対照表計上額(円)"""
YEARS_IN_SUBROWS = """銘柄@3|株式数(株)|貸借対照表計上額(円)|保有目的@3
    当事業年度|当事業年度
    前事業年度|前事業年度"""


@pytest.mark.parametrize(
    "table",
    [
        f"{MEASURES_IN_SUBROWS}\n架空ホール|1,000|900|取引の\nディングス|20|18|維持",
        f"{YEARS_IN_SUBROWS}\n架空ホールディングス@2|1,000|20|取引の維持@2\n900|18",
    ],
)
def test_a_holding_in_two_grid_rows_is_one_row(extract, table):
    fields = ["issuer", "share_count", "carrying_amount"]
    fields += ["prior_share_count", "prior_carrying_amount"]
    assert extract("cross_shareholdings", f"{HOLDINGS}\n{table}", *fields) == [
        ("架空ホールディングス", 1000, 20, 900, 18)
    ]


def test_two_rows_of_values_without_year_labels_give_a_warning(read):
    sketch = f"{HOLDINGS}\n銘柄|株式数(株)|保有目的\n㈱甲@2|1,000|取引の維持@2\n900"
    with pytest.warns(DatasetWarning, match="several values"):
        rows = extract_dataset(read(sketch), "cross_shareholdings")
    assert [(row.issuer, row.share_count) for row in rows] == [("株式会社甲", None)]
