"""The tools of the MCP server. Their docstrings and annotations are what the model reads."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeGuard

from msgspec.structs import replace
from pydantic import Field

from ufo_spacy.batch.processing import capture_read_warnings
from ufo_spacy.checking import check_figures
from ufo_spacy.checking.findings import Status
from ufo_spacy.datasets import DATASETS, extract_dataset
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.output.chunks import group_by_length, list_items
from ufo_spacy.output.flat_table import PATH_SEPARATOR, FlatRow, flatten_table
from ufo_spacy.output.markdown import format_flat_table
from ufo_spacy.pipeline import store
from ufo_spacy.records import Paragraph, Table
from ufo_spacy.search.retrieval import search_facts
from ufo_spacy.server.catalog import Catalog
from ufo_spacy.server.loader import FilingLoader
from ufo_spacy.server.responses import Item, format_page, to_item

if TYPE_CHECKING:
    from spacy.tokens import Doc

FilingName = Annotated[str, Field(description="A `filing` from list_filings.")]
Offset = Annotated[int, Field(ge=0, le=10**9, description="A `next_offset`, for the next page.")]
Query = Annotated[str, Field(description="Keep only the items that contain this text.")]
HitLimit = Annotated[int, Field(ge=1, le=100, description="The maximum number of hits.")]
DatasetName = Annotated[str, Field(json_schema_extra={"enum": list(DATASETS)})]

# A long table or paragraph is split into items of about this many characters.
_MAX_PART_LENGTH = 4_000


class FilingTools:
    """Each public method is a tool. The methods must not run concurrently."""

    def __init__(self, directory: Path, model: str) -> None:
        self._catalog = Catalog(directory)
        self._loader = FilingLoader(self._catalog, model)

    def list_filings(self, query: Query = "", offset: Offset = 0) -> str:
        """List the filings, each with its company, codes and period. Call this first.

        `query` can be part of a Japanese company name, a securities code or a file name.
        """
        items = map(self._describe_filing, self._catalog.scan_names())
        return format_page((item for item in items if _contains_query(item, query)), offset)

    def get_outline(self, filing: FilingName, query: Query = "", offset: Offset = 0) -> str:
        """List a filing's sections in reading order, each with the ids and captions of its tables.

        An annual report has hundreds, so pass a Japanese word as `query`, such as セグメント.
        """
        doc, warnings = self._loader.load_doc(filing)
        items = (
            {
                "section_id": section_id,
                "section": PATH_SEPARATOR.join(section_items[0].section),
                "tables": [_describe_table(item) for item in section_items if _is_data_table(item)],
            }
            for section_id, section_items in enumerate(_group_by_section(doc))
        )
        return format_page(
            (item for item in items if _contains_query(item, query)), offset, warnings
        )

    def get_section(self, filing: FilingName, section_id: int, offset: Offset = 0) -> str:
        """Get the prose of a section from get_outline. A table appears as its id, for get_table."""
        doc, warnings = self._loader.load_doc(filing)
        sections = _group_by_section(doc)
        if not 0 <= section_id < len(sections):
            raise ValueError(f"section_id must be from 0 to {len(sections) - 1}, got {section_id}.")
        items = (part for item in sections[section_id] for part in _split_section_item(item))
        return format_page(items, offset, warnings)

    def get_table(self, filing: FilingName, table_id: str, offset: Offset = 0) -> str:
        """Get a table as Markdown, with its units and periods. Values are as printed: △ is minus.

        The last column has the ids of each row's filled cells, from left to right.
        """
        doc, warnings = self._loader.load_doc(filing)
        table = next((table for table in doc._.ufo_tables if table.table_id == table_id), None)
        if table is None:
            raise ValueError(f"No table has the id {table_id[:100]!r}. get_outline gives the ids.")
        return format_page(_split_table(table), offset, warnings)

    def get_dataset(self, filing: FilingName, name: DatasetName, offset: Offset = 0) -> str:
        """Get a standard table as typed rows that compare across companies, with their `cell_ids`.

        Amounts are in base units (yen, shares), and ratios are fractions. `financials` has the
        main items of the financial statements.
        """
        doc, warnings = self._loader.load_doc(filing)
        with capture_read_warnings(Path(filing)) as dataset_warnings:
            rows = extract_dataset(doc, name)
        items = (to_item(replace(row, filing=None)) for row in rows)
        return format_page(items, offset, dataset_warnings + warnings)

    def search_facts(
        self, filing: FilingName, question: str, limit: HitLimit = 5, offset: Offset = 0
    ) -> str:
        """Find the table values that answer a short question, such as 前期のROE or "total equity".

        Without a year or a scope, a question asks for the latest consolidated figure. Each hit has
        its `value` in base units, its labels and its `cell_id`. No hit means that no table answers.
        """
        doc, warnings = self._loader.load_doc(filing)
        hits = search_facts(doc, question, limit)
        return format_page(
            (to_item(hit.fact, score=round(hit.score, 4)) for hit in hits), offset, warnings
        )

    def check_figures(
        self, filing: FilingName, status: Status = "mismatch", offset: Offset = 0
    ) -> str:
        """Check the amounts in the prose, and the totals in the tables, against the tables.

        The first item counts the figures by status. The others are the findings with `status`,
        each with the `stated` and the `expected` value in base units, and its `cell_ids`.
        """
        doc, warnings = self._loader.load_doc(filing)
        findings = store.get_cached(doc, "report", check_figures)
        counts = {"counts": Counter(finding.status for finding in findings)}
        items = [to_item(finding) for finding in findings if finding.status == status]
        return format_page([counts, *items], offset, warnings)

    def _describe_filing(self, name: str) -> Item:
        try:
            return to_item(self._loader.load_cover(name), filing=name)
        except (OSError, ValueError) as error:
            return {"filing": name, "error": str(error)}


def _contains_query(item: Item, query: str) -> bool:
    def normalize_value(value: object) -> str:
        return normalize_for_matching(str(value)).casefold()

    return any(normalize_value(query) in normalize_value(value) for value in item.values())


def _group_by_section(doc: Doc) -> list[list[Paragraph | Table]]:
    return [list(items) for _, items in groupby(list_items(doc), lambda item: item.section)]


def _is_data_table(item: Paragraph | Table) -> TypeGuard[Table]:
    return isinstance(item, Table) and not item.is_layout


def _describe_table(table: Table) -> Item:
    return {"table_id": table.table_id, "caption": table.caption, "row_count": table.n_rows}


def _split_section_item(item: Paragraph | Table) -> Iterator[Item]:
    if _is_data_table(item):
        yield _describe_table(item)
        return
    for source in item.cells if isinstance(item, Table) else [item]:
        for offset in range(0, len(source.text), _MAX_PART_LENGTH):
            yield {"text": source.text[offset : offset + _MAX_PART_LENGTH]}


def _split_table(table: Table) -> Iterator[Item]:
    """Yield parts of the table. Each repeats its header, so that any page can be read alone."""
    for flat in flatten_table(table):
        rows = [
            replace(row, texts=[*row.texts, " ".join(filter(None, row.cell_ids))])
            for row in flat.rows
        ]
        for group in group_by_length(rows, _MAX_PART_LENGTH, _measure_row):
            part = replace(flat, column_names=[*flat.column_names, "cell ids"], rows=group)
            yield {
                "section": PATH_SEPARATOR.join(table.section),
                "scope": table.scope,
                "markdown": format_flat_table(part),
            }


def _measure_row(row: FlatRow) -> int:
    return len(" | ".join(row.texts))
