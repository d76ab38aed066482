"""Datasets: the tables that analysts ask for by name, as typed rows that compare across filers."""

from typing import TYPE_CHECKING, Any, overload

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.engine import DatasetWarning, read_dataset
from ufo_spacy.datasets.fields import Choice, Computed, FromFact, Number, Text
from ufo_spacy.datasets.source import SourceRow
from ufo_spacy.datasets.standard import DATASETS
from ufo_spacy.datasets.text import normalize_name, normalize_text, parse_date

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = [
    "DATASETS",
    "Choice",
    "Computed",
    "Dataset",
    "DatasetWarning",
    "FromFact",
    "Number",
    "Row",
    "SourceRow",
    "Text",
    "extract_dataset",
    "normalize_name",
    "normalize_text",
    "parse_date",
]


@overload
def extract_dataset[R: Row](doc: Doc, name: Dataset[R], filing: str | None = None) -> list[R]: ...
@overload
def extract_dataset(doc: Doc, name: str, filing: str | None = None) -> list[Any]: ...
def extract_dataset(doc: Doc, name: str | Dataset[Any], filing: str | None = None) -> list[Any]:
    """Return the rows of a dataset, given by `name` or by its declaration.

    `filing` is copied to each row. It defaults to the filer and the end of the period. A table
    that is found but not understood gives a `DatasetWarning`.
    """
    dataset = DATASETS.get(name) if isinstance(name, str) else name
    if dataset is None:
        raise ValueError(f"Unknown dataset {name!r}. The datasets are: {', '.join(DATASETS)}.")
    # Imported on use, so that the row types can be imported without spaCy.
    from ufo_spacy.pipeline.facts import get_fact_report

    report = get_fact_report(doc, "extract_dataset")
    if filing is None:
        cover = report.filing
        parts = (cover.edinet_code or cover.company, cover.period_end or cover.fiscal_year_end)
        filing = "_".join(str(part) for part in parts if part) or None
    return [replace(row, filing=filing) for row in read_dataset(report, dataset)]
