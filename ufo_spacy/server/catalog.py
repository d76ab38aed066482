"""Finds the filings in the served directory, and keeps all reads inside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from ufo_spacy.errors import ReadError, escape_for_terminal
from ufo_spacy.filings.members import is_system_file
from ufo_spacy.filings.sources import list_filings

type FileVersions = tuple[tuple[Path, int, int], ...]
"""Each file of a filing, with its size and modification time."""

_FILING_FILE = re.compile(r".*\.(?:x?html?|mht|mhtml|zip)", re.IGNORECASE)
# A directory with such a child is one filing, and no collection: EDINET's and TDnet's directory
# names, a manifest, or a page with a seven-digit page number (0101010_honbun.htm).
_FILING_PART = re.compile(
    r"xbrl|xbrldata|publicdoc|manifest.*\.xml|(?:S1\w{6}-)?\d{7}(?:[-_].*)?\.html?", re.IGNORECASE
)


class Catalog:
    """The filings in `root`, by their relative path. Each page directly in `root` is one filing."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise ValueError(f"{root} is not a directory.")
        self._root = root.resolve()
        self._paths: dict[str, Path] = {}

    def scan_names(self) -> list[str]:
        """Scan the directory again, and return the names of its filings."""
        self._paths = {
            escape_for_terminal(self._get_name(path)): path for path in self._find_filings()
        }
        return list(self._paths)

    def locate_filing(self, name: str) -> tuple[Path, FileVersions]:
        """Return the path and the file versions of a filing. `name` is never used as a path."""
        if name not in self._paths and name not in self.scan_names():
            raise ReadError(f"No filing is named {name[:100]!r}. list_filings gives the names.")
        path = self._paths[name]
        stats = ((file, file.stat()) for file in self._list_files(path))
        return path, tuple((file, stat.st_size, stat.st_mtime_ns) for file, stat in stats)

    def _get_name(self, path: Path) -> str:
        return path.name if path == self._root else path.relative_to(self._root).as_posix()

    def _find_filings(self) -> Iterator[Path]:
        children = sorted(path for path in self._root.iterdir() if not is_system_file(path.name))
        is_one_filing = any(_FILING_PART.fullmatch(child.name) for child in children)
        for path in [self._root] if is_one_filing else children:
            try:
                if any(_FILING_FILE.fullmatch(file.name) for file in self._list_files(path)):
                    yield from list_filings(path)
            except ReadError:
                # The path is listed, so that `locate_filing` reports why it is not read.
                yield path

    def _list_files(self, path: Path) -> list[Path]:
        """List the files at or below `path`. Raise `ReadError` for a link that could lead out."""
        if path.resolve() != path and not self._is_inner_file(path):
            raise self._create_link_error(path)
        files = [parent / name for parent, _, names in path.walk() for name in names] or [path]
        for file in files:
            if file.is_symlink() and not self._is_inner_file(file):
                raise self._create_link_error(file)
        return files

    def _is_inner_file(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._root) and path.is_file()

    def _create_link_error(self, path: Path) -> ReadError:
        return ReadError(
            f"{self._get_name(path)} is a symbolic link, which is followed only to a file inside"
            " the served directory."
        )
