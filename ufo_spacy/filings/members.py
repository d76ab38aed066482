"""Lists the files of a directory, a ZIP or an MHTML archive. Nothing is unpacked to disk."""

import email
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_BYTES, MAX_FILES

MHTML_SUFFIXES = (".mht", ".mhtml")
HEAD_SIZE = 1024
# zipfile decompresses the other methods without a bound on memory.
_COMPRESSION_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
_ENCRYPTED_FLAG, _UTF8_NAME_FLAG = 0x1, 0x800


class Member(NamedTuple):
    """A file, with its path relative to the directory or archive that contains it."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read_head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_SIZE)

    def read_bytes(self) -> bytes:
        if self.size > MAX_BYTES:
            raise ReadError(f"{self.path.name} is larger than {MAX_BYTES // 2**20} MiB")
        # Reading by size stops a ZIP member that is longer than its declared size.
        with self.open() as stream:
            return stream.read(self.size + 1)


def make_file_member(file: Path, root: Path) -> Member:
    # `Path.relative_to` takes several times as long as the `stat` call.
    path = PurePosixPath(*file.parts[len(root.parts) :])
    return Member(path, file.stat().st_size, lambda: file.open("rb"))


def list_directory_members(directory: Path) -> list[Member]:
    def raise_error(error: OSError) -> None:
        raise error

    walk = directory.walk(on_error=raise_error)
    files = (parent / name for parent, _, names in walk for name in names)
    return _collect_members(make_file_member(file, directory) for file in files if file.is_file())


def list_zip_members(stream: IO[bytes], stack: ExitStack) -> list[Member]:
    """List the files of a ZIP. They stay readable until `stack` closes."""
    archive = stack.enter_context(zipfile.ZipFile(stream))

    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise ReadError("the ZIP is encrypted: unpack it with its password first")
        if info.compress_type not in _COMPRESSION_METHODS:
            raise ReadError("the ZIP is not compressed with Deflate: unpack it first")
        return archive.open(info)

    # Some Windows tools write paths with backslashes.
    return _collect_members(
        Member(PurePosixPath(name), info.file_size, partial(open_member, info))
        for info in archive.infolist()
        if not (name := _decode_zip_name(info).replace("\\", "/")).endswith("/")
    )


def list_mhtml_members(data: bytes) -> list[Member]:
    """List the page and its frames, numbered in their order."""
    message = email.message_from_bytes(data)
    if message.defects:
        raise ReadError("the MHTML file is cut short or damaged")
    parts = (part for part in message.walk() if part.get_content_type() == "text/html")
    pages = (part.get_payload(decode=True) for part in parts)
    return _collect_members(
        Member(PurePosixPath(f"frame-{number}.html"), len(page), partial(io.BytesIO, page))
        for number, page in enumerate(pages, 1)
        if isinstance(page, bytes)
    )


def is_system_file(name: str) -> bool:
    """Whether `name` is metadata of macOS, an editor or version control."""
    return name == "__MACOSX" or (name.startswith(".") and name != "..")


def _decode_zip_name(info: zipfile.ZipInfo) -> str:
    """Decode a name that has no UTF-8 flag: macOS writes UTF-8, and Japanese Windows CP932.

    zipfile assumes CP437, in which the second byte of 表 is a backslash.
    """
    if info.flag_bits & _UTF8_NAME_FLAG:
        return info.filename
    name = info.orig_filename.encode("cp437")
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp932", errors="replace")


def _collect_members(members: Iterator[Member]) -> list[Member]:
    collected = list(islice(members, MAX_FILES + 1))
    if len(collected) > MAX_FILES:
        raise ReadError(f"holds more than {MAX_FILES:,} files: give each filing as its own input")
    return [member for member in collected if not any(map(is_system_file, member.path.parts))]
