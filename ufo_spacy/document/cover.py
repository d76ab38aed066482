"""Reads a filing's metadata from its XBRL header, its cover, or else its other pages."""

import datetime
import re
from typing import NamedTuple

from ufo_spacy.document.coverless import infer_annual_period, infer_company
from ufo_spacy.filings.cover_fields import COVER_LENGTH, CoverFields, parse_cover_fields
from ufo_spacy.filings.layout import Layout
from ufo_spacy.japanese.dates import (
    Period,
    add_months,
    build_period_ending,
    find_dates,
    find_range,
    get_month_end,
)
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.period_names import find_period_names, parse_quarters
from ufo_spacy.records import Filing

# By a pattern of the title. The first match decides.
_DOCUMENT_TYPES = {
    "決算短信": "earnings_release",
    "予想.*修正": "forecast_revision",
    "四半期報告書": "quarterly_report",
    "半期報告書": "half_year_report",
    "有価証券報告書": "annual_report",
}
# The values are those of `AccountingStandardsDEI`. The first match decides.
_ACCOUNTING_STANDARDS = {
    "修正国際基準|JMIS": "JMIS",
    "国際会計基準|国際財務報告基準|IFRS": "IFRS",
    "米国": "US GAAP",
    "日本基準|REIT|作成方法に関する規則": "Japan GAAP",
}
# The financial section (経理の状況) opens with the rules under which it is prepared (作成).
_FINANCIAL_SECTION = re.compile(r"経理の?状況】(.{0,1000})", re.DOTALL)
_PREPARATION_BASIS = re.compile(r"作成方法に関する規則.{0,300}?作成[しさ]")
_AMENDMENT = "訂正"
_EDINET_CODE = re.compile(r"[A-Z][0-9]{5}(?![0-9])")
# XBRL appends a share-class digit to the four characters that the exchange uses.
_SECURITIES_CODE = re.compile(r"([0-9][0-9A-Z]{3})[0-9]?")
_TDNET_FORM = re.compile(r"様式.*(?:基準|IFRS)|REIT様式")
_QUARTERS_PER_YEAR, _MONTHS_PER_QUARTER = 4, 3


class _Periods(NamedTuple):
    """The fiscal year, and the part of it from its start that the filing reports on."""

    year: Period | None = None
    reported: Period | None = None


def read_filing(layout: Layout) -> Filing:
    header, cover = layout.hidden_facts, parse_cover_fields(layout.text)
    year, reported = _find_periods(layout, cover)
    edinet_code = _EDINET_CODE.match(header.get("EDINETCodeDEI") or header.get("identifier", ""))
    securities_code = _SECURITIES_CODE.fullmatch(
        header.get("SecurityCodeDEI", cover.securities_code)
    )
    is_amendment = _is_amendment(header, cover)
    return Filing(
        company=cover.company
        or normalize_label(header.get("FilerNameInJapaneseDEI", ""))
        or infer_company(layout.text),
        edinet_code=edinet_code[0] if edinet_code else None,
        fiscal_year_start=year.start if year else None,
        fiscal_year_end=year.end if year else None,
        securities_code=securities_code[1] if securities_code else None,
        # A corrected report keeps its original date, and names the amendment's in its title.
        filing_date=_find_date(cover.title if is_amendment else "")
        or _find_date(cover.filing_date),
        document_type=_find_document_type(header, cover),
        accounting_standard=header.get("AccountingStandardsDEI")
        or _find_accounting_standard(layout.text, cover),
        is_amendment=is_amendment,
        period_start=reported.start if reported else None,
        period_end=reported.end if reported else None,
    )


def build_calendar(layout: Layout) -> Calendar:
    cover = parse_cover_fields(layout.text)
    year, reported = _find_periods(layout, cover)
    # The funds of a series can be in different terms.
    terms = {name.number for name in find_period_names(cover.period) if name.form == "term"}
    term = terms.pop() if len(terms) == 1 else None
    filing_date = _find_date(cover.filing_date)
    previous_year = _parse_header_year(layout.hidden_facts, "Previous")
    return Calendar(layout.text, year, reported, term, filing_date, previous_year)


