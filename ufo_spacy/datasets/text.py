"""Normalizes printed names and phrases, so that they compare equal across filings."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

from ufo_spacy.japanese.dates import find_dates
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import split_notes

# Abbreviated legal forms, after NFKC: ㈱ and (株) are 株式会社 (Co., Ltd.).
_LEGAL_FORMS = {"(株)": "株式会社", "(有)": "有限会社", "(同)": "合同会社", "(資)": "合資会社"}
_LEGAL_FORM = re.compile("|".join(map(re.escape, _LEGAL_FORMS)))
# White space beside a character that is not Latin is only layout.
_LAYOUT_SPACE = re.compile(r"(?<=[^\x00-ɏ]) | (?=[^\x00-ɏ])|(?<=\() | (?=\)|\([^\x00-ɏ])")
# A line break inside a Latin word, as opposed to one before a particle or a legal form.
_WORD_BREAK = re.compile(
    r"(?<=[A-Za-z]-)\n|(?<=[A-Za-z])\n(?=-[A-Za-z])|(?<=[A-Za-z][a-z])\n(?=[a-z]{2})"
    r"(?!(?:of|and|the|for|d[aeiou]s?|de[lr]|e[nt]|l[ae]|v[ao]n|und|co|inc|ltd|plc|sp|spol|pte"
    r"|llc|limited)\b)"
)
# Symbols that filers put before or after a name to refer to a legend.
_SYMBOLS = " #☆★○◎●◇◆□■△▲※*,、"
_ALIAS = re.compile(r"(?<=.) ?(?:[(\[〔]|(?:昭和|平成)?[0-9]+年).*")
# A line of hiragana above a name in kanji is its reading.
_READING = re.compile(r"\A[ぁ-ゖー\s]{5,}\n(?=[一-龥])")
PREFECTURE = "(?:東京都|北海道|京都府|大阪府|[一-龥]{2,3}県)"
"""Matches the name of a Japanese prefecture."""
PART_LABEL = re.compile(r"[(（]?(?:(?:上記の)?うち|内[、,社]|\s*[)）]内?は\s*社外)")
"""Matches the start of a label that names a part of the row above: うち is "of which".

( )は社外取締役 is "in brackets: outside directors".
"""
ANNOTATION = re.compile(rf"(?!{PART_LABEL.pattern})[(（](?![株有][)）])")
"""Matches a second line of a name, in brackets, unless it names a part: (うち社外取締役)."""
_DASHES = re.compile(r"[-−―‐‑‒—–─━ー\s]*")


@lru_cache(maxsize=2**12)
def normalize_text(text: str) -> str | None:
    """Return `text` in NFKC, without note markers and layout spaces. A dash gives None."""
    plain = _WORD_BREAK.sub("", unicodedata.normalize("NFKC", split_notes(text)[0]))
    plain = _LAYOUT_SPACE.sub("", " ".join(plain.split()))
    return None if _DASHES.fullmatch(plain) else plain


def normalize_name(text: str) -> str | None:
    """Return the comparable name of a company or a person: ㈱灯台 ※1 gives 株式会社灯台."""
    plain = _LEGAL_FORM.sub(lambda match: _LEGAL_FORMS[match[0]], normalize_text(text) or "")
    return _LAYOUT_SPACE.sub("", plain).strip(_SYMBOLS) or None


def normalize_person_name(text: str) -> str | None:
    """Return a person's comparable name, without the birth date or another name in brackets."""
    return _ALIAS.sub("", normalize_name(_READING.sub("", text)) or "") or None


def parse_date(text: str) -> date | None:
    """Return the first date in `text`."""
    return next((match.date for match in find_dates(normalize_text(text) or "")), None)


@lru_cache(maxsize=2**12)
def get_label_key(text: str) -> str:
    """Return the form of a printed label that patterns match: no units, markers or spaces."""
    return normalize_for_matching(parse_label(text).name)


@lru_cache(maxsize=2**12)
def join_path(path: tuple[str, ...]) -> str:
    """Return a fact's row path or column path as the label that fields match."""
    return normalize_for_matching(">".join(path))
