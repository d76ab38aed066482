import json
import multiprocessing.process
import os
import pty
import re
import subprocess
import sys
import termios
from decimal import Decimal

import pytest
import spacy

import ufo_spacy
from ufo_spacy.output.schema import FORMAT_VERSION, RECORD_TYPES, get_schema


def read_records(directory, name):
    return [json.loads(line) for line in (directory / f"{name}.jsonl").read_bytes().splitlines()]


def test_single_filing_is_exported_in_process(cli, sample, sample_doc, tmp_path, monkeypatch):
    monkeypatch.delattr(multiprocessing.process.BaseProcess, "start")
    result = cli("extract", sample, "--out", tmp_path)
    files = {name: read_records(tmp_path / "sample", name) for name in RECORD_TYPES}
    counts = f"10 tables, {len(files['facts'])} facts, {len(files['links'])} links"
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == f"1 filing, {counts} in {tmp_path / 'sample'}\n"
    for name, records in files.items():
        assert all(
            [record["filing"], *record] == ["sample", *get_schema(name)] for record in records
        )
    filing = list(files["filing"][0].values())
    assert filing[1:5] == ["架空灯台工業株式会社", "X00000", "2025-04-01", "2026-03-31"]
    assert filing[-2:] == [[], FORMAT_VERSION]
    loss = next(fact for fact in files["facts"] if fact["text"] == "△215")
    assert (loss["value"], loss["unit"], loss["scale"]) == ("-215000000", "JPY", 6)
    for record in files["links"] + files["notes"]:
        assert sample_doc.text[record["start"] : record["end"]] == record["text"]
    assert {cell["role"] for cell in files["cells"] if not cell["text"]} == {None}


def test_no_links_option_writes_empty_links_file(cli, sample, sample_doc, tmp_path):
    cli("extract", sample, "--out", tmp_path, "--no-links")
    assert read_records(tmp_path / "sample", "links") == []
    assert len(read_records(tmp_path / "sample", "facts")) == len(sample_doc._.ufo_facts)


def test_documented_sql_reads_parquet_of_listed_inputs(cli, sample, root, tmp_path, monkeypatch):
    duckdb = pytest.importorskip("duckdb", reason="needs duckdb")
    (tmp_path / "prose.html").write_text("<p>表のない書類</p>", "utf-8")
    (tmp_path / "list.txt").write_text(f'\ufeffprose.html\r\n\r\n"{sample}"\r\n', "utf-8")
    monkeypatch.chdir(tmp_path)
    assert (
        cli("extract", "--list", "list.txt", "--out", "out", "--format", "parquet").exit_code == 0
    )
    (query,) = re.findall(r"```sql\n(.*?)```", (root / "docs/output.md").read_text("utf-8"), re.S)
    last = duckdb.sql(query).fetchall()[-1]
    assert (last[0], last[-1]) == ("架空灯台工業株式会社", Decimal(48_732_000_000))


@pytest.mark.parametrize("content", ["決算.zip".encode("cp932"), "a".encode("utf-16"), b"a\0b\0"])
def test_list_file_that_is_not_utf_8_is_named(cli, tmp_path, content):
    (tmp_path / "list.txt").write_bytes(content)
    result = cli("extract", "--list", tmp_path / "list.txt", "--out", tmp_path / "out")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "list.txt: save the list as UTF-8" in result.stderr


def test_warning_is_printed_and_exported(cli, tmp_path):
    (page := tmp_path / "a.html").write_text("<html><p>本文", "utf-8")
    result = cli("extract", page, "--out", tmp_path / "out")
    (warning,) = read_records(tmp_path / "out" / "a", "filing")[0]["warnings"]
    assert result.exit_code == 0
    assert result.stderr.startswith(f"Warning: {page}: {warning}\n")


def test_dataset_warning_is_printed_and_exported(cli, page, tmp_path):
    sketch = """
        (6)【大株主の状況】

        氏名又は名称|住所|所有株式数(千株)|発行済株式の総数に対する所有株式数の割合(％)
        架空海運株式会社|東京都港区|500|5.00
        架空光学硝子株式会社|東京都港区|300|3.00
        計|－|9,000|90.00"""
    (source := tmp_path / "a.html").write_text(page(sketch), "utf-8")
    result = cli("extract", source, "--out", tmp_path / "out", "--datasets")
    (warning,) = read_records(tmp_path / "out" / "a", "filing")[0]["warnings"]
    assert "major_shareholders" in warning
    assert result.stderr.startswith(f"Warning: {source}: {warning}\n")


@pytest.mark.parametrize("command", ["extract", "view"])
def test_each_error_is_one_line(cli, command, sample, tmp_path):
    spacy.blank("xx").to_disk(tmp_path / "blank")
    (wide := tmp_path / "wide.html").write_text("<table><tr>" + "<td colspan=1000>a" * 1001)
    out = ["--out", tmp_path / "out"]
    for arguments, message in [
        ([tmp_path / "gone.zip", *out], "gone.zip: No such file"),
        ([wide, *out], "wide.html: the tables span more than"),
        ([sample, *out, "--model", "no_such_model"], "no_such_model"),
        ([sample, *out, "--model", tmp_path / "blank"], "has no ufo_table_extractor"),
        ([sample, "--out", wide / "out"], "wide.html"),
    ]:
        result = cli(command, *arguments)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert message in result.stderr


def test_version_and_help(cli):
    assert cli("--version").stdout == f"ufo-spacy {ufo_spacy.__version__}\n"
    for command in ("extract", "view"):
        assert f"ufo-spacy {command} S100TMMG.zip --out" in cli(command, "--help").stdout


def test_terminal_shows_progress_bar(tmp_path):
    controller, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "ufo_spacy", "extract", "gone.zip", "--out", tmp_path]
    subprocess.run(command, stderr=terminal, check=False)
    assert b"0/1" in os.read(controller, 4096)
    os.close(controller)
    os.close(terminal)
