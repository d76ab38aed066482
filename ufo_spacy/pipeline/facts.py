"""Gives the functions that work on facts a Doc's report."""

from spacy.tokens import Doc

from ufo_spacy.pipeline import store
from ufo_spacy.records import Filing, Report
from ufo_spacy.tables.facts.extraction import extract_facts


def get_fact_report(doc: Doc, caller: str) -> Report:
    """Return the report with its facts, or raise a MissingComponentError that names `caller`."""
    if not len(doc) and not store.is_done(doc, "tables"):
        return Report(Filing(), (), ())
    store.require_stages(doc, caller, ["facts"])
    return store.get_cached(doc, "report", _migrate_facts)


def _migrate_facts(doc: Doc) -> Report:
    """Extract the facts again if they are of format 1, which has no scope, item or structure."""
    report = store.get_report(doc)
    is_outdated = any(table.facts and not table.structure for table in report.tables)
    return extract_facts(report, store.get_layout(doc)) if is_outdated else report
