"""Parses printed numbers: △1,234, 12円50銭, 1兆2,345億円, 2.9％."""

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from typing import NamedTuple

from ufo_spacy.japanese.dates import YEAR, YEAR_START, find_dates
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.japanese.units import MAGNITUDE, MAGNITUDES, NOUN, Unit, parse_unit

MINUS_SIGNS = "△▲▵Δ∆−-"
"""Filings usually print the minus sign as a triangle."""

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,7}|[0-9]{1,24})(?:\.[0-9]{1,12})?(?![0-9])"
# Groups of digits that each have a magnitude (1兆2,345億), or yen and its hundredths (12円50銭).
NUMBER = (
    rf"(?P<digits>(?:{_DIGITS} ?(?:{MAGNITUDE}) ?(?=[0-9])){{0,3}}{_DIGITS})"
    r"(?: ?円 ?(?P<sen>[0-9]{1,2}) ?銭)?"
)
_GROUP = re.compile(rf"([0-9,.]+) ?({MAGNITUDE})?")
# A hyphen after a letter or a digit (1-2, COVID-19) is not a minus sign.
_AMOUNT = re.compile(
    r"(?=[△▲−0-9-])"
    rf"(?P<sign>[△▲] ?|(?<![0-9A-Za-z%])[−-])?(?<![0-9A-Za-z.第])(?<![0-9],){NUMBER}"
    rf"(?P<unit> ?(?P<magnitude>{MAGNITUDE})?(?:{NOUN}(?![A-Za-z]))?)"
)
# A year or a day without the rest of a date: 2024年, 3月31日.
_PARTIAL_DATE = re.compile(
    rf"(?=[0-9{YEAR_START}])(?:{YEAR}|(?<![0-9])[0-9]{{1,2}}月(?:[0-9]{{1,2}}日)?)"
)
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九壱弐参拾", "0123456789123十", "、,")
_KANJI_MULTIPLIERS = {"十": 10, "百": 100, "千": 1000}
# 三億四千五百万円 or 三四五株, but not a magnitude alone, such as 百万円.
_KANJI_AMOUNT = re.compile(
    "([△▲])?金?((?=[十百千]*[一二三四五六七八九壱弐参])"
    "[〇一二三四五六七八九壱弐参拾十百千万億兆、,]{1,40})([円株名人]|米?ドル|ユーロ)也?"
)
# 41歳3ヶ月 (an age) or 14年6ヶ月, but not 14年6月, which can be a date without its era.
_YEARS_AND_MONTHS = re.compile(
    r"([0-9]{1,3})\s*(年(?!\s*[0-9]+\s*月)|歳|才)\s*(1[01]|0?[0-9])\s*[ヶヵケカか箇]?\s?月"
)
_YEAR_PRECISION = Decimal("0.0001")
_EXACT, _ZERO = Context(prec=80), Decimal(0)
_FACTORS = {scale: Decimal(10**scale) for scale in MAGNITUDES.values()}


class Amount(NamedTuple):
    """A number in prose, in base units. `step` is the value of its last printed digit."""

    start: int
    end: int
    value: Decimal
    unit: str | None
    step: Decimal


is_printed_as_integer = _ZERO.same_quantum
"""Returns whether a number has no decimal places, not even zeros."""


def scale_number(number: Decimal, scale: int) -> Decimal:
    """Return `number * 10 ** scale` exactly, in a form that prints without an exponent."""
    if (factor := _FACTORS.get(scale)) and is_printed_as_integer(number):
        return _EXACT.multiply(number, factor)
    return _EXACT.add(number.scaleb(scale, _EXACT), _ZERO)


def parse_number(match: re.Match[str], scale: int = 0) -> Decimal:
    """Convert a `match` of `NUMBER` to units of `10 ** scale`, the magnitude that follows it."""
    digits = match["digits"].replace(",", "")
    if digits.isascii():
        number = Decimal(digits)
    else:
        # Japanese counts in ten thousands, and 千 and 百 count within them: 1千8百万 is 1,800万.
        number, group_scale = Decimal(0), scale // 4 * 4 if scale > 0 else 0
        for group, magnitude in reversed(_GROUP.findall(digits)):
            power = MAGNITUDES.get(magnitude, scale)
            if magnitude and power < 4:
                power += group_scale
            group_scale = max(power, 0) // 4 * 4
            number = _EXACT.add(number, scale_number(Decimal(group), power - scale))
    return _EXACT.add(number, Decimal(match["sen"]).scaleb(-2)) if match["sen"] else number


def parse_years_and_months(text: str) -> tuple[Decimal, Unit | None] | None:
    """Parse all of half-width `text` as a number of years, rounded to four decimals."""
    if not (match := _YEARS_AND_MONTHS.fullmatch(text)):
        return None
    fraction = (Decimal(match[3]) / 12).quantize(_YEAR_PRECISION).normalize()
    return int(match[1]) + fraction, parse_unit(match[2])


def parse_kanji_amount(text: str) -> tuple[Decimal, Unit | None] | None:
    """Parse all of `text` as a number in kanji numerals and its unit."""
    # 一 before a unit is usually a dash: 一百万円.
    if not (match := _KANJI_AMOUNT.fullmatch(text)) or text.startswith(
        ("一百万", "一千円", "一円", "一株")
    ):
        return None
    total = group = digits = 0
    for character in match[2].translate(_KANJI_DIGITS):
        if character.isdigit():
            digits = 10 * digits + int(character)
        elif multiplier := _KANJI_MULTIPLIERS.get(character):
            group, digits = group + (digits or 1) * multiplier, 0
        else:
            total, group, digits = total + (group + digits) * 10 ** MAGNITUDES[character], 0, 0
    return Decimal((total + group + digits) * (-1 if match[1] else 1)), parse_unit(match[3])


def negate_number(number: Decimal) -> Decimal:
    """Return `-number`, but an unsigned zero for △0."""
    return number.copy_negate() if number else number


def find_amounts(text: str) -> Iterator[Amount]:
    """Yield the numbers of the prose `text`, except dates, ordinals (第3) and note markers."""
    characters = list(split_notes(text)[0])
    for date in find_dates(text):
        characters[date.start : date.end] = "|" * (date.end - date.start)
    plain = _PARTIAL_DATE.sub(lambda match: "|" * len(match[0]), "".join(characters))
    for match in _AMOUNT.finditer(plain):
        unit = Unit("JPY", 0) if match["sen"] else parse_unit(match["unit"])
        scale = unit.scale if unit else MAGNITUDES.get(match["magnitude"], 0)
        number = parse_number(match, scale)
        step = scale_number(Decimal(1), scale + int(number.as_tuple().exponent))
        value = scale_number(negate_number(number) if match["sign"] else number, scale)
        end = match.start() + len(match[0].rstrip())
        yield Amount(match.start(), end, value, unit and unit.name, step)
