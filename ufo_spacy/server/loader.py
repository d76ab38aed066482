"""Processes the filings of a catalog on demand, and caches the results."""

from functools import cached_property, lru_cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ufo_spacy.batch.processing import capture_read_warnings, load_pipeline, process_filing
from ufo_spacy.document.builder import build_report
from ufo_spacy.filings.html import parse_pages
from ufo_spacy.filings.sources import read_pages
from ufo_spacy.records import Filing
from ufo_spacy.server.catalog import Catalog, FileVersions

_MAX_CACHED_DOC_COUNT = 2


class FilingLoader:
    """Each cache key includes the file versions, so a filing that changes is read again."""

    def __init__(self, catalog: Catalog, model: str) -> None:
        self._catalog, self._model = catalog, model
        self._process = lru_cache(_MAX_CACHED_DOC_COUNT)(self._process_filing)
        self._covers: dict[str, tuple[int, Filing]] = {}

    @cached_property
    def _nlp(self) -> Language:
        return load_pipeline(self._model, links=False)

    def load_doc(self, name: str) -> tuple[Doc, list[str]]:
        """Return the processed filing `name` and the warnings from reading it."""
        return self._process(*self._catalog.locate_filing(name))

    def load_cover(self, name: str) -> Filing:
        """Return the filer and the period from the first page, which is much faster."""
        path, versions = self._catalog.locate_filing(name)
        if name not in self._covers or self._covers[name][0] != hash(versions):
            with capture_read_warnings(path):
                cover = build_report(parse_pages(read_pages(path)[:1])).filing
            self._covers[name] = hash(versions), cover
        return self._covers[name][1]

    def _process_filing(self, path: Path, versions: FileVersions) -> tuple[Doc, list[str]]:
        with self._nlp.memory_zone(), capture_read_warnings(path) as messages:
            user_data = process_filing(path, self._nlp).user_data
        # No tool reads tokens, so only the records are cached.
        return Doc(self._nlp.vocab, user_data=user_data), messages
