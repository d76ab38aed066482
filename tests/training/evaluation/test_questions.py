from decimal import Decimal

import pytest

from ufo_spacy.records import Fact, Filing, Report
from ufo_spacy.training.evaluation.questions import format_value, normalize_value


@pytest.mark.parametrize(
    ("first", "second"),
    [("1,200", "1200.0"), ("0.12344", "0.1234"), ("架空　一郎", "架空一郎"), ("-0", "0")],
)
def test_equal_values_normalize_alike(first, second):
    assert normalize_value(first) == normalize_value(second)


@pytest.mark.parametrize(
    ("label", "printed", "expected"),
    [
        ("売上原価", "-5E+3", "5000"),
        ("建物、減価償却累計額", "5", "-5"),
        ("営業利益", "-5", "-5"),
        ("法人所得税費用", "-5", "5"),
    ],
)
def test_value_has_the_sign_of_xbrl(label, printed, expected):
    fact = Fact("c", "t", (), None, (), (), printed, "number", Decimal(printed))
    assert format_value(fact, f"「{label}」は？", Report(Filing(), (), ())) == expected


@pytest.mark.parametrize(("part", "expected"), [("年", "41"), ("月", "3")])
def test_years_and_months_are_separate_answers(part, expected):
    fact = Fact("c", "t", (), None, (), (), "41歳3ヶ月", "number", Decimal("41.25"))
    assert format_value(fact, f"「平均年齢（{part}）」は？", Report(Filing(), (), ())) == expected
