"""Parses the text of a cell: numbers, dashes, a date, a unit or plain text."""

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.dates import find_dates, parse_short_date
from ufo_spacy.japanese.labels import CLOSING, OPENING, normalize_label, parse_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.numbers import (
    MINUS_SIGNS,
    NUMBER,
    negate_number,
    parse_kanji_amount,
    parse_number,
    parse_years_and_months,
)
from ufo_spacy.japanese.terms import has_note_sign, split_notes
from ufo_spacy.japanese.units import (
    CURRENCIES,
    MAGNITUDES,
    Unit,
    can_start_unit,
    parse_unit,
)
from ufo_spacy.japanese.value_grammar import CLOSE, DASH, OPEN, match_values
from ufo_spacy.records import Kind

type Form = Literal["values", "named values", "date", "unit", "ditto", "notes", "affix", "text"]

DITTO = Unit("〃", 0)
"""Placeholder for the unit of the value above."""

# Most cells are this simple, and it is many times faster to match.
_PLAIN_VALUE = re.compile(
    r"(△ ?)?((?:[1-9][0-9]{0,2}(?:,[0-9]{3}){0,7}|0(?=\.[0-9]*[1-9]))(?:\.[0-9]{1,12})?)"
    r"(?: ?(百万円|千円|千?株|[円名人％%]))?"
)
# So are words without a digit, a kanji numeral, a leading dash or a ditto mark (同).
_WORDS = re.compile(r"(?![ー同])[^\W\d一二三四五六七八九壱弐参ｰ⁰¹²³⁴-⁹]+")
_ONE_NUMBER = re.compile(rf"(?P<before>\D{{0,20}}){NUMBER}(?P<after>\D{{0,20}})")
# A remark after a value, in brackets or after a note marker: 98%⏎(※24年度数値), 31%⏎※技術部門.
_VALUE_AND_REMARK = re.compile(
    r"([△▲+-]?[0-9][^()※*]{0,30}?)\s*(\((?:[^()]|\([^()]*\))+\)|(?:[※*]|\(注).+"
    r"|(?<=\n)[^\n]{2,4}年(?:度|[0-9]{1,2}月).{0,8})\s*",
    re.DOTALL,
)
# Attached text that cannot be a unit: a key with a colon, a note, a reference such as (a),
# a period, or words with no sign of a magnitude or a currency (普通株式, 上限, but not 現地通貨).
_KNOWN_QUALIFIER = re.compile(
    r":$|^\(?[※*注]|^[\W\d_]*(?:[a-z]\))?$|[0-9](?:年|月期?|日)"
    r"|^(?!.*(?:[百千万億兆円貨幣]|元(?!本)|建(?!物)|単位))"
    r".*(?:[ぁ-ん一-龥]{2}|[約各年計内外男女])[\W\d]*$"
)
# A stray space beside a thousands separator or a decimal point: 1, 234 or 0. 67.
_GAP_IN_NUMBER = re.compile(r" (?:(?<=[0-9][,.] )(?=[0-9])|(?<=[0-9] )(?=[,.][0-9]))")
_NUMBER_START = frozenset("0123456789０１２３４５６７８９△▲+-＋－")
_AFFIX = re.compile(rf"[△▲]|{OPEN}[△▲]?|([^{re.escape(OPENING)}]{{0,8}}){CLOSE}(.{{0,8}})")
# No unit starts with a digit, but for 10億 and 100万.
_ORDINARY_START = re.compile(r"(?!\d+[億万])\d")
_BRACKETS = f"{OPENING}{CLOSING} "
# What a date can start with: its year, or the name of an era.
_DATE_START = re.compile(r"[12][0-9]{3}|[明大昭平令SHR].{0,3}[0-9元]")
_AFTER_DATE = re.compile(r"\s*(?:生|付|現在|\([月火水木金土日](?:曜日?)?)?\s*")
# A dash that ends a word of katakana (エネルギー) lengthens its vowel.
_DIGIT_OR_DASH = re.compile(rf"[0-9]|(?<![^\s({re.escape(OPENING)}]){DASH}")
_MAX_UNIT_CELL_LENGTH = 40
_MAX_VALUE_CELL_LENGTH = 600


