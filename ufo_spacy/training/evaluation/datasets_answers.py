"""Builds the expected rows of each dataset from a filing's inline XBRL."""

import re
import tomllib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from ufo_spacy.datasets import normalize_name, normalize_text, parse_date
from ufo_spacy.datasets.ditto import DITTO
from ufo_spacy.datasets.standard.shares import parse_yes_no
from ufo_spacy.datasets.text import normalize_person_name
from ufo_spacy.filings.layout import Layout, NumberTag, TextTag
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.records import Report

CONCEPTS: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("datasets_concepts.toml").read_text(encoding="utf-8")
)
# The text blocks that hold a dataset's tags, for concepts that other tables use too.
_BLOCKS = {
    "financials": "BusinessResultsOf|(?!Notes).*(BalanceSheet|StatementOf(?!ChangesIn))",
    "segments": "NotesSegmentInformation",
    "employees": "InformationAboutEmployees",
}
ITEM_KEY = ("item", "scope", "period_end")
_SUFFIX = re.compile("IFRS|USGAAP|SummaryOfBusinessResults")
_NON_CONSOLIDATED = "NonConsolidatedMember"
# Members of the segment axis that are totals, and adjustments, which can have employees.
_TOTAL_MEMBER = re.compile("ReportableSegmentsMember|TotalOfReportable.*|.*[tT]otal.*")
_NO_SEGMENT = re.compile(f"{_TOTAL_MEMBER.pattern}|.*(Reconciling|Elimination|Unallocated).*")
_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["name", "issuer", "company"], normalize_name),
    **dict.fromkeys(["birth_date", "resolution_date"], parse_date),
    "officers.name": normalize_person_name,
    "is_mutual": parse_yes_no,
}


class Tag(NamedTuple):
    """A tagged value. Its context's id gives `period` (Prior1Year) and `members`."""

    concept: str
    is_standard: bool
    period: str
    period_end: date | None
    members: tuple[str, ...]
    value: Decimal | str | None
    cell_id: str
    block: str

    @property
    def scope(self) -> str:
        return "non_consolidated" if _NON_CONSOLIDATED in self.members else "consolidated"

    @property
    def member(self) -> str:
        """The members other than that of the scope."""
        return "_".join(member for member in self.members if member != _NON_CONSOLIDATED)


class ExpectedRow(Struct):
    """The tagged cells of a row, and the values that are accepted for each tagged field."""

    key: Hashable
    cell_ids: set[str]
    values: defaultdict[str, list[Any]]


def read_tags(report: Report, layout: Layout) -> list[Tag]:
    """Return the tags of `layout` with their cells in `report`, its result without XBRL."""
    cells = sorted((c.start, c.end, c.cell_id) for t in report.tables for c in t.cells if c.text)
    blocks = [block for block in layout.text_blocks if block.name.endswith("TextBlock")]
    fact_ends = {fact.cell_id: fact.period_end for t in report.tables for fact in t.facts}
    period_ends: defaultdict[str, Counter[date | None]] = defaultdict(Counter)
    tags = []
    tagged: list[tuple[NumberTag | TextTag, str, Decimal | str | None]] = []
    tagged += [(tag, tag.concept, tag.value) for tag in layout.numbers]
    tagged += [(tag, tag.name, layout.text[tag.start : tag.end]) for tag in layout.text_blocks]
    for tag, name, value in tagged:
        index = bisect_right(cells, tag.start, key=lambda cell: cell[0]) - 1
        is_in_cell = index >= 0 and tag.end <= cells[index][1]
        # Dividends are the only dataset that is also read from sentences.
        is_readable = is_in_cell or find_field("dividends", name.rpartition(":")[2])
        if tag.start == tag.end or not is_readable or _is_reference(value):
            continue
        cell_id = cells[index][2] if is_in_cell else ""
        period, *members = (tag.context or "").split("_")
        period = re.sub("Instant|Duration", "", period)
        # Pages without their cover have no contexts: there, most facts of a period give its end.
        context = layout.contexts.get(tag.context or "")
        period_ends[period][context.end if context else fact_ends.get(cell_id)] += 1
        block = next((b.name for b in blocks if b.start <= tag.start < b.end), "")
        is_standard = name.partition(":")[0].endswith("_cor")
        concept, block = name.rpartition(":")[2], block.rpartition(":")[2]
        tags.append(Tag(concept, is_standard, period, None, tuple(members), value, cell_id, block))
    ends = {
        p: max(filter(None, c), key=c.__getitem__, default=None) for p, c in period_ends.items()
    }
    return [tag._replace(period_end=ends[tag.period]) for tag in tags]


def _is_reference(value: Decimal | str | None) -> bool:
    """Return whether `value` only refers to the cell above or to a note."""
    pattern = rf"(?:\s|{DITTO})*"
    return isinstance(value, str) and bool(re.fullmatch(pattern, split_notes(value)[0]))


@cache
def find_field(table: str, concept: str) -> str | None:
    """Return the key in the `table` of `CONCEPTS` whose pattern matches `concept`."""
    patterns = CONCEPTS[table].items()
    if table != "financials":
        return next((key for key, pattern in patterns if re.match(pattern, concept)), None)
    names = (concept, _SUFFIX.sub("", concept))
    return next((k for name in names for k, p in patterns if re.fullmatch(p, name)), None)


