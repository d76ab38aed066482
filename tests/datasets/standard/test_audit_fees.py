from datetime import date

import pytest

FEES = "(3)【監査の状況】\n④ 監査報酬の内容等\n"
TABLE = "区分@2|当連結会計年度\n監査証明業務に基づく報酬(円)\n提出会社|{}\n\n".format


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("b. 監査公認会計士等と同一のネットワークに対する報酬(a.を除く)", [(4, True)]),
        ("イ)監査公認会計士等と同一のネットワークに対する報酬\n(ア)を除く)", [(4, True)]),
        ("b. 架空グループに対する報酬(a.を除く)", [(4, True)]),
        ("c. その他重要な報酬の内容\n同一のネットワークに属する法人への報酬です。", [(4, True)]),
        ("b. 架空グループに対する報酬", [(4, True)]),
        ("b. 同一のネットワークに対する\n報酬(a.を除く)の内容", [(4, True)]),
        ("b. 同一のネットワークに対する報酬\n(監査人に対する報酬の内容を除く)", [(4, True)]),
        ("b. 同一のネットワーク(aを除いております)に対する報酬", [(4, True)]),
        ("同一のネットワーク以外の監査法人に支払った報酬は次のとおりです。", []),
        ("c. その他の重要な監査証明業務に基づく報酬の内容", []),
    ],
)
def test_the_payee_comes_from_the_nearest_introduction(extract, title, expected):
    sketch = f"{FEES}a. 監査公認会計士等に対する報酬\n\n{TABLE(30)}{title}\n\n{TABLE(4)}"
    assert extract("audit_fees", sketch, "amount", "is_network_firm") == [(30, False), *expected]


def test_a_table_without_payers_is_the_filers(extract):
    sketch = f"""{FEES}a. 監査公認会計士等に対する報酬

        前事業年度@1x2|当事業年度@1x2
        監査証明業務に基づく報酬(千円)|非監査業務に基づく報酬(千円)|監査証明業務に基づく報酬(千円)|非監査業務に基づく報酬(千円)
        30,000|－|31,000|500"""
    assert extract("audit_fees", sketch, "period_end", "payer", "service", "amount") == [
        (date(2030, 3, 31), "filer", "audit", 30_000_000),
        (date(2031, 3, 31), "filer", "audit", 31_000_000),
        (date(2031, 3, 31), "filer", "non_audit", 500_000),
    ]


def test_one_table_can_hold_both_payees(extract):
    sketch = f"""{FEES}監査公認会計士等及びそのネットワークファームに対する報酬
        (単位：百万円)

        @2x2|当連結会計年度@1x2
        監査証明業務|非監査業務
        監査公認会計士等@2|提出会社|30|1
        連結子会社|10|－
        同一のネットワーク@2|提出会社|－|3
        連結子会社|5|2
        合計@1x2|45|6"""
    assert extract("audit_fees", sketch, "is_network_firm") == [False] * 3 + [True] * 3


@pytest.mark.parametrize("text", ["30(5)", "(注1)30", "(※2) 30", "30\n(うち海外)|(5)"])
def test_parts_and_note_markers_beside_a_fee(extract, text):
    assert extract("audit_fees", FEES + "\n" + TABLE(text), "amount") == [30]


def test_services_with_other_names(extract):
    sketch = f"""{FEES}
        区分@2|当連結会計年度(円)@1x4
        監査業務|監査関連業務|税務業務|その他の業務
        提出会社|30|1|2|3"""
    assert extract("audit_fees", sketch, "service") == ["audit"] + ["non_audit"] * 3
