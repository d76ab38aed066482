"""One run of `extract`: skips the filings that are up to date, and exports the others."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from ufo_spacy.batch.job import Job, Result, Settings
from ufo_spacy.batch.manifest import read_manifests
from ufo_spacy.batch.naming import NameResolver, has_digest
from ufo_spacy.batch.output_directory import OutputDirectory
from ufo_spacy.batch.workers import WorkerPool, run_jobs
from ufo_spacy.errors import escape_for_terminal
from ufo_spacy.filings.sources import list_filings
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.schema import FORMAT_VERSION, build_columns

type ResultCallback = Callable[[Job, Result], None]


@dataclass
class Summary:
    """`counts` are the record counts of the written and the skipped filings together."""

    written: list[Job] = field(default_factory=list)
    skipped: list[Job] = field(default_factory=list)
    failed: list[tuple[Job, str]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class Batch:
    """The export of `sources` to `output_directory`. `paths` are the distinct inputs."""

    def __init__(self, sources: Iterable[str], output_directory: Path, settings: Settings) -> None:
        # A missing extra raises here, once, instead of failing each filing.
        FORMATS[settings.format].encode("filing", build_columns("filing", [], ""))
        self._settings = settings
        self._output = OutputDirectory(output_directory)
        self._names = NameResolver(_expand_collections(sources), output_directory)
        self.paths = list(self._names.sources)
        self.summary = Summary()

    def process_jobs(self, pool: WorkerPool, on_result: ResultCallback) -> None:
        """Call `on_result` once for each input. A failed write raises: the disk may be full."""
        summary, paths = self.summary, self.paths
        try:
            while paths:
                jobs, paths = self._create_pending_jobs(paths, on_result), []
                for job, result in run_jobs(jobs, pool):
                    if not self._save_result(job, result, on_result):
                        paths.append(job.path)
        finally:
            with self._output.acquire_lock():
                self._output.update_failures(summary.written + summary.skipped, summary.failed)

    def _create_pending_jobs(self, paths: list[Path], on_result: ResultCallback) -> Iterator[Job]:
        """Yield a job for each of `paths` that is not up to date, and report the others."""
        for path in paths:
            name, settings = self._names.resolve_name(path), self._settings
            manifest = read_manifests(self._output.path / name).get(settings.format)
            if manifest and manifest.settings.datasets:
                # Otherwise a rerun without `--datasets` would delete their files.
                settings = replace(settings, datasets=True)
            job = Job(self._names.sources[path], path, name, settings)
            if (
                manifest
                and (manifest.format_version, manifest.settings) == (FORMAT_VERSION, settings)
                and self._output.has_all_files(name, manifest)
                and has_digest(path, manifest.input_digest)
            ):
                self.summary.skipped.append(job)
                self.summary.counts.update(manifest.counts)
                on_result(job, Result())
            else:
                yield job

    def _save_result(self, job: Job, result: Result, on_result: ResultCallback) -> bool:
        """Record `result`. Return False if the job must run again under another name."""
        if not result.error:
            try:
                with self._output.acquire_lock():
                    # A concurrent run may have taken the name, which each record contains.
                    if self._names.resolve_name(job.path) != job.name:
                        return False
                    result = self._write_result(job, result)
            except OSError as error:
                directory = self._output.path / job.name
                raise OSError(f"Cannot write {directory}: {error.strerror}") from None
        if result.error:
            self.summary.failed.append((job, result.error))
        else:
            self.summary.written.append(job)
            self.summary.counts.update(result.counts)
        on_result(job, result)
        return True

    def _write_result(self, job: Job, result: Result) -> Result:
        """Write `result`, and return it with any error or warning that writing adds."""
        if conflicts := self._output.find_conflicting_files(job, result):
            error = f"{conflicts[0]} was not written by ufo-spacy: move it"
            return Result(error=escape_for_terminal(error))
        outdated_warnings = [
            f"its {other.settings.format} files are from an earlier version of the input:"
            f" rerun with --format {other.settings.format}"
            for other in self._output.write_result(job, result).other_formats
            if other.input_digest != result.input_digest
        ]
        return replace(result, warnings=result.warnings + outdated_warnings)


def _expand_collections(sources: Iterable[str]) -> Iterator[str]:
    """Replace each directory of filings by those filings. Other sources keep their spelling."""
    for source in sources:
        yield from (source if path == Path(source) else str(path) for path in list_filings(source))
