"""Findings for the amounts in the prose and the totals in tables."""

from decimal import Decimal

import pytest

from ufo_spacy import MissingComponentError
from ufo_spacy.checking import check_figures

TABLES = """
第5【経理の状況】
1【連結財務諸表等】
(1)【連結財務諸表】
①【連結貸借対照表】

(単位：百万円)|前連結会計年度|当連結会計年度
流動資産||
>現金及び預金|5,210|6,480
>売掛金|3,311|3,522
>仕掛品|－|2,347
>貸倒引当金|△21|△35
>流動資産合計|8,501|12,315
固定資産||
>建物|4,100|4,050
>土地|2,000|2,000
>固定資産合計|6,100|6,050
資産合計|14,601|18,365

②【連結損益計算書】

(単位：百万円)|前連結会計年度|当連結会計年度
売上高|120,000|123,456
売上原価|90,500|91,250
売上総利益|29,500|32,206

【注記事項】
(セグメント情報等)
前連結会計年度(自 2029年4月1日 至 2030年3月31日)

(単位：百万円)|灯器事業|保守事業|計
売上高|97,200|22,800|120,000

当連結会計年度(自 2030年4月1日 至 2031年3月31日)

(単位：百万円)|灯器事業|保守事業|計
売上高|98,756|24,700|123,456
"""
DISCUSSION = (
    "第2【事業の状況】\n4【経営者による財政状態、経営成績及びキャッシュ・フローの状況の分析】"
)


@pytest.fixture(scope="module")
def check(read):
    """Return the findings of one kind for `prose` and `tables`."""

    def check_sketch(kind, prose="", tables=TABLES):
        doc = read(f"{DISCUSSION}\n{prose}\n{tables}")
        findings = [finding for finding in check_figures(doc) if finding.kind == kind]
        assert all(finding.text in doc.text[finding.start : finding.end] for finding in findings)
        return findings

    return check_sketch


@pytest.mark.parametrize(
    "prose",
    [
        "売上高は123,456百万円(前期比2.9％増)でした。",
        "売上高は1,234億円(前期比2.8％増)でした。",
        "売上高は1,235億円でした。",
        "前期の売上高は120,000百万円でした。",
        "売上高は120,000百万円から123,456百万円になりました。",
        "保守事業の売上高は24,700百万円でした。",
        "現金及び預金が1,269百万円増加しました。",
    ],
)
def test_correct_amounts_are_ok(check, prose):
    assert {finding.status for finding in check("amount", prose)} == {"ok"}


@pytest.mark.parametrize(
    ("prose", "text", "expected"),
    [
        ("売上高は128,456百万円でした。", "128,456百万円", "123456e6"),
        ("売上高は132,456百万円でした。", "132,456百万円", "123456e6"),
        ("売上高は120,000百万円でした。", "120,000百万円", "123456e6"),
        ("売上高は123,456千円でした。", "123,456千円", "123456e6"),
        ("当連結会計年度の売上高は150,789百万円でした。", "150,789百万円", "123456e6"),
        ("売上高は123,456百万円(前期比2.9％減)でした。", "2.9％", "0.0288"),
        ("売上高は123,456百万円(前期比7.5％増)でした。", "7.5％", "0.0288"),
        ("現金及び預金が1,270百万円減少しました。", "1,270百万円", "1270e6"),
        ("保守事業の売上高は31,987百万円でした。", "31,987百万円", "24700e6"),
    ],
    ids=["digit", "swap", "year", "unit", "other", "direction", "rate", "change", "segment"],
)
def test_wrong_amount_is_a_mismatch(check, prose, text, expected):
    (finding,) = [finding for finding in check("amount", prose) if finding.status != "ok"]
    assert (finding.status, finding.text) == ("mismatch", text)
    assert finding.expected == Decimal(expected)
    assert finding.cell_ids


@pytest.mark.parametrize(
    "prose",
    [
        "海外売上高は41,234百万円でした。",
        "売上高のうち、新製品の売上高は8,765百万円でした。",
        "為替の影響を除いた売上高は121,987百万円でした。",
        "売上高は150,000百万円を目標とします。",
        "2032年3月期の売上高は130,987百万円です。",
        "(1) 新規事業\n売上高は4,321百万円(前期比15.2％増)でした。",
        "受注高は7,777百万円でした。",
    ],
)
def test_unsettled_amount_is_unverified(check, prose):
    findings = check("amount", prose)
    assert {(f.status, f.expected, f.cell_ids) for f in findings} == {("unverified", None, ())}


@pytest.mark.parametrize(("word", "status"), [("減", "ok"), ("増", "mismatch")])
def test_direction_is_checked_against_a_printed_rate(check, word, status):
    tables = "\n区分|受注高(百万円)|増減率(％)\n灯器事業|4,567|△12.3"
    findings = check("amount", f"灯器事業の受注高は4,567百万円(前期比12.3％{word})でした。", tables)
    assert [finding.status for finding in findings] == ["ok", status]


def test_truncated_totals_are_ok(check):
    findings = check("total")
    assert {finding.status for finding in findings} == {"ok"}
    assert {"8,501", "18,365", "32,206", "123,456"} <= {finding.text for finding in findings}


@pytest.mark.parametrize(
    ("correct", "wrong", "total", "expected"),
    [
        ("3,522", "3,252", "12,315", "12044e6"),
        ("2,347", "2,847", "12,315", "12814e6"),
        ("14,601", "14,061", "14,061", "14601e6"),
        ("91,250", "92,150", "32,206", "31306e6"),
    ],
    ids=["part", "new part", "total", "deduction"],
)
def test_wrong_total_is_a_mismatch(check, correct, wrong, total, expected):
    findings = check("total", tables=TABLES.replace(correct, wrong))
    (finding,) = [finding for finding in findings if finding.status != "ok"]
    assert (finding.status, finding.text) == ("mismatch", total)
    assert finding.expected == Decimal(expected)


def test_total_whose_parts_no_column_shows_is_unverified(check):
    tables = "\n(単位：百万円)|前期|当期\n主な甲|1,200|1,300\n主な乙|800|900\n合計|2,500|2,900"
    assert [finding.status for finding in check("total", tables=tables)] == ["unverified"] * 2


def test_unprocessed_doc_is_refused(nlp, page):
    with pytest.raises(MissingComponentError, match="ufo_fact_builder"):
        check_figures(nlp.make_doc(page(TABLES)))
