"""Finds and reads filings on disk: a ZIP, a directory or a single file each."""

import hashlib
import io
import os
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ufo_spacy.errors import ReadError, ReadWarning, escape_for_terminal
from ufo_spacy.filings.contents import (
    EXCLUDED_DIRECTORY,
    PAGE_DIRECTORIES,
    Contents,
    find_pages,
    is_viewer_page,
    make_several_filings_error,
    select_pages,
    validate_total_size,
)
from ufo_spacy.filings.cover_fields import validate_one_cover
from ufo_spacy.filings.decode import decode_page, describe_other_format
from ufo_spacy.filings.html import Page, is_html_end_missing, parse_pages
from ufo_spacy.filings.layout import Layout
from ufo_spacy.filings.limits import MAX_ZIP_DEPTH
from ufo_spacy.filings.members import (
    MHTML_SUFFIXES,
    Member,
    is_system_file,
    list_directory_members,
    list_mhtml_members,
    list_zip_members,
    make_file_member,
)

type Source = str | os.PathLike[str]

# What zipfile raises on damaged bytes.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_ARCHIVE_SUFFIXES = (".zip", *MHTML_SUFFIXES)
# A directory with one of these as a child is the root of a filing.
_FILING_SUBDIRECTORIES = {"xbrl", "xbrldata", *PAGE_DIRECTORIES}


def read_layout(source: Source) -> Layout:
    """Read one filing. Warnings are issued only if it is readable."""
    pages, messages = _decode_pages(source)
    with _name_source_in_errors(source):
        layout = parse_pages(pages, messages.append)
        validate_one_cover(layout)
    _issue_warnings(source, messages)
    return layout


def read_pages(source: Source) -> list[Page]:
    """Read and decode the pages of one filing, in reading order."""
    pages, messages = _decode_pages(source)
    _issue_warnings(source, messages)
    return pages


def compute_digest(source: Source) -> str:
    """Hash the pages of a filing. The result does not depend on how they are packed."""
    digest = hashlib.sha256()
    with _open_source(Path(source)) as contents:
        for member in contents.pages:
            digest.update(hashlib.sha256(member.read_bytes()).digest())
    return digest.hexdigest()


def list_filings(source: Source) -> list[Path]:
    """List the filings of a collection: a directory of ZIPs or of filing directories.

    Any other `source` gives `[source]`, even if it is unreadable: reading it reports the cause.
    """
    path = Path(source)
    filings = _find_filings(path, set()) if path.is_dir() else []
    return filings if len(filings) > 1 else [path]


def list_source_files(source: Source) -> list[Path]:
    """List the files that `source` consists of, which no output may overwrite.

    A page that `ufo-spacy view` wrote into a source directory is not one of them.
    """
    path = Path(source)
    if not path.is_dir():
        return [path]
    with _name_source_in_errors(path):
        members = list_directory_members(path)
        return [path / member.path for member in members if not is_viewer_page(member)]


def _decode_pages(source: Source) -> tuple[list[Page], list[str]]:
    pages = []
    with _open_source(Path(source)) as (members, messages):
        for member in members:
            name, data = member.path.name, member.read_bytes()
            subject = "" if name == Path(source).name else f"{name} "
            try:
                pages.append(Page(escape_for_terminal(name), decode_page(data)))
                if is_html_end_missing(pages[-1].html):
                    messages.append(f"{subject}has no </html>, and may be cut short")
            except ReadError as error:
                raise ReadError(f"{subject}{error}") from None
    return pages, messages


def _issue_warnings(source: Source, messages: list[str]) -> None:
    for message in messages:
        warnings.warn(f"{source}: {message}", ReadWarning, stacklevel=3)


def _find_filings(directory: Path, visited: set[Path]) -> list[Path]:
    """Find the filings at or below `directory`. `visited` stops cycles of symbolic links."""
    if (resolved := directory.resolve()) in visited:
        return []
    visited.add(resolved)
    try:
        children = sorted(path for path in directory.iterdir() if not is_system_file(path.name))
        files = [make_file_member(path, directory) for path in children if path.is_file()]
        has_pages = bool(find_pages(files))
    except OSError:
        return [directory]
    filings, is_root = [], False
    for child in children:
        if child.is_dir() and not EXCLUDED_DIRECTORY.fullmatch(child.name):
            nested = _find_filings(child, visited)
            is_root |= nested == [child] and child.name.lower() in _FILING_SUBDIRECTORIES
            filings += nested
        elif child.suffix.lower() in _ARCHIVE_SUFFIXES:
            filings.append(child)
    if is_root or (has_pages and len(filings) < 2):
        return [directory]
    return [directory, *filings] if has_pages else filings


@contextmanager
def _name_source_in_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ReadError(f"{source}: {error.strerror or error}") from None
    except ReadError as error:
        cause = str(error).removeprefix(f"{Path(source).name}: ")
        raise ReadError(f"{source}: {cause}") from None


@contextmanager
def _open_source(path: Path) -> Iterator[Contents]:
    with _name_source_in_errors(path), ExitStack() as stack:
        try:
            yield _find_contents(path, stack)
        except ReadError:
            raise
        except _ZIP_ERRORS as error:
            raise ReadError(f"the ZIP is cut short or damaged ({error})") from None


def _find_contents(path: Path, stack: ExitStack) -> Contents:
    if path.is_dir():
        return select_pages(_unwrap_archives(list_directory_members(path), stack))
    file = make_file_member(path, path.parent)
    if not path.is_file():
        raise ReadError("is neither a regular file nor a directory")
    head = file.read_head()
    if file.suffix in MHTML_SUFFIXES or head.startswith(b"PK"):
        return select_pages(_unwrap_archives(_list_archive_members(file, stack), stack))
    if file.suffix == ".zip":
        raise ReadError(describe_other_format(head) or "is not a ZIP")
    validate_total_size([file])
    return Contents([file], [])


def _list_archive_members(archive: Member, stack: ExitStack) -> list[Member]:
    if archive.suffix in MHTML_SUFFIXES:
        return list_mhtml_members(archive.read_bytes())
    stream = stack.enter_context(archive.open())
    # Seeking in a member of another ZIP would decompress it again each time.
    is_nested = isinstance(stream, zipfile.ZipExtFile)
    return list_zip_members(io.BytesIO(archive.read_bytes()) if is_nested else stream, stack)


def _unwrap_archives(members: list[Member], stack: ExitStack) -> list[Member]:
    """Descend into the only archive of `members` for as long as they contain no pages."""
    for _ in range(MAX_ZIP_DEPTH + 1):
        archives = [member for member in members if member.suffix in _ARCHIVE_SUFFIXES]
        if not archives or find_pages(members):
            return members
        if len(archives) > 1:
            raise make_several_filings_error(str(archive.path) for archive in archives)
        members = _list_archive_members(archives[0], stack)
    raise ReadError(f"ZIPs are nested more than {MAX_ZIP_DEPTH} deep")
