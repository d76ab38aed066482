"""spaCy components that understand the tables of Japanese annual securities reports.

Importing the package loads nothing heavy: each function imports what it needs.
"""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ufo_spacy.errors import MissingComponentError, ReadError, ReadWarning

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ufo_spacy.batch.results import read_results
    from ufo_spacy.checking import Finding, check_figures
    from ufo_spacy.datasets import DatasetWarning, extract_dataset
    from ufo_spacy.output.chunks import make_chunks
    from ufo_spacy.output.frames import facts_frame, find_tables, links_frame, table_frame
    from ufo_spacy.output.markdown import to_markdown
    from ufo_spacy.output.viewer.page import render
    from ufo_spacy.search.retrieval import SearchHit, search_facts

__version__ = "0.2.0"
__all__ = [
    "DatasetWarning",
    "Finding",
    "MissingComponentError",
    "ReadError",
    "ReadWarning",
    "SearchHit",
    "check_figures",
    "extract_dataset",
    "facts_frame",
    "find_tables",
    "from_html",
    "links_frame",
    "load",
    "make_chunks",
    "read",
    "read_results",
    "register_extensions",
    "render",
    "search_facts",
    "table_frame",
    "to_markdown",
]
_LAZY_MODULES = {
    "DatasetWarning": "datasets",
    "Finding": "checking",
    "check_figures": "checking",
    "extract_dataset": "datasets",
    "facts_frame": "output.frames",
    "find_tables": "output.frames",
    "links_frame": "output.frames",
    "make_chunks": "output.chunks",
    "read_results": "batch.results",
    "render": "output.viewer.page",
    "SearchHit": "search.retrieval",
    "search_facts": "search.retrieval",
    "table_frame": "output.frames",
    "to_markdown": "output.markdown",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"ufo_spacy.{_LAZY_MODULES[name]}"), name)


def load(**overrides: Any) -> Language:
    """Load the trained default pipeline. `spacy.load("ufo_spacy")` calls this."""
    from spacy.util import load_model_from_path

    return load_model_from_path(Path(__file__).parent / "trained", **overrides)


def read(source: str | os.PathLike[str], nlp: Language) -> Doc:
    """Return an unprocessed Doc of a filing: a ZIP, a directory or one page."""
    from ufo_spacy.filings.sources import read_layout
    from ufo_spacy.pipeline.tokenizer import make_doc

    return make_doc(read_layout(source), nlp.vocab, nlp.tokenizer)


def from_html(html: str, nlp: Language) -> Doc:
    """Return an unprocessed Doc of one page of HTML, built with the tokenizer of `nlp`."""
    from ufo_spacy.filings.html import Page, parse_pages
    from ufo_spacy.pipeline.tokenizer import make_doc

    return make_doc(parse_pages([Page("page", html)]), nlp.vocab, nlp.tokenizer)


def register_extensions() -> None:
    """Register the `ufo_` extensions, for a process that opens Docs but loads no pipeline."""
    from ufo_spacy.pipeline import extensions

    extensions.register_extensions()
