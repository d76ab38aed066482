"""Checks docs/datasets.md against the code."""

import re
from datetime import date

from ufo_spacy.datasets import DATASETS
from ufo_spacy.japanese.items import ITEMS


def test_the_examples_run(examples, root, monkeypatch, nlp, capsys):
    monkeypatch.chdir(root)
    monkeypatch.setattr("spacy.load", lambda name: nlp)
    blocks, variables = examples("docs/datasets.md"), {}
    exec("".join(blocks), variables)
    assert f"# {capsys.readouterr().out}" in blocks[0]
    assert [(row.scope, row.period_end, row.tonnes) for row in variables["emissions"]] == [
        (1, date(2030, 3, 31), 1250),
        (1, date(2031, 3, 31), 1180),
        (2, date(2030, 3, 31), 4300),
        (2, date(2031, 3, 31), 3920),
    ]


def test_every_field_and_item_is_listed(root):
    text = (root / "docs" / "datasets.md").read_text("utf-8")
    for name, dataset in DATASETS.items():
        fields = re.search(rf"^\| `{name}` \|.*\| (.*) \|$", text, re.MULTILINE)[1]
        assert re.findall(r"\w+", fields) == list(dataset.fields)
    assert [name for name in ITEMS if f"`{name}`" not in text] == []
