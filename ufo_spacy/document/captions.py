"""Classifies the lines above a table, and normalises those that can be its caption."""

import re
from functools import lru_cache

from ufo_spacy.document.headings import BRACKETED, NUMBERING, is_period_line
from ufo_spacy.japanese.dates import WHOLE_DATE
from ufo_spacy.japanese.labels import normalize_label, parse_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import has_note_sign, split_notes
from ufo_spacy.japanese.values import read_cell

LEAD_IN = re.compile(
    r"(?<![年月週順漸目逐\d一二三])次の|(?<![\d円%％年名株])以下(?:の|と[なお]|で構成|[にへ](?:示|記載)|です|であ)"
    "|下記|下の?表|次表|次に(?:示|記載|掲げ)"
)
"""Matches the words with which a sentence introduces a table: "the following", "below"."""

# A line that ends in "is as follows" introduces what comes directly after it.
AS_FOLLOWS = re.compile("(?:次|以下|下記|[下次]表|以下に記載)の(?:とおり|通り)")
MAX_TITLE_LENGTH = 80
# The first line of a label that is wrapped over rows ends in a particle or a conjunction.
# The rest of a sentence or a formula starts with a particle, a closing bracket or an operator.
_FRAGMENT = re.compile(
    r"(?:(?<!も)の|及び|およ|[、はがを]|(?<!つい)て)$|^(?:[)」をには]|となっ|[-+=×÷](?![\d.]))"
)
# 2024年3月31日現在 is "as of 31 March 2024".
_AS_OF = re.compile(
    r"\(?[^。()]{0,14}[0-9][日月末]\)?(?:現在|時点)\)?|\([^。()]{6,40}[0-9]日(?:まで)?\)"
)
# Every date and period matches this, which is much faster than parsing a label.
_MAY_BE_DATELINE = re.compile(
    r"[\d元]\s*[年月日期末./．／-]|[前当翌移].{0,16}[年期日]|FY|ＦＹ", re.DOTALL
)
# How figures are shown: (%表示は対前期増減率), "percentages are changes", and (百万円未満切捨て).
_DISPLAY_NOTE = re.compile(r"[(（](?:[%％]表示|.{0,4}円未満)[^\n]{0,50}[)）]")
# These lines say which part of a statement follows: a quarter, "continued" or "for reference".
_PART_OF_STATEMENT = re.compile(
    r"[(【<]?(?:(?:第[1-4]四半期|中間)(?:連結)?[累会]計期間|続き|つづき|ご?参考)[)】>]?"
)
_NOT_A_CAPTION = re.compile(
    r"""\s*(?:
    .{0,12}男\s?性\s*\d+\s*名|.{0,20}のうち女性の比率  # the numbers of men and women officers
    |[(（]?[自至]\s*\S{0,2}\d+\s?年  # one end of a date range: 自 (from), 至 (to)
    |[(（\s]*\d+\s?年[\d月\s]+日\s?(?:から|まで)[)）]?$
    |[\d年月\s]+日に終了した.{0,8}$  # "years ended 31 March"
    |[(（]?本?(?:有価証券)?(?:報告書)?提出日現在[)）]?$  # "as of the filing date"
    |レベル\s?\d\s*[:：…・].{8}  # the definition of a fair value level
    |[^:：(（]{1,6}[:：][^:：(（]+、[^:：(（]{1,6}[:：]  # definitions: 短期：3年、中期：10年
    |[(（]?[◎○〇●◯■□△▲☆★◇◆]\s?印?[:：…は]|[※＊*]印?は  # a legend: ◎：議長
    |[(（].{0,12}[内印]は  # what brackets or marks mean
    |[(（].{1,8}を除く。?[)）]$  # an exclusion: (a.を除く)
    |[△\d,]+\s?[百千万億]*円$  # an amount
    |[^÷]*[:：=＝][^÷]*÷  # a formula
    |https?:|.*参照$  # a link, or "see"
    |[^:：]{1,8}[:：]\s*\d+\s*名$  # a headcount: 構成員：14名
    |\d+年度?\s*[\d,]+\s?[百千万億]*円$  # an amount in a year
    )""",
    re.VERBOSE,
)
_SHAPES = "○〇●◯■□◆◇▶▷►▼▽◎★☆➢➤"
_BULLETS = f"{_SHAPES}・>≫"
# A bullet, a note marker, or a number directly before a title.
_BULLET = re.compile(
    rf"(?:[{_BULLETS}]+|[※*](?:\d\d?(?![\d年株]))?|\((?:注|[※*]\d*)\)(?:\s?\d\d?[.\s](?!\d))?"
    r"|-(?=.*。$)|\d(?=[^\d\W年月日株口期つ名社次ヶかカケ割分A-Za-z]))\s*"
)
_ENCLOSED = re.compile(
    r"<([^<>]+)>|〔([^〔〕]+)〕|《([^《》]+)》|\[([^\[\]]+)\]|[〈≪]([^〈≪]+)[〉≫]"
)
_SUFFIX = re.compile(rf"(?:\(単位:?[^()]{{1,20}}\)|[:{_SHAPES}])$")


