"""Selects and orders the pages of a filing among the files of a directory or an archive."""

import hashlib
import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_BYTES
from ufo_spacy.filings.members import Member

PAGE_DIRECTORIES = ("publicdoc", "summary", "attachment")
"""The directories that contain a filing's pages, in reading order: EDINET's, then TDnet's two."""

EXCLUDED_DIRECTORY = re.compile(r"auditdoc|privatedoc|.*[_.]files", re.IGNORECASE)
"""The auditor's report is a separate document. `NAME_files` has a saved page's resources."""

_PAGE_SUFFIXES = {".htm", ".html", ".xhtml"}
_MANIFEST_NAMES = {"manifest_publicdoc.xml", "manifest.xml"}
_MANIFEST_ENTRY = re.compile(r"<ixbrl>([^<]*)<")
# TDnet's prose precedes the statements, and no manifest lists it.
_TDNET_PROSE_NAME = "qualitative.htm"
# The parts of a file name that identify a filing. The instance number (-000) and the period are
# excluded, because they differ among the funds of one series.
_FILING_ID_PATTERNS = (
    re.compile(r"^(S1[0-9A-Z]{6})[-._]"),  # S100TMMG
    re.compile(r"([A-Z]\d{5})-\d{3}_[-\d]{10}(_\d\d_[-\d]{10})"),  # E02367-000_…_01_2024-06-28
    re.compile(r"tse-[a-z]+-([0-9A-Z]{4})[0-9]-"),  # tse-acedjpsm-79740-…
)
# What a file manager adds to the name of a copy (コピー). A bare "(2)" is not among them, because
# a browser also numbers different pages that have one title.
_COPY_AFFIX = re.compile(
    r"(?:(?: - |[ _]| ?の)(?:copy|コピー)(?: ?\(?\d+\)?)?| \((?:copy|コピー)[ \d]*\)"
    r"|(?<=ixbrl) ?\(\d+\))+$|^(?:copy of |コピー ?(?:\(\d+\) )?[～〜~] ?)",
    re.IGNORECASE,
)
_VIEWER_SIGNATURE = re.compile(
    rb'<meta name="generator" content="ufo_spacy'
    # The viewer of version 0.1.0 has no generator tag.
    rb"|content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-"
)
_FRAME_TAG = re.compile(rb"<frameset[\s>]", re.IGNORECASE)
_MAX_LISTED_NAME_COUNT = 3


class Contents(NamedTuple):
    pages: list[Member]
    warnings: list[str]


def make_several_filings_error(names: Iterable[str]) -> ReadError:
    return ReadError(f"holds several filings ({format_names(names)}): give each as its own input")


def format_names(names: Iterable[str]) -> str:
    """Join the first few of `names`, sorted, for a message."""
    ordered = sorted(names)
    omitted_count = len(ordered) - _MAX_LISTED_NAME_COUNT
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(ordered[:_MAX_LISTED_NAME_COUNT]) + suffix


def is_viewer_page(member: Member) -> bool:
    """Whether `ufo-spacy view` wrote `member`."""
    return member.suffix in _PAGE_SUFFIXES and bool(_VIEWER_SIGNATURE.search(member.read_head()))


def find_pages(members: list[Member]) -> list[Member]:
    """Find the HTML files that can be part of a filing."""
    return [
        member
        for member in members
        if member.suffix in _PAGE_SUFFIXES
        and not any(map(EXCLUDED_DIRECTORY.fullmatch, member.path.parent.parts))
        and not is_viewer_page(member)
    ]


def select_pages(members: list[Member]) -> Contents:
    """Select the pages of the one filing in `members`, in reading order."""
    all_pages = sorted(find_pages(members), key=_get_sort_key)
    if not all_pages:
        suffixes = {member.suffix for member in members} - {"", *_PAGE_SUFFIXES}
        detail = f", only {format_names(suffixes)}" if suffixes else ""
        raise ReadError(f"holds no HTML pages{detail}")
    pages_by_directory = _group_filing_pages(all_pages)
    _validate_one_filing(pages_by_directory)
    manifests = {m.path.parent: m for m in members if m.path.name.lower() in _MANIFEST_NAMES}
    pages, warnings = [], []
    for directory, candidates in pages_by_directory.items():
        by_name = {page.path.name: page for page in candidates}
        listed = _read_manifest(manifests[directory]) if directory in manifests else []
        missing = [name for name in listed if name not in by_name]
        warnings += [f"{name} is in the manifest but not in the filing" for name in missing]
        if len(missing) == len(listed):
            listed = [page.path.name for page in _remove_copies(candidates)]
        names = dict.fromkeys([_TDNET_PROSE_NAME, *listed])
        pages += [by_name[name] for name in names if name in by_name]
    archives = [member for member in members if member.suffix == ".zip"]
    if unread := {member.path for member in all_pages + archives} - {page.path for page in pages}:
        warnings.append(f"not part of the filing, and not read: {format_names(map(str, unread))}")
    pages += _find_frames(pages, members)
    validate_total_size(pages)
    return Contents(pages, warnings)


