"""Each of the small hard inputs in `tests/cases` gives the right facts."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

EXPECTED = json.loads((Path(__file__).parents[1] / "cases" / "expected.json").read_bytes())
LABELLED_ENTRIES = [
    pytest.param(name, entry, id=f"{name}-{index}")
    for name, entries in EXPECTED.items()
    for index, entry in enumerate(entries)
    if "labels" in entry
]
# Every fact of each input that is not text: its labels, and its value and unit.
VALUES = {
    "rowspan-from-header": {
        "従業員数 灯器事業": (412, "persons"),
        "従業員数 保守事業": (87, "persons"),
    },
    "malformed-span": {
        "灯器事業 売上高 国内": (7_310_000, "JPY"),
        "灯器事業 売上高 海外": (2_045_000, "JPY"),
    },
    "rowspan-past-end": {"借入金 金額": (3_300_000, "JPY")},
    "nested-table": {"代表取締役 架空 一郎 所有株式数": (58_000, "shares")},
    "hidden-text": {"売上高 金額": (5_120_000_000, "JPY"), "営業利益 金額": (640_000_000, "JPY")},
    "commas-and-codes": {
        "売上収益 金額": (9_870_000_000, "JPY"),
        "売上原価 金額": (-6_540_000_000, "JPY"),
    },
    "ix-scale-sign": {
        "自己資本利益率 当事業年度": (Decimal("0.011"), "ratio"),
        "経常損失(△) 当事業年度": (-4_070_000, "JPY"),
        "特別利益 当事業年度": (None, "JPY"),
    },
    "serialise-links": {
        "売上高 前連結会計年度": (1_200_000_000_000, "JPY"),
        "売上高 当連結会計年度": (1_234_567_000_000, "JPY"),
        "現金及び預金 前連結会計年度": (48_000_000_000, "JPY"),
        "現金及び預金 当連結会計年度": (44_500_000_000, "JPY"),
        "支払手形 前連結会計年度": (3_500_000_000, "JPY"),
        "支払手形 当連結会計年度": (2_100_000_000, "JPY"),
    },
}


@pytest.fixture
def get_facts(nlp, case):
    return lambda name: nlp(case(name))._.ufo_facts


def get_field(fact, key):
    field = getattr(fact, key)
    return field.isoformat() if isinstance(field, date) else field


@pytest.mark.parametrize(("name", "entry"), LABELLED_ENTRIES)
def test_expected_fact_exists(get_facts, name, entry):
    """A fact has all of `labels` and none of `without` in its paths, and the other fields."""
    expected = {key: entry[key] for key in entry.keys() - {"labels", "without"}}
    if "value" in expected:
        expected["value"] = Decimal(expected["value"])
    candidates = [
        {key: get_field(fact, key) for key in expected}
        for fact in get_facts(name)
        if (labels := "".join("".join(fact.row_path + fact.column_path).split()))
        and all(label in labels for label in entry["labels"])
        and not any(label in labels for label in entry.get("without", ()))
    ]
    assert expected in candidates


@pytest.mark.parametrize("name", VALUES)
def test_values(get_facts, name):
    actual = [
        (" ".join(fact.row_path + fact.column_path), (fact.value, fact.unit))
        for fact in get_facts(name)
        if fact.kind != "text"
    ]
    assert actual == list(VALUES[name].items())


def test_rowspan_past_end_has_one_fact(get_facts):
    assert len(get_facts("rowspan-past-end")) == 1


def test_commas_and_codes(get_facts):
    facts = get_facts("commas-and-codes")
    assert [f.text for f in facts if f.kind == "text"] == ["0071", "6,21", "0105", "7,12,24"]
    assert facts[-1].notes == ("※1", "※3")


def test_nested_table_inherits_cell_labels(get_facts):
    (fact,) = (fact for fact in get_facts("nested-table") if fact.text == "当社入社")
    assert fact.row_path == ("代表取締役", "架空 一郎", "2001年4月")
    assert fact.column_path == ("略歴",)


def test_scale_outside_table(get_facts):
    facts = get_facts("scale-outside-table")
    assert [(fact.kind, str(fact.value), fact.unit) for fact in facts] == [
        ("number", "-215000000", "JPY"),
        ("number", "1480000000", "JPY"),
        ("nil", "None", "JPY"),
        ("number", "0", "JPY"),
        ("number", "-12.40", "JPY/share"),
        ("number", "85.07", "JPY/share"),
        ("number", "0.412", "ratio"),
        ("number", "0.449", "ratio"),
    ]
    assert (facts[0].period_start, facts[0].period_end) == (date(2029, 4, 1), date(2030, 3, 31))


def test_inline_xbrl_is_joined_to_its_cell(get_facts):
    facts = get_facts("ix-scale-sign")
    assert [(fact.concept, fact.xbrl_value) for fact in facts] == [
        ("x:Roe", Decimal("0.011")),
        ("x:Ordinary", -4_070_000),
        ("x:Gain", None),
    ]
    periods = {(fact.period_start, fact.period_end) for fact in facts}
    assert periods == {(date(2030, 4, 1), date(2031, 3, 31))}


def test_chunk_keeps_context(get_facts):
    facts = get_facts("chunk-keeps-context")
    last = facts[-1]
    assert len(facts) == 80
    assert (last.section, last.row_path, last.column_path) == (
        ("主要な設備の状況",),
        ("第40営業所",),
        ("土地",),
    )
    assert (last.value, last.unit, last.period_end) == (8_640_000, "JPY", date(2031, 3, 31))


def test_long_paragraph(get_facts):
    assert (731_000_000, "JPY") in [(fact.value, fact.unit) for fact in get_facts("long-paragraph")]
