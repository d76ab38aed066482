"""Parses a label cell into its name, units and note markers."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.japanese.units import CURRENCIES, Unit, find_unit_note, parse_unit, parse_units

# Everything but circled and Roman numerals and squared units, which NFKC would make ambiguous.
_NFKC_SAFE_RUN = re.compile(r"[^①-⑳Ⅰ-ⅻ㎡㎥]+")
_LATIN = frozenset(map(chr, range(0x21, 0x7B))) - frozenset("()[\\]")
# In a word that is set vertically, a bar stands for the long vowel mark.
_VERTICAL_LONG_VOWEL = re.compile(r"(?<=[ァ-ヶ]\s)[|丨]")
OPENING, CLOSING = "([〔<〈《≪【{", ")]〕>〉》≫】}"
_IN_BRACKETS = f"[^{re.escape(OPENING + CLOSING)}]"
# A pair of brackets, which may hold other pairs: (面積(㎡)).
_BRACKETS = re.compile(
    rf"[{re.escape(OPENING)}]((?:{_IN_BRACKETS}|\({_IN_BRACKETS}{{0,20}}\)){{0,80}})"
    rf"[{re.escape(CLOSING)}]"
)
# The end of (面積千㎡) or (単価:円). A number before the unit, as in (20 局), names no value.
_TRAILING_UNIT = re.compile(
    r"(?![\d,.]+\s)(.+?)[\s:、,]?((?:百万|千|億)(?:円|株|㎡|m2)|㎡|m2|%|(?<=[\s:、,])\S{1,6})"
)
# 面積㎡, 利率%: the word for an area or a rate, and its unit without brackets.
_BARE_UNIT = re.compile("(?:面積(?!%)|[率比合](?=%))([千万]?(?:㎡|m2)|%)$")
# Most labels are only kana and kanji, with no unit or marker.
_PLAIN_LABEL = re.compile(r"[ぁ-んァ-ヶ一-龥、。・ー「」\s]+")
# Under a name, (注1)5,6 refers to items 5 and 6 of note 1.
_NOTE_ITEMS = re.compile(r"(?<!\A)([(（]注\d[)）])\d(?:[,，]\d){0,9}$", re.MULTILINE)
_MAX_LABEL_LENGTH = 300
_MAX_NOTE_COUNT = 30


class Label(Struct, frozen=True, gc=False):
    """A parsed label. `name` has no units or note markers, but can name a `currency`."""

    name: str
    units: tuple[Unit, ...] = ()
    notes: tuple[str, ...] = ()
    parentheticals: tuple[Parenthetical, ...] = ()
    currency: Unit | None = None


class Parenthetical(NamedTuple):
    """A bracketed part of a label, which can name a bracketed value."""

    bracket: str
    printed: str
    name: str
    unit: Unit | None


def normalize_label(text: str) -> str:
    """Return `text` in NFKC, without the spaces and line breaks inside words."""
    if not unicodedata.is_normalized("NFKC", text):
        text = _NFKC_SAFE_RUN.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    if len(words := text.split()) < 2:
        return "".join(words)
    if "|" in text or "丨" in text:
        text = _VERTICAL_LONG_VOWEL.sub("ー", text)
    name = previous = ""
    for line in text.split("\n"):
        for index, word in enumerate(line.split()):
            name += " " + word if previous and _keeps_space(previous, word, index > 0) else word
            previous = word
    return name


def _keeps_space(left: str, right: str, is_same_line: bool) -> bool:
    """Return whether white space stays between two words.

    It stays between Latin words, and between Japanese words on one line (山田 太郎), but not inside
    a word that is spaced out (合 計) or broken over lines.
    """
    if left[-1] in _LATIN and right[0] in _LATIN:
        return True
    if not (is_same_line and _is_letter(left[-1]) and _is_letter(right[0])):
        return False
    return _is_letter(left[-2:-1]) or _is_letter(right[1:2])


def _is_letter(character: str) -> bool:
    """Return whether `character` is a kana or a kanji."""
    return character == "々" or "ぁ" <= character < "\u3100" or character >= "\u3400"


def truncate_label(name: str) -> str:
    """Limit the length of `name`, because every fact under a label repeats it."""
    return name if len(name) <= _MAX_LABEL_LENGTH else name[:_MAX_LABEL_LENGTH] + "…"


@lru_cache(maxsize=2**14)
def parse_label(text: str) -> Label:
    """Split the text of a label cell into its name, units and note markers."""
    is_plain = len(text) <= _MAX_LABEL_LENGTH and _PLAIN_LABEL.fullmatch(text)
    if is_plain and "単位" not in text and not parse_unit(text.rpartition("\n")[2].strip()):
        return Label(normalize_label(text) if len(text.split(None, 1)) > 1 else text.strip())
    plain, notes = split_notes(_NOTE_ITEMS.sub(r"\1", text) if "注" in text else text)
    if len(plain) > _MAX_LABEL_LENGTH:
        return Label(truncate_label(normalize_label(plain)), notes=notes[:_MAX_NOTE_COUNT])
    units: list[Unit] = []
    parentheticals: list[Parenthetical] = []
    currencies: list[Unit] = []
    if note := find_unit_note(plain):
        start, end, note_units = note
        units.extend(note_units)
        plain = plain[:start] + plain[end:]

    def extract_unit(match: re.Match[str]) -> str:
        inside = match[1].strip()
        if currency := _parse_currency_name(inside):
            currencies.append(currency)
        elif (inner_units := parse_units(inside)) and not (
            inside == "株" and _is_company_suffix(plain, match)
        ):
            units.extend(inner_units)
            return ""
        elif inside:
            parentheticals.append(_parse_parenthetical(match))
        return match[0] if inside and not (note and inside == "金額") else ""

    if plain.rfind("(") > plain.rfind(")") and parse_unit(plain.rpartition("(")[2]):
        plain += ")"  # A unit lacks its closing bracket.
    rest = _BRACKETS.sub(extract_unit, plain).strip().rstrip("…‥")
    head, _, last_line = rest.rpartition("\n")
    if currency := _parse_currency_name(last_line):
        currencies.append(currency)
    elif not units and (unit := parse_unit(last_line)) and not _is_label_text(last_line, head):
        units, rest = [unit], head
    elif not units and (bare := _BARE_UNIT.search(rest)):
        units, rest = [*parse_units(bare[1])], rest[: bare.start(1)]
    currency = currencies[-1] if currencies else None
    return Label(normalize_label(rest), tuple(units), notes, tuple(parentheticals), currency)


# Units that are more often the last word of a header, or the name of a row.
_AMBIGUOUS_NOUNS = re.compile("銘柄|店舗|契約|口座|ユニット|便|者|拠点|団体|ポイント|時間|年間|局")
_SHARE_COUNT_LABEL = re.compile(
    r"数|株式|株主|期首|期末|年度|増加|減少|残|権利|付与|失効|影響|効果|平均|オプション|解除|没収"
    r"|計$|^\s*$|[)\n]$"
)


def find_label_currency(name: str) -> Unit | None:
    """Return the currency that `name` is, or that it ends with in brackets."""
    return parse_label(name).currency if name.endswith(")") else _parse_currency_name(name)


def _parse_currency_name(text: str) -> Unit | None:
    """Parse a name such as 米ドル, which can be the unit or the subject of amounts in yen."""
    unit = parse_unit(text)
    is_named = unit and unit.name in CURRENCIES and not unit.scale and text[0] not in "円¥"
    return unit if is_named else None


def _is_label_text(last_line: str, lines_before: str) -> bool:
    """Return whether a unit-like `last_line` is part of the name, as 名 in 会社⏎名."""
    return bool(
        _AMBIGUOUS_NOUNS.fullmatch(last_line) or (lines_before and last_line in "名数年日社")
    )


def _is_company_suffix(text: str, match: re.Match[str]) -> bool:
    """Return whether (株) abbreviates Co., Ltd. After a word for a count it means "shares"."""
    after = text[match.end() :].partition("\n")[0].strip()
    return bool(after and after[0] not in OPENING + ":") or not _SHARE_COUNT_LABEL.search(
        text, 0, match.start()
    )


def _parse_parenthetical(match: re.Match[str]) -> Parenthetical:
    name, unit = match[1].strip(), None
    if (inner := _BRACKETS.search(name)) and (unit := parse_unit(inner[1])):
        name = name.replace(inner[0], "")
    elif (trailing := _TRAILING_UNIT.fullmatch(name)) and (unit := parse_unit(trailing[2])):
        name = trailing[1]
    return Parenthetical(match[0][0], normalize_label(match[0]), normalize_label(name), unit)


def split_by_unit(text: str) -> list[str]:
    """Split `text` into stacked labels that each end in a unit. Return none otherwise."""
    if "\n" not in text:
        return [text] if parse_label(text).units else []
    parts, pending = [], []
    for line in text.split("\n"):
        pending.append(line)
        if parse_label(line).units:
            parts.append("\n".join(pending))
            pending = []
    return [] if parse_label("\n".join(pending)).name else parts
