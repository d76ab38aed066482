"""The phrases that the rules propose, before any model filters them."""

import pytest

from ufo_spacy.pipeline.phrases import propose_phrases

TABLE = """<table><tr><td>区分</td><td>金額(百万円)</td></tr>
<tr><td>リース資産</td><td>50</td></tr><tr><td>資本金</td><td>9</td></tr>
<tr><td>2031年3月31日</td><td>7</td></tr><tr><td>当社</td><td>3</td></tr></table>"""


@pytest.fixture(scope="module")
def propose_texts(nlp):
    return lambda html: [link.text for link in propose_phrases(nlp(html))]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(1) 灯台の内訳は次のとおりです。", ["灯台の内訳"]),
        ("なお、灯台の内訳は次のとおりです。", ["灯台の内訳"]),
        ("灯台を建てました。また、その内訳は以下のとおりです。", ["その内訳"]),
        ("債権又は債務の内訳は次のとおりです。", ["債権又は債務の内訳"]),
        ("(2) 灯台の内訳(沖合を除く。)", ["灯台の内訳(沖合を除く。)"]),
        ("(4)【灯台、資本金等の推移】", []),
        ("当連結会計年度(2031年3月31日)", []),
        ("当事業年度(自 2030年4月1日 至 2031年3月31日)", []),
    ],
)
def test_line_above_a_table(propose_texts, line, expected):
    assert propose_texts(f"<p>{line}</p>{TABLE}") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(注)1 2030年6月決議の配当には、記念配当を含みます。", ["2030年6月決議の配当"]),
        ("(注) 2030年6月決議の配当には、記念配当を含みます。", ["2030年6月決議の配当"]),
        ("(*1) 「沖合」とは、離島をいいます。", ["「沖合」"]),
        ("(注) 届出書又は報告書の提出先は、本局です。", ["届出書又は報告書の提出先"]),
        ("(注) 当社は、持株会社です。", []),
        ("灯台(リース資産を除く)を、資本金で建てました。", ["資本金"]),
        ("灯台を2031年3月31日に建てました。", ["2031年3月31日"]),
    ],
)
def test_line_below_a_table(propose_texts, line, expected):
    assert propose_texts(f"{TABLE}<p>{line}</p>") == expected
