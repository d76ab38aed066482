"""Exports one filing to bytes. A job writes no file, so any process or machine can run it."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

import ufo_spacy
from ufo_spacy.batch.processing import (
    capture_read_warnings,
    count_records,
    format_cause,
    load_pipeline,
    process_filing,
    resolve_model,
)
from ufo_spacy.errors import ReadError, escape_for_terminal
from ufo_spacy.filings.sources import compute_digest
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.schema import build_columns, collect_datasets, collect_records

if TYPE_CHECKING:
    from spacy.language import Language

# The threads of a Dask worker share the pipeline, its memory zone and the warning filters.
_PIPELINE_LOCK = threading.Lock()


class Settings(Struct, frozen=True):
    """Everything except the input that determines a filing's output."""

    release: str
    model_digest: str
    format: str
    links: bool
    chunk_size: int
    datasets: bool = False


class Job(NamedTuple):
    """`source` is the input as given, `path` its real path, and `name` its result directory's."""

    source: str
    path: Path
    name: str
    settings: Settings


class Result(Struct, frozen=True):
    """The content of a filing's files by file name, or the `error` that prevented them."""

    files: dict[str, bytes] = {}
    input_digest: str = ""
    counts: dict[str, int] = {}
    warnings: list[str] = []
    error: str | None = None


def run_job(model: str, job: Job) -> Result:
    """Export one filing. Only an error in loading `model`, which affects every job, is raised."""
    settings = job.settings
    try:
        input_digest = compute_digest(job.path)
    except ReadError as error:
        return Result(error=format_cause(job.path, error))
    with _PIPELINE_LOCK:
        nlp = _get_pipeline(model, settings.release, settings.model_digest, settings.links)
        try:
            # The memory zone frees the strings that this filing adds to the vocab.
            with nlp.memory_zone():
                return _export_filing(nlp, job, input_digest)
        except ReadError as error:
            return Result(error=format_cause(job.path, error))
        except Exception as error:
            # An internal error fails this filing only.
            return Result(error=escape_for_terminal(f"{type(error).__name__}: {error}"))


@lru_cache(maxsize=1)
def _get_pipeline(model: str, release: str, model_digest: str, links: bool) -> Language:
    if (ufo_spacy.__version__, resolve_model(model)[1]) != (release, model_digest):
        raise ValueError(f"A worker has another version of {model} than this run started with.")
    return load_pipeline(model, links=links)


def _export_filing(nlp: Language, job: Job, input_digest: str) -> Result:
    settings, files = job.settings, {}
    encode = FORMATS[settings.format].encode
    with capture_read_warnings(job.path) as messages:
        doc = process_filing(job.path, nlp)
        records = collect_records(doc, settings.chunk_size)
        if settings.datasets:
            records |= collect_datasets(doc)
        # The `filing` file is encoded last, because it lists the warnings of the others.
        for file_name in sorted(records, key=lambda name: name == "filing"):
            columns = build_columns(file_name, records[file_name], job.name, messages)
            files[f"{file_name}.{settings.format}"] = encode(file_name, columns)
    return Result(files, input_digest, count_records(doc), messages)
