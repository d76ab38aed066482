"""Tests `affiliates`."""

from decimal import Decimal

import pytest

from ufo_spacy import DatasetWarning, extract_dataset

AFFILIATES = "4【関係会社の状況】\n\n"
HEADER = "名称|住所|資本金(円)|主要な事業の内容|議決権の所有割合(％)\n"


def test_a_relation_lasts_across_tables(extract):
    sketch = f"""{AFFILIATES}{HEADER}(親会社)⏎甲㈱|東京都|900|持株会社|被所有⏎60.0
        (連結子会社)@1x5
        乙㈱|大阪府|50|灯器|100.0

        {HEADER}電源部門@1x5
        丙㈱⏎その他3社|京都府|20|電源|70.0⏎(10.0)"""
    assert extract("affiliates", sketch, "name", "relation", "voting_ratio") == [
        ("甲株式会社", "parent", Decimal("0.6")),
        ("乙株式会社", "subsidiary", 1),
        ("丙株式会社", "subsidiary", Decimal("0.7")),
    ]


def test_the_location_decides_an_ambiguous_currency(read):
    rows = """甲社|メキシコ|千ペソ⏎5|灯器|100
        乙社|フィリピン|千ペソ⏎6|灯器|100
        丙社|架空国|千ペソ⏎7|灯器|100"""
    with pytest.warns(DatasetWarning, match="ペソ is not a known currency"):
        affiliates = extract_dataset(read(AFFILIATES + HEADER + rows), "affiliates")
    expected = [(5000, "MXN"), (6000, "PHP"), (7000, None)]
    assert [(row.capital, row.currency) for row in affiliates] == expected


def test_a_currency_apart_from_its_number(extract):
    rows = """甲社@2|ドイツ@2|8,165千|灯器@2|100@2
        ユーロ
        乙社|香港|千通貨⏎HK$ 27|灯器|間接100.0％"""
    assert extract(
        "affiliates", AFFILIATES + HEADER + rows, "capital", "currency", "voting_ratio"
    ) == [
        (8_165_000, "EUR", 1),
        (27_000, "HKD", 1),
    ]


def test_a_name_whose_numbers_start_one_line_lower_is_a_new_row(extract):
    rows = """甲㈱|東京都|100|灯器|100.0
        乙㈱@2|富山県@2|||
        50|電源|70.0"""
    expected = [("甲株式会社", 100), ("乙株式会社", 50)]
    assert extract("affiliates", AFFILIATES + HEADER + rows, "name", "capital") == expected


def test_a_remark_after_a_name_is_not_a_heading(extract):
    rows = "(連結子会社)@1x5\n甲㈱⏎(特定子会社)|東京都|100|灯器|100.0"
    expected = [("甲株式会社", "subsidiary")]
    assert extract("affiliates", AFFILIATES + HEADER + rows, "name", "relation") == expected


@pytest.mark.parametrize(
    ("location", "capital", "expected"),
    [
        ("シンガポール", "千SP$⏎12", (12_000, "SGD")),
        ("ケイマン諸島", "3百万⏎スリランカルピー", (3_000_000, "LKR")),
        ("中国", "5千⏎RMB.\\", (5000, "CNY")),
        ("米国", "(百万米ドル⏎4.5)", (4_500_000, "USD")),
        ("ベトナム", "7⏎(億越ドン)", (700_000_000, "VND")),
        ("Ulaanbaatar, Mongolia", "TG 6千", (6000, "MNT")),
        ("台湾", "千元⏎9", (9000, "TWD")),
        ("中国", "千元⏎9", (9000, "CNY")),
        ("台湾", "千US$⏎9", (9000, "USD")),
        ("イスラエル", "150⏎新シェケル", (150, "ILS")),
        ("フィリピン", "800ペソ", (800, "PHP")),
        ("米国", "USD 1.5 million", (1_500_000, "USD")),
        ("米国", "900<table><tr><td>百万USD 6</td></tr></table>", (900, "JPY")),
        ("東京都", "出資金⏎3百万円", (3_000_000, "JPY")),
        ("チェコ", "900⏎(CZK200千)", (900, "JPY")),
        ("米国", "千米ドル⏎－", (None, None)),
    ],
)
def test_capital_and_currency(extract, location, capital, expected):
    sketch = f"{AFFILIATES}{HEADER}甲社|{location}|{capital}|灯器|100"
    assert extract("affiliates", sketch, "capital", "currency") == [expected]


@pytest.mark.parametrize(
    ("capital", "message"), [("5千ドル", "USD or AUD"), ("5千豪ドル⏎6千米ドル", "several values")]
)
def test_an_ambiguous_capital_has_no_currency(read, capital, message):
    with pytest.warns(DatasetWarning, match=message):
        rows = extract_dataset(
            read(f"{AFFILIATES}{HEADER}甲社|豪州|{capital}|灯器|100"), "affiliates"
        )
    assert [row.currency for row in rows] == [None]


def test_a_unit_split_over_the_lines_of_a_row(extract):
    rows = """甲社@3|ベトナム@3|1,900|灯器@3|100@3
        百万ベト
        ナムドン
        乙㈱@2|東京都@2|100百万|電源@2|80@2
        円"""
    assert extract("affiliates", AFFILIATES + HEADER + rows, "capital", "currency") == [
        (1_900_000_000, "VND"),
        (100_000_000, "JPY"),
    ]


