"""Measures `ufo-spacy extract`: parallel speed-up, recovery from a kill, and growth with size.

python benchmarks/batch.py many assets/corpora/u4/table_qa/*/reports/*
python benchmarks/batch.py size assets/corpora/u4/table_qa/train/reports/S100L0PD
python benchmarks/batch.py formats assets/corpora/u4/table_qa/train/reports/S100IWZV
"""

import hashlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import typer

from ufo_spacy.filings.sources import read_pages
from ufo_spacy.output.formats import FORMATS

type FileDigests = dict[Path, bytes]

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)
INVALID_FILES = {"empty.zip": b"", "cut.zip": b"PK\3\4", "a.pdf": b"%PDF", "b.htm": b"<p>\0\xff"}


class Usage(NamedTuple):
    """`peak_mib` is the peak resident memory of the largest process."""

    cpu_seconds: float
    peak_mib: float


@contextmanager
def create_temporary_directory() -> Iterator[Path]:
    with TemporaryDirectory() as directory:
        yield Path(directory)


def start_extract(filings: Sequence[Path], out: Path, *options: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "ufo_spacy", "extract", *map(str, filings), "--out", str(out)]
    return subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL, start_new_session=True)


def measure_usage(filings: Sequence[Path], *options: str) -> Usage:
    with create_temporary_directory() as out:
        _, status, usage = os.wait4(start_extract(filings, out, *options).pid, 0)
    if status:
        raise SystemExit(f"extract exited with status {os.waitstatus_to_exitcode(status)}.")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@app.command("formats")
def measure_formats(filings: list[Path]) -> None:
    """Print the CPU time and the peak memory of each file format, with the datasets."""
    for file_format in FORMATS:
        usage = measure_usage(filings, "--datasets", "--format", file_format)
        print(f"{file_format}: {usage.cpu_seconds:.1f} s, {usage.peak_mib:.0f} MiB", flush=True)


@app.command("size")
def measure_growth(filing: Path) -> None:
    """Print the CPU time and peak memory for an empty page, a filing, and ten times its pages."""
    # A second cover would make the copies a second filing.
    cover, *pages = [page.html for page in read_pages(filing)]
    usages = []
    for copies in (["<p></p>"], [cover, *pages], [cover, *pages * 10]):
        with create_temporary_directory() as directory:
            for index, html in enumerate(copies):
                # The comment keeps the reader from skipping a page as a duplicate.
                (directory / f"{index}.html").write_text(f"{html}<!--{index}-->", "utf-8-sig")
            usages.append(measure_usage([directory]))
    for field in Usage._fields:
        empty, one, ten = (getattr(usage, field) for usage in usages)
        print(f"{field}: empty {empty:.1f}, once {one:.1f}, ten times {ten:.1f};", end=" ")
        print(f"ratio {ten / one:.1f}, or {(ten - empty) / (one - empty):.1f} without start-up")


def compute_file_digests(out: Path) -> FileDigests:
    return {
        path.relative_to(out): hashlib.sha256(path.read_bytes()).digest() if path.is_file() else b""
        for path in out.rglob("*")
    }


def count_results(out: Path) -> int:
    return len(list(out.glob("*/facts.jsonl")))


def run_to_completion(inputs: Sequence[Path], job_count: str) -> tuple[float, FileDigests]:
    """Return the wall time, including start-up, and the output. Print the workers' memory use."""
    with create_temporary_directory() as out:
        start_time, peaks = time.perf_counter(), [0] * 4
        process = start_extract(inputs, out, "--jobs", job_count)
        while process.returncode is None:
            quarter = 4 * count_results(out) // len(inputs)
            with suppress(psutil.NoSuchProcess):
                for child in psutil.Process(process.pid).children():
                    peaks[quarter] = max(peaks[quarter], child.memory_info().rss >> 20)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - start_time
        failure_count = len((out / "failures.jsonl").read_bytes().splitlines())
        print(
            f"--jobs {job_count}: {count_results(out)} filings and {failure_count} failures in"
            f" {seconds:.1f} s; a worker's peak MiB by quarter of the run: {peaks}",
            flush=True,
        )
        return seconds, compute_file_digests(out)


def kill_and_resume(inputs: Sequence[Path], *options: str) -> tuple[int, FileDigests]:
    """Kill a run halfway and resume it. Return the result count at the kill, and the output."""
    with create_temporary_directory() as out:
        process = start_extract(inputs, out, *options)
        while count_results(out) < (len(inputs) - len(INVALID_FILES)) // 2:
            if process.poll() is not None:
                raise SystemExit("extract exited before it could be killed.")
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        result_count = count_results(out)
        start_extract(inputs, out, *options).wait()
        return result_count, compute_file_digests(out)


def compare_resumed_runs(inputs: Sequence[Path], expected: FileDigests) -> bool:
    from distributed import LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    # These runs are not timed, so they share the cores.
    with cluster, ThreadPoolExecutor(2) as threads:
        modes = {
            "one process": ("--jobs", "1"),
            "two processes": ("--jobs", "2"),
            "Dask": ("--scheduler", cluster.scheduler_address),
        }
        runs = list(threads.map(lambda options: kill_and_resume(inputs, *options), modes.values()))
    for mode, (result_count, digests) in zip(modes, runs, strict=True):
        print(f"{mode}, killed after {result_count} filings: identical: {digests == expected}")
    return all(digests == expected for _, digests in runs)


@app.command("many")
def measure_batch(filings: list[Path]) -> None:
    """Print the speed-up on two idle cores, and compare the output of killed and resumed runs."""
    with create_temporary_directory() as directory:
        inputs = list(filings)
        for index, (name, content) in enumerate(INVALID_FILES.items()):
            (directory / name).write_bytes(content)
            inputs.insert(index * len(inputs) // len(INVALID_FILES), directory / name)
        serial_seconds, expected = run_to_completion(inputs, "1")
        parallel_seconds, digests = run_to_completion(inputs, "2")
        speed_up = serial_seconds / parallel_seconds
        print(f"speed-up: {speed_up:.2f}; identical: {digests == expected}", flush=True)
        if not compare_resumed_runs(inputs, expected) or digests != expected:
            raise SystemExit("The outputs differ.")


if __name__ == "__main__":
    app()
