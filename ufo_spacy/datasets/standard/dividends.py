"""The dataset `dividends`, which some filers state in sentences instead of a table."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Annotated

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, Number, Text
from ufo_spacy.datasets.source import SourceSection
from ufo_spacy.datasets.standard.shares import SHARE_CLASS, find_share_class
from ufo_spacy.datasets.text import parse_date
from ufo_spacy.japanese.dates import DateMatch, find_dates
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.numbers import find_amounts
from ufo_spacy.japanese.terms import PER_SHARE
from ufo_spacy.records import Cell, Table

# A date is a resolution's if it follows 決議日, or precedes the name of a meeting: 開催の取締役会.
_BEFORE_RESOLUTION = re.compile(r"決議(?:年月)?日\W?$")
_AFTER_RESOLUTION = re.compile(
    r"(?:に?開催|付|の|当社|第\d+[期回]|定時|臨時|\W){0,8}(?:取締役会|株主総会)"
)
_PER_SHARE = re.compile(rf"{PER_SHARE}(?:(?!年間)\D){{0,10}}$")
_TOTAL = re.compile(r"総額\D{0,4}$")
_FORECAST = re.compile("[次来翌]期|予想")


class Dividend(Row, frozen=True):
    """A dividend that belongs to the fiscal year."""

    resolution_date: Annotated[
        date, Text(("決議", "^$|^年月日|^日付"), parse=parse_date, fill_down=True)
    ]
    share_class: Annotated[str | None, Computed(find_share_class)]
    total_amount: Annotated[Decimal | None, Number("総額", unit="JPY")]
    amount_per_share: Annotated[Decimal | None, Number("株当|株につき|株配当", unit="JPY(/share)?")]


def _read_statements(section: SourceSection) -> Iterator[Dividend]:
    """Yield a row for each resolution date in the section's text that amounts follow."""
    parts = [p for b in section.blocks for p in (b.cells if isinstance(b, Table) else [b])]
    texts = [normalize_for_matching(part.text) + " " for part in parts]
    text, offsets = "".join(texts), [0, *accumulate(map(len, texts))]
    dates = [match for match in find_dates(text) if _is_resolution_date(match, text)]
    for match, following in pairwise([*dates, None]):
        if not match:
            continue
        statement = text[match.start : following.start if following else None].partition("。")[0]
        total, per_share = (_find_amount(statement, label) for label in (_TOTAL, _PER_SHARE))
        if (total or per_share) and not _FORECAST.search(statement):
            end = match.start + max(amount[1] for amount in (total, per_share) if amount)
            cited = parts[bisect_right(offsets, match.start) - 1 : bisect_right(offsets, end - 1)]
            share_class = SHARE_CLASS.search(statement)
            yield Dividend(
                match.date,
                share_class[0] if share_class else None,
                total[0] if total else None,
                per_share[0] if per_share else None,
                cell_ids=tuple(part.cell_id for part in cited if isinstance(part, Cell)),
            )


def _is_resolution_date(match: DateMatch, text: str) -> bool:
    before = text[max(match.start - 8, 0) : match.start]
    is_named = _BEFORE_RESOLUTION.search(before) or _AFTER_RESOLUTION.match(text, match.end)
    return match.has_day and bool(is_named)


def _find_amount(statement: str, label: re.Pattern[str]) -> tuple[Decimal, int] | None:
    """Return the first amount in yen that directly follows `label`, and its end offset."""
    for amount in find_amounts(statement):
        if amount.unit == "JPY" and label.search(statement, 0, amount.start):
            return amount.value, amount.end
    return None


DIVIDENDS = Dataset(
    "dividends",
    Dividend,
    section="配当政策",
    table="配当金?の?総額|株当た?り配当",
    is_mandatory=True,
    fallback=_read_statements,
)
