from datetime import date

import pytest

from ufo_spacy.document.cover import read_filing
from ufo_spacy.filings.layout import Layout

SUMMARY = "決算年月\n2029年6月\n2030年6月\n2031年3月\n売上高\n"
ISSUED_SHARES = "事業年度末現在\n発行数(株)\n(2031年3月31日)\n提出日現在発行数(株)\n(2031年6月25日)"
VOTES = "完全議決権株式(自己株式等)\n{}\n普通株式 1,200\n"
TREASURY = "②【自己株式等】\n所有者の氏名\n自己名義所有株式数(株)\n所有株式数の割合(％)\n{}\n計"
OWN_ROW = "(自己保有株式)\n㈱架空\n灯台工業 (注)1\n東京都架空区\n1,200\n－\n1,200\n0.1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ISSUED_SHARES, (date(2030, 4, 1), date(2031, 3, 31))),
        (SUMMARY + ISSUED_SHARES, (date(2030, 7, 1), date(2031, 3, 31))),
        (SUMMARY + "2031年3月20日現在\n2031年6月25日現在", (date(2030, 6, 21), date(2031, 3, 20))),
        (SUMMARY, (None, None)),
        (SUMMARY + ISSUED_SHARES.replace("2031", "2032"), (None, None)),
    ],
)
def test_fiscal_year_is_inferred_where_the_pages_agree(text, expected):
    filing = read_filing(Layout(text))
    assert (filing.fiscal_year_start, filing.fiscal_year_end) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (VOTES.format("") + TREASURY.format(OWN_ROW), "株式会社架空灯台工業"),
        (VOTES.format("(相互保有株式)") + TREASURY.format(OWN_ROW), None),
        (VOTES.format("") + TREASURY.format("架空電源㈱\n東京都架空区\n300"), None),
        ("架空電源株式会社（以下「当社」という。）は、", "架空電源株式会社"),
        ("甲株式会社（以下「当社」）\n乙株式会社（以下「当社」）", None),
    ],
)
def test_filer_is_inferred_where_the_pages_identify_it(text, expected):
    assert read_filing(Layout(text)).company == expected