def _is_amendment(header: dict[str, str], cover: CoverFields) -> bool | None:
    if flag := header.get("AmendmentFlagDEI"):
        return flag in ("true", "1") or _AMENDMENT in cover.title
    return _AMENDMENT in cover.title if cover.title else None


def _find_document_type(header: dict[str, str], cover: CoverFields) -> str | None:
    is_release = _TDNET_FORM.search(header.get("DocumentTypeDEI", ""))
    return "earnings_release" if is_release else _look_up(_DOCUMENT_TYPES, cover.title)


def _find_accounting_standard(text: str, cover: CoverFields) -> str | None:
    if standard := _look_up(_ACCOUNTING_STANDARDS, cover.title):
        return standard
    for section in _FINANCIAL_SECTION.finditer(text):
        if basis := _PREPARATION_BASIS.search(normalize_for_matching(section[1])):
            return _look_up(_ACCOUNTING_STANDARDS, basis[0])
    return None


def _look_up(values_by_pattern: dict[str, str], text: str) -> str | None:
    text = normalize_for_matching(text)
    return next((value for key, value in values_by_pattern.items() if re.search(key, text)), None)


def _find_date(text: str) -> datetime.date | None:
    return next((match.date for match in find_dates(text) if match.has_day), None)


def _find_periods(layout: Layout, cover: CoverFields) -> _Periods:
    return (
        _parse_header_periods(layout.hidden_facts)
        or _parse_report_periods(cover.period)
        or _parse_release_periods(layout.text[:COVER_LENGTH], cover.title)
        or _parse_header_year_end(layout.hidden_facts)
        or _Periods(year := infer_annual_period(layout.text), year)
    )


def _parse_header_year(header: dict[str, str], prefix: str) -> Period | None:
    start = _find_date(header.get(f"{prefix}FiscalYearStartDateDEI", ""))
    end = _find_date(header.get(f"{prefix}FiscalYearEndDateDEI", ""))
    return Period(start, end) if start and end and start <= end else None


def _parse_header_periods(header: dict[str, str]) -> _Periods | None:
    if not (year := _parse_header_year(header, "Current")):
        return None
    end = _find_date(header.get("CurrentPeriodEndDateDEI", "")) or year.end
    return _Periods(year, Period(year.start, end))


def _parse_header_year_end(header: dict[str, str]) -> _Periods | None:
    """Parse the only date that the header of a TDnet notice has."""
    end = _find_date(header.get("FiscalYearEnd", ""))
    return _Periods(build_period_ending(end)) if end else None


def _parse_report_periods(text: str) -> _Periods | None:
    """Parse a period such as 第48期第3四半期(自 … 至 …), whose dates can be one quarter's."""
    if not (period := find_range(text)):
        return None
    quarter_count = _count_elapsed_quarters(text)
    if quarter_count == _QUARTERS_PER_YEAR:
        return _Periods(period, period)
    remaining_month_count = _MONTHS_PER_QUARTER * (_QUARTERS_PER_YEAR - quarter_count)
    year = build_period_ending(add_months(period.end, remaining_month_count))
    return _Periods(year, Period(year.start, period.end))


def _parse_release_periods(text: str, title: str) -> _Periods | None:
    """Parse the month in a title such as 2024年3月期第2四半期決算短信, and the dates below it."""
    is_notice = "決算短信" not in title
    names = find_period_names(text if title and is_notice else title)
    year_ends = [get_month_end(name.number, name.month) for name in names if name.month]
    if not year_ends:
        return None
    year = build_period_ending(year_ends[0])
    remaining_quarter_count = _QUARTERS_PER_YEAR - _count_elapsed_quarters(title)
    end = add_months(year.end, -_MONTHS_PER_QUARTER * remaining_quarter_count)
    # The printed dates are exact for a year that closes on the 20th, or lasts six months.
    period = find_range(text)
    if period and period.start and period.end.replace(day=1) == end.replace(day=1):
        end = period.end
        year = Period(period.start, add_months(end, _MONTHS_PER_QUARTER * remaining_quarter_count))
    return _Periods(year, None if is_notice else Period(year.start, end))


def _count_elapsed_quarters(text: str) -> int:
    quarters = parse_quarters(text)
    return quarters[1] if quarters else _QUARTERS_PER_YEAR
