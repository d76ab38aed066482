"""`extract`: exports filings as files of cells, facts, notes, links, chunks and datasets."""

import os
import sys
import threading
from contextlib import closing, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ufo_spacy
from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    ModelOption,
    format_counts,
    print_status,
    report_errors,
)
from ufo_spacy.errors import escape_for_terminal
from ufo_spacy.output import DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE

if TYPE_CHECKING:
    from ufo_spacy.batch.job import Job, Result
    from ufo_spacy.batch.run import Batch, Summary
    from ufo_spacy.batch.workers import WorkerPool


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    parquet = "parquet"


@report_errors()
def extract_filings(
    out: Annotated[Path, typer.Option(help="The output directory: one subdirectory a filing.")],
    inputs: Annotated[
        list[str] | None,
        typer.Argument(help="Filings (ZIPs, directories or HTML pages), or directories of them."),
    ] = None,
    list_file: Annotated[
        typer.FileText | None,
        typer.Option("--list", encoding="utf-8-sig", help="More inputs, one a line; - is stdin."),
    ] = None,
    file_format: Annotated[
        Format, typer.Option("--format", help="The file format.")
    ] = Format.jsonl,
    datasets: Annotated[
        bool, typer.Option("--datasets", help="Also write one file for each dataset.")
    ] = False,
    no_links: Annotated[bool, typer.Option("--no-links", help="Skip linking.")] = False,
    chunk_size: Annotated[
        int, typer.Option(min=MIN_CHUNK_SIZE, help="The maximum chunk length in characters.")
    ] = DEFAULT_CHUNK_SIZE,
    jobs: Annotated[int, typer.Option(min=1, help="The number of worker processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    worker_timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a Dask worker.")
    ] = 30,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Write the cells, facts, notes, links and chunks of filings.

    A rerun skips the filings that are up to date. Failures are listed in failures.jsonl.

    \b
    Examples:
      ufo-spacy extract S100TMMG.zip --out out/
      ufo-spacy extract filings/ --out out/ --datasets --format parquet --jobs 8
    """
    from ufo_spacy.batch.cluster import DaskPool
    from ufo_spacy.batch.job import Settings
    from ufo_spacy.batch.processing import resolve_model
    from ufo_spacy.batch.run import Batch
    from ufo_spacy.batch.workers import InlinePool, ProcessPool

    sources = list(filter(None, [*(inputs or ()), *(_read_paths(list_file) if list_file else ())]))
    if not sources:
        raise ValueError("Give at least one filing, or a file of paths with --list.")
    model, model_digest = resolve_model(model)
    settings = Settings(
        ufo_spacy.__version__, model_digest, file_format.value, not no_links, chunk_size, datasets
    )
    batch = Batch(sources, out, settings)
    pool: WorkerPool = ProcessPool(model, jobs) if len(batch.paths) > 1 else InlinePool(model)
    if scheduler:
        pool = DaskPool(model, scheduler, worker_timeout, _print_warning)
    with closing(pool):
        _run_with_progress_bar(batch, pool)
    # The error of a single input needs no summary.
    if len(batch.paths) > 1 or not batch.summary.failed:
        print_status(_format_summary(batch.summary, out))
    if batch.summary.failed:
        raise typer.Exit(1)


def _read_paths(list_file: typer.FileText) -> list[str]:
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := list_file.read()):
            # Windows Explorer puts a copied path in quotes.
            return [os.fsdecode(line.strip().strip('"').encode()) for line in text.split("\n")]
    raise ValueError(f"{list_file.name}: save the list as UTF-8 text, with one path a line.")


def _run_with_progress_bar(batch: Batch, pool: WorkerPool) -> None:
    from tqdm import tqdm

    # The default lock is shared between processes, and creating it starts one.
    tqdm.set_lock(threading.RLock())
    # `disable=None` shows the bar only on a terminal.
    with tqdm(total=len(batch.paths), unit="filing", leave=False, disable=None) as bar:

        def report_result(job: Job, result: Result) -> None:
            for warning in result.warnings:
                _print_warning(f"{job.source}: {warning}")
            if result.error:
                _print_above_progress_bar(f"Error: {job.source}: {result.error}")
            bar.update()

        try:
            batch.process_jobs(pool, report_result)
        except KeyboardInterrupt:
            _print_above_progress_bar("Interrupted. Run the same command to resume.")
            raise typer.Exit(130) from None


def _print_warning(message: str) -> None:
    _print_above_progress_bar(f"Warning: {message}")


def _print_above_progress_bar(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(escape_for_terminal(message), sys.stderr)


def _format_summary(summary: Summary, out: Path) -> str:
    from ufo_spacy.batch.output_directory import FAILURES_FILE

    jobs = summary.written + summary.skipped
    line = format_counts({"filing": len(jobs), **summary.counts})
    line += f" in {out / jobs[0].name if len(jobs) == 1 else out}"
    if summary.skipped:
        line += f" ({len(summary.skipped):,} already done)"
    if summary.failed:
        line += f"; {len(summary.failed):,} failed, see {out / FAILURES_FILE}"
    return line
