import json

import pytest

from ufo_spacy.training.evaluation.datasets import evaluate_datasets

NUMBER = (
    '<ix:nonFraction name="jpcrp_cor:NumberOfSharesHeld" unitRef="shares" scale="{}"'
    ' contextRef="CurrentYearInstant_No{}MajorShareholdersMember">{}</ix:nonFraction>'
).format


@pytest.fixture
def write_filing(page, tmp_path):
    def write_filing(name, second_scale=3, total=500):
        sketch = f"""(6)【大株主の状況】

            氏名又は名称|所有株式数(千株)
            甲社|{NUMBER(3, 1, 300)}
            乙社|{NUMBER(second_scale, 2, 200)}
            計|{total}"""
        (path := tmp_path / f"{name}.html").write_text(page(sketch), "utf-8")
        return path

    return write_filing


def test_rows_and_filings_are_scored(nlp, write_filing):
    paths = [write_filing("right"), write_filing("wrong", 0), write_filing("missing", total=900)]
    scores = evaluate_datasets(nlp, paths)["major_shareholders"]
    assert scores["scored_row_count"] == 6
    assert (scores["right"], scores["wrong"], scores["missing"]) == (3 / 6, 1 / 6, 2 / 6)
    assert scores["filings_without_error"] == 1 / 3
    assert "share_count=200000, expected" in scores["errors"][str(paths[1])][0]
    assert list(scores["warnings"]) == [str(paths[2])]


def test_the_command_prints_each_dataset(cli, write_filing):
    scores = json.loads(cli("evaluate", "datasets", write_filing("right")).stdout)
    assert scores["major_shareholders"]["right"] == 1
    assert scores["officers"]["row_count"] == 0


def test_a_dividend_in_a_sentence_is_scored(nlp, page, tmp_path):
    amount = (
        '<ix:nonFraction name="jpcrp_cor:DividendPerShareDividendsOfSurplus" unitRef="JPY"'
        ' contextRef="FilingDateInstant_Row1Member">5</ix:nonFraction>'
    )
    (path := tmp_path / "a.html").write_text(
        page(f"3【配当政策】\n配当は{amount}円です。"), "utf-8"
    )
    assert evaluate_datasets(nlp, [path])["dividends"]["missing"] == 1
