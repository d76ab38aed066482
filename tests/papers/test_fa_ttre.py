import pytest
import spacy
from spacy.cli.assemble import assemble_cli

from ufo_spacy.training.corpora.references import read_references
from ufo_spacy.training.evaluation.tasks import TASKS, run_task, score_outcomes

GRID = [
    ["区分", "単位", "前連結会計年度", "当連結会計年度"],
    ["売上高", "百万円", "1,200", "1,350"],
    ["営業利益", "百万円", "△15", "非公表"],
    ["従業員数", "人", "研究開発費", "42"],
]


@pytest.fixture(scope="module")
def rules(root, tmp_path_factory):
    directory = tmp_path_factory.mktemp("fa_ttre")
    context = type("Context", (), {"args": []})
    assemble_cli(
        context, root / "configs" / "fa_ttre.cfg", directory, code_path=None, verbose=False
    )
    return spacy.load(directory)


@pytest.mark.parametrize(
    ("phrase", "names", "values", "etc"),
    [
        ("当連結会計年度の売上高", "r0c2 r0c3 r1c0", "r1c2 r1c3", ""),  # 前 and 当: 6/7 alike
        ("区分(売上高)", "r0c0 r1c0", "", ""),
        ("単位と従業員数", "r0c1 r3c0", "", "r3c1"),
        ("営業利益", "r2c0", "r2c2", "r2c1 r2c3"),
        ("営業利益率", "r2c0", "r2c2", "r2c1 r2c3"),  # 4/5 alike
        ("連結会計年度", "r0c2 r0c3", "r1c2 r1c3 r2c2 r3c3", "r2c3 r3c2"),
        ("売上", "", "", ""),  # 2/3 alike
        ("研究開発費", "", "", ""),  # in neither the top two rows nor the left two columns
    ],
)
def test_names_values_and_etc(rules, table, phrase, names, values, etc):
    (link,) = rules(f"{table(GRID)}<p><mark>{phrase}</mark></p>")._.ufo_links
    actual = (link.name_cells, link.value_cells, link.note_cells)
    assert tuple(map(" ".join, actual)) == (names, values, etc)


def test_only_the_preceding_table_is_searched(rules, table):
    mark, note = "<p><mark>売上高</mark></p>", table([["（注）"]], "n")
    html = mark + table(GRID, "a") + table(GRID, "b") + note + mark + table(GRID, "c")
    assert [link.name_cells for link in rules(html)._.ufo_links] == [(), ("br1c0",)]


def test_it_reaches_the_papers_score(rules, corpora):
    directory = corpora / "ttre"
    gold = directory / "ufo_ttre_gs_20230530.json"
    outcomes = run_task(
        TASKS["ttre"], rules, read_references([directory / "test"], rules.vocab, gold)
    )
    assert score_outcomes(TASKS["ttre"], outcomes)["ufo_link_f"] >= 0.0236
