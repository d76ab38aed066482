"""Scores the datasets of filings, read without XBRL, against the tags."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from spacy.language import Language

from ufo_spacy.datasets import DATASETS, Row, normalize_name
from ufo_spacy.datasets.engine import read_dataset
from ufo_spacy.datasets.standard.companies import FILER
from ufo_spacy.datasets.standard.employees import Employees
from ufo_spacy.filings.layout import Layout
from ufo_spacy.filings.sources import read_layout
from ufo_spacy.pipeline import get_linking_components, store
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.records import Report
from ufo_spacy.training.evaluation.datasets_answers import (
    CONCEPTS,
    ITEM_KEY,
    ExpectedRow,
    build_expected_rows,
    find_field,
    read_tags,
)
from ufo_spacy.training.evaluation.facts import strip_xbrl

type Verdict = Literal["right", "incomplete", "missing", "wrong", "untagged"]
_VERDICTS: tuple[Verdict, ...] = ("right", "incomplete", "missing", "wrong")
# A tag may cover only a part of the cell that these fields are read from.
_PARTLY_TAGGED = ("name", "title", "address", "purpose", "issuer")


class Outcome(NamedTuple):
    """The verdict on one row, and for an error, the cell and the fields that differ."""

    verdict: Verdict
    detail: str = ""


class DatasetResult(NamedTuple):
    """The result of one dataset for one filing."""

    outcomes: list[Outcome]
    row_count: int
    warnings: list[str]


def evaluate_datasets(nlp: Language, inputs: Iterable[Path]) -> dict[str, Any]:
    """Process each filing in `inputs` without its XBRL, and score each dataset against the tags."""
    results: defaultdict[str, dict[str, DatasetResult]] = defaultdict(dict)
    for path in inputs:
        layout = read_layout(path)
        doc = make_doc(strip_xbrl(layout), nlp.vocab, nlp.tokenizer)
        report = store.get_report(nlp(doc, disable=get_linking_components(nlp)))
        for name, result in compare_report(report, layout):
            results[name][str(path)] = result
    return {name: _summarize_results(by_input) for name, by_input in results.items()}


def compare_report(report: Report, layout: Layout) -> Iterator[tuple[str, DatasetResult]]:
    """Yield each dataset's result for `report`, given the `layout` that still has the tags."""
    tags = read_tags(report, layout)
    filer = normalize_name(report.filing.company or "")
    for name, dataset in DATASETS.items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rows = read_dataset(report, dataset)
        outcomes = []
        if name in CONCEPTS and (expected := build_expected_rows(name, tags)):
            # A row from a cell that is tagged as something else, such as a total, is wrong.
            is_any_concept = name == "financials"
            judged = {
                tag.cell_id
                for tag in tags
                if tag.is_standard and (is_any_concept or find_field(name, tag.concept))
            }
            outcomes = list(_compare_rows(rows, expected, judged, filer))
        yield name, DatasetResult(outcomes, len(rows), [str(item.message) for item in caught])


def _compare_rows(
    rows: Sequence[Row], expected: list[ExpectedRow], judged: set[str], filer: str | None
) -> Iterator[Outcome]:
    """Pair each expected row with the most similar row that shares a cell or its key with it."""
    unpaired = dict(enumerate(rows))
    indices_by_key: defaultdict[Hashable, set[int]] = defaultdict(set)
    for index, row in unpaired.items():
        # Several cells can state one standard item.
        item_key = tuple(getattr(row, name, None) for name in ITEM_KEY)
        for key in (*row.cell_ids, item_key, getattr(row, "resolution_date", None)):
            indices_by_key[key].add(index)
    for answer in expected:
        keys = (*answer.cell_ids, answer.key, *answer.values.get("resolution_date", ()))
        indices = {i for key in keys if key for i in indices_by_key[key]}
        options = {i: _find_differences(rows[i], answer, filer) for i in indices if i in unpaired}
        if not options and _is_sum_of_segments(answer, rows):
            yield Outcome("right")
            continue
        if not options:
            yield Outcome("missing", f"{min(answer.cell_ids)}: {_format_values(answer)}")
            continue
        index = min(sorted(options), key=lambda index: len(options[index]))
        row, differences = unpaired.pop(index), options[index]
        is_wrong = any(value is not None for value in differences.values())
        verdict: Verdict = "wrong" if is_wrong else "incomplete" if differences else "right"
        details = (f"{k}={v!r}, expected {answer.values[k][0]!r}" for k, v in differences.items())
        yield Outcome(verdict, f"{_get_location(row)}: {'; '.join(details)}")
    for row in unpaired.values():
        is_judged = not judged.isdisjoint(row.cell_ids)
        yield Outcome("wrong" if is_judged else "untagged", f"{_get_location(row)}: extra {row}")


def _is_sum_of_segments(answer: ExpectedRow, rows: Sequence[Row]) -> bool:
    """Return whether `answer` is a total headcount that `rows` give by untagged segments.

    Datasets leave totals out, so these rows are how it is stated.
    """
    counts = {"employee_count", "temporary_count"} & answer.values.keys()
    if answer.key or not counts or answer.values.keys() - counts != {"scope"}:
        return False
    parts = [r for r in rows if isinstance(r, Employees) and r.scope in answer.values["scope"]]
    return all(
        sum(getattr(row, name) or 0 for row in parts) == (answer.values[name][0] or 0)
        for name in counts
    )


def _get_location(row: Row) -> str:
    return row.cell_ids[0] if row.cell_ids else "text"


def _find_differences(row: Row, answer: ExpectedRow, filer: str | None) -> dict[str, Any]:
    differences = {}
    for name, accepted in answer.values.items():
        value: Any = getattr(row, name, None)
        if name == "is_filer":
            value = getattr(row, "holder", None) == filer
        elif name == "company" and any(FILER.fullmatch(text or "") for text in accepted):
            accepted = [filer]
        if value not in accepted and not (name in _PARTLY_TAGGED and _covers_tag(value, accepted)):
            differences[name] = value
    return differences


def _covers_tag(value: str | None, accepted: list[str | None]) -> bool:
    """Return whether `value` contains one of the `accepted` texts, apart from spaces."""
    compact = (value or "").replace(" ", "")
    return any(text and text.replace(" ", "") in compact for text in accepted)


def _format_values(answer: ExpectedRow) -> str:
    return ", ".join(f"{name}={values[0]}" for name, values in answer.values.items())


def _summarize_results(by_input: dict[str, DatasetResult]) -> dict[str, Any]:
    errors = {
        path: [f"{o.verdict} {o.detail}" for o in result.outcomes if o.verdict in _VERDICTS[1:]]
        for path, result in by_input.items()
        if result.outcomes
    }
    counts = Counter(o.verdict for result in by_input.values() for o in result.outcomes)
    scored_count = sum(counts[verdict] for verdict in _VERDICTS)
    summary: dict[str, Any] = {
        "row_count": sum(result.row_count for result in by_input.values()),
        "filings_with_rows": sum(bool(result.row_count) for result in by_input.values()),
        "scored_row_count": scored_count,
    }
    if scored_count:
        summary |= {verdict: counts[verdict] / scored_count for verdict in _VERDICTS}
        summary["scored_filing_count"] = len(errors)
        summary["filings_without_error"] = sum(not e for e in errors.values()) / len(errors)
    return summary | {
        "errors": {path: messages for path, messages in errors.items() if messages},
        "warnings": {path: r.warnings for path, r in by_input.items() if r.warnings},
    }
