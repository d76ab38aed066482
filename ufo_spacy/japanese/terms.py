"""The single definition of each term that several packages recognise.

The terms are period names, totals, per-share labels and note markers. The patterns match
half-width text and have no capturing groups, so other patterns can embed them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.japanese.dates import ERA, YEAR_START
from ufo_spacy.japanese.normalization import to_half_width

_YEAR = rf"(?:(?:{ERA})\s?(?:[0-9]{{1,2}}|元)|(?<![0-9,.])(?:19|20|21)[0-9]{{2}})\s?年"
_YEAR_AND_ALIAS = rf"{_YEAR}(?:\([^()]{{2,5}}年\))?"
# A quarter or a half after a year's name: 第2四半期(累計), 2Q, 中間期, 上期, or 中 in 第42期中.
_PART_NAME = (
    r"(?:(?:第\s?[1-4]\s?四半期|[1-4]Q|Q[1-4])(?:\(累計\)|(?:連結)?(?:累計|会計)(?:期間)?)?"
    r"|中間(?:(?:連結)?会計期間|期)?(?!配当)|[上下]半?期)"
)
_YEAR_PART = rf"(?:\s?{_PART_NAME}|\s?\({_PART_NAME}\)|中(?![^\W\d]))?"
PERIOD_FORMS = {
    # 当 is "this", 前 "the previous" and 翌 "the next": 当連結会計年度, 前第2四半期連結累計期間,
    # 前年同期. The short form 当期 also starts other words, such as 当期純利益 (net income).
    "relative": (
        r"(?:前々|[前当翌])(?:(?:中間|第\s?[1-4]\s?四半期)?"
        r"(?:(?:連結)?(?:会計|事業|累計)?(?:年度|期間)|(?<=中間)期|(?<=四半期))"
        r"|(?<=前)年(?:同期|同?中間(?:期|(?:連結)?会計期間)|同四半期(?:連結)?(?:[累会]計期間)?)"
        r"|期(?![純利損増減償首包変]))"
    ),
    # 第84期 is the company's 84th fiscal year.
    "term": rf"第\s?[0-9]{{1,3}}\s?期(?!間){_YEAR_PART}",
    # 2022年度, 令和4年度 and FY2022 start in 2022.
    "start_year": rf"(?:{_YEAR_AND_ALIAS}度|FY\s?20[0-9]{{2}}(?![0-9./年])){_YEAR_PART}",
    # 2024年3月期 ends in March 2024.
    "end_month": rf"{_YEAR_AND_ALIAS}\s?(?:1[0-2]|0?[1-9])\s?月\s?期{_YEAR_PART}",
}
"""The patterns of a fiscal period's name, by form. `period_names` parses them."""

PERIOD_START = f"(?=[前当翌第F{YEAR_START}])"
PERIOD_NAME = f"(?:{PERIOD_START}(?:{'|'.join(PERIOD_FORMS.values())}))"
# A period's name or dates with only connecting words: 自 (from), 至 (to), 末 (end), 現在 (as of).
_PERIOD_LABEL = re.compile(
    rf"(?=.*[年期])(?:{PERIOD_NAME}|{ERA}|[前当]期首|から|まで|現在|及び|[0-9()元年月日自至末首期、~\s])++"
)

# 計 ends a total (合計, 小計), but also 設計 (design), 会計 (accounting), 時計 (clock) and
# 統計 (statistics). 差引 and 純額 mark a net amount.
_TOTAL = re.compile(r"計(?<![設会時統]計)(?:\(.{0,40}\))?$|^差引|純額$|^(?:合計|総)額$")
BARE_TOTAL = "(?:総?合計|小計|総?計)"
"""Matches a total's label that does not name what is summed."""

PER_UNIT = "(?:当た?り|あたり|に[つ付]き)"
"""Matches "per" after a quantity, as in 1株当たり (per share) and 1口につき (per unit)."""

PER_SHARE = f"[1一]\\s?株{PER_UNIT}"
_PER_SHARE = re.compile(PER_SHARE)

