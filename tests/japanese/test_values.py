"""Parsing the text of one cell."""

import datetime
from decimal import Decimal

import pytest

from ufo_spacy.japanese.units import Unit
from ufo_spacy.japanese.values import read_cell

YEN, SHARES = Unit("JPY", 0), Unit("shares", 0)


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1,234", "1234", None),
        ("１，２３４．５", "1234.5", None),
        ("△215", "-215", None),
        ("▲ 215", "-215", None),
        ("-215", "-215", None),
        ("(－)215", "-215", None),
        ("+3.5", "3.5", None),
        ("△0", "0", None),
        ("△0.0", "0.0", None),
        ("0.50", "0.50", None),
        ("41.2％", "41.2", Unit("ratio", -2)),
        ("12円50銭", "12.50", YEN),
        ("円 銭\n556.97", "556.97", YEN),
        ("1兆2,345億円", "12345", Unit("JPY", 8)),
        ("2億7千万円", "27", Unit("JPY", 7)),
        ("4億1千8百万円", "418", Unit("JPY", 6)),
        ("35百株", "35", Unit("shares", 2)),
        ("百万円\n80", "80", Unit("JPY", 6)),
        ("千米ドル\n117", "117", Unit("USD", 3)),
        ("US$15千", "15", Unit("USD", 3)),
        ("EUR 276", "276", Unit("EUR", 0)),
        ("2,742千インドルピー", "2742", Unit("INR", 3)),
        ("千ニュー台湾\nドル\n200", "200", Unit("TWD", 3)),
        ("691円/株", "691", Unit("JPY/share", 0)),
        ("20.3倍", "20.3", Unit("倍", 0)),
        ("千中国人民元\n48,210", "48210", Unit("CNY", 3)),
        ("U.S.$\n7,300千", "7300", Unit("USD", 3)),
        ("SGD\n16\n百万", "16", Unit("SGD", 6)),
        ("RM.250千", "250", Unit("MYR", 3)),
        ("73\n(百万\n韓国\nウォン)", "73", Unit("KRW", 6)),
        ("千南アフリカ\nランド\n109", "109", Unit("ZAR", 3)),
        ("4,511\n百万台湾\nドル", "4511", Unit("TWD", 6)),
        ("千ナイラ\n12", "12", Unit("ナイラ", 3)),
        ("0.97米ドル/株", "0.97", Unit("USD/share", 0)),
        ("35.8 万t-CO 2", "35.8", Unit("t-CO2", 4)),
        ("12ktCO₂eq", "12", Unit("t-CO2e", 3)),
        ("43 才 6 か月", "43.5", Unit("才", 0)),
        ("14年7ヵ月", "14.5833", Unit("年", 0)),
        ("三億四千五百万円", "345000000", YEN),
        ("△二〇五株", "-205", SHARES),
        ("100％（15回／15回）", "100", Unit("ratio", -2)),
        ("31%\n※技術部門のみです。", "31", Unit("ratio", -2)),
        ("1, 234", "1234", None),
        ("△0. 67 %", "-0.67", Unit("ratio", -2)),
    ],
)
def test_number_is_parsed_with_unit(text, number, unit):
    (value,) = read_cell(text).values
    assert (value.kind, value.number, value.unit) == ("number", Decimal(number), unit)
    assert value.number.is_signed() == number.startswith("-")


@pytest.mark.parametrize("text", ["－", "―", "-", "─", "ー", "―百万円", "一百万円", "(－)"])
def test_dash_is_nil(text):
    (value,) = read_cell(text).values
    assert (value.kind, value.number) == ("nil", None)


@pytest.mark.parametrize(
    "text",
    [
        *["0071", "11,22", "7,12,24", "03-1234-5678", "2024年", "レベル1", "0.4～1.2", "3 13,648"],
        *["本店ほか3店", "エネルギー", "ABC123", "資金の貸付\n役員の兼任1名", "2031年2月30日"],
        *[
            "千EUR 2,500pt",
            "2,500 PT",
            "12 ナイラ",
            "岸本　一人",
            "(注)\n3",
            "30%以上",
            "1(子会社2社)",
        ],
    ],
)
def test_codes_ranges_and_names_stay_text(text):
    (value,) = read_cell(text).values
    assert (value.kind, value.text) == ("text", text)


