"""Converts HTML pages into a `Layout`."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import unquote

from lxml.etree import _Element

from ufo_spacy.errors import ReadError, ReadWarning, escape_for_terminal
from ufo_spacy.filings.collector import PageCollector
from ufo_spacy.filings.contents import format_names
from ufo_spacy.filings.layout import Layout
from ufo_spacy.filings.layout_builder import LayoutBuilder
from ufo_spacy.filings.limits import MAX_CELLS, MAX_TAGS
from ufo_spacy.filings.stylesheets import may_affect_text
from ufo_spacy.filings.tree import build_tree, replay_tree, run_parser
from ufo_spacy.util.runtime import disable_gc

_CELL_TAG = re.compile(r"<(?:\w+:)?[tT][dDhH][\s/>]")
_HTML_START_TAG = re.compile(r"<html[\s>]", re.IGNORECASE)
# The greedy prefix makes the search run from the end, where the tag is.
_HTML_END_TAG = re.compile(r".*</(?:html|body)", re.IGNORECASE | re.DOTALL)
_NUMBER_PART = re.compile(r"\d|[-−－△▲]\s*$")
_OPENING_TAG = re.compile(r"[\s\ufeff]*<(?:[!?]|[a-zA-Z][a-zA-Z0-9:-]*[\s/>])")


class Page(NamedTuple):
    name: str
    html: str


def starts_with_tag(text: str) -> bool:
    return bool(_OPENING_TAG.match(text))


def is_html_end_missing(html: str) -> bool:
    """Whether the page opens `<html>` and never closes it, so that it may be truncated."""
    return bool(_HTML_START_TAG.search(html, 0, 4096)) and not _HTML_END_TAG.match(html)


def _issue_warning(message: str) -> None:
    warnings.warn(message, ReadWarning, stacklevel=2)


@disable_gc()
def parse_pages(pages: Sequence[Page], warn: Callable[[str], None] = _issue_warning) -> Layout:
    """Build the layout of the consecutive pages of a filing."""
    _validate_tag_counts(pages)
    builder, frame_urls = LayoutBuilder(), []
    for page in pages:
        with _name_page_in_errors(page.name):
            collector = _collect_page(page.html)
            builder.add_page(page.name, collector)
        collector.release_memory()
        if collector.ends_in_table:
            warn(f"{page.name} ends inside a table, and may be cut short")
        frame_urls += collector.frame_urls
    layout = builder.to_layout()
    if names := escape_for_terminal(format_names(_find_unread_frames(frame_urls, pages))):
        if not layout.text:
            raise ReadError(f"has only frames ({names}): give the directory that contains them")
        warn(f"frames are not read: {names}")
    return layout


def parse_page(page: Page) -> _Element:
    """Build the tree of a page, for a caller that reads or sets attributes."""
    with _name_page_in_errors(page.name):
        return build_tree(page.html)


@disable_gc()
def build_layout(trees: Iterable[tuple[str, _Element]]) -> Layout:
    """Build the layout of results of `parse_page`, each with its page's name."""
    builder = LayoutBuilder()
    for name, root in trees:
        with _name_page_in_errors(name):
            builder.add_page(name, _collect_tree(root))
    return builder.to_layout()


def _validate_tag_counts(pages: Sequence[Page]) -> None:
    tag_count = sum(page.html.count("<") for page in pages)
    if tag_count > MAX_TAGS:
        raise ReadError(f"the pages have more than {MAX_TAGS:,} tags")
    if tag_count > MAX_CELLS and sum(len(_CELL_TAG.findall(p.html)) for p in pages) > MAX_CELLS:
        raise ReadError(f"the tables have more than {MAX_CELLS:,} cells")


def _collect_page(html: str) -> PageCollector:
    """Collect a page without building a tree if possible, which takes half the time."""
    collector = PageCollector()
    run_parser(html, collector)
    if (
        collector.has_end
        and not (collector.ends_in_table or collector.has_irregular_markup)
        and not may_affect_text(collector.style_sheets, html)
    ):
        return collector
    collector.release_memory()
    collector = _collect_tree(build_tree(html))
    # A fragment may omit its end tags, but not where a number could be incomplete.
    is_document = _HTML_START_TAG.search(html)
    if collector.ends_in_table and (
        is_document or _NUMBER_PART.search(collector.unclosed_cell_text)
    ):
        raise ReadError("is cut short: it ends inside a table")
    return collector


def _collect_tree(root: _Element) -> PageCollector:
    collector = PageCollector()
    replay_tree(root, collector)
    return collector


def _find_unread_frames(urls: list[str], pages: Sequence[Page]) -> set[str]:
    """Find the file names in `urls` that are not among `pages`. MHTML has `cid:` frames."""
    paths = (re.split("[?#]", url)[0] for url in urls if not url.startswith(("cid:", "about:")))
    return {unquote(path.rpartition("/")[2]) for path in paths} - {"", *(p.name for p in pages)}


@contextmanager
def _name_page_in_errors(name: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from None
    except RecursionError:
        raise ReadError(f"{name}: the CSS is nested too deep to evaluate") from None
