"""Unpacks a corpus and verifies it, which `spacy project assets` does not."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

MAX_VERIFIED_BYTES = 4 * 2**20
"""The published figures were measured without larger files, so the checksum excludes them."""
DEFAULT_PATTERNS = (
    *(f"{split}/**/*.html" for split in ("train", "training", "test", "table_qa/train")),
    "gold/*Gold.json",
    "*_gs_*.json",
)
"""The labelled pages and the gold answers of the NTCIR-17 tasks, and U4's training reports."""


def list_corpus_files(directory: Path, patterns: Iterable[str]) -> list[Path]:
    files = (file for pattern in patterns for file in directory.glob(pattern))
    return sorted(files, key=Path.as_posix)


def compute_checksum(directory: Path, patterns: Iterable[str] = DEFAULT_PATTERNS) -> str:
    digest = hashlib.sha256()
    for file in list_corpus_files(directory, patterns):
        if file.stat().st_size < MAX_VERIFIED_BYTES:
            digest.update(file.relative_to(directory).as_posix().encode())
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def unpack_corpus(
    source: Path, name: str, output_directory: Path, sha256: str, patterns: Sequence[str]
) -> int:
    """Copy the corpus `name`, a directory or archive in `source`, and return its file count."""
    matches = sorted(source.glob(f"{name}*"))
    if not matches:
        raise ValueError(
            f"{source} has no {name}. Run `spacy project assets`, or set vars.source to a"
            " directory that has a copy."
        )
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = matches[0]
        if directory.is_file():
            shutil.unpack_archive(
                directory,
                temporary_directory,
                filter=None if directory.suffix == ".zip" else "data",
            )
            directory = next(Path(temporary_directory).iterdir(), Path(temporary_directory))
        if (actual := compute_checksum(directory, patterns)) != sha256:
            raise ValueError(f"{matches[0]} is not the expected corpus: its checksum is {actual}.")
        files = list_corpus_files(directory, patterns)
        for file in files:
            target = output_directory / file.relative_to(directory)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    return len(files)
