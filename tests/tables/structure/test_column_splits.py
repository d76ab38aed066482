"""Wide tables that are split by columns into adjacent tables."""

from datetime import date

import pytest

FIRST_PART = """
    |前連結会計年度(百万円)@1x2
    |灯台|浮標
    売上高|11|12
    利益|13|14

    """
BODY = "\n売上高|21|22\n利益|23|24\n\n"
SECOND_PART = "|日本|合計" + BODY
PREVIOUS_YEAR_END, CURRENT_YEAR_END = date(2030, 3, 31), date(2031, 3, 31)


def test_each_second_part_inherits_period_and_unit_of_its_first_part(facts):
    previous_year = FIRST_PART + SECOND_PART
    current_year = previous_year.replace("前", "当").replace("|21", "|31")
    by_text = facts(previous_year + current_year)
    assert by_text["21"].column_path == ("前連結会計年度", "日本")
    assert (by_text["21"].value, by_text["21"].unit) == (21_000_000, "JPY")
    assert by_text["21"].period_end == PREVIOUS_YEAR_END
    assert (by_text["31"].value, by_text["31"].period_end) == (31_000_000, CURRENT_YEAR_END)


def test_third_part_inherits_through_second_part(facts):
    fact = facts(FIRST_PART + SECOND_PART + "|連結\n売上高|31\n利益|32")["31"]
    assert (fact.value, fact.period_end) == (31_000_000, PREVIOUS_YEAR_END)


def test_group_label_is_not_inherited(assert_paths):
    first_part = FIRST_PART.replace("|灯台", "|報告セグメント@1x2\n|灯台")
    assert_paths(first_part + "|調整額|合計" + BODY, {"21": "売上高 = 前連結会計年度 > 調整額"})


@pytest.mark.parametrize(
    "following",
    [
        pytest.param("|灯台|浮標" + BODY, id="same columns"),
        pytest.param("|灯台|霧笛" + BODY, id="one repeated column"),
        pytest.param("|霧笛|合計\n売上高|1|2\n利益|3|4\n\n|灯台|浮標" + BODY, id="first columns"),
        pytest.param("|霧笛|合計\n資産|21|22\n負債|23|24", id="other rows"),
        pytest.param("|当連結会計年度@1x2\n" + SECOND_PART, id="own period"),
        pytest.param("|2031年3月期|増減" + BODY, id="period in a column"),
        pytest.param("2031年3月31日|霧笛|合計" + BODY, id="date in the corner"),
        pytest.param("|計画@1x2\n" + SECOND_PART, id="own spanning label"),
        pytest.param("|霧笛(千円)|合計(千円)" + BODY, id="own unit"),
        pytest.param("(単位:千円)\n\n" + SECOND_PART, id="unit note"),
        pytest.param("当連結会計年度\n\n" + SECOND_PART, id="period line"),
        pytest.param("内訳は次のとおりです。\n\n" + SECOND_PART, id="sentence"),
    ],
)
def test_independent_table_inherits_nothing(facts, following):
    fact = facts(FIRST_PART + following)["21"]
    assert "前連結会計年度" not in fact.column_path
    assert fact.period_end != PREVIOUS_YEAR_END
    assert fact.scale != 6


def test_label_over_some_columns_is_not_inherited(assert_paths):
    first_part = "|前連結会計年度|当連結会計年度\n|灯台|灯台\n売上高|11|12\n利益|13|14\n\n"
    assert_paths(first_part + SECOND_PART, {"21": "売上高 = 日本"})


def test_part_with_two_headers_passes_on_nothing(assert_paths):
    first_part = FIRST_PART.rstrip() + FIRST_PART.replace("前", "当")
    second_part = "|日本|合計\n売上高|1|2\n利益|3|4" + BODY
    assert_paths(first_part + second_part, {"21": "売上高 = 日本"})
