"""Finds the amounts in a report's prose, each with the cells that explain it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ufo_spacy.japanese.numbers import Amount
from ufo_spacy.linking.amounts.acceptance import QuantitySelector, Ratings, is_nearby
from ufo_spacy.linking.amounts.claims import Claim, get_digits, parse_claims
from ufo_spacy.linking.amounts.comparison import classify_match
from ufo_spacy.linking.amounts.evidence import ClaimContext
from ufo_spacy.linking.amounts.names import normalize_wording
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.linking.amounts.quantities import (
    Quantity,
    QuantityIndex,
    Size,
)
from ufo_spacy.records import Fact, Match, Paragraph, Report
from ufo_spacy.tables.facts.scope import ScopeResolver
from ufo_spacy.tables.notes.resolution import get_statement_title

_SENTENCE = re.compile(r"[^。]{1,600}(?:。[)）」][^。]{0,300}){0,5}")
_DIGIT = re.compile("[0-9０-９]")
_MAX_EQUAL_COUNT = 50


class Explanation(NamedTuple):
    """The cells that explain an amount, and how."""

    cell_ids: tuple[str, ...]
    match: Match
    quantity: Quantity


class Mention(NamedTuple):
    """An amount at `start:end` of the report's text, and its explanations, best first."""

    start: int
    end: int
    claim: Claim
    sentence_start: int
    sentence: str
    context: ClaimContext
    explanations: tuple[Explanation, ...]

    @property
    def amount(self) -> Amount:
        return self.claim.amount


def find_prose_lines(report: Report) -> list[Paragraph]:
    """Return the paragraphs, and the lines of the tables that only position text."""
    boxed = (
        Paragraph(line[0], cell.start + line.start(), cell.start + line.end(), table.section)
        for table in report.tables
        if table.is_layout
        for cell in table.cells
        if len(cell.text) == cell.end - cell.start
        for line in re.finditer(".+", cell.text)
    )
    return sorted([*report.paragraphs, *boxed], key=lambda paragraph: paragraph.start)


class AmountMatcher:
    """Finds and explains the amounts of `report`. Each paragraph is parsed at most once."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.lines = find_prose_lines(report)
        self._line_starts = [line.start for line in self.lines]
        self._mentions: list[list[Mention]] = []
        self._clock = FiscalClock(report)
        self.get_section_scope = cache(ScopeResolver(report, "").get_section_scope)
        """Returns whether a section reports consolidated figures."""

    @cached_property
    def selector(self) -> QuantitySelector:
        return QuantitySelector(self.index)

    @cached_property
    def index(self) -> QuantityIndex:
        return QuantityIndex(self.report, self._clock)

    @cached_property
    def _facts_by_digits(self) -> dict[str, list[Fact]]:
        facts = defaultdict(list)
        for table in self.report.tables:
            for fact in table.facts:
                if fact.value:
                    facts[get_digits(fact.value)].append(fact)
        return facts

    def find_equal_facts(self, amount: Amount) -> list[Fact]:
        """Find the facts that print as `amount`, whatever their labels."""
        levels = self.index.levels.find_equal(Size.from_amount(amount))
        facts = [level.facts[0] for level in levels]
        if len(facts) > _MAX_EQUAL_COUNT:
            facts = [fact for fact in facts if abs(fact.value or 0) == abs(amount.value)]
        return facts[:_MAX_EQUAL_COUNT]

    def find_facts_with_digits(self, amount: Amount) -> list[Fact]:
        """Find the facts that have the digits of `amount`, whatever their unit and scale."""
        facts = self._facts_by_digits.get(get_digits(amount.value), [])
        return facts if len(facts) <= _MAX_EQUAL_COUNT else []

    def find_mentions(self, paragraph: Paragraph) -> list[Mention]:
        """Return the amounts of `paragraph`, which is one of `lines`, in order."""
        return self._find_line_mentions(paragraph.start)

    def get_sentence_mentions(self, offset: int) -> list[Mention]:
        """Return the amounts of the sentence that contains `offset`."""
        if not (mentions := self._find_line_mentions(offset)):
            return mentions
        start = bisect_right(mentions, offset, key=lambda m: m.sentence_start + len(m.sentence))
        return mentions[start : bisect_right(mentions, offset, key=lambda m: m.sentence_start)]

    def get_mention(self, start: int, end: int) -> Mention | None:
        """Return the last amount that overlaps `start:end`, which the others lead up to."""
        mentions = self._find_line_mentions(start)
        index = bisect_left(mentions, end, key=lambda mention: mention.start)
        return mentions[index - 1] if index and mentions[index - 1].end > start else None

    def _find_line_mentions(self, offset: int) -> list[Mention]:
        index = bisect_right(self._line_starts, offset) - 1
        # A line can depend on the lines before it, so they are matched in order.
        while len(self._mentions) <= index:
            self._mentions.append(list(self._match_line(len(self._mentions))))
        return self._mentions[index] if index >= 0 else []

    def _match_line(self, index: int) -> Iterator[Mention]:
        line = self.lines[index]
        for sentence in _SENTENCE.finditer(line.text) if _DIGIT.search(line.text) else ():
            if not (claims := parse_claims(sentence[0], self._clock)):
                continue
            # Under a heading that names a year, such as 前連結会計年度, that year is the default.
            if age := self._clock.get_label_age(line.section[::-1][:2]):
                claims = [c if c.age is not None else c._replace(age=age) for c in claims]
            leads = (lead.text[:40] for lead in self.lines[max(index - 2, 0) : index])
            earlier = line.text[: sentence.start()]
            texts = ["", *line.section[-2:], *leads, earlier[:60], earlier[60:][-200:]]
            heading = normalize_wording("".join(line.section[-1:]))
            surroundings = normalize_wording("|".join(texts))
            contexts = [ClaimContext(claim, heading, surroundings) for claim in claims]
            start = line.start + sentence.start()
            all_ratings = self.selector.select_quantities(claims, contexts, line)
            for claim, context, ratings in zip(claims, contexts, all_ratings, strict=True):
                explanations = self._rank_explanations(claim, ratings, line)
                span = start + claim.amount.start, start + claim.amount.end
                yield Mention(*span, claim, start, sentence[0], context, explanations)

    def _rank_explanations(
        self, claim: Claim, ratings: Ratings, line: Paragraph
    ) -> tuple[Explanation, ...]:
        scope = self.get_section_scope(line.section)

        def get_rank(quantity: Quantity) -> tuple[object, ...]:
            evidence, fact = ratings[quantity], quantity.facts[-1]
            return (
                quantity.age in (claim.age or 0, None),
                not scope or fact.scope in (scope, None),
                evidence.is_complete,
                evidence.naming,
                evidence.name_length,
                is_nearby(fact, line),
                -len(quantity.facts),
                get_statement_title(fact.section) is not None,
                fact.item is not None,
            )

        explanations = []
        for quantity in sorted(ratings, key=get_rank, reverse=True):
            match = quantity.match
            if match == "exact":
                match = classify_match(claim.amount, quantity.facts[0])
            elif match == "difference" and quantity.base and quantity.base.match == "sum":
                # A change in a sum of rows is itself a net of those rows.
                match = "sum"
            cell_ids = tuple(dict.fromkeys(fact.cell_id for fact in quantity.facts))
            explanations.append(Explanation(cell_ids, match, quantity))
        return tuple(explanations)