# A note's number. Digits that start an amount (※ 1,234) or a word (※ 1株当たり) are excluded.
_NUMBER = r"[0-9]{1,2}(?![0-9]|,[0-9]{3}|\.[0-9]{2}|[株年%])"
_NUMBERS = rf"{_NUMBER}(?:(?: ?[,、.・] ?|及び){_NUMBER}){{0,9}}"
# 注 is "note". Only white space separates a marker from a value: `※ 12` is a marker and 12.
# A raised number (¹, ²⁾) is a marker too, unless it is the exponent of a unit (m²).
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED_NUMBER = f"[{_RAISED_DIGITS}]{{1,2}}"
NOTE_MARKER = (
    rf"(?:\( ?(?:注記?|[※*]) ?(?:{_NUMBERS}(?:[,、/] ?[注※*]{_NUMBER}){{0,9}})\.? ?\)"
    rf"|\( ?注 ?\)(?: ?{_NUMBERS}\.?|(?<=^...)\n[0-9]{{1,2}}\Z)?|\([※*]\)(?:{_NUMBERS}(?![^\s()]))?"
    rf"|[※*]{{1,3}}(?:{_NUMBERS}|(?:\([0-9]{{1,2}}\),?){{1,5}})?|注(?<![一-龥]注){_NUMBERS}"
    rf"|⁽?(?!(?<=m)[²³]|(?<=CO|ft)²){_RAISED_NUMBER}(?:,{_RAISED_NUMBER}){{0,9}}⁾?)"
)
# A comma may join one marker to the next: ※1,※3.
_NOTE_MARKER = re.compile(rf"(?=[(※*注⁽{_RAISED_DIGITS}])({NOTE_MARKER})(?: ?[,、](?=\s?[※*(注]))?")
_NOTE_START = re.compile(rf"\s*(?:{NOTE_MARKER}|\(?注(?![一-龥]))")
_NOTE_SIGN = re.compile(f"[※注*＊∗{_RAISED_DIGITS}]")
_DIGITS = re.compile(f"[0-9{_RAISED_DIGITS}]+")
_LOWER_DIGITS = str.maketrans(_RAISED_DIGITS, "0123456789")


class NoteMarker(NamedTuple):
    """A marker's offsets in a text, and its canonical form: ※1, (注)2, or *3 (also for ³)."""

    start: int
    end: int
    marker: str


def is_period_label(name: str) -> bool:
    """Return whether the normalised `name` has only period names and dates."""
    return _PERIOD_LABEL.fullmatch(name) is not None


def is_total_label(name: str) -> bool:
    """Return whether the normalised `name` labels a total, a subtotal or a net amount."""
    return _TOTAL.search(name) is not None


def is_per_share_label(name: str) -> bool:
    """Return whether the normalised `name` contains "per share"."""
    return _PER_SHARE.search(name) is not None


def has_note_sign(text: str) -> bool:
    """Return whether `text`, in any width, has a character that every note marker needs."""
    return _NOTE_SIGN.search(text) is not None


def is_note_start(line: str) -> bool:
    """Return whether `line`, in any width, starts with a note marker."""
    return _NOTE_START.match(to_half_width(line[:40])) is not None


def find_note_markers(text: str) -> Iterator[NoteMarker]:
    """Yield the note markers of `text`. A list such as ※1,2 yields one for each number."""
    for match in _NOTE_MARKER.finditer(to_half_width(text)):
        sign = "(注)" if "注" in match[0] else "※" if "※" in match[0] else "*"
        for number in _DIGITS.findall(match[0]) or [""]:
            yield NoteMarker(*match.span(1), sign + number.translate(_LOWER_DIGITS))


@lru_cache(maxsize=16)  # A cell is parsed as a value, and immediately again as a label.
def split_notes(text: str) -> tuple[str, tuple[str, ...]]:
    """Return half-width `text` with its note markers replaced by spaces, and the markers."""
    plain = to_half_width(text)
    if not has_note_sign(plain):
        return plain, ()
    markers = tuple(dict.fromkeys(match.marker for match in find_note_markers(plain)))
    return _NOTE_MARKER.sub(lambda match: " " * len(match[0]), plain), markers
