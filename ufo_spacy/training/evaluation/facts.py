"""Scores facts against two answer keys: inline XBRL tags, and the answers to U4 questions."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace
from spacy.language import Language

from ufo_spacy.filings.html import parse_pages
from ufo_spacy.filings.layout import Layout, XbrlContext
from ufo_spacy.filings.sources import read_pages
from ufo_spacy.japanese.units import CURRENCIES
from ufo_spacy.pipeline import get_linking_components, store
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.records import Fact, Scope, Table
from ufo_spacy.tables.facts.xbrl import find_table_tags, find_tagged_cells, match_tags
from ufo_spacy.training.evaluation.facts_scans import ScanSummary

type Verdict = Literal["exact", "no_unit", "no_number", "wrong"]
VERDICTS: tuple[Verdict, ...] = ("exact", "no_unit", "no_number", "wrong")
# Shareholders, officers, pay, audit fees and shareholdings in this chapter have no scope.
_FILER_CHAPTER = "提出会社の状況"


class Comparison(NamedTuple):
    """The `fact` read for a cell, and what the answer key expects. None means not in the key."""

    fact: Fact | None
    value: Decimal
    period: XbrlContext | None = None
    unit: str | None = None
    scope: Scope | None = None


def strip_xbrl(layout: Layout) -> Layout:
    """Return `layout` without its tags, contexts and hidden facts."""
    return replace(layout, text_blocks=[], numbers=[], contexts={}, hidden_facts={})


def compare_with_tags(tables: Sequence[Table], tagged: Layout) -> Iterator[Comparison]:
    """Yield a comparison for each number that `tagged` has in a table, even if it has no fact."""
    facts = {
        tag: table.facts[index]
        for table in tables
        for tag, index in match_tags(table, tagged)
        if index is not None
    }
    owners = {tag: table for table in tables for tag in find_table_tags(table, tagged.numbers)}
    for tag in tagged.numbers:
        if tag.value is not None and tag in owners:
            # EDINET and TDnet build a context's id from its members. Consolidated is the default.
            scope: Scope | None = "non_consolidated"
            if "_NonConsolidatedMember" not in (tag.context or ""):
                scope = None if _FILER_CHAPTER in owners[tag].section[:2] else "consolidated"
            period = tagged.contexts.get(tag.context or "")
            yield Comparison(facts.get(tag), tag.value, period, tag.unit, scope)


def compare_with_answers(
    tables: Iterable[Table], answers: Mapping[str, Decimal]
) -> Iterator[Comparison]:
    """Yield a comparison with the first fact of each cell that `answers` has a value for."""
    for table in tables:
        first_facts = {fact.cell_id: fact for fact in reversed(table.facts)}
        for cell in table.cells:
            if cell.cell_id in answers:
                yield Comparison(first_facts.get(cell.cell_id), answers[cell.cell_id])


def read_numeric_answers(questions: Path) -> dict[str, Decimal]:
    """Return the numeric answers of a U4 `questions` file, by cell id."""
    answers = {}
    try:
        pairs = [(q["cell_id"], q["value"]) for q in json.loads(questions.read_bytes()).values()]
    except AttributeError, KeyError, TypeError, ValueError:
        raise ValueError(f"{questions}: not U4 questions, each with cell_id and value") from None
    for cell_id, value in pairs:
        try:
            answers[cell_id] = Decimal(str(value))
        except InvalidOperation:
            continue
    return answers


def get_verdict(comparison: Comparison) -> Verdict:
    """Compare absolute values, because a tag's sign follows accounting convention."""
    fact = comparison.fact
    if fact is None or fact.value is None:
        return "no_number"
    if fact.value.copy_abs() == comparison.value.copy_abs():
        return "exact"
    return "wrong" if fact.unit else "no_unit"


