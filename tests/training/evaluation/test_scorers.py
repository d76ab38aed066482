import json

import pytest

from ufo_spacy.records import Link
from ufo_spacy.training.evaluation.cross_validation import assign_folds
from ufo_spacy.training.evaluation.scorers import score_links, score_roles
from ufo_spacy.training.evaluation.unmarked import answer_by_overlap


def test_an_unanswered_cell_counts_as_wrong():
    pairs = [("data", "data"), ("header", "attribute"), (None, "data"), ("header", "header")]
    assert score_roles(pairs)["ufo_role_acc"] == 0.5


def test_links_get_the_official_score():
    scores = score_links(
        [
            ({"name": ["a", "b"], "value": []}, {"name": ["a"], "value": []}),
            ({"name": ["a"], "value": ["c"], "etc": ["x"]}, {"name": [], "value": ["c"]}),
            (None, {"name": ["a"], "value": ["c"]}),
        ]
    )
    # Name: 2/3, 0 for an answer to empty gold, and 0. Value: skipped, 1 and 0.
    assert scores["ufo_name_f"] == pytest.approx(2 / 9)
    assert scores["ufo_value_f"] == 0.5
    assert scores["ufo_link_f"] == pytest.approx((2 / 9 + 0.5) / 2)


def test_a_gold_mark_takes_the_phrase_that_overlaps_it_most():
    gold = [Link("m", "", 0, 10), Link("n", "", 20, 25)]
    found = [Link("a", "short", 0, 3, found=True), Link("b", "long", 4, 20, found=True)]
    assert answer_by_overlap(gold, found) == [Link("m", "long", 4, 20)]


def test_folds_are_whole_companies():
    assert assign_folds({"a": 9, "b": 5, "c": 4}, 2) == [{"a"}, {"b", "c"}]
    with pytest.raises(ValueError, match="two companies"):
        assign_folds({"a": 9}, 5)


@pytest.mark.parametrize("task", ["tde", "ttre"])
def test_an_answer_file_scores_as_the_pipeline_does(cli, labelled_page, tmp_path, task):
    page, answers, gold = (tmp_path / name for name in ("a.html", "answers.json", "gold.json"))
    page.write_text(labelled_page(), encoding="utf-8")
    assert cli("answer", task, page, "--out", answers).exit_code == 0
    written = json.loads(answers.read_bytes())
    if task == "tde":
        assert len(written) == 12 and written["r1c1"] == "data"
        gold.write_text(json.dumps({**written, "r1c1": "header"}))
    else:
        assert list(written) == ["m"] and list(written["m"]) == ["name", "value", "etc"]
        gold.write_text(json.dumps({"m": {**written["m"], "name": ["r0c0"]}}))
    headline = {"tde": "ufo_role_acc", "ttre": "ufo_link_f"}[task]
    scores = [
        json.loads(cli("evaluate", task, scored, "--gold", gold).stdout)[headline]
        for scored in (answers, page)
    ]
    assert scores == [{"tde": pytest.approx(11 / 12), "ttre": 0.5}[task]] * 2
