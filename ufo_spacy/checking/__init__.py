"""Checks a report's figures: each amount in the prose, and each total in a table."""

from spacy.tokens import Doc

from ufo_spacy.checking.amounts import check_amounts
from ufo_spacy.checking.findings import Finding
from ufo_spacy.checking.totals import check_totals
from ufo_spacy.pipeline.facts import get_fact_report
from ufo_spacy.records import Report

__all__ = ["Finding", "check_figures", "check_report"]


def check_figures(doc: Doc) -> list[Finding]:
    """Return a finding for each amount in the prose of `doc` and each total, in reading order."""
    return check_report(get_fact_report(doc, "check_figures"))


def check_report(report: Report) -> list[Finding]:
    """Return the findings of `report`, in reading order."""
    findings = [*check_amounts(report), *check_totals(report.tables)]
    return sorted(findings, key=lambda finding: finding.start)
