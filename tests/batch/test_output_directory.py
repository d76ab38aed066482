import errno
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from ufo_spacy.batch.output_directory import OutputDirectory


class SimulatedKill(BaseException):
    pass


def test_replacement_keeps_user_files(extract, report, out):
    (out / "report" / "mine").mkdir(parents=True)
    files = [out / "notes.txt", out / "report" / "notes.txt", out / "report" / "mine" / "a"]
    for file in files:
        file.write_text("mine")
    assert extract(report).exit_code == extract(report, "--no-links").exit_code == 0
    assert {file.read_text() for file in files} == {"mine"}


def test_conflicting_user_file_fails_the_filing_and_is_kept(extract, report, out):
    extract(report)
    (out / "report" / "facts.csv").write_text("mine")
    result = extract(report, "--format", "csv")
    assert result.exit_code == 1
    assert "facts.csv was not written by ufo-spacy" in result.stderr
    assert (out / "report" / "facts.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("error", "exit_code", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "report: No space left on device"),
        (KeyboardInterrupt(), 130, "Interrupted"),
    ],
)
def test_failed_write_leaves_old_results(
    extract, report, out, take_snapshot, monkeypatch, error, exit_code, message
):
    extract(report)
    expected, call_indices = take_snapshot(out), count()

    def fail_third_fsync(descriptor):
        if next(call_indices) == 2:
            raise error

    monkeypatch.setattr(os, "fsync", fail_third_fsync)
    result = extract(report, "--format", "csv")
    assert result.exit_code == exit_code
    assert message in result.stderr
    assert take_snapshot(out) == expected


@pytest.mark.parametrize("options", [["--chunk-size", 100], ["--format", "csv"]])
def test_kill_at_any_step_leaves_old_or_new_results(
    cli, report, tmp_path, take_snapshot, monkeypatch, options
):
    def kill_after(method, step_indices, step_count):
        def run_step(*args, **kwargs):
            if next(step_indices) >= step_count:
                raise SimulatedKill
            return method(*args, **kwargs)

        return run_step

    snapshots = []
    cli("extract", report, "--out", original := tmp_path / "original")
    (original / "report" / "notes.txt").write_text("mine")
    before = take_snapshot(original)
    for step_count in range(20):
        out, step_indices = shutil.copytree(original, tmp_path / str(step_count)), count()
        with monkeypatch.context() as patch, suppress(SimulatedKill):
            for name in ("rename", "unlink", "rmdir"):
                patch.setattr(Path, name, kill_after(getattr(Path, name), step_indices, step_count))
            cli("extract", report, "--out", out, *options)
        OutputDirectory(out)
        snapshots.append(take_snapshot(out))
    cli("extract", report, "--out", out, *options)
    after = take_snapshot(out)
    assert snapshots[0] == before != after == snapshots[-1]
    assert all(snapshot in (before, after) for snapshot in snapshots)
