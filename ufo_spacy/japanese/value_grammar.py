"""Splits the text of a cell into values, each with its name, sign, brackets and units."""

import re

from ufo_spacy.japanese.labels import CLOSING, OPENING
from ufo_spacy.japanese.numbers import MINUS_SIGNS, NUMBER
from ufo_spacy.japanese.terms import PER_UNIT, PERIOD_NAME
from ufo_spacy.japanese.units import FOREIGN_WORD, MAGNITUDE, NOUN, can_end_unit

_DASHES = "-−―‐‑‒—–─━ー一ｰ"
DASH = f"[{_DASHES}]{{1,24}}"
OPEN, CLOSE = f"[{re.escape(OPENING)}]", f"[{re.escape(CLOSING)}]"
# 1株当たり and 1株につき, "per share", are not the value "1 share".
_UNIT = rf"(?:{MAGNITUDE})?\s?{NOUN}(?:/[^\W\d]{{1,6}})?(?![A-Za-z]|{PER_UNIT})"
_ANY_UNIT = rf"(?:{_UNIT}(?![ァ-ヶ.$]|\n[ァ-ヶ])|(?:{MAGNITUDE})\s?(?:{FOREIGN_WORD})|{_UNIT})"
# One value with all that may be printed around it: `(△1,234百万円)`, `US$15千`, `百万円⏎－`,
# `500(上限)`, `12円の減少`. A bracket may open in one cell and close in another. A unit before
# its value is separated from it by white space, or has a magnitude.
_VALUE = re.compile(
    rf"\s*(?P<above>(?![0-9△])(?P<unit_bracket>\()?(?P<is_scaled>(?={MAGNITUDE}))?{_ANY_UNIT}"
    r"(?(unit_bracket)\)\s*|(?(is_scaled)\s*|\s+)))?"
    rf"(?P<outer_sign>[△▲](?={OPEN}))?(?P<bracket>{OPEN}(?![-−+]\) ?[0-9]))?\s*"
    rf"(?:(?P<sign>[+±{MINUS_SIGNS}] *|[△▲]\n|\([-−+]\) ?)?"
    r"(?P<before>[A-Za-z.]{0,5}[$€£¥₩฿₹]\s?|(?:[A-Z]{3}|R[MPp]|S\.?Fr)\.?\s?)?"
    rf"(?P<inner_sign>[△▲])?{NUMBER}|(?P<dash>{DASH}))"
    rf"(?P<after>\s*{_ANY_UNIT}|\s*〃|\s*(?:{MAGNITUDE})(?![^\W\d]))?(?P<close>\s*{CLOSE})?"
    rf"(?P<outside>\s*(?P<last_bracket>\()?{_UNIT}(?(last_bracket)\))(?!\s*[0-9]))?"
    rf"(?:\s*(?:\((?P<remark>(?!\s*{DASH})[^()0-9]{{1,24}})\)|\[同左\]"
    r"|(?<=円)の(?P<change>増加|減少))\s*$)?\s*"
)
# Words before a value on its line, or on lines of their own: 普通株式 1,000 (common stock).
_NAME = re.compile(r"(?:1 ?[株口個]|[^0-9。△▲]){1,30}?(?:(?<=[\s:])|(?<![A-Za-z第-])(?=[0-9△]))")
_NAME_END = re.compile(r"[ぁ-ん一-龥):]\s*$")
# 本店ほか3店, "the head office and 3 other branches", is a name as a whole. A long clause is prose.
# A slash, an arrow or an operator joins two numbers into one expression: 14回 /15回.
_NOT_A_NAME = re.compile(
    r"(?:ほか|(?<!その)他)\s*$|^(?=.{24}).*[をにがは]|^\s*[/→⇒×÷=~]\s*$", re.DOTALL
)
_PER_SHARE = re.compile(f"株{PER_UNIT}")
# A period's name or a date before an amount: 2025年3月期 5,000百万円. The year can lack its era.
_PERIOD_BEFORE_VALUE = re.compile(
    rf"\s*(?:{PERIOD_NAME}|[^\s年]{{1,4}}年[0-9]{{1,2}}月(?:期(?:第.四半期|.Q)?|[0-9]+日(?:現在)?))"
    r"末?[\s:]*(?=[△▲-]? ?[0-9]+(?:,[0-9]{3}|(?:\.[0-9]+)?\s?[百千万億円株名人%])|[-―]\s?[百千])"
)
# 3 13,648 may be one number with a gap in it, or a note's number and a value, but not two values.
_AMBIGUOUS_GAP = re.compile(r"\s*△?[0-9]{1,3} [0-9]$")
# A name and a colon, and then the rest of the line: 正社員:116.7.
_KEYED_LINE = re.compile(r"\s*(?P<name>[^0-9。:\n]{1,30}:)(?P<value>.*)\s*")
_CODE = re.compile(r"0[0-9]")
_MAX_NAME_LENGTH = 30


