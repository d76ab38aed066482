import random

import pytest
import spacy

from ufo_spacy.papers.fuy.corpus import collect_candidates, make_pair_corpus
from ufo_spacy.training.corpora.readers import read_docs
from ufo_spacy.training.evaluation.tasks import TASKS, run_task, summarize_outcomes

MODEL = "components.ufo_name_linker.model"
SCOPE = "components.ufo_name_linker.tables.scope"
FALLBACK = "components.ufo_name_linker.cells.fallback"
RULE = "components.ufo_value_ruler.cells.rule"
GRID = [
    ["科目", "甲", "乙", "丙"],
    ["資産", "1,200百万円", "△", "7"],
    ["負債", "1", "2", "3"],
    ["資本", "4", "5", "未定"],
]
EDGE = "r0c0 r0c1 r0c2 r0c3 r1c0 r2c0 r3c0"


@pytest.fixture
def rules(root):
    """The config without its model, so that every candidate is taken."""

    def load_pipeline(overrides):
        config = spacy.util.load_config(root / "configs" / "fuy_ttre.cfg", overrides=overrides)
        config["components"]["ufo_name_linker"]["model"] = None
        return spacy.util.load_model_from_config(config, auto_fill=True)

    return load_pipeline


def make_block(html):
    return f'<ix:nonNumeric name="Block">{html}</ix:nonNumeric>'


def make_mark(text):
    return f"<p><mark>{text}</mark></p>"


@pytest.mark.parametrize(
    ("phrase", "fallback", "names"),
    [
        ("何か", "cell", EDGE),
        ("未定", "cell", f"{EDGE} r3c3"),
        ("何か", "phrase", EDGE),
        ("負 債", "phrase", "r2c0"),
        ("未定", "never", "r3c3"),
        ("何か", "never", ""),
    ],
)
def test_an_exact_match_or_else_the_filtered_cells(rules, table, phrase, fallback, names):
    (link,) = rules({FALLBACK: fallback})(
        f"<div>{make_block(table(GRID) + make_mark(phrase))}</div>"
    )._.ufo_links
    assert " ".join(link.name_cells) == names


@pytest.mark.parametrize(
    ("scope", "expected"), [("block", ["c", "bc", ""]), ("chapter", ["bcd"] * 3)]
)
def test_search_scope(rules, table, scope, expected):
    a, b, c, d = (table(GRID, name) for name in "abcd")
    nested = make_block(b + make_block(c + make_mark("負債")) + make_mark("負債"))
    html = (
        f"<h2>第１【企業の概況】</h2>{a}<h2>第２【事業の状況】</h2>{nested}{make_mark('負債')}{d}"
    )
    links = rules({SCOPE: scope, FALLBACK: "never"})(html)._.ufo_links
    assert ["".join(name[0] for name in link.name_cells) for link in links] == expected


@pytest.mark.parametrize(
    ("names", "rule", "values"),
    [
        ("r1c0", 1, "r1c1 r1c2"),
        ("r1c0", 2, "r1c1 r1c2"),
        ("r0c1 r2c0", 1, "r1c1 r2c1 r2c2"),
        ("r0c1 r2c0", 2, "r2c1"),
        ("r1c1 r1c2", 2, "r2c1 r2c2"),
        ("r1c1 r2c1", 2, "r1c2 r2c2"),
        ("r0c0", 1, ""),
    ],
)
def test_value_rules(rules, table, names, rule, values):
    grid = [["名" if f"r{r}c{c}" in names else "1" for c in range(3)] for r in range(3)]
    (link,) = rules({SCOPE: "chapter", RULE: rule, FALLBACK: "never"})(
        table(grid) + make_mark("名")
    )._.ufo_links
    assert (" ".join(link.name_cells), " ".join(link.value_cells)) == (names, values)


@pytest.mark.parametrize("scope", ["block", "chapter"])
@pytest.mark.parametrize("html", ["<p></p>", make_mark("名"), f"<table></table>{make_mark('')}"])
def test_pages_with_nothing_to_link(rules, scope, html):
    assert not any(link.name_cells for link in rules({SCOPE: scope})(html)._.ufo_links)