def validate_total_size(pages: list[Member]) -> None:
    if sum(page.size for page in pages) > MAX_BYTES:
        raise ReadError(f"the pages are larger than {MAX_BYTES // 2**20} MiB")


def _is_page_directory(directory: PurePosixPath) -> bool:
    return directory.name.lower() in PAGE_DIRECTORIES


def _get_sort_key(page: Member) -> tuple[int, str]:
    """Sort by directory, then by name, with page 2 before page 10."""
    directory = page.path.parent
    rank = PAGE_DIRECTORIES.index(directory.name.lower()) if _is_page_directory(directory) else 0
    return rank, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), str(page.path))


def _group_filing_pages(pages: list[Member]) -> dict[PurePosixPath, list[Member]]:
    """Group `pages` by directory. The standard directories, if present, exclude the others."""
    groups: defaultdict[PurePosixPath, list[Member]] = defaultdict(list)
    for page in pages:
        groups[page.path.parent].append(page)
    # An amendment has its notice in PublicDoc, and the corrected report in XBRL/PublicDoc. The
    # notice also quotes the uncorrected figures.
    notices = {
        directory.parent.parent / directory.name
        for directory in groups
        if directory.parent.name.lower() == "xbrl"
    }
    standard = {
        directory: group
        for directory, group in groups.items()
        if _is_page_directory(directory) and directory not in notices
    }
    return standard or groups


def _validate_one_filing(pages_by_directory: dict[PurePosixPath, list[Member]]) -> None:
    roots = {str(path.parent if _is_page_directory(path) else path) for path in pages_by_directory}
    names = [page.path.name for pages in pages_by_directory.values() for page in pages]
    filing_ids = (
        {"".join(match.groups()) for match in map(pattern.search, names) if match}
        for pattern in _FILING_ID_PATTERNS
    )
    for identifiers in (roots, *filing_ids):
        if len(identifiers) > 1:
            raise make_several_filings_error(identifiers)


def _remove_copies(pages: list[Member]) -> list[Member]:
    """Remove each page that has the bytes of another, or its name with a copy's affix."""
    validate_total_size(pages)
    size_counts = Counter(page.size for page in pages)
    originals: dict[bytes | str, Member] = {}
    stems = set()
    for page in sorted(pages, key=lambda page: len(page.path.name)):
        stem = _COPY_AFFIX.sub("", page.path.stem)
        if stem == page.path.stem or stem not in stems:
            stems.add(stem)
            has_unique_size = size_counts[page.size] == 1
            key = page.path.name if has_unique_size else hashlib.sha256(page.read_bytes()).digest()
            originals.setdefault(key, page)
    return sorted(originals.values(), key=_get_sort_key)


def _find_frames(pages: list[Member], members: list[Member]) -> list[Member]:
    """Find the pages in `NAME_files` or `NAME.files` for each frameset `NAME` in `pages`."""
    pages_by_stem = {str(page.path.with_suffix("")): page for page in pages}
    resources: defaultdict[str, list[Member]] = defaultdict(list)
    for member in sorted(members, key=_get_sort_key):
        stem = str(member.path.parent).removesuffix("files")[:-1]
        if member.suffix in _PAGE_SUFFIXES and str(member.path.parent).endswith("files"):
            resources[stem].append(member)
    return [
        frame
        for stem, frames in resources.items()
        if stem in pages_by_stem and _FRAME_TAG.search(pages_by_stem[stem].read_bytes())
        for frame in frames
    ]


def _read_manifest(manifest: Member) -> list[str]:
    """Read the page names. Those of several XBRL instances are merged by their number."""
    instances = html_to_unicode(None, manifest.read_bytes())[1].split("<instance")
    names = ([name.strip() for name in _MANIFEST_ENTRY.findall(text)] for text in instances)
    return list(heapq.merge(*names))
