"""Recognises headings by their numbering, brackets or HTML tag."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import PERIOD_NAME

_KANA_NUMERALS = "アイウエオカキクケコイロハニホヘトチリヌ"
# A heading's numbering gives its depth more reliably than its tag does. The first five styles
# are statutory, outermost first: 第一部 (part one), 第1 (chapter one), 1, (1), ①.
_PATTERN_BY_STYLE = {
    "part": r"第([一二三四五六])部",
    "chapter": r"第([0-9]{1,2})(?=[\s【])",
    "1": r"([0-9]{1,2})(?: ?[.、](?:(?![0-9])|(?=1株|20[0-9]{2}\s?年))|(?=[\s【]))",
    "(1)": r"\( ?([0-9]{1,2}) ?\)\.?",
    "①": r"([①-⑳])\.?",
    "1.1": r"[0-9]{1,2}[.-]([0-9]{1,2}) ?\.(?![0-9])",
    "1)": r"([0-9]{1,2})\)",
    "※1": r"[※*]\s?([0-9]{1,2})\.?",
    "a": r"([a-zA-Z])(?: ?[.)](?![A-Za-z]\.)|(?= [^ -~Ⅰ-Ⅻ種社型]))",
    "(a)": r"\(([a-zA-Z])\)",
    "イ": rf"([{_KANA_NUMERALS}])[.)\s]",
    "(イ)": rf"\(([{_KANA_NUMERALS}])\)",
    "Ⅰ": r"\(?([Ⅰ-Ⅻⅰ-ⅻ]{1,2}|X ?[IVXⅠ-Ⅸ]{1,3}(?=[\s.]))[.)]?",
    "note": r"(?:\(?注記?\)?|\([※*]\))\s*([0-9]{1,2})[.)]?",
}
NUMBERING = re.compile(f"(?:{'|'.join(_PATTERN_BY_STYLE.values())})\\s*")
"""Matches the number at the start of a half-width line."""

_STYLES = list(_PATTERN_BY_STYLE)
_STATUTORY_STYLES = _STYLES[:5]

_QUALIFIERS = "(?:要約|中間|四半期|連結|個別|単体)*"
STATEMENT_SET = re.compile(rf"{_QUALIFIERS}財務諸表(?:等|(?:及び|および)主な注記)?")
"""Matches the title of a set of financial statements, such as 要約四半期連結財務諸表."""

STATEMENT = re.compile(
    rf"{_QUALIFIERS}(?:貸借対照表|(?:損益|財政状態|[^、。]{{0,24}}(?:利益|変動|フロー))計算書)"
)
"""Matches the title of one financial statement, such as 連結貸借対照表 (balance sheet)."""

NOTES_TITLE = re.compile(rf"注記事項|{_QUALIFIERS}財務諸表(?:に対する|に関する|の)?注記(?:事項)?")
"""Matches the title of the notes to the financial statements."""

# Statutory headings have their title in 【】: ２【沿革】.
_STATUTORY_TITLE = re.compile(r"【([^】]+)】(?:\(続き\))?")
BRACKETED = re.compile(r"[(<〈\[]([^()]{2,40})[)>〉\]]")
"""Matches a line in brackets, and captures its content."""

# A unit, a note, a date, "continued", "done" (済), how figures are shown (百万円未満切捨て),
# or "except a." (a.を除く).
_NOT_A_TITLE = re.compile(
    r"単位|^注|円$|現在$|[0-9]日|^続き|^つづき|^%表示|円未満|[。済]$|^.{1,4}を除く$"
)
# A period's name, optionally in brackets, then its dates, and "as restated" (修正再表示後).
_PERIOD_LINE = re.compile(
    rf"[(<〈]?(?:{PERIOD_NAME}末?|移行日)[)>〉]?"
    r"(?:期首)?(?:\([^()]*[0-9](?:日|月期)[^()]*\))?(?:\([^()]{0,6}(?:再表示|修正|組替)[^()]{0,6}\))?"
    r"|[(<〈]?[0-9]{4}年[)>〉]?\([^()]*[0-9]日[^()]*\)"
)
_TRAILING_DATE = re.compile(
    r"(?<=..)\(?(?:平成|令和)?(?<![0-9])[0-9]{1,4}年[0-9]+月[0-9]+日現在\)?$"
)
# Footnotes that look like headings: the terms of stock options, the calculation of a fair value,
# a formula, a line of contents, a sentence that is wrapped after its subject (は、), the merger
# clause of an option (当社が合併), and a term of office, "until the meeting ends" (終結の時まで).
_FOOTNOTE_TITLE = re.compile(
    "新株予約権(?:の数|の目的|の行使|の取得|を行使|の譲渡)|^時価の算定(?:方法)?$|=|…{3}|(?<!又)(?<!また)は、"
    "|^当社が合併|終結の時(?:まで|から)"
)
# The first line of a wrapped sentence fills the page, and has a clause that ends in a particle.
_WRAPPED_SENTENCE = re.compile(
    r"(?=.{40})(?!.*\)$).*(?:(?<!並び)(?<!ならび)に|で|から|より|おいて)、"
)
# The notes have a bracketed heading for each topic: (税効果会計関係), "on deferred tax".
_TOPIC = re.compile(r"(?:関係|情報等?|事項|方針|変更|事象|見積り|基準等|注記|評価差額金)$")
# These are not topics: "for reference", "unit prices", "reconciliation", "segments".
_NOT_A_TOPIC = re.compile("参考|単価|差異調整|報告セグメント|関連情報")
# The unnumbered top-level headings of an earnings release: its notes, the filer's own results,
# and the table of contents.
_RELEASE_HEADING = re.compile(
    r"※\s*(注記事項)|[(<]参考[)>]\s*(個別業績\S{0,4})|\W?\s*((?:添付資料の)?目次)"
)
# Every heading without a number or a tag matches this, and it is much faster to test.
_MAY_BE_HEADING = re.compile(r"^\s*[(<〈\[【前当翌第0-9※*]|注\s*記|計算書|対照表|財務諸表|目次")
_FULL_STOP = re.compile("。(?![)）])")
_MAX_PREFIX_LENGTH = 16
_MAX_HEADING_LENGTH = 70
_MAX_NUMBERING_LENGTH = 5


class Heading(NamedTuple):
    """A heading. `title` is empty for a numbered sentence, which only closes its sibling.

    `rank` is the fixed depth of a statutory heading.
    """

    style: str
    number: int
    title: str
    rank: int | None = None


def is_period_line(name: str) -> bool:
    """Return whether the normalised `name` only names a period: 前事業年度(2023年3月31日)."""
    return bool(_PERIOD_LINE.fullmatch(name))


def is_bare_numbering(text: str) -> bool:
    """Return whether `text` is only the number of a heading, such as (8) or ②."""
    return len(text) <= _MAX_NUMBERING_LENGTH and bool(NUMBERING.fullmatch(to_half_width(text)))


def parse_heading(text: str, tag: str | None) -> Heading | None:
    """Return the heading that the line `text` is, if any. `tag` is its HTML heading tag."""
    if len(text) <= _MAX_HEADING_LENGTH and not _FULL_STOP.search(text):
        return _parse_phrase(text, tag)
    # No number starts with a kanji or a hiragana, apart from 第 and 注.
    is_word = ("ぁ" <= text[0] <= "ん" or "一" <= text[0] <= "龥") and text[0] not in "第注"
    return None if is_word else _parse_numbering(text[:_MAX_PREFIX_LENGTH])


@lru_cache(maxsize=2**12)
def _parse_numbering(text: str) -> Heading | None:
    """Return a heading without a title, if `text` starts with a number."""
    match = NUMBERING.match(to_half_width(text))
    return Heading(*_read_numbering(match), "") if match else None


def _read_numbering(match: re.Match[str]) -> tuple[str, int]:
    """Return the style and the number of a `match` of `NUMBERING`."""
    index = match.lastindex or 1
    return _STYLES[index - 1], _parse_ordinal(match[index])


@lru_cache(maxsize=2**12)
def _parse_phrase(text: str, tag: str | None) -> Heading | None:
    plain = to_half_width(text)
    numbering = NUMBERING.match(plain)
    if not (numbering or tag or _MAY_BE_HEADING.search(plain)):
        return None
    style, number = _read_numbering(numbering) if numbering else ("", 0)
    if match := _RELEASE_HEADING.fullmatch(plain.strip()):
        return Heading("release", 0, match[match.lastindex or 0])
    title = parse_label(plain[numbering.end() :] if numbering else plain).name
    statutory = _STATUTORY_TITLE.fullmatch(title)
    title = statutory[1] if statutory else title
    if not numbering and NOTES_TITLE.fullmatch(title):
        return Heading("notes", 0, title)
    if statutory and style in _STATUTORY_STYLES:
        return Heading(style, number, title, _STYLES.index(style))
    if statutory:
        return Heading("【】", 0, title)
    bracketed = BRACKETED.fullmatch(title)
    if is_period_line(title):
        return Heading("period", 0, bracketed[1] if bracketed else title)
    if numbering:
        title = _TRAILING_DATE.sub("", title) if "現在" in title else title
        is_footnote = _FOOTNOTE_TITLE.search(title) or _WRAPPED_SENTENCE.match(title)
        return Heading(style, number, "" if is_footnote else title)
    title = bracketed[1] if bracketed else title
    if _NOT_A_TITLE.search(title):
        return None
    if STATEMENT.fullmatch(title) and not tag:
        return Heading("statement", 0, title)
    if bracketed:
        is_topic = _TOPIC.search(title) and not _NOT_A_TOPIC.match(title)
        return Heading(
            "topic" if is_topic else "statement" if STATEMENT.fullmatch(title) else "()", 0, title
        )
    return Heading(tag, 0, title) if tag else None


def _parse_ordinal(symbol: str) -> int:
    """Return the number of `symbol`, or 0 for a kana, which has two orders (アイウ and イロハ)."""
    if len(symbol) > 1 and not symbol.isdigit():
        return 0
    if symbol.isascii():
        return int(symbol) if symbol.isdigit() else ord(symbol.lower()) - ord("a") + 1
    return int(unicodedata.numeric(symbol, 0))
