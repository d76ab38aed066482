"""Writes to the output directory: atomically for each filing, and never over a user's file."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from msgspec import DecodeError, Struct, json

from ufo_spacy.batch.job import Job, Result
from ufo_spacy.batch.manifest import MANIFEST_FILE, Manifest, build_manifest, read_manifests
from ufo_spacy.errors import escape_for_terminal
from ufo_spacy.output.schema import FORMAT_VERSION

FAILURES_FILE = "failures.jsonl"
_STAGING_DIRECTORY = ".ufo-spacy"
_LOCK_FILE = ".ufo-spacy.lock"
RESERVED_NAMES = (FAILURES_FILE, _STAGING_DIRECTORY, _LOCK_FILE)


class Failure(Struct, frozen=True, forbid_unknown_fields=True):
    filing: str
    input: str
    error: str
    format_version: int = FORMAT_VERSION


class OutputDirectory:
    """A directory with one result directory for each filing. Several runs can share it.

    To replace a result directory, its new files are written to `.ufo-spacy/new/NAME`, the
    directory is renamed to `.ufo-spacy/old/NAME`, and the new one is renamed into its position.
    Methods that write must be called inside `lock()`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / _STAGING_DIRECTORY
        self._new, self._old = self._staging / "new", self._staging / "old"
        path.mkdir(parents=True, exist_ok=True)
        with self.acquire_lock():
            pass  # Locking restores the result directory that a killed run was replacing.

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Exclude other runs, and complete or roll back any interrupted replacement."""
        with FileLock(self.path / _LOCK_FILE):
            try:
                self._clear_staging()
                yield
            finally:
                self._clear_staging()
                # A waiting run notices that its lock file was deleted, and creates another.
                with suppress(OSError):
                    (self.path / _LOCK_FILE).unlink()

    def has_all_files(self, name: str, manifest: Manifest) -> bool:
        """Return whether the result directory `name` has each file at its recorded size."""
        try:
            sizes = {file: (self.path / name / file).stat().st_size for file in manifest.sizes}
        except OSError:
            return False
        return sizes == manifest.sizes

    def find_conflicting_files(self, job: Job, result: Result) -> list[Path]:
        """Return the files that `result` would overwrite and that `extract` did not write."""
        directory = self.path / job.name
        names = {*result.files, MANIFEST_FILE} - _list_owned_files(directory, job.settings.format)
        return [directory / name for name in sorted(names) if os.path.lexists(directory / name)]

    def write_result(self, job: Job, result: Result) -> Manifest:
        """Replace the filing's export in the job's format. Every other file is kept."""
        directory, new_directory = self.path / job.name, self._new / job.name
        manifest = build_manifest(job, result, directory)
        new_directory.mkdir(parents=True)
        for file_name, content in {**result.files, MANIFEST_FILE: json.encode(manifest)}.items():
            _write_and_sync(new_directory / file_name, content)
        if directory.exists():
            self._old.mkdir(exist_ok=True)
            directory.rename(self._old / job.name)
        new_directory.rename(directory)
        return manifest

    def update_failures(self, succeeded: Sequence[Job], failed: Sequence[tuple[Job, str]]) -> None:
        """Update the failures file for these jobs. Lines about other inputs are kept."""
        jobs = [*succeeded, *(job for job, _ in failed)]
        sources = {escape_for_terminal(job.source) for job in jobs} | {str(j.path) for j in jobs}
        succeeded_names = {job.name for job in succeeded}

        def is_obsolete(line: bytes) -> bool:
            try:
                failure = json.decode(line, type=Failure)
            except DecodeError, UnicodeDecodeError:
                return False
            if sources & {failure.input, os.path.realpath(failure.input)}:
                return True
            # The input was moved, or its path was mistyped.
            return failure.filing in succeeded_names and not os.path.lexists(failure.input)

        path = self.path / FAILURES_FILE
        old_lines = path.read_bytes().splitlines() if path.exists() else []
        lines = [line for line in old_lines if not is_obsolete(line)] + sorted(
            json.encode(Failure(job.name, escape_for_terminal(job.source), error))
            for job, error in failed
        )
        if lines and lines != old_lines:
            self._new.mkdir(parents=True)
            _write_and_sync(self._new / FAILURES_FILE, b"".join(line + b"\n" for line in lines))
            (self._new / FAILURES_FILE).replace(path)
        elif old_lines and not lines:
            path.unlink()

    def _clear_staging(self) -> None:
        shutil.rmtree(self._new, ignore_errors=True)
        for old_directory in list(self._old.glob("*")):
            directory = self.path / old_directory.name
            if directory.exists():
                _merge_directories(old_directory, directory)
            else:
                old_directory.rename(directory)
        for directory in (self._old, self._staging):
            with suppress(OSError):
                directory.rmdir()


def _merge_directories(old_directory: Path, directory: Path) -> None:
    """Delete the replaced export from `old_directory`, and move all else to `directory`."""
    replaced_files = _list_owned_files(old_directory, next(iter(read_manifests(directory)), ""))
    # The manifest is deleted last: after an interruption, it still identifies the replaced files.
    for entry in sorted(old_directory.iterdir(), key=lambda entry: entry.name == MANIFEST_FILE):
        if entry.name in replaced_files:
            entry.unlink()
        else:
            entry.rename(directory / entry.name)
    old_directory.rmdir()


def _list_owned_files(directory: Path, file_format: str) -> set[str]:
    """Return the names of the manifest and the `file_format` files that `extract` wrote."""
    if not (manifests := read_manifests(directory)):
        return set()
    return {MANIFEST_FILE, *(manifests[file_format].sizes if file_format in manifests else ())}


def _write_and_sync(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