@pytest.mark.parametrize(
    ("text", "number", "notes"),
    [
        ("※2 345", 345, ("※2",)),
        ("※1,※3 716", 716, ("※1", "※3")),
        ("※１,２ △716", -716, ("※1", "※2")),
        ("※ 12", 12, ("※",)),
        ("※1,234", 1234, ("※",)),
        ("158(注)2", 158, ("(注)2",)),
        ("5,480 ¹", 5480, ("*1",)),
        ("5,480¹,²", 5480, ("*1", "*2")),
        ("²⁾377", 377, ("*2",)),
        ("12m²", 12, ()),
    ],
)
def test_note_markers_are_separated_from_value(text, number, notes):
    content = read_cell(text)
    assert ([value.number for value in content.values], content.notes) == ([number], notes)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,866(25)", [(1866, None), (25, "(")]),
        ("63[9]", [(63, None), (9, "[")]),
        ("313\n≪7≫", [(313, None), (7, "≪")]),
        ("(59.5)\n100", [(59.5, "("), (100, None)]),
        ("4,275\n( ― )", [(4275, None), (None, "(")]),
        ("－\n(－)", [(None, None), (None, "(")]),
        ("1,200\n△340", [(1200, None), (-340, None)]),
    ],
)
def test_cell_with_several_values(text, values):
    assert [(value.number, value.bracket) for value in read_cell(text).values] == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("普通株式 155,000株", [("普通株式", 155_000, SHARES)]),
        ("年2回", [("年", 2, Unit("回", 0))]),
        ("第84期2Q 1,200株", [("第84期2Q", 1200, SHARES)]),
        ("1株につき6,727円", [("1株につき", 6727, YEN)]),
        ("発行価格 312\n資本組入額 156", [("発行価格", 312, None), ("資本組入額", 156, None)]),
    ],
)
def test_named_values(text, values):
    assert [(value.name, value.number, value.unit) for value in read_cell(text).values] == values


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2031年３月31日", "2031-03-31"),
        ("令和元年5月1日", "2019-05-01"),
        ("昭和40年2月3日生", "1965-02-03"),
        ("2031年2月", "2031-02-28"),
        ("2031年4月1日（火）", "2031-04-01"),
        ("令和8.9.30", "2026-09-30"),
        ("H30/3/31", "2018-03-31"),
        ("平30年3月", "2018-03-31"),
        ("令和8.9", "2026-09-30"),
        ("2031．６．９", "2031-06-09"),
    ],
)
def test_date_is_parsed(text, date):
    (value,) = read_cell(text).values
    assert (value.kind, value.date) == ("date", datetime.date.fromisoformat(date))


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("(単位：百万円)", "unit"),
        ("金額：百万円", "unit"),
        ("千株", "unit"),
        ("〃", "ditto"),
        ("△", "affix"),
        ("百万円)", "affix"),
        ("※1", "notes"),
    ],
)
def test_auxiliary_cell_forms(text, form):
    assert read_cell(text).form == form


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("正社員：116.7\n契約社員等：0.0", [("正社員", "116.7"), ("契約社員等", "0.0")]),
        ("総合職：71.2\n一般職：76.1", [("総合職", "71.2"), ("一般職", "76.1")]),
        ("正規：37.5\n非正規：*（注）４", [("正規", "37.5")]),
        ("正規：37.5\n非正規：－", [("正規", "37.5"), ("非正規", "None")]),
        ("総合職：66.7\n一般職：*\n（注）４", [("総合職", "66.7")]),
        ("電話：03-1234\n内線：12", [(None, "None")]),
    ],
)
def test_lines_of_a_name_a_colon_and_a_value(text, expected):
    assert [(value.name, str(value.number)) for value in read_cell(text).values] == expected


@pytest.mark.parametrize("text", ["11回 /12回 (92%)", "11回/12回", "30円 →35円"])
def test_two_numbers_joined_by_symbol_stay_text(text):
    assert read_cell(text).form == "text"
