import json
import os
import shutil
import zipfile

import pytest

from ufo_spacy.batch import workers
from ufo_spacy.datasets import DATASETS
from ufo_spacy.output.schema import FORMAT_VERSION, RECORD_TYPES


def list_names(directory):
    return sorted(path.name for path in directory.glob("[!.]*"))


def read_failures(out):
    return [json.loads(line) for line in (out / "failures.jsonl").read_bytes().splitlines()]


def test_rerun_skips_up_to_date_filing(extract, report, out):
    assert "already done" not in extract(report).stderr
    inode = (out / "report" / "facts.jsonl").stat().st_ino
    report.touch()
    assert "(1 already done)" in extract(report).stderr
    assert (out / "report" / "facts.jsonl").stat().st_ino == inode


def test_rerun_exports_changed_input(extract, report, out, write_filing):
    extract(report)
    before = report.stat()
    write_filing(report, 732)
    os.utime(report, ns=(before.st_atime_ns, before.st_mtime_ns))
    extract(report)
    assert '"732"' in (out / "report" / "facts.jsonl").read_text("utf-8")


@pytest.mark.parametrize("options", [["--no-links"], ["--chunk-size", 200], ["--format", "csv"]])
def test_rerun_exports_with_changed_options(extract, report, options):
    extract(report)
    assert "already done" not in extract(report, *options).stderr


def test_rerun_exports_with_changed_model(extract, report, nlp, tmp_path):
    nlp.to_disk(model := tmp_path / "model")
    extract(report, "--model", model)
    assert "already done" in extract(report, "--model", model).stderr
    (model / "meta.json").write_text(json.dumps({**nlp.meta, "version": "9.0.0"}))
    assert "already done" not in extract(report, "--model", model).stderr


def test_rerun_restores_deleted_file(extract, report, out, take_snapshot):
    extract(report)
    expected = take_snapshot(out)
    (out / "report" / "facts.jsonl").unlink()
    extract(report)
    assert take_snapshot(out) == expected


def test_rerun_in_another_format_keeps_earlier_files(extract, report, out, take_snapshot):
    extract(report)
    expected = take_snapshot(out)
    del expected["report/.ufo-spacy.json"]
    assert "Warning" not in extract(report, "--format", "csv", "--no-links").stderr
    assert expected.items() < take_snapshot(out).items()
    assert "already done" in extract(report).stderr
    assert "already done" in extract(report, "--format", "csv", "--no-links").stderr


def test_rerun_without_datasets_option_keeps_datasets_current(extract, report, out, write_filing):
    extract(report)
    assert "already done" not in extract(report, "--datasets").stderr
    assert "already done" in extract(report).stderr
    extract(write_filing(report, 732))
    assert {path.stem for path in (out / "report").glob("*.jsonl")} == {*RECORD_TYPES, *DATASETS}


def test_rerun_reports_outdated_files_of_another_format(extract, report, out, write_filing):
    extract(report)
    write_filing(report, 732)
    assert "rerun with --format jsonl" in extract(report, "--format", "csv").stderr
    assert "Warning" not in extract(report).stderr
    for file_name in ("facts.jsonl", "facts.csv"):
        assert "732000000" in (out / "report" / file_name).read_text("utf-8")


@pytest.mark.parametrize("file_format", ["jsonl", "csv"])
def test_rerun_upgrades_format_1_export_in_its_format(
    extract, out, copy_format_1_export, file_format
):
    page = copy_format_1_export("jsonl")
    assert "already done" not in extract(page, "--format", file_format).stderr
    filing = json.loads((out / "report" / "filing.jsonl").read_bytes())
    assert filing["format_version"] == (FORMAT_VERSION if file_format == "jsonl" else 1)
    assert extract(page).exit_code == 0
    assert list_names(out) == ["report"]
    assert {path.stem for path in (out / "report").glob("*.jsonl")} == set(RECORD_TYPES)


def test_directory_of_zips_is_one_input_per_zip(extract, tmp_path, out):
    (tmp_path / "zips").mkdir()
    for name in ("S100AAAA", "S100BBBB"):
        with zipfile.ZipFile(tmp_path / "zips" / f"{name}.zip", "w") as archive:
            archive.writestr("XBRL/PublicDoc/0000000_header.htm", f"<p>{name}</p>")
    assert extract(tmp_path / "zips").exit_code == 0
    assert list_names(out) == ["S100AAAA", "S100BBBB"]
    assert "already done" in extract(tmp_path / "zips" / "S100BBBB.zip").stderr


def test_later_input_with_same_name_gets_own_directory(extract, report, out, write_filing):
    other = write_filing(report.parent / "other" / "report.html", 999)
    extract(report)
    extract(other)
    first, second = list_names(out)
    assert '"731"' in (out / first / "facts.jsonl").read_text("utf-8")
    assert json.loads((out / second / "facts.jsonl").read_bytes())["filing"] == second
    assert all("already done" in extract(path).stderr for path in (report, other))


def test_name_taken_by_concurrent_run_is_resolved_again(
    extract, report, out, write_filing, monkeypatch
):
    other = write_filing(report.parent / "other" / "report.html", 999)

    def run_job_during_other_run(model, job):
        monkeypatch.undo()
        extract(other)
        return workers.run_job(model, job)

    monkeypatch.setattr(workers, "run_job", run_job_during_other_run)
    assert extract(report).stderr.startswith("1 filing, 1 table")
    facts = [json.loads((out / name / "facts.jsonl").read_bytes()) for name in list_names(out)]
    assert [fact["text"] for fact in facts] == ["999", "731"]
    assert [fact["filing"] for fact in facts] == list_names(out)


def test_moved_input_keeps_its_directory(extract, report, tmp_path):
    extract(report)
    assert "already done" in extract(shutil.move(report, tmp_path)).stderr


def test_failure_is_listed_until_its_input_succeeds(extract, tmp_path, out, write_filing):
    first, second = tmp_path / "first.html", tmp_path / "second.html"
    for path in (first, first, second):
        extract(path)
    constants = {"error": "No such file or directory", "format_version": FORMAT_VERSION}
    assert read_failures(out) == [
        {"filing": path.stem, "input": str(path), **constants} for path in (first, second)
    ]
    extract(write_filing(first))
    assert [failure["filing"] for failure in read_failures(out)] == ["second"]
    extract(write_filing(tmp_path / "corrected" / "second.html"))
    assert list_names(out) == ["first", "second"]


def test_failure_stays_when_another_input_of_that_name_succeeds(extract, report, tmp_path, out):
    (damaged := tmp_path / "report.zip").write_text("not a ZIP")
    extract(damaged)
    extract(report)
    assert [failure["input"] for failure in read_failures(out)] == [str(damaged)]


def test_scheduling_process_does_not_import_spacy(run, root):
    code = "import sys, ufo_spacy.batch.run, ufo_spacy.batch.results; print('spacy' in sys.modules)"
    assert run(["python", "-c", code], root) == "False\n"