def build_expected_rows(dataset: str, tags: list[Tag]) -> list[ExpectedRow]:
    """Return the rows of `dataset` that `tags` state."""
    rows: dict[Hashable, ExpectedRow] = {}
    dataset_tags = [t for t in tags if re.match(_BLOCKS.get(dataset, ""), t.block)]
    dataset_tags = [tag for tag in dataset_tags if find_field(dataset, tag.concept)]
    for key, tag, values in _ROW_BUILDERS.get(dataset, _build_by_member)(
        dataset, dataset_tags, tags
    ):
        row = rows.setdefault(key, ExpectedRow(key, set(), defaultdict(list)))
        row.cell_ids.add(tag.cell_id)
        for name, value in values.items():
            is_text = isinstance(value, str) and value is tag.value
            parse = _PARSERS.get(f"{dataset}.{name}") or _PARSERS.get(name, normalize_text)
            row.values[name].append(parse(value) if is_text else value)
    return [row for row in rows.values() if any(v is not None for v in chain(*row.values.values()))]


# Each builder yields a row's key, a tag of the row, and the field values that the tag implies.
type _Parts = Iterator[tuple[Hashable, Tag, dict[str, Any]]]


def _get_value(dataset: str, tag: Tag) -> dict[str, Any]:
    return {find_field(dataset, tag.concept) or "": tag.value}


def _build_by_member(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    """A context without members is a total, and a proposal lists future officers."""
    for tag in dataset_tags:
        if tag.members and not tag.concept.endswith("Proposal"):
            rank = re.fullmatch(r"No(\d+)MajorShareholdersMember", tag.member)
            values = _get_value(dataset, tag) | ({"rank": int(rank[1])} if rank else {})
            yield (tag.members, "Preferred" in tag.concept), tag, values


def _build_financials(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    dataset_tags = [
        tag for tag in dataset_tags if tag.value is not None and tag.is_standard and not tag.member
    ]
    separated = {
        (t.scope, t.block) for t in dataset_tags if find_field(dataset, t.concept) == "net_income"
    }
    for tag in dataset_tags:
        item = find_field(dataset, tag.concept)
        is_undivided = (tag.scope, tag.block) not in separated and "Comprehensive" not in tag.block
        if item == "net_income_including_non_controlling" and is_undivided:
            item = "net_income"
        key = (item, tag.scope, tag.period_end)
        yield key, tag, dict(zip(ITEM_KEY, key, strict=True), value=tag.value)


def _build_segments(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    for tag in dataset_tags:
        if tag.value is not None and tag.member and not _NO_SEGMENT.fullmatch(tag.member):
            key = {"item": find_field(dataset, tag.concept), "period_end": tag.period_end}
            yield (tag.member, *key.values()), tag, key | {"value": tag.value}


def _build_shareholder_types(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    lot_sizes = {
        t.members: t.value for t in tags if t.concept == "NumberOfSharesConstitutingOneUnit"
    }
    for tag in dataset_tags:
        if holder_type := find_field("holder_type", tag.concept):
            values, lot_size = _get_value(dataset, tag), lot_sizes.get(tag.members)
            if values.get("share_count") and isinstance(lot_size, Decimal):
                values["share_count"] *= lot_size
            yield (tag.members, holder_type), tag, values | {"holder_type": holder_type}


def _build_cross_shareholdings(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    for tag in dataset_tags:
        prefix = "prior_" if tag.period.startswith("Prior") else ""
        holding_type = "deemed" if "Deemed" in tag.concept else "specified"
        holder = tag.concept.rpartition("PureInvestment")[2]
        values = {prefix + name: value for name, value in _get_value(dataset, tag).items()}
        if not (prefix and isinstance(tag.value, str)):
            values |= {"holding_type": holding_type, "is_filer": holder == "ReportingCompany"}
            yield (holder, holding_type, tag.members), tag, values


def _build_employees(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    """A scope's total is a row only if it has the averages, or if the scope has no segments."""
    segmented = {tag.scope for tag in dataset_tags if tag.member}
    months = {t.concept: t.value for t in dataset_tags if "Months" in t.concept}
    for tag in dataset_tags:
        is_total = not tag.member and tag.scope == "consolidated" and tag.scope in segmented
        if is_total or _TOTAL_MEMBER.fullmatch(tag.member) or tag.concept in months:
            continue
        value, extra = tag.value, months.get(tag.concept.replace("Years", "Months"))
        if isinstance(value, Decimal) and isinstance(extra, Decimal):
            value = round(value + extra / 12, 4)
        if tag.period == "CurrentYear":
            yield (
                tag.members,
                tag,
                {find_field(dataset, tag.concept) or "": value, "scope": tag.scope},
            )


def _build_audit_fees(dataset: str, dataset_tags: list[Tag], tags: list[Tag]) -> _Parts:
    for tag in dataset_tags:
        if tag.value is not None:
            yield (
                (tag.concept, tag.period),
                tag,
                {
                    "amount": tag.value,
                    "period_end": tag.period_end,
                    "payer": "filer" if "ReportingCompany" in tag.concept else "subsidiaries",
                    "service": "non_audit" if tag.concept.startswith("Non") else "audit",
                    "is_network_firm": tag.concept.endswith("NetworkFirms"),
                },
            )


_ROW_BUILDERS = {
    "financials": _build_financials,
    "segments": _build_segments,
    "shareholder_types": _build_shareholder_types,
    "cross_shareholdings": _build_cross_shareholdings,
    "employees": _build_employees,
    "audit_fees": _build_audit_fees,
}
