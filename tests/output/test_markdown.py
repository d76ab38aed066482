import html
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy import find_tables
from ufo_spacy.output.markdown import to_markdown

markdown_it = pytest.importorskip("markdown_it", reason="needs markdown-it-py")
PARSER = markdown_it.MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse_texts(markdown):
    """Return the tag and the text of each block, and assert that none has inline markup."""
    tokens, texts = PARSER.parse(markdown), []
    for opening, token in pairwise(tokens):
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text"}
            texts.append((opening.tag, "".join(child.content for child in token.children)))
    return texts


def test_table_has_flat_header_unit_and_row_parents(sample_doc):
    markdown = to_markdown(find_tables(sample_doc, section="セグメント情報")[-1])
    assert markdown.startswith("企業情報 > 経理の状況 > ")
    assert "単位: 百万円\n" in markdown
    assert "| 報告セグメント / 灯器事業 | 報告セグメント / 保守事業 |" in markdown
    assert "| 売上高 > 外部顧客への売上高 | 26,415 |" in markdown


def test_report_contains_every_paragraph_and_value(sample_doc):
    texts = parse_texts(to_markdown(sample_doc))
    assert texts[0] == ("h1", "架空灯台工業株式会社 2026年3月期")
    for paragraph in sample_doc._.ufo_paragraphs:
        tags = {tag[0] for tag, text in texts if text == " ".join(paragraph.text.split())}
        assert ("h" if paragraph.is_heading else "p") in tags
    cells = "".join(text for tag, text in texts if tag == "td")
    assert all(fact.text.split()[0] in cells for fact in sample_doc._.ufo_facts)


MARKUP = [
    *"\\`*_<>|~$#&[]()!-+=:. 1a",
    "1. ",
    "1) ",
    "<b>",
    "&amp;",
    "](x)",
    "```",
    "---",
    "[a]: x",
]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_filing_text_never_becomes_markup(nlp, text):
    escaped, expected = html.escape(text), " ".join(text.split())
    doc = nlp.get_pipe("ufo_table_extractor")(
        nlp.make_doc(
            f"<p>{escaped}</p><p>本文。</p><table><tr><td>科目<td>金額<td>備考"
            f"<tr><td>売上高<td>1,000<td>{escaped}</table>"
        )
    )
    texts = parse_texts(to_markdown(doc))
    assert texts[0][1] == expected
    assert texts[-1] == ("td", expected)
