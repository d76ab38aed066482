from datetime import date

import pytest

from ufo_spacy import DatasetWarning, extract_dataset

SUMMARY = "第1【企業の概況】\n1【主要な経営指標等の推移】\n(1) 連結経営指標等\n\n"
STATEMENTS = "\n\n第5【経理の状況】\n1【連結財務諸表等】\n(1)【連結財務諸表】\n"
INCOME = f"{STATEMENTS}①【連結損益計算書】\n(単位：千円)\n\n|当連結会計年度\n"
SEGMENTS = f"{STATEMENTS}【注記事項】\n(セグメント情報等)\n"


def test_the_statement_takes_precedence_over_the_summary(extract):
    sketch = f"{SUMMARY}決算年月|2030年3月|2031年3月\n売上高(百万円)|90|95{INCOME}売上高|95,432"
    assert extract("financials", sketch, "period_end", "value") == [
        (date(2031, 3, 31), 95_432_000),
        (date(2030, 3, 31), 90_000_000),
    ]


def test_the_summary_under_the_current_standard_takes_precedence(extract):
    table = "決算年月|2031年3月\n売上高(千円)|{}\n自己資本利益率(％)|{}\n\n".format
    sketch = f"{SUMMARY}{table(99, 7.0)}国際会計基準による。\n\n{table(95, 8.0)}{INCOME}売上収益|95"
    assert list(map(float, extract("financials", sketch, "value"))) == [95_000, 0.08]


def test_expenses_are_positive_and_losses_negative(extract):
    rows = (
        "売上収益|900\n売上原価|△600\n営業損失|40\n税引前利益|100\n法人所得税費用|△30\n当期利益|70"
    )
    values = dict(extract("financials", INCOME + rows, "item", "value"))
    assert values["cost_of_sales"] == 600_000
    assert values["income_taxes"] == 30_000
    assert values["operating_income"] == -40_000


def test_segments_in_rows_with_a_table_for_each_item(extract):
    table = "{}\n(単位：円)\n\n|当連結会計年度\n灯器|{}\n電源|{}\n調整額|△5\nのれん|9\n\n".format
    sketch = SEGMENTS + table("セグメント利益", 30, 12) + table("減価償却費", 7, 8)
    assert extract("segments", sketch, "segment", "item", "value") == [
        ("灯器", "segment_profit", 30),
        ("電源", "segment_profit", 12),
    ]


def test_sales_by_region_are_not_segments(extract):
    period = "当連結会計年度(自 2030年4月1日 至 2031年3月31日)\n(単位：円)\n\n"
    sketch = f"{SEGMENTS}{period}|日本|北米|合計\n外部顧客への売上高|30|12|42"
    assert extract("segments", sketch) == []


def test_segments_that_miss_their_total_are_reported(read):
    period = "当連結会計年度(自 2030年4月1日 至 2031年3月31日)\n(単位：円)\n\n"
    doc = read(f"{SEGMENTS}{period}|灯器|電源|計\nセグメント利益|30|12|60")
    with pytest.warns(DatasetWarning, match="do not add up to the total '60'"):
        assert extract_dataset(doc, "segments") == []


def test_negated_deductions_and_liabilities_are_positive(extract):
    sketch = """①【連結貸借対照表】

        (単位：円)|当連結会計年度
        負債合計|△300

        ②【連結損益計算書】

        (単位：円)|当連結会計年度
        非支配持分控除前当期純利益|70
        非支配持分帰属損益|△5
        当社株主に帰属する当期純利益|65"""
    assert extract("financials", sketch, "value") == [300, 70, 5, 65]


def test_a_profit_measure_of_the_filers_own(extract):
    period = "当連結会計年度(自 2030年4月1日 至 2031年3月31日)\n(単位：円)\n\n"
    sketch = f"{SEGMENTS}{period}|灯器|その他|計\n財務・法人所得税前利益|30|12|42"
    assert extract("segments", sketch, "item", "value") == [
        ("segment_profit", 30),
        ("segment_profit", 12),
    ]


def test_purchases_of_property_and_similar_assets(extract):
    sketch = f"""{STATEMENTS}④【連結キャッシュ・フロー計算書】

        (単位：円)|当連結会計年度
        有形固定資産等の取得による支出|△300"""
    assert extract("financials", sketch, "item", "value") == [("purchase_of_property", -300)]