def is_same_unit(unit: str | None, xbrl_unit: str) -> bool:
    """Return whether a fact's `unit` denotes the XBRL unit with the id `xbrl_unit`.

    XBRL has one unit, `pure`, for ratios, years and counts of anything but shares.
    """
    if unit is None:
        return False
    currency, _, denominator = unit.partition("/")
    expected = xbrl_unit.upper()
    if currency in CURRENCIES:
        suffixes = ("PERSHARES", "PERUNITS") if denominator == "share" else ("",)
        return expected.removeprefix(currency) in suffixes
    return expected[:3] not in CURRENCIES and (unit == "shares") == (expected == "SHARES")


def score_comparisons(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """Return the fraction of `comparisons` with each verdict, and the accuracy of each field."""
    verdicts = Counter(map(get_verdict, comparisons))
    scores: dict[str, Any] = {"n": len(comparisons)}
    scores |= {name: verdicts[name] / len(comparisons) for name in VERDICTS}
    scores["same_sign"] = _compute_fraction(
        (fact.value < 0) == (value < 0) for fact, value, *_ in comparisons if fact and fact.value
    )
    if units := [(c.fact.unit if c.fact else None, c.unit) for c in comparisons if c.unit]:
        scores["unit_name"] = _compute_fraction(is_same_unit(*pair) for pair in units)
        scores["unit_null"] = _compute_fraction(not unit for unit, _ in units)
    if periods := [(c.fact, c.period) for c in comparisons if c.period]:
        scores["n_periods"] = len(periods)
        scores["period_end"] = _compute_fraction(f and f.period_end == p.end for f, p in periods)
        scores["period_null"] = _compute_fraction(not (f and f.period_end) for f, _ in periods)
        scores["whole_period"] = _compute_fraction(
            f and (f.period_start, f.period_end) == (p.start, p.end) for f, p in periods
        )
    if scopes := [(c.fact and c.fact.scope, c.scope) for c in comparisons if c.scope]:
        scores["n_scopes"] = len(scopes)
        scores["scope"] = _compute_fraction(scope == expected for scope, expected in scopes)
        scores["scope_null"] = _compute_fraction(not scope for scope, _ in scopes)
        scores["scope_wrong"] = _compute_fraction(
            c.fact and c.fact.scope not in (None, c.scope or "consolidated") for c in comparisons
        )
    return scores


def _compute_fraction(outcomes: Iterable[object]) -> float | None:
    counts = Counter(map(bool, outcomes))
    return counts[True] / counts.total() if counts else None


def evaluate_facts(nlp: Language, inputs: Iterable[Path], questions: Path | None) -> dict[str, Any]:
    """Process each filing in `inputs` without its XBRL, then score and scan its facts.

    The answer key is `questions` if given, else the tags. Untagged inputs are only scanned.
    """
    answers = read_numeric_answers(questions) if questions else None
    linking = get_linking_components(nlp)
    by_input: dict[str, list[Comparison]] = {}
    roles: list[str | None] = []
    scans = ScanSummary()
    for path in inputs:
        layout = parse_pages(read_pages(path))
        doc = make_doc(strip_xbrl(layout), nlp.vocab, nlp.tokenizer)
        report = store.get_report(nlp(doc, disable=linking))
        tables = report.tables
        scans.add_report(str(path), report)
        roles += [cell.role for table in tables for cell in find_tagged_cells(table, layout)]
        if comparisons := list(
            compare_with_tags(tables, layout)
            if answers is None
            else compare_with_answers(tables, answers)
        ):
            by_input[str(path)] = comparisons
    if questions and not by_input:
        raise ValueError(f"The inputs have no cell that {questions} asks about.")
    if not (by_input or scans.fact_count):
        raise ValueError("The inputs have no table with a value.")
    comparisons = [comparison for group in by_input.values() for comparison in group]
    scores: dict[str, Any] = score_comparisons(comparisons) if comparisons else {"n": 0}
    scores["n_tagged_cells"] = len(roles)
    scores["called_data"] = _compute_fraction(role == "data" for role in roles)
    if answers is not None:
        scores["n_not_in_inputs"] = len(answers) - scores["n"]
    return scores | {
        "n_facts": scans.fact_count,
        "scans": scans.results,
        "by_input": {name: score_comparisons(group) for name, group in by_input.items()},
    }
