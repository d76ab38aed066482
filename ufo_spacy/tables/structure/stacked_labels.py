"""Recognises two labels in one column that alternate down the rows."""

import re

from ufo_spacy.document.captions import is_dateline

_YEAR = "[当前](?:事業|連結会計)?(?:年度|期)末?"  # This (当) or the previous (前) year.
# A label that ends with two years: on two lines, or as 上段 (upper row) and 下段 (lower row).
_TWO_YEARS = re.compile(
    rf"(?s)(.*?)\s*[(（]?(?:上段[:：は]\s*)?({_YEAR})"
    rf"(?:\n|[\s、,/／]*下段[:：は]\s*)({_YEAR})[)）]?"
)
YEAR_SPECIFIC = re.compile(r"[\d\s前当]")
"""Matches the characters that differ between two years' labels: digits, 前 and 当."""


def split_years(text: str) -> tuple[str, ...]:
    """Return the name, if any, and the two years that `text` stacks. Otherwise return `text`."""
    match = _TWO_YEARS.fullmatch(text) if "前" in text and "当" in text else None
    return tuple(filter(None, match.groups())) if match else (text,)


def is_mandatory_pair(upper: str, lower: str) -> bool:
    """Return whether every item has a value for both labels, which need no units.

    These are this year and the previous one, and a holding's shares (株式数) and carrying
    amount (計上額).
    """
    if {upper[:1], lower[:1]} == {"当", "前"} and is_dateline(upper):
        return YEAR_SPECIFIC.sub("", upper) == YEAR_SPECIFIC.sub("", lower)
    return "株式数" in upper and "計上額" in lower
