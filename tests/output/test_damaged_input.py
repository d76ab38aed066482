"""A damaged or oversized page goes through the whole pipeline and every output."""

import random
import re

import pytest

from ufo_spacy import render
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.schema import build_columns, collect_records

WORDS = """0 △0 － 9999年12月31日 0000年1月1日 2020年2月30日 2020年13月 令和0年 第0期 前期 期首残高
    ² ① ٣ ½ 1e999 NaN 0円 前期比0％増 ( ) [ ※ (注) 〃 。 ～ 1兆兆円 1円銭 1,,2 1.2.3 (単位：)
    【】 自 至 9999.12 現在 𠮷 ㍿ &#0; &#xD800; &#x1e;"""
TAGS = """<table> </table> <tr> <td> </td> <caption> <tfoot> <mark> </mark> <h3> <br> <sup> </html>
    <td/rowspan=0> <td/colspan=30> <td/cell-id=a> <ix:nonFraction/scale=99> <div/hidden>"""
DAMAGE = ["", "9" * 5000, "0." + "0" * 400 + "1％", *WORDS.split(), *TAGS.split()]


def encode_jsonl(file_name, records):
    return FORMATS["jsonl"].encode(file_name, build_columns(file_name, records, "report"))


def damage_html(html, seed):
    rng, pieces = random.Random(seed), re.split(r"(<[^>]*>|\d+)", html)
    for _ in range(len(pieces) // 20):
        index = rng.randrange(len(pieces))
        pieces[index] = "".join(rng.choices([*DAMAGE, *[pieces[index]] * 20], k=2))
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(12))
def test_damaged_page_gives_results(nlp, sample, seed):
    body = sample.read_text("utf-8").partition("</ix:header>")[2]
    doc = nlp("<body>" + damage_html(body, seed))
    files = collect_records(doc, 100)
    for file_name, records in files.items():
        assert encode_jsonl(file_name, records).count(b"\n") == len(records)
    assert 0 < render(doc).count("<td ") <= len(files["cells"])


LONG_TEXT = "長い説明" * 5000
CELLS = "<td>1,234</td>" * 50


@pytest.mark.parametrize(
    "page",
    [
        f"<h3>{LONG_TEXT}</h3><table><tr><td>売上高</td>{CELLS}</tr></table>",
        f"<table><caption>{LONG_TEXT}</caption><tr><td>売上高</td>{CELLS}</tr></table>",
        f"<table><tr><td>{LONG_TEXT}</td>{CELLS}</tr></table>",
        f"<table><tr><td>{LONG_TEXT}</td></tr><tr><td>売上高</td>{CELLS}</tr></table>",
    ],
    ids=["heading", "caption", "row label", "sub-heading"],
)
def test_long_label_is_truncated_in_every_fact(nlp, page):
    doc = nlp(page)
    facts = doc._.ufo_facts
    assert len(facts) == 50
    assert len(encode_jsonl("facts", facts)) < 3 * len(page.encode())
    assert LONG_TEXT in doc.text
