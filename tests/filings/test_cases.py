"""The small hard inputs in `tests/cases`, through the default pipeline."""

from decimal import Decimal

import pytest

FACTS = {
    "rowspan-from-header": [
        ("従業員数", "灯器事業", 412, "persons"),
        ("従業員数", "保守事業", 87, "persons"),
    ],
    "malformed-span": [("売上高", "国内", 7_310_000, "JPY"), ("売上高", "海外", 2_045_000, "JPY")],
    "rowspan-past-end": [("借入金", 3_300_000, "JPY")],
    "nested-table": [("架空 一郎", "所有株式数", 58_000, "shares")],
    "hidden-text": [("売上高", 5_120_000_000, "JPY"), ("営業利益", 640_000_000, "JPY")],
    "commas-and-codes": [("売上収益", 9_870_000_000, "JPY"), ("売上原価", -6_540_000_000, "JPY")],
    "scale-outside-table": [
        ("営業利益", -215_000_000, "JPY"),
        ("営業利益", 1_480_000_000, "JPY"),
        (Decimal("-12.40"), "JPY/share"),
        (Decimal("0.412"), "ratio"),
    ],
    "ix-scale-sign": [(Decimal("0.011"), "ratio"), (-4_070_000, "JPY")],
    "chunk-keeps-context": [("第40営業所", "土地", 8_640_000, "JPY")],
}


@pytest.mark.parametrize("name", FACTS)
def test_facts(nlp, case, name):
    facts = nlp(case(name))._.ufo_facts
    actual = [{*fact.row_path, *fact.column_path, fact.value, fact.unit} for fact in facts]
    assert [fact for fact in FACTS[name] if not any(map(set(fact).issubset, actual))] == []


def test_codes_and_note_references_stay_text(nlp, case):
    facts = nlp(case("commas-and-codes"))._.ufo_facts
    assert {f.text for f in facts if f.kind != "text"}.isdisjoint(
        ["0071", "0105", "6,21", "7,12,24"]
    )


@pytest.mark.parametrize(
    ("name", "phrase", "positions"),
    [
        ("long-paragraph", "731百万円", {(1, 1)}),
        ("serialise-links", "1兆2,345億円", {(1, 2)}),
        ("serialise-links", "3,500百万円", {(2, 1), (2, 2)}),
    ],
)
def test_links(nlp, case, name, phrase, positions):
    doc = nlp(case(name))
    position_by_id = {c.cell_id: (c.row, c.col) for table in doc._.ufo_tables for c in table.cells}
    (link,) = [link for link in doc._.ufo_links if doc.text[link.start : link.end] == phrase]
    assert set(map(position_by_id.get, link.value_cells)) == positions