# Each page has one mark, 7 cells that can be a Name,
# and a table of one such cell outside its block. Two companies have a chapter 1.
@pytest.mark.parametrize(("method", "pair_count"), [(1, 21), (2, 24), (3, 40)])
def test_training_pairs(corpus, method, pair_count):
    marks = collect_candidates(read_docs(corpus), method)
    pairs = [pair for mark in marks for pair in mark.sample_pairs(1.0, random.Random(0))]
    assert len(pairs) == pair_count
    assert [pair[:2] for pair in pairs if pair.is_name] == [("本業のもうけ", "営業利益")] * 3


def test_sampling_keeps_every_name(corpus):
    (example,) = make_pair_corpus(corpus, negatives=1e-9)(spacy.blank("xx"))
    assert [bool(link.name_cells) for link in example.reference._.ufo_links] == [True] * 3


def test_each_pass_draws_other_negatives(corpus):
    read, nlp = make_pair_corpus(corpus, negatives=0.5), spacy.blank("xx")
    passes = [next(read(nlp)).reference._.ufo_tables for _ in range(2)]
    first, second = (sorted(table.cells[0].text for table in tables) for tables in passes)
    assert first != second


@pytest.mark.parametrize(
    "overrides",
    [
        {"corpora.train.method": 1, RULE: 1},
        {"corpora.train.method": 3, "training.max_epochs": -1, SCOPE: "chapter"},
        {"vars.per_chapter": True},
        {f"{MODEL}.mask": True},
        {f"{MODEL}.bfloat16": True, FALLBACK: "phrase"},
    ],
)
def test_each_variant_trains_saves_and_loads(train_config, checkpoints, page, overrides):
    if f"{MODEL}.mask" in overrides:
        pytest.importorskip("ja_ginza", reason="needs the ginza extra")
    always = {"training.max_steps": 3, "components.ufo_name_linker.threshold": 0.0}
    nlp, loaded = train_config("fuy_ttre.cfg", checkpoints / "bert", {**always, **overrides})
    (link,) = nlp(page)._.ufo_links
    assert 0 < link.score < 1
    assert list(loaded(page)._.ufo_links) == [link]


@pytest.mark.parametrize("per_chapter", [False, True])
def test_it_learns_and_is_scored_by_chapter(train_config, checkpoints, corpus, page, per_chapter):
    overrides = {"training.max_epochs": 40, "training.optimizer.learn_rate": 0.01}
    overrides["vars.per_chapter"] = per_chapter
    _, nlp = train_config("fuy_ttre.cfg", checkpoints / "bert", overrides)
    task = TASKS["ttre"]
    chapters = summarize_outcomes(task, run_task(task, nlp, read_docs(corpus)))["by_chapter"]
    assert {name: (s["n"], s["ufo_name_p"], s["ufo_value_r"]) for name, s in chapters.items()} == {
        "1": (2, 1.0, 1.0),
        "2": (1, 1.0, 1.0),
    }
    (exact,) = nlp(page.replace("本業のもうけ", "売上高"))._.ufo_links
    assert ("r1c0" in exact.name_cells, exact.score) == (True, 1.0)


def test_a_chapters_model_learns_from_that_chapter_alone(train_config, checkpoints, corpus):
    overrides = {"training.max_epochs": 1, "vars.per_chapter": True}
    nlp, _ = train_config("fuy_ttre.cfg", checkpoints / "bert", overrides)
    classifiers = nlp.get_pipe("ufo_name_linker").models["cells"].layers
    optimizer = nlp.create_optimizer()
    for example in [*make_pair_corpus(corpus, by_chapter=True)(nlp)] * 2:
        before = [classifier.to_bytes() for classifier in classifiers]
        nlp.update([example], sgd=optimizer)
        changed = [c.to_bytes() != old for c, old in zip(classifiers, before, strict=True)]
        assert sum(changed) == 1
