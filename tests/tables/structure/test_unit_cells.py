"""Currencies and magnitudes in cells of their own."""

import pytest

HEADER = "名称|資本金(百万円)|所有割合(%)\n甲社|10|100\n"
# The rows after HEADER, and the value and the unit of some of their amounts.
CASES = {
    "below the amount": (
        "乙社@2x1|11|90@2x1\n千米ドル|\n丙社@2x1|12|80@2x1\n千ユーロ|",
        {"11": (11_000, "USD"), "12": (12_000, "EUR")},
    ),
    "above the amount": (
        "乙社@2x1|千米ドル|90@2x1\n11|\n丙社@2x1|ユーロ|80@2x1\n12|",
        {"11": (11_000, "USD"), "12": (12, "EUR")},
    ),
    "in rows of their own": (
        "|千米ドル|\n乙社|11|90\n|百万ウォン|\n丙社|12|80",
        {"11": (11_000, "USD"), "12": (12_000_000, "KRW")},
    ),
    "a magnitude and a currency in two cells": (
        "乙社@3x1|11|90@3x1\n百万|\nウォン|\n丙社|12米ドル|80",
        {"11": (11_000_000, "KRW"), "12米ドル": (12, "USD")},
    ),
    "below an amount with a magnitude": (
        "乙社@2x1|11百万|90@2x1\n人民元|\n丙社@2x1|12千|80@2x1\nインド⏎ルピー|",
        {"11百万": (11_000_000, "CNY"), "12千": (12_000, "INR")},
    ),
    "local currency for the rest of the column": (
        "乙社@3x1|1|90@3x1\n(千現地通貨)|\nUS$ 11|\n丙社|EUR 12|80",
        {"US$ 11": (11_000, "USD"), "EUR 12": (12_000, "EUR")},
    ),
    "a magnitude for the rest of the column": (
        "|千|\n乙社|US$ 11|90\n丙社|EUR 12|80",
        {"US$ 11": (11_000, "USD"), "EUR 12": (12_000, "EUR")},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_amount_takes_adjacent_unit(facts, name):
    rows, expected = CASES[name]
    actual = facts(HEADER + rows)
    assert {text: (actual[text].value, actual[text].unit) for text in expected} == expected
    assert (actual["10"].value, actual["10"].unit) == (10_000_000, "JPY")


def test_offset_unit_row_applies_to_numbers_on_its_left(facts):
    fact = facts("|当事業年度@1x2\n||百万円\n株式|11||")["11"]
    assert (fact.value, fact.unit) == (11_000_000, "JPY")


def test_years_and_months_in_four_cells_are_one_value(read):
    (fact,) = read("平均年齢@1x4|\n43|歳|6|か月")._.ufo_facts
    assert (float(fact.value), fact.unit) == (43.5, "歳")


def test_cell_can_hold_unit_and_opening_bracket(facts):
    actual = facts("包括利益|1,750|百万円(|13.1|％)")
    assert (actual["1,750"].value, actual["13.1"].unit) == (1_750_000_000, "ratio")


def test_magnitude_above_first_amount_scales_column(facts):
    actual = facts("名称|資本金\n甲社|百万⏎US$ 11\n乙社|EUR 12\n丙社|13千米ドル")
    assert [actual[text].value for text in ("EUR 12", "13千米ドル")] == [12_000_000, 13_000]


def test_currency_between_amounts_belongs_to_the_one_with_a_magnitude(facts):
    actual = facts("(単位：百万円)\n\n|保証額@1x3\n甲社|250|USD|2,272千")
    assert (actual["250"].unit, actual["250"].scale) == ("JPY", 6)
    assert (actual["2,272千"].unit, actual["2,272千"].scale) == ("USD", 3)


def test_stacked_units_pair_with_stacked_amounts(facts):
    actual = facts("建物⏎船舶⏎土地|灯台⏎作業船⏎巡視船⏎用地|11⏎12⏎13⏎14|千円⏎千円⏎千円⏎百万円")
    assert [fact.value for fact in actual.values()] == [11_000, 12_000, 13_000, 14_000_000]
    assert actual["13"].row_path == ("建物、船舶、土地", "巡視船")
