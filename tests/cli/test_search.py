import json
import shutil

import pytest

TEMPLATE = "架空灯台工業株式会社の{}における「{}」は？".format
QUESTIONS = {
    "q1": {
        "question": TEMPLATE("2025年の連結決算", "営業利益又は営業損失（△）"),
        "doc_id": "S000TEST",
        "table_id": "t6",
        "cell_id": "t6-r6c1",
        "value": "3223000000",
    },
    "q2": {
        "question": TEMPLATE("2022年時点", "自己資本比率、経営指標等"),
        "doc_id": "S000TEST",
        "table_id": "t1",
        "cell_id": "t1-r8c2",
        "value": "0.439",
    },
    "q3": {
        "question": TEMPLATE("2022年", "自己資本利益率、経営指標等"),
        "doc_id": "S000TEST",
        "table_id": "t1",
        "cell_id": "t1-r9c2",
        "value": "－",
    },
    "other": {"question": "売上高", "doc_id": "S0", "table_id": "t", "cell_id": "c", "value": "1"},
}
NATURAL_QUESTIONS = [
    {"question": "前期の営業利益", "doc_id": "S000TEST", "cell_ids": ["t6-r6c1"]},
    {"question": "前期の売上原価", "doc_id": "S000TEST", "cell_ids": ["t0-r0c1"]},
    {"question": "EBITDA", "doc_id": "S000TEST", "cell_ids": []},
]


def write_json(path, content):
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


@pytest.fixture
def report(sample, tmp_path):
    directory = tmp_path / "reports" / "S000TEST"
    directory.mkdir(parents=True)
    shutil.copy(sample, directory)
    return directory


@pytest.fixture
def questions(tmp_path):
    return write_json(tmp_path / "questions.json", QUESTIONS)


@pytest.fixture
def natural(tmp_path):
    content = {"format_version": 1, "questions": NATURAL_QUESTIONS}
    return write_json(tmp_path / "natural.json", content)


def test_search_prints_a_json_line_per_question(cli, sample):
    result = cli("search", sample, "前期の営業利益", "EBITDA", "--json", "--limit", 1)
    answered, unanswered = map(json.loads, result.stdout.splitlines())
    (hit,) = answered["hits"]
    assert (hit["value"], hit["period_end"]) == ("3223000000", "2025-03-31")
    assert (hit["cell_id"], hit["row_path"]) == ("t6-r6c1", ["営業利益"])
    assert 0.5 <= hit["score"] <= 1
    assert unanswered == {"question": "EBITDA", "hits": []}


def test_search_prints_values_with_their_cells(cli, sample):
    output = cli("search", sample, "前期の営業利益", "EBITDA").stdout
    assert "3,223,000,000 JPY" in output
    assert "t6-r6c1" in output
    assert output.endswith("EBITDA\n  No table answers this question.\n")


def test_answer_writes_the_u4_formats(cli, report, questions):
    asked = {key: QUESTIONS[key] for key in ("q1", "q2", "q3")}
    cells = json.loads(cli("answer", "tqa", report, "--questions", questions).stdout)
    tables = json.loads(cli("answer", "tr", report.parent, "--questions", questions).stdout)
    assert cells == {
        key: {"cell_id": gold["cell_id"], "value": gold["value"]} for key, gold in asked.items()
    }
    assert tables == {key: gold["table_id"] for key, gold in asked.items()}


def test_table_id_is_used_only_by_table_qa(cli, report, tmp_path):
    path = write_json(tmp_path / "wrong.json", {"q1": QUESTIONS["q1"] | {"table_id": "t7"}})
    assert '"t7-' in cli("answer", "tqa", report, "--questions", path).stdout
    assert '"t6-' in cli("answer", "tqa", report, "--questions", path, "--no-table").stdout
    assert '"t6"' in cli("answer", "tr", report, "--questions", path).stdout


def test_missing_table_falls_back_to_the_whole_report(cli, report, tmp_path):
    path = write_json(tmp_path / "missing.json", {"q1": QUESTIONS["q1"] | {"table_id": "t99"}})
    assert '"t6-r6c1"' in cli("answer", "tqa", report, "--questions", path).stdout


@pytest.mark.parametrize(("task", "metric"), [("tqa", "value_accuracy"), ("tr", "accuracy")])
def test_evaluate_scores_reports_and_answer_files(cli, report, questions, tmp_path, task, metric):
    scores = json.loads(cli("evaluate", task, report, "--questions", questions).stdout)
    assert (scores[metric], scores["n"], scores["n_not_in_inputs"]) == (1, 3, 1)
    answers = tmp_path / "answers.json"
    cli("answer", task, report, "--questions", questions, "--out", answers)
    scores = json.loads(cli("evaluate", task, answers, "--gold", questions).stdout)
    assert (scores[metric], scores["n"], scores["n_unanswered"]) == (0.75, 4, 1)


def test_evaluate_search_scores_natural_questions(cli, report, natural):
    scores = json.loads(cli("evaluate", "search", report, "--questions", natural).stdout)
    assert (scores["first_accuracy"], scores["unanswerable_abstention"]) == (0.5, 1)


def test_trained_ranker_can_be_evaluated(cli, report, questions, natural, tmp_path):
    ranker = tmp_path / "ranker.npz"
    cli("train-ranker", report, "--questions", questions, "--natural", natural, "--out", ranker)
    result = cli("evaluate", "tqa", report, "--questions", questions, "--ranker", ranker)
    assert json.loads(result.stdout)["cell_accuracy"] == 1


def test_ranker_trains_on_table_retrieval_questions(cli, report, questions, tmp_path):
    tables, ranker = tmp_path / "tables.json", tmp_path / "ranker.npz"
    content = {
        key: {name: question[name] for name in ("question", "doc_id", "table_id")}
        for key, question in json.loads(questions.read_text(encoding="utf-8")).items()
    }
    tables.write_text(json.dumps(content), encoding="utf-8")
    cli("train-ranker", report, "--questions", tables, "--out", ranker)
    result = cli("evaluate", "tr", report, "--questions", tables, "--ranker", ranker)
    assert json.loads(result.stdout)["accuracy"] == 1


def test_invalid_arguments_are_reported(cli, sample, report, questions, natural):
    for arguments, message in [
        (["answer", "tqa", report], "needs --questions"),
        (["answer", "tde", report, "--no-table"], "are for tqa and tr"),
        (["answer", "tr", sample, "--questions", questions], "No report is named after"),
        (["answer", "tr", report, "--questions", natural], "not a JSON file of U4 questions"),
        (["answer", "tr", report, "--questions", questions, "--out", questions], "overwrite"),
    ]:
        result = cli(*arguments)
        assert result.exit_code == 1
        assert message in result.stderr
