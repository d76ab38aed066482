import pytest

from ufo_spacy import ReadError
from ufo_spacy.filings.html import Page, parse_pages
from ufo_spacy.filings.limits import MAX_STYLE_CHARACTERS


def parse_html(html):
    return parse_pages([Page("page", html)])


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("DISPLAY : none", "13"),
        ("/* a */ display:none", "13"),
        ("/* display:none */", "123"),
        ("display:none; display:inline", "123"),
        ("display:none !important; display:inline", "13"),
        ("mso-display:none", "123"),
        ("display:block", "1\n2\n3"),
        ("display:inline-block", "123"),
        ("visibility:hidden", "13"),
        ("opacity:0", "13"),
        ("opacity:0.5", "123"),
        ("text-decoration:underline line-through", "13"),
        ("vertical-align:super", "1 ² 3"),
    ],
)
@pytest.mark.parametrize(
    "template",
    ['<p>1<span style="{}">2</span>3', '<style>.a {{{}}}</style><p>1<span class="a">2</span>3'],
    ids=["attribute", "style sheet"],
)
def test_declarations(template, css, expected):
    assert parse_html(template.format(css)).text == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<p hidden>1</p><p hidden style="display:block">2</p>', "2"),
        ("<style>body {display:none}</style><body>1</body>", "1"),
        ('<div style="display:inline">△</div>215', "△215"),
        ('<p style="visibility:hidden">1<b style="visibility:visible">2</b>3</p>4', "2\n4"),
        ('<style media="print">b {display:none}</style><b>△</b>215', "△215"),
        ('<style>b {display:none}</style><b style="display:inline">△</b>215', "△215"),
        ('<style>b {display:none!important}</style><b style="display:inline">1</b>2', "2"),
        ('<style>b::before {content:"△"} b::after {content:"円"}</style><b>215</b>', "△215円"),
    ],
)
def test_cascade_with_attributes(html, expected):
    assert parse_html(html).text == expected


@pytest.mark.parametrize(
    ("css", "is_hidden"),
    [
        (".other, .sign {display:none}", True),
        ("/* a comment */ .sign {display:none}", True),
        ("/* .sign {display:none} */", False),
        ("<!-- .sign {display:none} -->", True),
        ("/*<![CDATA[*/ p > .sign {display:none} /*]]>*/", True),
        ("div .sign {display:none}", False),
        (".sign {display:none} .sign {display:inline}", False),
        ("#minus {display:inline} .sign {display:none}", False),
        ("p span.sign {display:none} .sign {display:inline}", True),
        (".sign:hover {display:none}", False),
        (".sign::after {display:none}", False),
        (".sign:unknown(1) {display:none}", False),
        ("@media print {.sign {display:none}}", False),
        ("@media not print {.sign {display:none}}", True),
        ("@media print, screen {.sign {display:none}}", True),
        ("@media screen and (max-width:600px) {.sign {display:none}}", False),
        ("@media only screen and (min-width:40em) {.sign {display:none}}", True),
    ],
)
def test_style_sheet_rules(css, is_hidden):
    html = f'<style>{css}</style><p><span class="a sign" id="minus">△</span>215</p>'
    assert parse_html(html).text == ("215" if is_hidden else "△215")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('<td style="padding-left:12px"><p style="margin-left:2em; text-indent:-9pt">a', 18),
        ('<td><p style="margin:0 0 0 9pt">\u3000a', 18),
        ('<td><p style="margin-left:9pt; margin:0">a', 0),
        ('<td><p style="margin-left:9pt"> </p><p>a</p><p style="margin-left:9pt">b', 0),
    ],
)
def test_indent_of_first_line(cell, expected):
    (table,) = parse_html(f'<table style="margin-left:50pt"><tr>{cell}</table>').tables
    assert table.groups[0][0][0].indent == expected


@pytest.mark.parametrize(
    ("css", "cause"),
    [
        (" " * (MAX_STYLE_CHARACTERS + 1), "characters"),
        ("b {display:none}" * 1001, "selector tests"),
        ("@media all {" * 2000 + "b {display:none}", "nested too deep"),
    ],
    ids=["length", "selectors", "depth"],
)
def test_style_sheet_past_limit_is_refused(css, cause):
    with pytest.raises(ReadError, match=cause):
        parse_html(f"<style>{css}</style>" + "<b></b>" * 20_000)
