"""Parsing labels."""

import pytest

from ufo_spacy.japanese.labels import normalize_label, parse_label, split_by_unit
from ufo_spacy.japanese.units import Unit

MILLIONS, RATIO = Unit("JPY", 6), Unit("ratio", -2)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("合　　計", "合計"),
        ("建物及び\n構築物", "建物及び構築物"),
        ("ＩＦＲＳ１６", "IFRS16"),
        ("ｿﾌﾄｳｪｱ", "ソフトウェア"),
        ("架空　一郎", "架空 一郎"),
        ("Kakuu\nLight Inc.", "Kakuu Light Inc."),
        ("①現金", "①現金"),
    ],
)
def test_normalize_label(text, name):
    assert normalize_label(text) == name


@pytest.mark.parametrize(
    ("text", "name", "units"),
    [
        ("売上高（百万円）", "売上高", [MILLIONS]),
        ("売上高\n百万円", "売上高", [MILLIONS]),
        ("（単位：千株、百万円）", "", [Unit("shares", 3), MILLIONS]),
        ("(単位 金額：百万円、比率：％)", "", [MILLIONS, RATIO]),
        ("(単位：億円、％以外)", "", [Unit("JPY", 8)]),
        ("(億円・四捨五入)", "", [Unit("JPY", 8)]),
        ("(百万円未満切捨て)", "", [MILLIONS]),
        ("所有株式数(株)", "所有株式数", [Unit("shares", 0)]),
        ("架空灯台(株)", "架空灯台(株)", []),
        ("会社\n名", "会社名", []),
        ("米ドル", "米ドル", []),
        ("原単位(kg-CO2)", "原単位", [Unit("kg-CO2", 0)]),
    ],
)
def test_parse_label_extracts_units(text, name, units):
    label = parse_label(text)
    assert (label.name, list(label.units)) == (name, units)


def test_parenthetical_has_name_and_unit():
    (parenthetical,) = parse_label("土地\n(面積千㎡)").parentheticals
    assert (parenthetical.name, parenthetical.unit) == ("面積", Unit("㎡", 3))


def test_split_by_unit():
    assert split_by_unit("株式数\n(株)\n計上額(円)") == ["株式数\n(株)", "計上額(円)"]
    assert split_by_unit("株式数(株)\n計上額") == []


@pytest.mark.parametrize("text", ["灯器……", "灯器(※)2,3", "灯器(注1)4,5,7"])
def test_leaders_and_note_numbers_are_not_part_of_the_name(text):
    assert parse_label(text).name == "灯器"
