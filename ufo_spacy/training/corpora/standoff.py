"""Reads standoff labels: links stored apart from their pages, as offsets and ids."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.html import Page, parse_pages
from ufo_spacy.filings.ids import make_mark_id
from ufo_spacy.filings.layout import Layout, Region
from ufo_spacy.filings.sources import read_pages
from ufo_spacy.pipeline import store
from ufo_spacy.records import Link
from ufo_spacy.training.corpora.references import find_pages, make_reference

FORMAT_VERSION = 2
"""Version 2 adds `version` and `judgements`."""
_SUPERSCRIPT_MARKUP = re.compile(r"(?<=[</])sup\b|(?<=[:\s])super\b(?=\s*[;\"'}])", re.IGNORECASE)

type CellIds = dict[str, str]
"""Maps a prefix of cell ids to their suffixes: `{"tab3-": "r1c1 r1c2"}`."""
type Verdict = Literal["useful", "noise", "wrong"]
_VERDICT_SCORES = {"useful": 1.0, "noise": 0.0, "wrong": -1.0}


class _Header(msgspec.Struct):
    version: int = 1


class _LabelledPages(_Header, kw_only=True):
    """Pages read as one text, each `name` or `directory/name`. Offsets skip white space."""

    pages: Annotated[list[str], msgspec.Meta(min_length=1)]
    checksum: str
    links: list[tuple[int, int, CellIds, CellIds]] = msgspec.field(default_factory=list)
    """The start, the end, the Name cells and the Value cells of each given phrase."""
    judgements: list[tuple[int, int, Verdict, list[str]]] = msgspec.field(default_factory=list)
    """The start, the end, the verdict and the table ids of each judged link of a found phrase."""


def compute_text_checksum(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]


def _has_checksum(text: str, pages: Sequence[Page], labels: _LabelledPages) -> bool:
    if compute_text_checksum(text) == labels.checksum:
        return True
    if labels.version > 1:
        return False
    # Format 1 hashed the digits of m<sup>3</sup> as plain ones. The offsets are the same.
    plain_pages = [page._replace(html=_SUPERSCRIPT_MARKUP.sub("sub", page.html)) for page in pages]
    return compute_text_checksum(parse_pages(plain_pages).text) == labels.checksum


def read_standoff(paths: Iterable[Path], vocab: Vocab, labels_file: Path) -> Iterator[Doc]:
    """Yield a reference for each line of `labels_file`, from the pages among `paths`."""
    files = {name: p for p in find_pages(paths) for name in (p.name, f"{p.parent.name}/{p.name}")}
    for labels in _decode_lines(labels_file):
        if missing := [name for name in labels.pages if name not in files]:
            raise ReadError(f"{labels_file} has links for {missing[0]}, which was not given")
        first_page = files[labels.pages[0]]
        pages = [page for name in labels.pages for page in read_pages(files[name])]
        layout = parse_pages(pages)
        if not _has_checksum(layout.text, pages, labels):
            raise ReadError(f"{first_page}: the text is not the one that {labels_file} labels")
        try:
            reference = _apply_labels(labels, layout, vocab, first_page)
        except IndexError as error:
            raise ReadError(f"{labels_file}: {error} is not within {first_page.name}") from None
        yield reference


def _decode_lines(labels_file: Path) -> list[_LabelledPages]:
    try:
        text = labels_file.read_text("utf-8-sig")
        headers = msgspec.json.Decoder(_Header).decode_lines(text)
        if (version := max((header.version for header in headers), default=1)) > FORMAT_VERSION:
            raise ValueError(
                f"the labels have format {version}, and this release reads formats up to"
                f" {FORMAT_VERSION}. Upgrade ufo_spacy."
            )
        return msgspec.json.Decoder(_LabelledPages).decode_lines(text)
    except ValueError as error:
        raise ReadError(f"{labels_file}: {error}") from None


def _expand_ids(cell_ids: CellIds) -> list[str]:
    return [prefix + suffix for prefix, suffixes in cell_ids.items() for suffix in suffixes.split()]


def _apply_labels(labels: _LabelledPages, layout: Layout, vocab: Vocab, path: Path) -> Doc:
    """Build the reference. A judgement becomes a found link, whose score is its verdict."""
    offsets = [offset for offset, character in enumerate(layout.text) if not character.isspace()]

    def locate_span(start: int, end: int) -> Region:
        if not 0 <= start < end <= len(offsets):
            raise IndexError(f"{start} to {end}")
        span = offsets[start], offsets[end - 1] + 1
        return Region(*span, make_mark_id(*span))

    marks, cells = [], {}
    for start, end, names, values in labels.links:
        marks.append(locate_span(start, end))
        cells[marks[-1].name] = {"name": _expand_ids(names), "value": _expand_ids(values)}
    reference = make_reference(replace(layout, marks=marks), cells, vocab, path)
    links = list(store.get_links(reference)) if marks else []
    for start, end, verdict, table_ids in labels.judgements:
        span, tables = locate_span(start, end), tuple((name, 1.0) for name in table_ids)
        link = Link(span.name, layout.text[span.start : span.end], span.start, span.end, found=True)
        links.append(replace(link, score=_VERDICT_SCORES[verdict], tables=tables))
    store.set_links(reference, links, "links")
    return reference
