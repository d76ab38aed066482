from datetime import date

import pytest

from ufo_spacy.document.cover import build_calendar, read_filing
from ufo_spacy.filings.layout import Layout
from ufo_spacy.records import Filing

RULES = "「連結財務諸表の用語、様式及び作成方法に関する規則」（以下「規則」という。）"


def make_report(
    title="有価証券報告書", period="【事業年度】第9期(自 2030年4月1日 至 2031年3月31日)"
):
    return (
        f"【提出書類】\n{title}\n【提出日】\n令和13年６月24日\n{period}\n【会社名】\n架空株式会社\n"
    )


def make_release(title, period):
    company = "上 場 会 社 名\n架空株式会社\n上場取引所\n東\nコ ー ド 番 号\n000A"
    return f"{title}\n2030年10月７日\n{company}\n１．連結業績（{period}）"


def format_periods(filing):
    dates = (filing.fiscal_year_start, filing.fiscal_year_end, filing.period_end)
    return " ".join(map(str, dates))


def test_annual_report_fields():
    start, end = date(2030, 4, 1), date(2031, 3, 31)
    text = f"{make_report()}第５【経理の状況】\n{RULES}に基づいて作成しています。"
    assert read_filing(Layout(text)) == Filing(
        company="架空株式会社",
        fiscal_year_start=start,
        fiscal_year_end=end,
        filing_date=date(2031, 6, 24),
        document_type="annual_report",
        accounting_standard="Japan GAAP",
        is_amendment=False,
        period_start=start,
        period_end=end,
    )


def test_release_fields():
    title = "2031年２月期\n第２四半期決算短信〔ＩＦＲＳ〕(連結)"
    assert read_filing(Layout(make_release(title, "2030年2月21日～2030年8月20日"))) == Filing(
        company="架空株式会社",
        fiscal_year_start=date(2030, 2, 21),
        fiscal_year_end=date(2031, 2, 20),
        securities_code="000A",
        filing_date=date(2030, 10, 7),
        document_type="earnings_release",
        accounting_standard="IFRS",
        is_amendment=False,
        period_start=date(2030, 2, 21),
        period_end=date(2030, 8, 20),
    )


@pytest.mark.parametrize(
    ("text", "document_type", "periods"),
    [
        (
            make_report(
                "四半期報告書",
                "【四半期会計期間】第9期第3四半期(自 2030年4月21日 至 2030年7月20日)",
            ),
            "quarterly_report",
            "2029-10-21 2030-10-20 2030-07-20",
        ),
        (
            make_report("半期報告書", "【中間会計期間】第9期中(自 2030年4月1日 至 2030年9月30日)"),
            "half_year_report",
            "2030-04-01 2031-03-31 2030-09-30",
        ),
        (
            make_report(period="【計算期間】第9期\n(自 2030年7月1日\n至 2030年12月31日)"),
            "annual_report",
            "2030-07-01 2030-12-31 2030-12-31",
        ),
        (
            make_release("2030年８月期 決算短信（ＲＥＩＴ）", "2030年3月1日～2030年8月31日"),
            "earnings_release",
            "2030-03-01 2030-08-31 2030-08-31",
        ),
        (
            make_release("2031年3月期 業績予想の修正に関するお知らせ", "通期"),
            "forecast_revision",
            "2030-04-01 2031-03-31 None",
        ),
    ],
)
def test_document_type_and_periods(text, document_type, periods):
    filing = read_filing(Layout(text))
    assert (filing.document_type, format_periods(filing)) == (document_type, periods)


@pytest.mark.parametrize(
    ("basis", "expected"),
    [
        ("の規定により、国際会計基準に準拠して作成しています。", "IFRS"),
        ("の規定により、米国の会計基準に基づいて作\n成しています。", "US GAAP"),
        ("に基づいて作成しています。翌期からIFRSを適用します。", "Japan GAAP"),
    ],
)
def test_accounting_standard_from_text(basis, expected):
    assert read_filing(Layout(f"【経理の状況】{RULES}{basis}")).accounting_standard == expected


def test_header_takes_precedence_over_inferred_year():
    header = {
        "CurrentFiscalYearStartDateDEI": "2030-04-01",
        "CurrentFiscalYearEndDateDEI": "2030-12-31",
        "CurrentPeriodEndDateDEI": "2030-09-30",
        "SecurityCodeDEI": "00010",
        "AmendmentFlagDEI": "true",
    }
    text = make_report("半期報告書", "【中間会計期間】第9期中(自 2030年4月1日 至 2030年9月30日)")
    filing = read_filing(Layout(text, hidden_facts=header))
    assert format_periods(filing) == "2030-04-01 2030-12-31 2030-09-30"
    assert (filing.securities_code, filing.is_amendment) == ("0001", True)


def test_amendment_has_its_own_filing_date():
    layout = Layout(make_report("有価証券報告書（2031年7月2日付け訂正報告書の添付）"))
    filing = read_filing(layout)
    assert (filing.is_amendment, filing.filing_date) == (True, date(2031, 7, 2))
    assert build_calendar(layout).get_year(0).end == date(2031, 3, 31)


@pytest.mark.parametrize(
    "text", ["", "詳細は2031年3月期の決算短信をご覧ください。", "2031年13月期 決算短信"]
)
def test_text_without_cover_has_no_periods(text):
    assert format_periods(read_filing(Layout(text))) == "None None None"


def test_summary_has_periods_without_term_on_cover(nlp):
    cover = make_report(period="【事業年度】自 2030年4月1日 至 2031年3月31日").replace("\n", "<br>")
    doc = nlp(
        f"""<p>{cover}</p><h3>１【主要な経営指標等の推移】</h3><table>
        <tr><td colspan=2>回次<td>第8期<td>第9期<tr><td colspan=2>決算年月<td>2030年3月<td>2031年3月
        <tr><td>売上高<td>(百万円)<td>5,210<td>5,480</table>"""
    )
    assert [(f.period_start, f.period_end) for f in doc._.ufo_facts if f.kind == "number"] == [
        (date(2029, 4, 1), date(2030, 3, 31)),
        (date(2030, 4, 1), date(2031, 3, 31)),
    ]


def test_previous_year_comes_from_header():
    header = {
        "PreviousFiscalYearStartDateDEI": "2029-07-01",
        "PreviousFiscalYearEndDateDEI": "2030-03-31",
    }
    calendar = build_calendar(Layout(make_report(), hidden_facts=header))
    assert calendar.get_year(-1) == (date(2029, 7, 1), date(2030, 3, 31))
