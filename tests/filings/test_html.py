import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy import ReadError, ReadWarning
from ufo_spacy.filings.html import Page, build_layout, parse_page, parse_pages
from ufo_spacy.filings.limits import MAX_CELLS, MAX_CHARACTERS, MAX_TABLE_DEPTH, MAX_TAGS

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def parse_html(*pages):
    return parse_pages([Page(f"p{number}", html) for number, html in enumerate(pages)])


def get_cell_texts(layout):
    return [
        [[layout.text[c.start : c.end] for c in row] for group in table.groups for row in group]
        for table in layout.tables
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>売上<b>高</b></p><div>一<br>二</div>", "売上高\n一\n二"),
        ("<p>\n  売上\n  高\n</p>", "売上高"),
        ("<p>Net\r\n  sales</p>", "Net sales"),
        ("<p>※2<sup>1</sup>345</p>", "※2 ¹ 345"),
        ("<p>&#x25b3;1&nbsp;&amp; 1 < 2</p>", "△1 & 1 < 2"),
        ("<p><ruby>灯<rt>とう</rt></ruby>台<!-- 注 --></p>", "灯台"),
        ("<p>5,480<sup>1</sup> <sup>2)</sup>377<sup>※3</sup></p>", "5,480 ¹ ²⁾377※3"),
        ("<p><![CDATA[△]]>215<![CDATA[<1 & 2>]]></p>", "△215<1 & 2>"),
        ("<p><del>100</del><ins>200</ins><s>3</s></p>", "200"),
        ("<p>米ト\u3099ル \ufa10本</p>", "米ドル \ufa10本"),
        ("<p>△<o:p></o:p>215</p>", "△215"),
        ("<title/><script/><p>本文</p></html><p>続き</p>", "本文\n続き"),
        ("<style><!-- p {margin:0} </style><p>見</p>", "見"),
    ],
)
def test_text_matches_browser(html, text):
    assert parse_html(html).text == text


def test_hidden_text_and_xbrl_header_are_excluded(case):
    assert "非表示の管理情報" not in parse_html(case("hidden-text")).text
    assert parse_html(case("ix-scale-sign")).text.startswith("区分\n")


@pytest.mark.parametrize(
    ("html", "tables"),
    [
        ("<TABLE><TR><TH>a<TD>b<TR><TD>c</TABLE>", [[["a", "b"], ["c"]]]),
        ("<table><tr><td><p><span>a<td><div>b<tr><td>c</table>", [[["a", "b"], ["c"]]]),
        ("<html:table><html:tr><html:td>a<html:br/>b</html:table>", [[["a\nb"]]]),
        ('<h:table xmlns:h="http://www.w3.org/1999/xhtml"><h:td>a</h:table>', [[["a"]]]),
        ("<table><tr><td>a</body></html><td>b</table>", [[["a", "b"]]]),
        ("<html><table><tr><td>1</html>", [[["1"]]]),
        ("<table><td>a<tr><td>b</table>", [[["a"], ["b"]]]),
        ("<table><colgroup><col><tr><td>a<td></table>", [[["a", ""]]]),
        ("<table><tfoot><tr><td>計</tfoot><tbody><tr><td>a</table>", [[["a"], ["計"]]]),
        ('<table><tr><td hidden>a<td>b<tr style="display:none"><td>c</table>', [[["b"]]]),
        ("<table><tr><td>a<table><tr><td>b</table><td>c</table>", [[["a\nb", "c"]], [["b"]]]),
    ],
)
def test_rows_and_cells_close_as_in_a_browser(html, tables):
    assert get_cell_texts(parse_html(html)) == tables


def test_unclosed_table_excludes_following_content():
    layout = parse_html("<table><tr><td>a</td></tr><p>注</p><table><tr><td>b</td></tr></table>")
    assert [(layout.text[t.start : t.end], t.parent) for t in layout.tables] == [
        ("a", None),
        ("b", None),
    ]