class Value(Struct, frozen=True, gc=False):
    """One value of a cell. `number` is as printed, in `unit` if the cell has one.

    `magnitude` is the scale of a magnitude without a noun, as in 5千. `name` is the text that
    qualifies the value within the cell, and `remark` a longer comment after it. With
    `has_unknown_text`, one of the two can be a unit that the parser does not know.
    """

    text: str
    kind: Kind
    number: Decimal | None = None
    date: datetime.date | None = None
    unit: Unit | None = None
    magnitude: int = 0
    bracket: str | None = None
    name: str | None = None
    remark: str | None = None
    has_unknown_text: bool = False


class CellContent(Struct, frozen=True, gc=False):
    """A parsed cell. An `affix` is a sign or a bracket that belongs to an adjacent cell's value."""

    form: Form
    values: tuple[Value, ...]
    notes: tuple[str, ...] = ()


@lru_cache(maxsize=2**15)
def read_cell(text: str) -> CellContent:
    """Parse the text of one cell."""
    if simple := _PLAIN_VALUE.fullmatch(text):
        sign, digits, unit = simple.groups()
        number = Decimal(("-" if sign else "") + digits.replace(",", ""))
        value = Value(text, "number", number, None, parse_unit(unit) if unit else None)
        return CellContent("values", (value,))
    is_prose = len(text) > _MAX_UNIT_CELL_LENGTH and "。" in text and text[0] not in _NUMBER_START
    if (is_prose and not has_note_sign(text)) or (
        _WORDS.fullmatch(text) and not _is_unit_label(text)
    ):
        return CellContent("text", (Value(text, "text"),))
    plain, notes = split_notes(text)
    stripped = plain.strip()
    if date := _parse_date(stripped):
        return CellContent("date", (Value(text, "date", date=date),), notes)
    if quantity := parse_years_and_months(stripped) or parse_kanji_amount(stripped):
        return CellContent(
            "values", (Value(text, "number", quantity[0], None, quantity[1]),), notes
        )
    values: tuple[Value, ...] = ()
    if len(plain) <= _MAX_VALUE_CELL_LENGTH and _DIGIT_OR_DASH.search(stripped):
        if "。" not in stripped:
            values = _parse_values(text, plain) or _parse_gapped_value(text, plain)
            if "\n" in plain and (not values or values[0].name):
                values = _parse_split_currency(text, stripped) or values
        values = values or _parse_value_with_remark(text)
    if values:
        is_named = any(value.name for value in values)
        return CellContent("named values" if is_named else "values", values, notes)
    return CellContent(_classify_text(text, stripped), (Value(text, "text"),), notes)


def _classify_text(text: str, stripped: str) -> Form:
    if not stripped:
        return "notes"
    if len(stripped) > _MAX_UNIT_CELL_LENGTH:
        return "text"
    if stripped.strip(_BRACKETS) in ("〃", "同上", "同"):
        return "ditto"
    if (affix := _AFFIX.fullmatch(stripped)) and all(map(parse_unit, filter(None, affix.groups()))):
        return "affix"
    return "unit" if _is_unit_label(text) else "text"


def _is_unit_label(text: str) -> bool:
    """Return whether `text` is only a unit or a unit note, which can start with 単位 or 金額."""
    if not (can_start_unit(text[0]) or text[0] in "金注") or _ORDINARY_START.match(text):
        return False
    label = parse_label(text)
    return bool(label.units) and not label.name


def _parse_date(plain: str) -> datetime.date | None:
    inside = plain.strip("()")
    if not _DATE_START.match(inside):
        return None
    match = next(find_dates(inside), None)
    if match and match.start == 0 and _AFTER_DATE.fullmatch(inside, match.end):
        return match.date
    return None if inside[0].isascii() else parse_short_date(inside)


def _parse_split_currency(text: str, plain: str) -> tuple[Value, ...]:
    """Parse one number whose currency is broken over lines, as in 千南アフリカ⏎ランド⏎109."""
    if not (match := _ONE_NUMBER.fullmatch(plain)):
        return ()
    unit, _ = _combine_units(["".join(match[k].split()) for k in ("before", "after") if match[k]])
    if not (unit and unit.name in CURRENCIES):
        return ()
    return (Value(text, "number", parse_number(match, unit.scale), unit=unit),)


