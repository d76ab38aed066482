"""The dataset `facilities`."""

import re
from decimal import Decimal
from typing import Annotated

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, Number, Text
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.standard.companies import (
    COMPANY_HEADING,
    LEGAL_FORM,
    SITE_WORD,
    parse_company,
)
from ufo_spacy.datasets.standard.listings import get_column_texts, is_listed_segment, read_segments
from ufo_spacy.datasets.standard.sites import (
    COMPANY,
    LOCATION,
    REGION,
    SITE,
    SITE_LABEL,
    find_site_group,
    read_site_names,
)
from ufo_spacy.datasets.text import get_label_key, normalize_name, normalize_text
from ufo_spacy.japanese.numbers import scale_number
from ufo_spacy.japanese.units import parse_unit

# 帳簿価額 is "book value", and 投下資本 "invested capital".
_ASSETS = "帳簿価[額格]|簿価|投下資本"
_UNIT = Text("通貨|^単位$")
_BOOK_VALUE = Number(
    (
        "^([^>]*(帳簿|簿価|投下資本)[^>]*>)?(帳簿価額|投下資本)?(合計|総額|計)額?(>?(帳簿価額|金額))?$",
        "(合計|総額)(>?(帳簿価額|金額))?$",
        "^(期末)?(帳簿価[額格]|簿価)$",
    ),
    exclude="面積|数|^土地|^建物|賃借料|リース料",
    unit="[A-Z]{3}",
    is_additive=True,
)
_HEADCOUNT = "従業[員者]|人員|[職社]員数"
_EMPLOYEES = Number(
    (f"({_HEADCOUNT}).*>(合計|計)$", f"({_HEADCOUNT})[^>]*$", f"({_HEADCOUNT}).*>正?[社職]員"),
    exclude=">.*臨時|^[^(〔\\[]*臨時",
    is_additive=True,
)
# 調整額 is "adjustments", and 消去 "eliminations".
_ADJUSTMENT = re.compile("(連結|セグメント間(取引)?)?(調整額?|修正|相殺|消去)+$")
# A sentence that introduces a part of the assets above: "of which these are leased", or
# "they include (含む) leased assets, whose breakdown (内訳) follows".
_BREAKDOWN = re.compile("(上記|設備)(の.{0,6})?(うち|には)|含(んで|まれ|み).*その(主な)?内[訳容]")
# The segment that a title names: 運輸業の主な設備, or 甲株式会社(小売事業).
_TITLED_SEGMENT = re.compile(r"[^()]+?(?=セグメント|の主|の設備|\(|$)|(?<=\()[^()]+(?=\)$)")


def _find_titled_segment(row: SourceRow) -> str | None:
    if _has_column(row, "セグメント"):
        return None
    table = row.source.table
    group = normalize_text(entry.cell.text) if (entry := find_site_group(row)) else None
    titles = filter(None, [group, row.subheading, table.caption, *reversed(table.section)])
    names = (name for title in titles for name in _TITLED_SEGMENT.findall(title))
    return next((name for name in names if _is_segment(row, name)), None)


def _is_segment(row: SourceRow, name: str) -> bool:
    """Return whether a title's `name` is a segment. その他 ("other") is one only beside others."""
    if not (is_listed_segment(row, name) and SITE_WORD.match(name)):
        return is_listed_segment(row, name)
    path = row.source.table.section
    siblings = (
        other[depth]
        for depth, heading in enumerate(path)
        if name.startswith("その他") and name in heading
        for other in row.source.section.get_cached(_collect_paths)
        if other[depth:] and other[:depth] == path[:depth]
    )
    return any(is_listed_segment(row, x) and not SITE_WORD.match(x) for x in siblings)


def _collect_paths(section: SourceSection) -> set[tuple[str, ...]]:
    return {source.table.section for source in section.tables}


_SEGMENT = Text(
    ("セグメント", "^(事業)?部門|^事業(の名称|区分|の種類)?$"),
    default=_find_titled_segment,
    fill_down=True,
)


