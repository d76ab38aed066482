"""Resolving labels to periods."""

from datetime import date

import pytest

from ufo_spacy.japanese.dates import Period
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.time_labels import parse_time


def parse_period(text):
    start, _, end = text.rpartition("..")
    return Period(date.fromisoformat(start) if start else None, date.fromisoformat(end))


@pytest.fixture
def calendar():
    return Calendar("", parse_period("2030-04-01..2031-03-31"), None, 50, date(2031, 6, 25))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("当連結会計年度", "2030-04-01..2031-03-31"),
        ("前事業年度", "2029-04-01..2030-03-31"),
        ("第48期", "2028-04-01..2029-03-31"),
        ("2029年3月期", "2028-04-01..2029-03-31"),
        ("2029年度", "2029-04-01..2030-03-31"),
        ("当中間連結会計期間", "2030-04-01..2030-09-30"),
        ("当第3四半期連結累計期間", "2030-04-01..2030-12-31"),
        ("当第3四半期連結会計期間", "2030-10-01..2030-12-31"),
        ("前事業年度(自平成30年1月1日至平成30年12月31日)", "2018-01-01..2018-12-31"),
        ("(2030.4.1~2031.3.31)", "2030-04-01..2031-03-31"),
        ("2030年3月31日に終了した1年間", "2029-04-01..2030-03-31"),
        ("令和13年3月31日現在", "2031-03-31"),
        ("2030年4月1日残高", "2030-03-31"),
        ("令和11年度", "2029-04-01..2030-03-31"),
        ("前年同期", "2029-04-01..2030-03-31"),
        ("2030年4月1日~9月30日", "2030-04-01..2030-09-30"),
        ("2030年10月1日~3月31日", "2030-10-01..2031-03-31"),
        ("提出日現在", "2031-06-25"),
        ("提出日の前月末現在", "2031-05-31"),
    ],
)
def test_label_resolves_to_period(calendar, label, expected):
    assert parse_time(label, calendar).period == parse_period(expected)


@pytest.mark.parametrize(
    "label",
    [
        "当期純利益",
        "前年度比",
        "2035年満期",
        "対2028年度",
        "1971年9月14日生",
        "改修(1/4期)",
        "2027年7月発行",
        "2027年度発行",
        "2028~2032年度",
    ],
)
def test_other_labels_have_no_period(calendar, label):
    assert parse_time(label, calendar).period is None


@pytest.mark.parametrize(
    ("label", "edge"),
    [("当期首残高", "opening"), ("期末残高", "closing"), ("各年4月1日時点の残高", "opening")],
)
def test_balance_label_has_edge(calendar, label, edge):
    assert parse_time(label, calendar).edge == edge


def test_text_defines_year_without_cover():
    calendar = Calendar("当事業年度(自 2030年1月1日 至 2030年12月31日)の状況")
    assert parse_time("前事業年度", calendar).period == parse_period("2029-01-01..2029-12-31")
    assert parse_time("前事業年度", Calendar("")).period is None


def test_years_before_short_year_keep_closing_date():
    calendar = Calendar("", parse_period("2030-04-01..2030-12-31"), term=50)
    assert parse_time("第49期", calendar).period == parse_period("2029-04-01..2030-03-31")


def test_summary_gives_the_term_that_the_cover_lacks():
    text = "回次\n国際会計基準\n第48期\n第49期\n第50期\n売上高\n"
    calendar = Calendar(text, parse_period("2030-04-01..2031-03-31"))
    assert parse_time("第49期", calendar).period == parse_period("2029-04-01..2030-03-31")


@pytest.mark.parametrize(
    ("filer", "start"), [("架空投資法人", "2030-04-01"), ("架空社", "2029-10-01")]
)
def test_only_a_fund_repeats_a_short_term(filer, start):
    text = f"{filer}\n2031年3月期の状況(2030年10月1日～2031年3月31日)"
    calendar = Calendar(text, parse_period("2030-04-01..2031-03-31"))
    assert parse_time("2031年3月期", calendar).period == parse_period("2030-10-01..2031-03-31")
    assert parse_time("2030年9月期", calendar).period == parse_period(f"{start}..2030-09-30")


@pytest.mark.parametrize("number", [2030, 2031])
def test_summary_shows_how_years_are_numbered(number):
    year = parse_period("2030-10-01..2031-09-30")
    calendar = Calendar(f"回次\n{number - 1}年度\n{number}年度\n売上高\n", year)
    assert parse_time(f"{number}年度", calendar).period == year


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("２０３１年度(２０３１年９月期)の概況", 2031),
        ("当連結会計年度(2031年度)", 2031),
        ("2031年度実績", 2031),
        ("2031年度の計画と2031年度目標。2031年度実績は来年に公表します。", 2030),
        ("2031年度(2032年9月期)", 2030),
    ],
)
def test_text_shows_how_years_are_numbered(text, number):
    year = parse_period("2030-10-01..2031-09-30")
    assert parse_time(f"{number}年度", Calendar(text, year)).period == year


def test_irregular_summary_keeps_the_closing_day():
    text = "回次\n第48期\n第49期\n第50期\n決算年月\n2029年6月\n2030年3月\n2031年3月\n売上高\n"
    calendar = Calendar(text, parse_period("2030-03-21..2031-03-20"))
    assert parse_time("第49期", calendar).period == parse_period("2029-06-21..2030-03-20")
