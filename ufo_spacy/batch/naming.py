"""Assigns each input a unique name for its result directory, the same on every run."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ufo_spacy.batch.manifest import read_manifests
from ufo_spacy.batch.output_directory import RESERVED_NAMES
from ufo_spacy.errors import ReadError, escape_for_terminal
from ufo_spacy.filings.sources import compute_digest

# File systems allow 255 bytes, and a suffix can follow.
_MAX_NAME_BYTES = 240


class NameResolver:
    """Names the distinct inputs among `sources`. `self.sources` maps real paths to sources."""

    def __init__(self, sources: Iterable[str], output_directory: Path) -> None:
        self.sources: dict[Path, str] = {}
        for source in sources:
            self.sources.setdefault(Path(os.path.realpath(source)), source)
        names = [*RESERVED_NAMES, *map(get_base_name, self.sources.values())]
        self._name_counts = Counter(map(_normalize_name, names))
        self._input_ancestors = {
            parent for path in self.sources for parent in (path, *path.parents)
        }
        self._output_directory = output_directory.resolve()

    def resolve_name(self, path: Path) -> str:
        """Return the name for the input `path`, given the output directory's current content.

        The base name gets a suffix made from `path` if another input of this run has the same
        base name, or if the directory of that name belongs to another input.
        """
        base_name = get_base_name(self.sources[path])
        suffixed_name = f"{base_name}-{hashlib.sha256(bytes(path)).hexdigest()[:10]}"
        directory = self._output_directory / base_name
        manifest = next(iter(read_manifests(directory).values()), None)
        if manifest and manifest.input == escape_for_terminal(str(path)):
            return base_name
        if (
            self._name_counts[_normalize_name(base_name)] > 1
            or directory in self._input_ancestors
            or read_manifests(self._output_directory / suffixed_name)
        ):
            return suffixed_name
        if manifest:
            # An input with the recorded content was only moved.
            return base_name if has_digest(path, manifest.input_digest) else suffixed_name
        return suffixed_name if directory.is_symlink() or directory.is_file() else base_name


def get_base_name(source: str) -> str:
    """Return the name of the directory `source`, or of the file without its extension."""
    # Not the real path: a symbolic link keeps the name that the user gave it.
    path = Path(os.path.normpath(Path(source).absolute()))
    # `Path.stem` treats leading dots differently in Python 3.14 and 3.15.
    name = path.name if path.is_dir() else path.name.rpartition(".")[0] or path.name
    name = escape_for_terminal(name).replace("\ufffd", "_")
    name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return name if name.strip(".") else "filing"


def _normalize_name(name: str) -> str:
    """Return a key that is equal for names that macOS or Windows treat as one."""
    return unicodedata.normalize("NFC", name).casefold()


def has_digest(path: Path, input_digest: str) -> bool:
    """Return whether the filing at `path` is readable and has the digest `input_digest`."""
    with suppress(ReadError):
        return compute_digest(path) == input_digest
    return False