def test_offsets_continue_across_pages():
    layout = parse_html(
        "<h2>𠮷の章</h2>", '<p>当期の<mark data-ttre-mark-id="m"> 売上高 </mark></p>'
    )
    regions = [*layout.pages, *layout.headings, *layout.marks]
    assert [(r.name, layout.text[r.start : r.end]) for r in regions] == [
        ("p0", "𠮷の章"),
        ("p1", "当期の 売上高"),
        ("h2", "𠮷の章"),
        ("m", "売上高"),
    ]


def test_displayed_images_have_offsets():
    layout = parse_html('<p>前</p><img alt="図"><img hidden><p>後</p><svg></svg>')
    assert layout.text == "前\n後"
    assert [(i.start, i.end, i.name) for i in layout.images] == [(2, 2, "図"), (3, 3, "")]


def test_repeated_id_is_made_unique():
    layout = parse_html('<p><mark data-ttre-mark-id="m">a</mark></p>' * 2)
    assert [mark.name for mark in layout.marks] == ["m", "m#2"]


VARIANTS = {
    "crlf": lambda html: html.replace("\n", "\r\n"),
    "one line": lambda html: html.replace("\n", ""),
    "upper case": lambda html: re.sub(r"</?\w+", lambda tag: tag[0].upper(), html),
    "unclosed": lambda html: re.sub(r"</(td|tr|p)>", "", html),
    "pretty": lambda html: re.sub(r"(</?(?:td|tr|p|h\d|br)\b[^>]*>)", r"\n    \1\n      ", html),
    "tbody": lambda html: html.replace("<table>", "<table><tbody>"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_reformatting_does_not_change_layout(sample, variant):
    html = sample.read_text(encoding="utf-8")
    assert parse_html(VARIANTS[variant](html)) == parse_html(html)


PIECES = st.lists(st.sampled_from([*"売高a1 \n\u3000\xa0", "<br>", "<sub>2</sub>"]), max_size=5)


@seeded
@given(PIECES, PIECES, PIECES)
def test_mark_preserves_text_and_covers_its_content(before, inside, after):
    before, inside, after = map("".join, (before, inside, after))
    layout = parse_html(f"<p>{before}<mark>{inside}</mark>{after}</p>")
    assert layout.text == parse_html(f"<p>{before}{inside}{after}</p>").text
    (mark,) = layout.marks
    assert "".join(layout.text[mark.start : mark.end].split()) == re.sub(r"<.*?>|\s", "", inside)


@pytest.mark.parametrize(
    ("make_html", "cause"),
    [
        (lambda: "<table><tr><td>" * (MAX_TABLE_DEPTH + 1), "tables are nested more than"),
        (lambda: "<div>" * 3000 + "本文", "nested too deep"),
        (lambda: "<div hidden>" * 3000, "nested too deep"),
        (lambda: f"<p {' '.join(f'a{n}' for n in range(100_000))}>", "attributes"),
        (lambda: "<br>" * (MAX_TAGS + 1), "tags"),
        (lambda: "<table>" + "<td>" * (MAX_CELLS + 1), "cells"),
        (lambda: "<p>" + "a" * (MAX_CHARACTERS + 1), "characters"),
        (lambda: "<p>\ud800</p>", "not valid Unicode"),
    ],
)
def test_page_past_limit_is_refused(make_html, cause):
    with pytest.raises(ReadError, match=cause):
        parse_html(make_html())


def test_fragment_without_end_tags_warns():
    with pytest.warns(ReadWarning, match="ends inside a table"):
        assert get_cell_texts(parse_html("<table><tr><td>1<td>注")) == [[["1", "注"]]]


TAGS = ["table", "tr", "td", "th rowspan=2", "caption", "p", "div hidden", "sup", "del", "h2"]
MARKUP = [f"<{tag}>" for tag in TAGS] + [f"</{tag.split()[0]}>" for tag in TAGS]


@seeded
@given(st.lists(st.sampled_from([*MARKUP, "売上", "1", " ", "&amp;"]), max_size=25))
def test_streaming_and_tree_parsing_agree(pieces):
    page = Page("page", f"<html><body>{''.join(pieces)}</body></html>")
    assert parse_pages([page]) == build_layout([(page.name, parse_page(page))])
