"""Formats units, periods and filers for display."""

import datetime
from functools import lru_cache

from ufo_spacy.japanese import units
from ufo_spacy.records import Fact, Filing


def format_unit(fact: Fact) -> str:
    """Return the unit that the value is printed in, or an empty string if it is unknown."""
    if fact.unit is None or fact.scale is None:
        return ""
    return _format_unit(fact.unit, fact.scale)


_format_unit = lru_cache(maxsize=256)(units.format_unit)


def format_period(fact: Fact) -> str:
    """Return the period in ISO dates: 2025-04-01～2026-03-31, or one date for an instant."""
    return _format_dates(fact.period_start, fact.period_end)


@lru_cache(maxsize=256)
def _format_dates(*dates: datetime.date | None) -> str:
    return "～".join(date.isoformat() for date in dates if date)


def format_filer(filing: Filing) -> str:
    """Return the company and its fiscal year, named by its last month: 2026年3月期."""
    end = filing.fiscal_year_end
    return " ".join(filter(None, [filing.company, f"{end.year}年{end.month}月期" if end else None]))
