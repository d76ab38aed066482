"""Runs the command in subprocesses, and kills or interrupts them."""

import json
import os
import signal
import subprocess
import sys
import time
from unittest.mock import Mock

import psutil
import pytest

from ufo_spacy.batch import workers

VALID_COUNT = 8


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, sample):
    directory = tmp_path_factory.mktemp("in")
    for index in range(VALID_COUNT):
        html = sample.read_text("utf-8").replace("1,288", f"1,{300 + index}")
        (directory / f"{index:02}.html").write_text(html, "utf-8")
    (directory / "03-bad.zip").write_text('{"message": "Not Found"}')
    (directory / "07-bad.pdf").write_text("%PDF-1.7")
    return sorted(directory.iterdir())


@pytest.fixture(scope="module")
def start_extract(inputs):
    processes = []

    def start_process(out, *options, sources=inputs):
        process = subprocess.Popen(
            [sys.executable, "-m", "ufo_spacy", "extract", *sources, "--out", out, *options],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A shell's background job ignores Ctrl-C, and its children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        processes.append(process)
        return process

    yield start_process
    for process in processes:
        process.kill()


@pytest.fixture(scope="module")
def expected_snapshot(start_extract, tmp_path_factory, take_snapshot):
    out = tmp_path_factory.mktemp("uninterrupted")
    process = start_extract(out)
    assert f"{VALID_COUNT} filings" in process.communicate()[1]
    assert process.returncode == 1
    assert list_failed_names(out) == ["03-bad", "07-bad"]
    return take_snapshot(out)


def list_failed_names(out):
    lines = (out / "failures.jsonl").read_bytes().splitlines()
    return [json.loads(line)["filing"] for line in lines]


def wait_until(condition):
    for _ in range(12_000):
        if value := condition():
            return value
        time.sleep(0.01)
    pytest.fail("timed out after two minutes")


def list_workers(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def test_killed_run_leaves_complete_filings_and_can_be_resumed(
    start_extract, expected_snapshot, tmp_path, take_snapshot
):
    process = start_extract(tmp_path, "--jobs", "2")
    wait_until(lambda: list(tmp_path.glob("0*")))
    assert len(list_workers(process)) == 2
    process.kill()
    # The pipe closes only when the orphaned workers have exited too.
    process.communicate(timeout=120)
    written = {name: data for name, data in take_snapshot(tmp_path).items() if name[0] != "."}
    assert written == {
        name: data for name, data in expected_snapshot.items() if name.split("/")[0] in written
    }
    assert "already done" in start_extract(tmp_path, "--jobs", "2").communicate()[1]
    assert take_snapshot(tmp_path) == expected_snapshot


def test_killed_worker_fails_one_filing(start_extract, tmp_path):
    process = start_extract(tmp_path)
    worker = wait_until(lambda: list_workers(process))[0]
    # Its second thread starts after it has read its start-up data, when it has a job.
    wait_until(lambda: worker.num_threads() > 1)
    worker.kill()
    assert "00.html: its worker was killed" in process.communicate()[1]
    assert list_failed_names(tmp_path) == ["00", "03-bad", "07-bad"]
    assert len(list(tmp_path.glob("*/facts.jsonl"))) == VALID_COUNT - 1


def test_worker_killed_at_start_is_replaced(monkeypatch):
    broken, working = Mock(), Mock()
    broken.submit.side_effect = BrokenPipeError
    monkeypatch.setattr(workers, "_create_executor", Mock(side_effect=[broken, working]))
    workers.ProcessPool("model", 1).submit_job("job")
    working.submit.assert_called_once_with(workers.run_job, "model", "job")


def test_ctrl_c_ends_the_run_without_traceback(start_extract, tmp_path):
    process = start_extract(tmp_path)
    wait_until(lambda: list(tmp_path.glob("0*")))
    os.killpg(process.pid, signal.SIGINT)
    stderr = process.communicate()[1]
    assert process.returncode == 130
    assert "Interrupted" in stderr
    assert "Traceback" not in stderr
    assert not list(tmp_path.glob(".*"))


def test_concurrent_runs_keep_every_result_and_failure(start_extract, tmp_path, write_filing):
    pages = [write_filing(tmp_path / name / "PublicDoc" / "a.htm", ord(name)) for name in "ABC"]
    (damaged := tmp_path / "PublicDoc.zip").write_text("not a ZIP")
    out, sources = tmp_path / "out", [*(page.parent for page in pages), damaged]
    for process in [start_extract(out, sources=[source]) for source in sources]:
        process.communicate()
    facts = {path.parent.name: json.loads(path.read_bytes()) for path in out.glob("*/facts.jsonl")}
    assert sorted(fact["text"] for fact in facts.values()) == ["65", "66", "67"]
    assert all(fact["filing"] == name for name, fact in facts.items())
    assert len(list_failed_names(out)) == 1


def test_dask_output_is_identical_after_a_worker_is_killed(
    start_extract, expected_snapshot, tmp_path, take_snapshot
):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        process = start_extract(tmp_path, "--scheduler", cluster.scheduler_address)
        workers = cluster.scheduler.workers
        busy = wait_until(lambda: [worker for worker in workers.values() if worker.processing])
        os.kill(busy[0].pid, signal.SIGKILL)
        assert f"{VALID_COUNT} filings" in process.communicate()[1]
    assert take_snapshot(tmp_path) == expected_snapshot
