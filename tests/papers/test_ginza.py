import contextlib

import pytest

import ufo_spacy
from ufo_spacy.papers.fuy.masking import mask_proper_nouns

pytest.importorskip("ja_ginza", reason="needs the ginza extra")


@pytest.fixture(scope="module")
def recipe(root, examples):
    """The variables that the code in docs/ginza.md leaves."""
    (code,) = examples("docs/ginza.md")
    variables = {}
    with contextlib.chdir(root):
        exec(code, variables)
    return variables


def test_one_doc_has_entities_parses_and_links(recipe, nlp, root):
    doc, plain = recipe["doc"], nlp(ufo_spacy.read(root / "assets/sample.html", nlp))
    assert doc.ents
    assert doc.has_annotation("DEP")
    assert any(link.value_cells for link in doc._.ufo_links)
    assert doc._.ufo_tables == plain._.ufo_tables


def test_the_segmenter_uses_bunsetsu(recipe, nlp):
    html = "<p><mark>当期における売上高（連結）</mark>が増えた。</p>"
    parsed = recipe["nlp"](ufo_spacy.from_html(html, recipe["nlp"]))
    assert parsed._.ufo_links[0].segments == ("当期", "売上高", "連結")
    assert nlp(html)._.ufo_links[0].segments == ("当期", "おける売上高", "連結")


@pytest.mark.parametrize(
    ("text", "masked"),
    [("山田太郎は東京都に住む。", "人名は地名に住む。"), ("売上高", "売上高"), ("", "")],
)
def test_masking(text, masked):
    assert mask_proper_nouns(text) == masked
