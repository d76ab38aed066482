"""The `check` command."""

import json

import pytest

SKETCH = """売上高は{amount}百万円でした。
①【連結損益計算書】

(単位：百万円)|前連結会計年度|当連結会計年度
売上高|120,000|123,456"""


@pytest.fixture
def write_report(page, tmp_path):
    def write_page(amount):
        path = tmp_path / "report.html"
        path.write_text(page(SKETCH.format(amount=amount)), encoding="utf-8")
        return path

    return write_page


def test_correct_report_exits_with_status_0(cli, write_report):
    result = cli("check", write_report("123,456"))
    assert (result.exit_code, result.stdout) == (0, "")
    assert "1 ok, 0 mismatch" in result.stderr


def test_mismatch_exits_with_status_3(cli, write_report):
    result = cli("check", write_report("132,456"))
    assert result.exit_code == 3
    assert "stated 132,456,000,000, expected 123,456,000,000 JPY" in result.stdout


def test_json_has_a_line_for_each_figure(cli, write_report):
    result = cli("check", write_report("132,456"), "--json")
    (finding,) = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 3
    assert (
        finding.items()
        >= {
            "kind": "amount",
            "status": "mismatch",
            "text": "132,456百万円",
            "sentence": "売上高は132,456百万円でした",
            "stated": "132456000000",
            "expected": "123456000000",
            "cell_ids": ["t0-r1c2"],
        }.items()
    )


def test_missing_input_exits_with_status_1(cli, tmp_path):
    assert cli("check", tmp_path / "missing.zip").exit_code == 1
