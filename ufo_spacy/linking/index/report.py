"""The indexes that cover a whole report, which its partitions share."""

from functools import cached_property

from ufo_spacy.linking.amounts.matching import AmountMatcher
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.linking.completion import LinkCompleter, find_marker_spans
from ufo_spacy.linking.index.notes import NoteIndex
from ufo_spacy.linking.index.series import ParagraphIndex
from ufo_spacy.records import Report


class ReportIndex:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.paragraphs = ParagraphIndex(report.paragraphs)
        self.notes = NoteIndex(report.notes)

    @cached_property
    def clock(self) -> FiscalClock:
        return FiscalClock(self.report)

    @cached_property
    def amounts(self) -> AmountMatcher:
        return AmountMatcher(self.report)

    @cached_property
    def completer(self) -> LinkCompleter:
        return LinkCompleter(self.amounts)

    @cached_property
    def rule_spans(self) -> set[tuple[int, int]]:
        """The offsets of the phrases that rules link: cited note markers and explained amounts."""
        mentions = (m for line in self.amounts.lines for m in self.amounts.find_mentions(line))
        amount_spans = ((m.start, m.end) for m in mentions if m.explanations)
        return {*find_marker_spans(self.report), *amount_spans}