def test_a_unit_above_a_name_belongs_to_that_name(extract):
    rows = """||千米ドル|全社||
        甲社|米国|50|(持株会社)|100
        ||千ユーロ|灯器||
        乙社|ドイツ|20|(販売)|100"""
    assert extract("affiliates", AFFILIATES + HEADER + rows, "currency", "business") == [
        ("USD", "全社(持株会社)"),
        ("EUR", "灯器(販売)"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "甲㈱⏎(注1)4,5⏎(注2)1",
        "甲㈱⏎(子会社2社含む)",
        "甲㈱⏎他販売会社5社",
        "甲㈱(旧 乙㈱)",
        "〔灯器事業〕⏎甲㈱",
        "連結子会社⏎甲㈱",
        "1.甲㈱",
        "甲㈱他子会社2社",
        "甲㈱(注)1～3",
    ],
)
def test_a_name_loses_its_remarks(extract, name):
    sketch = f"{AFFILIATES}{HEADER}{name}|東京都|100|灯器|100"
    assert extract("affiliates", sketch, "name") == ["甲株式会社"]


def test_the_words_of_a_name_do_not_set_its_relation(extract):
    rows = """(連結子会社)@1x5
        架空ジョイントベンチャー社|タイ|100|灯器|100
        (持分法適用子会社)@1x5
        乙㈱|東京都|100|灯器|60"""
    expected = ["subsidiary", "non_consolidated_subsidiary"]
    assert extract("affiliates", AFFILIATES + HEADER + rows, "relation") == expected


@pytest.mark.parametrize(
    ("labels", "heading", "cells", "expected"),
    [
        ("所有割合|被所有割合", "持分法適用関連会社", "－|2.0", None),
        ("直接|間接", "連結子会社", "60.0|15.0", Decimal("0.75")),
        ("所有割合|被所有割合", "その他の関係会社", "1.0|25.0", Decimal("0.25")),
        ("所有割合|被所有割合", "持分法適用関連会社", "30.0|2.0", Decimal("0.3")),
        ("所有割合|被所有割合", "連結子会社", "－⏎[100.0]|－", None),
    ],
)
def test_a_ratio_in_two_columns(extract, labels, heading, cells, expected):
    sketch = f"""{AFFILIATES}名称@2|住所@2|資本金(円)@2|議決権の所有(被所有)割合(％)@1x2
        {labels}
        ({heading})@1x5
        甲㈱|東京都|100|{cells}"""
    assert extract("affiliates", sketch, "voting_ratio") == [expected]


def test_a_leading_segment_is_repeated_and_ditto_marks_are_resolved(extract):
    sketch = f"""{AFFILIATES}セグメント|会社名|住所|資本金(円)|議決権の所有割合(％)
        灯器|甲㈱|東京都港区|100|100
        |乙㈱|〃 北区|100|100
        電源事業⏎保守事業|丙㈱|〃 〃|100|100"""
    assert extract("affiliates", sketch, "business", "location") == [
        ("灯器", "東京都港区"),
        ("灯器", "東京都北区"),
        ("電源事業 保守事業", "東京都北区"),
    ]


@pytest.mark.parametrize(
    ("labels", "first", "second"),
    [
        ("名称|属性", "甲㈱|連結子会社", "乙㈱|持分法適用会社"),
        ("名称|住所", "甲㈱⏎(連結子会社)|東京都", "乙㈱(持分法適用関連会社)|東京都"),
    ],
)
def test_a_relation_beside_the_name_and_a_ratio_without_a_sign(extract, labels, first, second):
    sketch = f"{AFFILIATES}{labels}|議決権の所有割合\n{first}|100.0\n{second}|25.0"
    assert extract("affiliates", sketch, "name", "relation", "voting_ratio") == [
        ("甲株式会社", "subsidiary", 1),
        ("乙株式会社", "associate", Decimal("0.25")),
    ]


def test_lines_of_business_in_two_columns_or_lines_are_separated(extract):
    sketch = f"""{AFFILIATES}名称@2|主要な事業の内容@1x2|議決権の所有割合(％)@2
        セグメント|事業形態
        甲㈱|灯器|生産|100
        乙㈱|電源|電池の製造⏎部品の販売|100
        丙㈱|電源|電池の⏎製造・販売|100"""
    expected = ["灯器 生産", "電源 電池の製造 部品の販売", "電源 電池の製造・販売"]
    assert extract("affiliates", sketch, "business") == expected


def test_a_table_without_labels_under_a_new_heading_is_reported(read):
    sketch = f"""{AFFILIATES}(1) 連結子会社

        {HEADER}甲㈱|東京都|100|灯器|100.0

        (2) 持分法適用関連会社

        乙㈱|大阪府|50|電源|30.0"""
    with pytest.warns(DatasetWarning, match="no column labels"):
        assert len(extract_dataset(read(sketch), "affiliates")) == 1


def test_a_name_that_wraps_beside_the_indirect_ratio(extract):
    rows = """架空灯器|東京都|100|灯器の|100.0
        販売㈱|港区||販売|(20.0)"""
    expected = [("架空灯器販売株式会社", "東京都港区", 1)]
    sketch = AFFILIATES + HEADER + rows
    assert extract("affiliates", sketch, "name", "location", "voting_ratio") == expected


def test_a_last_company_whose_capital_is_the_sum_of_the_others_is_not_a_total(extract):
    sketch = """4【関係会社の状況】

        名称|資本金(百万円)|議決権の所有割合(％)
        (連結子会社)⏎甲㈱|10|100
        乙㈱|20|100
        (連結子会社)⏎架空グループ㈱|30|100"""
    assert len(extract("affiliates", sketch, "name")) == 3
