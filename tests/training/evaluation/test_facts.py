"""`ufo-spacy evaluate facts`, and the minimum scores on the real corpora."""

import json
from decimal import Decimal

import pytest
from msgspec.structs import replace

from ufo_spacy.records import Fact
from ufo_spacy.training.evaluation.facts import Comparison, evaluate_facts, score_comparisons


def make_tag(text, scale):
    return f'<ix:nonFraction name="x:Amount" scale="{scale}">{text}</ix:nonFraction>'


def test_each_tag_gets_one_verdict(cli, page, tmp_path):
    sketch = f"""
        区分|当期{make_tag(9, 0)}
        売上高(千円)|{make_tag(11, 3)}
        営業利益(千円)|{make_tag(12, 6)}
        経常利益|{make_tag(13, 3)}
    """
    (tmp_path / "page.html").write_text(page(sketch), encoding="utf-8")
    scores = json.loads(cli("evaluate", "facts", tmp_path / "page.html").stdout)
    assert [scores[key] for key in ("n", "exact", "wrong", "no_unit", "no_number")] == [
        4,
        *[0.25] * 4,
    ]


def test_periods_are_scored_without_the_tags(nlp, root):
    """Only the XBRL header of this page says what its 当事業年度 is."""
    scores = evaluate_facts(nlp, [root / "tests/cases/ix-scale-sign.html"], None)
    assert (scores["exact"], scores["period_end"], scores["period_null"]) == (1, 0, 1)


def test_questions_are_scored_by_cell_id(nlp, tmp_path):
    html = '<table><tr><td>売上高(千円)</td><td cell-id="c1">12</td></tr></table>'
    questions = {"a": {"cell_id": "c1", "value": "12000"}, "b": {"cell_id": "c9", "value": "1"}}
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    (tmp_path / "questions.json").write_text(json.dumps(questions))
    scores = evaluate_facts(nlp, [tmp_path / "page.html"], tmp_path / "questions.json")
    assert (scores["n"], scores["exact"], scores["n_not_in_inputs"]) == (1, 1, 1)


def test_unit_names_and_scopes_are_scored():
    fact = Fact("c", "t", (), None, (), (), "5", "number", Decimal(5), scope="consolidated")
    scores = score_comparisons(
        [
            Comparison(replace(fact, unit=unit), fact.value, None, xbrl_unit, scope)
            for unit, xbrl_unit, scope in [
                ("JPY/share", "JPYPerShares", "consolidated"),
                ("persons", "pure", "non_consolidated"),
                ("JPY", "JPYPerShares", None),
                ("JPY", "shares", None),
                (None, "pure", None),
            ]
        ]
    )
    assert (scores["unit_name"], scores["unit_null"], scores["scope"]) == (0.4, 0.2, 0.5)


def test_untagged_inputs_are_scanned(nlp, page, tmp_path):
    sketch = """
        区分|当期|2019年3月期
        売上高(兆円)|2,000|1
        費用(円)|12|－
        費用(円)|13|－
        単価|1,200前後か|－
        指数|14|－

        区分|前期(円)|当期(円)
        国内|1,100|1,300
        海外|2,200|2,400
        合計|3,300|3,900
    """
    (tmp_path / "page.html").write_text(page(sketch), encoding="utf-8")
    scores = evaluate_facts(nlp, [tmp_path / "page.html"], None)
    assert scores["n"] == 0
    assert {
        name: (scan["count"], *(example["text"] for example in scan["examples"]))
        for name, scan in scores["scans"].items()
    } == {
        "conflicting_values": (2, "13"),
        "unparsed_numbers": (1, "1,200前後か"),
        "missing_units": (1, "14"),
        "implausible_sizes": (1, "2,000"),
        "distant_periods": (1, "1"),
        "mismatched_totals": (1, "3,900"),
    }


def test_inputs_without_tables_are_an_error(cli, page, tmp_path):
    (tmp_path / "page.html").write_text(page("本文"), encoding="utf-8")
    result = cli("evaluate", "facts", tmp_path / "page.html")
    assert result.exit_code == 1
    assert result.stderr == "Error: The inputs have no table with a value.\n"


@pytest.mark.filterwarnings("ignore::ufo_spacy.ReadWarning")
@pytest.mark.parametrize(
    ("inputs", "questions", "floors"),
    [
        ("tde/test/*", None, {"exact": 0.995, "unit_name": 0.995, "scope": 0.99}),
        ("u4/table_qa/valid/reports/*", "u4/table_qa/valid/questions.json", {"exact": 0.995}),
        ("edinet/*", None, {"exact": 0.985, "period_end": 0.985, "whole_period": 0.95}),
    ],
    ids=["tde", "u4", "edinet"],
)
def test_scores_reach_their_floors(nlp, corpora, inputs, questions, floors):
    scores = evaluate_facts(nlp, sorted(corpora.glob(inputs)), questions and corpora / questions)
    assert scores["wrong"] < 0.005
    assert all(scores[name] >= floor for name, floor in floors.items()), scores