def match_values(plain: str) -> list[tuple[str | None, re.Match[str]]]:
    """Return the name and the match of each value, or none unless they cover all of `plain`.

    `plain` is half-width and has no note markers.
    """
    return _match_sequence(plain) or _match_keyed_lines(plain)


def _match_keyed_lines(plain: str) -> list[tuple[str | None, re.Match[str]]]:
    """Match two or more lines of `name:value`, each alone, since a name can start like a unit.

    A line that has only a note marker after its colon gives no value.
    """
    if plain.count(":") < 2:
        return []
    values: list[tuple[str | None, re.Match[str]]] = []
    position = 0
    while line := _KEYED_LINE.match(plain, position):
        position = line.end()
        if line["value"].strip(" *"):
            match = _VALUE.fullmatch(plain, *line.span("value"))
            if not match or _CODE.match(match["digits"] or ""):
                return []
            values.append((line["name"], match))
    return values if position == len(plain) else []


def _match_sequence(plain: str) -> list[tuple[str | None, re.Match[str]]]:
    last = plain.rstrip()[-1:]
    if not (can_end_unit(last) or last in "加少一" or "/" in plain):
        return []
    values: list[tuple[str | None, re.Match[str]]] = []
    position = 0
    while position < len(plain):
        period = _PERIOD_BEFORE_VALUE.match(plain, position)
        name = period[0] if period else None
        match = _VALUE.match(plain, period.end() if period else position)
        # In 1株につき50円, "50 yen a share", the first digit is part of a name.
        if not match or _PER_SHARE.match(plain, match.end()):
            name, match = _match_named_value(plain, position)
        if not match or (match["digits"] and _CODE.match(match["digits"])):
            return []
        if values and not match["bracket"]:
            # Only a bracket may follow a value with no space: 03-1234 and 1,2 are not values.
            is_joined = plain[position - 1] not in f" \n{CLOSING}"
            if is_joined or (not name and _AMBIGUOUS_GAP.match(plain[: match.start() + 1])):
                return []
        values.append((name, match))
        position = match.end()
    return values


def _match_named_value(plain: str, position: int) -> tuple[str | None, re.Match[str] | None]:
    end = position
    while end - position < _MAX_NAME_LENGTH and (words := _NAME.match(plain, end)):
        name, end = plain[position : words.end()], words.end()
        if (match := _VALUE.match(plain, end)) and _is_separate_name(name, match):
            return name, match
    return None, None


def _is_separate_name(name: str, match: re.Match[str]) -> bool:
    """Return whether a unit, a comma or a space separates the value from `name` (not レベル1)."""
    if _NOT_A_NAME.search(name):
        return False
    if match["dash"]:
        return name[-1].isspace() and match["dash"] != "一"  # 一人 can be a given name.
    if "\n" in name.strip() and not name[-1].isspace() and match["after"]:
        return False  # The last of several lines of prose.
    is_spaced = name[-1].isspace() or not match["digits"].isdigit()
    return bool(match["after"] or match["sen"] or (is_spaced and _NAME_END.search(name)))
