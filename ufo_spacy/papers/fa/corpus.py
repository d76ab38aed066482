"""The corpus reader for the FA team's role model, which trains on single rows."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ufo_spacy.pipeline.components.cell_categorizer import get_gold_tables
from ufo_spacy.records import Table
from ufo_spacy.training.corpora.readers import Reader, make_table_example, read_docs


@registry.readers("ufo_spacy.RowCorpus.v1")
def make_row_corpus(path: Path | None, distinct: bool = False) -> Reader:
    """Read one example for each labelled row. `distinct` drops duplicate rows."""
    examples: list[Example] = []

    def read_examples(nlp: Language) -> Iterator[Example]:
        if not examples:
            tables = get_gold_tables(Example(doc, doc) for doc in read_docs(path))
            rows = [row for table in tables for row in _split_labelled_rows(table)]
            if distinct:
                rows = [*{tuple((c.text, c.role) for c in row.cells): row for row in rows}.values()]
            examples.extend(make_table_example(row, nlp) for row in rows)
        return iter(examples)

    return read_examples


def _split_labelled_rows(table: Table) -> Iterator[Table]:
    for _, group in groupby(table.cells, key=lambda cell: cell.row):
        cells = tuple(group)
        if any(cell.role for cell in cells):
            yield replace(table, cells=cells)
