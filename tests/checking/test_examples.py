"""The examples of the pages on checking, amounts and notes print what their comments say."""

import pytest


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("docs/checking.md", "48,372百万円 48732000000\n"),
        ("docs/amounts-and-notes.md", "8.0％ ('t6-r2c1', 't6-r2c2')\n('t6-"),
    ],
)
def test_example_output(examples, root, monkeypatch, capsys, page, expected):
    monkeypatch.chdir(root)
    (code,) = examples(page)
    exec(code, {})
    assert capsys.readouterr().out.startswith(expected)