def _parse_value_with_remark(text: str) -> tuple[Value, ...]:
    """Parse one number and a remark. A bare integer before brackets can number an item."""
    match = _VALUE_AND_REMARK.fullmatch(to_half_width(text)) if text[0] in _NUMBER_START else None
    is_item = match and match[1].isdigit() and not ("\n" in text or "※" in text or "年度" in text)
    values = _parse_values(text, match[1]) if match and not is_item else ()
    if not match or len(values) != 1 or values[0].name:
        return ()
    remark = normalize_label(match[2])
    return (replace(values[0], remark=remark, has_unknown_text=_is_unknown_text(remark)),)


def _is_unknown_text(text: str) -> bool:
    return _KNOWN_QUALIFIER.search(text) is None


def _parse_gapped_value(text: str, plain: str) -> tuple[Value, ...]:
    joined, gap_count = _GAP_IN_NUMBER.subn("", plain)
    values = _parse_values(text, joined) if gap_count else ()
    return values if len(values) == 1 and not values[0].name else ()


def _parse_values(text: str, plain: str) -> tuple[Value, ...]:
    """Parse all of `plain`, the half-width `text` without markers. Return none on failure."""
    values: list[Value] = []
    for name, match in match_values(plain):
        if (value := _build_value(text, match, name)) is None:
            return ()
        values.append(value)
    return (replace(values[0], text=text),) if len(values) == 1 else tuple(values)


def _build_value(text: str, match: re.Match[str], name: str | None) -> Value | None:
    printed = text[match.start() : match.end()].strip()
    qualifier = normalize_label(name or match["change"] or match["remark"] or "")
    name = qualifier.rstrip(":")
    if match["close"] and not match["bracket"]:
        name = name.lstrip(OPENING)
    after = (match["after"] or "").strip()
    unit_texts = [(match[key] or "").strip(" \n()") for key in ("above", "before", "outside")]
    # A unit that is broken over lines, as in (百万⏎台湾⏎ドル), first looks like a name. 年 and 年間
    # before a value are not units, but mean "per year".
    if name in MAGNITUDES or (name not in ("年", "年間") and parse_unit(name)):
        unit_texts, name = [*unit_texts, name], ""
    unit_texts = list(filter(None, [*unit_texts, after]))
    unit, magnitude = (Unit("JPY", 0), 0) if match["sen"] else _combine_units(unit_texts)
    bracket = match["bracket"] or (match["close"] and OPENING[CLOSING.index(match["close"][-1])])
    if match["dash"]:
        return Value(printed, "nil", unit=unit, bracket=bracket, name=name or None)
    # 2024年 is a year, ABC123 a code, and `1)` the number of an item.
    is_year = after == "年" and len(match["digits"]) == 4 and match["digits"].isdigit()
    is_item = match["close"] and not match["bracket"] and len(match["digits"]) < 3 and not after
    if is_year or is_item or (unit_texts and not (unit or magnitude)):
        return None
    number = parse_number(match, unit.scale if unit else magnitude)
    signs = (match["outer_sign"], match["sign"], match["inner_sign"])
    if any(sign and sign.lstrip("(")[0] in MINUS_SIGNS for sign in signs):
        number = negate_number(number)
    is_unknown = bool(name) and _is_unknown_text(qualifier)
    return Value(
        printed, "number", number, None, unit, magnitude, bracket, name or None, None, is_unknown
    )


def _combine_units(texts: list[str]) -> tuple[Unit | None, int]:
    """Return the unit that the `texts` around one number agree on, or else their bare magnitude.

    Return neither if a text is not a unit, or if two texts conflict, as in 千EUR 2,500 pt.
    """
    scales = {MAGNITUDES[text] for text in texts if text in MAGNITUDES}
    units = [
        DITTO if text == "〃" else parse_unit(text) for text in texts if text not in MAGNITUDES
    ]
    names = {unit.name if unit else None for unit in units}
    scales |= {unit.scale for unit in units if unit and unit.scale}
    if None in names or len(names) > 1 or len(scales) > 1:
        return None, 0
    name, scale = next(iter(names), None), next(iter(scales), 0)
    return (Unit(name, scale), 0) if name else (None, scale)
