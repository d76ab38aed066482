"""The manual's examples run, and its links resolve."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture
def run_example(examples, monkeypatch):
    monkeypatch.chdir(ROOT)

    def run_page(page):
        (code,) = examples(page)
        variables = {}
        exec(code, variables)
        return variables

    return run_page


def test_the_readme_prints_what_its_comments_say(run_example, examples, capsys):
    run_example("README.md")
    expected = re.findall(r"^print.*# (.*)", examples("README.md")[0], re.M)
    assert len(expected) == 4
    assert capsys.readouterr().out.splitlines() == expected


def test_overrides_and_exclusions(run_example):
    variables = run_example("docs/components.md")
    assert variables["nlp"].get_pipe("ufo_value_ruler").min_score == 0.8
    assert variables["facts_only"].pipe_names[-1] == "ufo_fact_builder"


def test_a_user_span_is_linked(run_example):
    link = run_example("docs/components/mark_finder.md")["link"]
    assert link.text == "売上高"
    assert link.value_cells


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"
