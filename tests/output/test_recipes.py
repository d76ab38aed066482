"""Runs the code of docs/recipes.md."""

import re
import shlex
from datetime import date

import pytest

pd = pytest.importorskip("pandas", reason="needs the export extra")
MILLION = 10**6


@pytest.fixture(scope="module")
def results(examples, nlp, root, cli, tmp_path_factory):
    """The variables that the recipes set."""
    directory = tmp_path_factory.mktemp("recipes")
    (directory / "assets").symlink_to(root / "assets")
    text = (root / "docs" / "recipes.md").read_text("utf-8")
    variables = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        assert cli(*shlex.split(re.search("^ufo-spacy (.*)", text, re.M)[1])).exit_code == 0
        patch.setattr("spacy.load", lambda name: nlp)
        exec("".join(examples("docs/recipes.md")), variables)
    return variables


def test_each_recipe_has_at_most_four_lines(examples):
    assert max(len(code.splitlines()) for code in examples("docs/recipes.md")[1:]) <= 4


def test_segment_sales(results):
    sales = results["sales"]
    assert list(sales.loc["灯器事業"]) == [23_887 * MILLION, 26_415 * MILLION]
    assert sales[date(2026, 3, 31)].sum() == 48_732 * MILLION


def test_items_join_across_years_although_the_label_changed(results):
    sales = results["history"].loc["consolidated", "net_sales"]
    assert list(sales) == [11_200 * MILLION, 11_800 * MILLION, 12_600 * MILLION]


def test_shareholders_join_across_years_although_the_spelling_changed(results):
    assert results["changes"].fillna(0).T.to_dict("list") == {
        "架空信託銀行株式会社(信託口)": [1_050_000, 1_200_000],
        "岬太郎": [820_000, 820_000],
        "架空生命保険相互会社": [400_000, 0],
        "架空測器従業員持株会": [0, 450_000],
    }


def test_many_companies(results):
    mutual = results["mutual"].to_numpy().tolist()
    assert mutual == [["架空測器株式会社", "株式会社架空鉄道", 50_000, 160 * MILLION]]
    assert list(results["outside"]) == [0.5]


def test_the_cell_behind_a_number(results):
    assert results["sources"]["4,058百万円"].value == 4058 * MILLION
