"""The parsers round-trip printed values, never raise, and run in linear time."""

import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy.japanese.dates import Period, find_dates, find_range
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label, parse_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.numbers import find_amounts, scale_number
from ufo_spacy.japanese.terms import find_note_markers
from ufo_spacy.japanese.time_labels import parse_time
from ufo_spacy.japanese.units import MAGNITUDES, Unit, find_unit_note, format_unit, parse_unit
from ufo_spacy.japanese.values import read_cell

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

WIDE = str.maketrans("0123456789,.", "０１２３４５６７８９，．")
YEAR = Period(datetime.date(2030, 4, 1), datetime.date(2031, 3, 31))
PIECES = """0 1 9 1,234 , . △ - ( ) [ ] ※ 注 円 銭 百万 千 億 株 % ドル US$ 年 月 日 期 第 度
    R 年度 FY 二 歳 ヶ月 t-CO2 2031年 3月 31日 0000年 1800年
    令和 元 自 至 ~ 当 前 事業年度 四半期 単位: / 〃 １ ² ① ٣"""
KANJI_GROUPS = {"兆": 12, "億": 8, "万": 4, "": 0}
TEMPLATES = ["{} 1,200", "1,200{}", "1,200({})", "千{}\n1,200", "({})\n1,200", "{}\n1,200千"]
texts = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=9).map("".join)
dates = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
nouns = st.sampled_from([("円", "JPY"), ("株", "shares"), ("米ドル", "USD"), ("名", "persons")])
magnitudes = st.sampled_from([("", 0), *MAGNITUDES.items()])


def run_parsers(text):
    read_cell(text), parse_label(text), find_unit_note(text), find_range(text)
    parse_time(text, Calendar(text, YEAR, None, 50, YEAR.end))
    return [*find_amounts(text), *find_dates(text), *find_note_markers(text)]


def format_date(date):
    return f"{date.year}年{date.month}月{date.day}日"


@seeded
@given(texts | st.text(max_size=30))
def test_offsets_are_within_any_text(text):
    assert len(to_half_width(text)) == len(text)
    assert all(0 <= match.start < match.end <= len(text) for match in run_parsers(text))


@seeded
@given(texts)
def test_value_text_is_substring_of_cell(text):
    assert all(value.text in text for value in read_cell(text).values)


@seeded
@given(st.integers(-(10**18), 10**18), st.integers(0, 3), magnitudes, nouns, st.booleans())
def test_number_round_trips(digits, decimal_count, magnitude, noun, is_wide):
    number, unit = Decimal(digits).scaleb(-decimal_count), Unit(noun[1], magnitude[1])
    text = f"{'△' * (number < 0)}{abs(number):,f}{magnitude[0]}{noun[0]}"
    text = text.translate(WIDE) if is_wide else text
    (value,) = read_cell(text).values
    (amount,) = find_amounts(f"合計は{text}でした")
    assert (value.number, value.unit) == (number, unit)
    assert (amount.value, amount.unit) == (scale_number(number, unit.scale), unit.name)
    assert "E" not in str(scale_number(number, unit.scale))


@seeded
@given(st.integers(1, 9999), st.integers(1, 9999), st.integers(1, 9999))
def test_magnitude_groups_are_summed(cho, oku, man):
    (amount,) = find_amounts(f"{cho:,}兆{oku:,}億{man:,}万円")
    assert amount.value == cho * 10**12 + oku * 10**8 + man * 10**4


@seeded
@given(magnitudes, nouns)
def test_unit_is_equal_alone_and_in_note(magnitude, noun):
    text, unit = magnitude[0] + noun[0], Unit(noun[1], magnitude[1])
    assert parse_unit(text) == unit
    assert parse_label(f"（単位：{text}）").units == (unit,)


@seeded
@given(dates, dates)
def test_dates_and_ranges_round_trip(first, second):
    start, end = sorted([first, second])
    assert read_cell(format_date(start).translate(WIDE)).values[0].date == start
    assert find_range(f"(自 {format_date(start)}\n至 {format_date(end)})") == (start, end)


@seeded
@given(st.dates(datetime.date(2019, 5, 1), datetime.date(2099, 12, 31)))
def test_era_year_converts_to_western_year(date):
    (match,) = find_dates(f"令和{date.year - 2018}年{date.month}月{date.day}日")
    assert match.date == date


@seeded
@given(texts)
def test_normalized_label_is_one_stripped_line(text):
    name = normalize_label(text)
    assert "\n" not in name and name == name.strip()


@pytest.mark.parametrize("piece", ["1", "1,", "1月", "(", "( ", "※1,", "単位", "1億", "前比", " "])
def test_long_repetitive_text_stays_text(piece):
    """At this length, a pattern that backtracks over the whole text would take minutes."""
    text = piece * 60_000 + "x"
    run_parsers(text)
    assert read_cell(text).form == "text"


@seeded
@given(
    magnitudes, st.sampled_from(["JPY", "USD", "EUR/share", "shares", "persons", "t-CO2e", "㎡"])
)
def test_formatted_unit_round_trips(magnitude, name):
    assert parse_unit(format_unit(name, magnitude[1])) == Unit(name, magnitude[1])


@seeded
@given(st.integers(1, 10**16 - 1))
def test_kanji_numerals_round_trip(number):
    def format_group(group):
        digits = zip(f"{group:04}", ["千", "百", "十", ""], strict=True)
        return "".join("〇一二三四五六七八九"[int(d)] + word for d, word in digits if d != "0")

    groups = [(number // 10**scale % 10**4, word) for word, scale in KANJI_GROUPS.items()]
    text = "".join(format_group(group) + word for group, word in groups if group)
    assert read_cell(f"金{text}円也").values[0].number == number


@seeded
@given(st.integers(-20, 3), st.sampled_from(["", "第1四半期", "中間期", "3Q"]))
def test_all_names_of_a_period_agree(offset, part):
    calendar = Calendar("", YEAR, term=50)
    names = [f"第{50 + offset}期", f"{2030 + offset}年度", f"{2031 + offset}年3月期"]
    (period,) = {parse_time(name + part, calendar).period for name in names}
    assert period.start == datetime.date(2030 + offset, 4, 1)


@seeded
@given(
    st.text("アイウエカキクサタナマラBCDFQXZ", min_size=2, max_size=6), st.sampled_from(TEMPLATES)
)
def test_number_with_unknown_text_is_never_bare(word, template):
    """A bare number would inherit the unit of its column."""
    for value in read_cell(template.format(word)).values:
        assert value.kind == "text" or value.unit or value.has_unknown_text