def _split_segment_cell(row: SourceRow) -> tuple[str | None, str | None]:
    """Return the company in the segment column, if any, and the segment.

    A company is a segment too if the report lists it as one.
    """
    text = "\n".join(get_column_texts(_SEGMENT.select_entries(row)))
    name = normalize_name(text) or ""
    if not LEGAL_FORM.search(name.partition("(")[0]):
        return None, read_segments(_SEGMENT, row)
    if is_listed_segment(row, name):
        company = parse_company(text)
        return company, company
    lines = text.split("\n")
    segments = [x for x in lines if x.endswith("事業") or is_listed_segment(row, x)]
    company = parse_company("\n".join(line for line in lines if line not in segments))
    return company, " ".join(filter(None, map(normalize_name, segments))) or None


def _get_company(row: SourceRow) -> str | None:
    return row.get_cached(read_site_names).company or row.get_cached(_split_segment_cell)[0]


def _get_segment(row: SourceRow) -> str | None:
    return row.get_cached(_split_segment_cell)[1]


def _read_book_value(row: SourceRow) -> tuple[Decimal | None, str | None]:
    """Return the total and its currency, which may have a column of its own."""
    unit = parse_unit(_UNIT.read_value(row) or "")
    fact = (replace(_BOOK_VALUE, unit=None) if unit else _BOOK_VALUE).get_fact(row)
    if not fact or fact.value is None:
        return None, None
    if unit and not fact.unit:
        return scale_number(fact.value, unit.scale), unit.name
    return fact.value, fact.unit


def _has_column(row: SourceRow, pattern: str) -> bool:
    return any(re.search(pattern, label) for labels in row.source.column_labels for label in labels)


def _find_breakdowns(section: SourceSection) -> set[SourceTable]:
    """Return the tables that repeat a part of the assets. A sentence can introduce several."""
    breakdowns: set[SourceTable] = set()
    previous_labels = None
    for source in section.tables:
        labels = [labels[1:] for labels in source.column_labels[:1]]
        is_further = labels == previous_labels and not any("。" in x for x in source.new_lines)
        texts = [source.table.caption or "", *source.introduction[:1]]
        is_breakdown = is_further or any(map(_BREAKDOWN.search, texts))
        previous_labels = labels if is_breakdown else None
        if is_breakdown:
            breakdowns.add(source)
    return breakdowns


def _is_site(row: SourceRow) -> bool:
    """Exclude summaries by segment, fleets, and the notes' breakdowns."""
    is_adjustment = any(_ADJUSTMENT.match(get_label_key(e.cell.text)) for e in row.cells[:1])
    if is_adjustment or not any(entry.is_numeric for entry in row.values):
        return False
    if _has_column(row, "資産区分"):  # A row for each class of assets, and then the total.
        return row.is_total
    has_site = _has_column(row, SITE_LABEL)
    if not _has_column(row, _HEADCOUNT):
        is_named = has_site or (SITE.select_entries(row) and LOCATION.select_entries(row))
        return bool(is_named) and row.source not in row.source.section.get_cached(_find_breakdowns)
    if not _has_column(row, f"{_ASSETS}|建物|土地"):
        return any(entry.fact and entry.fact.value for entry in _EMPLOYEES.select_entries(row))
    return has_site or any(spec.select_entries(row) for spec in (SITE, COMPANY, LOCATION, REGION))


def _declare_name(field: str, column: Text) -> Computed:
    return Computed(lambda row: getattr(row.get_cached(read_site_names), field), column)


class Facility(Row, frozen=True):
    """A site. `book_value` is its printed total, and null where only the parts are printed."""

    company: Annotated[str | None, Computed(_get_company, COMPANY)]
    site: Annotated[str | None, _declare_name("site", SITE)]
    location: Annotated[str | None, _declare_name("location", LOCATION)]
    segment: Annotated[str | None, Computed(_get_segment, _SEGMENT)]
    book_value: Annotated[
        Decimal | None, Computed(lambda row: _read_book_value(row)[0], _BOOK_VALUE)
    ]
    currency: Annotated[str | None, Computed(lambda row: _read_book_value(row)[1])]
    employee_count: Annotated[int | None, _EMPLOYEES]


FACILITIES = Dataset(
    "facilities",
    Facility,
    section="主要な設備の状況",
    table=f"{_ASSETS}|{_HEADCOUNT}",
    exclude="^科目",
    is_mandatory=True,
    heading=COMPANY_HEADING,
    where=_is_site,
)
