from datetime import date
from decimal import Decimal

import pytest

from ufo_spacy.filings.html import Page, parse_pages
from ufo_spacy.filings.layout import XbrlContext


def make_header(end, scenario=""):
    return f"""<ix:header><xbrli:context id="now"><xbrli:instant>{end}</xbrli:instant>{scenario}
    </xbrli:context><xbrli:unit id="eps"><xbrli:measure>iso4217:JPY</xbrli:measure>
    <xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit></ix:header>"""


def test_scale_sign_and_period(case):
    layout = parse_pages([Page("page", case("ix-scale-sign"))])
    assert [(n.concept, n.value, layout.text[n.start : n.end]) for n in layout.numbers] == [
        ("x:Roe", Decimal("0.011"), "1.1"),
        ("x:Ordinary", Decimal(-4_070_000), "4,070"),
        ("x:Gain", None, ""),
    ]
    expected = XbrlContext(date(2030, 4, 1), date(2031, 3, 31))
    assert layout.contexts["CurrentYearDuration"] == expected


@pytest.mark.parametrize(
    ("format_name", "text", "expected"),
    [
        ("numdotdecimal", "1,234.5", "1234.5"),
        ("num-dot-decimal", "１ ２３４", "1234"),
        ("numcommadecimal", "1.234,5", "1234.5"),
        ("numunitdecimal", "12円5銭", "12.05"),
        ("num-unit-decimal", "1,012円 50銭", "1012.50"),
        ("numunitdecimal", "12円", "12"),
        ("zerodash", "－", "0"),
        ("fixed-zero", "なし", "0"),
        ("numdotdecimal", "12万5", None),
    ],
)
def test_number_formats(format_name, text, expected):
    html = f'<ix:nonFraction format="ixt:{format_name}">{text}</ix:nonFraction>'
    (number,) = parse_pages([Page("page", html)]).numbers
    assert number.value == (expected and Decimal(expected))


def test_dimensions_and_units():
    scenario = """<xbrldi:explicitMember dimension="x:Axis"> x:Member </xbrldi:explicitMember>
    <xbrldi:typedMember dimension="x:RowAxis"><x:row>3</x:row></xbrldi:typedMember>"""
    layout = parse_pages([Page("page", make_header("2031-03-31", scenario))])
    assert layout.contexts["now"].dimensions == ("x:Axis=x:Member", "x:RowAxis=3")
    assert layout.units == {"eps": "JPY/shares"}


def test_context_ids_are_scoped_to_their_instance():
    number = '<ix:nonFraction contextRef="now">1</ix:nonFraction>'
    pages = [
        Page("1_jpsps070000-000.htm", make_header("2031-03-31")),
        Page("2_jpsps070000-001.htm", make_header("2031-01-15") + number),
        Page("3_jpsps070000-000.htm", number),
    ]
    layout = parse_pages(pages)
    ends = [layout.contexts[tag.context].end for tag in layout.numbers]
    assert ends == [date(2031, 1, 15), date(2031, 3, 31)]


def test_nonstandard_prefix():
    html = '<p xmlns:i="http://www.xbrl.org/2013/inlineXBRL"><i:nonFraction>5</i:nonFraction></p>'
    assert [tag.value for tag in parse_pages([Page("page", html)]).numbers] == [5]