@lru_cache(maxsize=2**12)
def is_dateline(text: str) -> bool:
    """Return whether `text` is only a date or a period: 2024年3月31日現在, 当事業年度."""
    if len(text) > MAX_TITLE_LENGTH or text.endswith("。") or not _MAY_BE_DATELINE.search(text):
        return False
    name = parse_label(text).name
    return bool(_AS_OF.fullmatch(name) or WHOLE_DATE.fullmatch(name)) or is_period_line(name)


def is_remark(text: str) -> bool:
    """Return whether `text` is only a unit note, a date or a period."""
    return not text.endswith("。") and (is_dateline(text) or is_unit_note(text))


def parse_title(text: str) -> str | None:
    """Return the caption that a line above a table's header is, if it names a subject."""
    if is_dateline(text) or is_annotation(text):
        return None
    return clean_caption(parse_label(text).name.removeprefix("【").removesuffix("】"))


@lru_cache(maxsize=2**12)
def clean_caption(text: str) -> str | None:
    """Return `text` normalised, without number, bullet, brackets or markers. A fragment is null."""
    plain, start = to_half_width(text).strip(), 0
    for pattern in (NUMBERING, _BULLET):
        prefix = pattern.match(plain, start)
        start = prefix.end() if prefix else start
    # In (注)1株当たり (note: per share), the digit is part of the text.
    if plain[:start].endswith("1") and plain.startswith(("株当", "株あた", "口当"), start):
        start -= 1
    title = plain[start:]
    if not title.endswith("。") and has_note_sign(title):
        title = title[: len(split_notes(title)[0].rstrip())]
    caption = _SUFFIX.sub("", normalize_label(title)).lstrip(".)")
    bracketed = BRACKETED.fullmatch(caption) or _ENCLOSED.fullmatch(caption)
    caption = bracketed[bracketed.lastindex or 0] if bracketed else caption
    return caption if caption and not _FRAGMENT.search(caption) else None


def get_title(section: tuple[str, ...]) -> str | None:
    """Return the innermost title of `section` that names a subject."""
    titles = (title for title in reversed(section) if not _is_statement_part(title))
    title = next((title for title in titles if not is_period_line(title)), "")
    return title.lstrip(_BULLETS).rstrip(":") or None


def is_unit_note(text: str) -> bool:
    """Return whether `text` only says how figures are shown: (単位：百万円), "in million yen"."""
    return read_cell(text).form == "unit" or bool(_DISPLAY_NOTE.fullmatch(text))


@lru_cache(maxsize=2**12)
def is_annotation(text: str) -> bool:
    """Return whether `text` is a line before a table that does not name its subject."""
    if len(text) > MAX_TITLE_LENGTH or text.endswith("。"):
        return False
    if _NOT_A_CAPTION.match(text) or _DISPLAY_NOTE.fullmatch(text) or _is_statement_part(text):
        return True
    # Parsing is slow, and a phrase with の is a unit only in a note that says so (単位).
    return ("の" not in text or "単位" in text) and read_cell(text).form in ("notes", "unit")


def _is_statement_part(text: str) -> bool:
    return len(text) < 20 and bool(_PART_OF_STATEMENT.fullmatch(normalize_label(text)))
