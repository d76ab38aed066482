"""Normalises table labels and prose to one wording, and compares them."""

import re
from functools import lru_cache

from ufo_spacy.japanese.items import find_item
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import BARE_TOTAL, PERIOD_NAME

OTHER = "その他"
"""The label of a table's residual row or column: "other"."""

_CASH = "(?:資金|現金|CF)"
# Substitutions, in order, that give prose and labels the same wording. A key is a substring that
# the text must contain, which saves most texts the regular expression.
_SUBSTITUTIONS = [
    (required, re.compile(pattern), replacement)
    for required, pattern, replacement in [
        ("および", "および", "及び"),
        ("ならびに", "ならびに", "並びに"),
        ("たな卸", "たな卸", "棚卸"),
        ("払い", "支払い", "支払"),
        ("当り", "当り", "当たり"),
        ("「", "[「」]", ""),
        ("フロー", "・?キャッシュ・?フロー", "CF"),
        # 営業活動の結果得られた資金 (cash provided by operating activities) is 営業CF.
        ("活動", rf"(営業|投資|財務)活動(?:[のにでか][^は#。]{{0,14}}?{_CASH})", r"\1CF"),
        # A loss (損失), or a profit or loss (損益), is the same line as the profit (利益).
        ("損", "(営業|経常|純|当期|中間|四半期|事業|貢献|セグメント|総|税引前)損[失益]", r"\1利益"),
        ("利益", "(?:当期|中間|四半期)純?利益", "純利益"),
        ("帰属", "(?:親会社|当社)の?(?:株主|所有者)に?帰属(?:する)?", "親会社帰属"),
    ]
]
# Numbering, note markers and parentheticals, which prose leaves out.
_DECORATION = re.compile(r"^(?:\(?\d{1,2}\)|\d{1,2}\.(?!\d)|[IVX]+\.|[△・])|\([^()]*\)|[【】<>:]")
# Endings that prose leaves out: it has 負債 (liabilities) for the row 負債合計, and 売上債権の増加
# (increase in receivables) for 売上債権の増減額.
_ENDING = re.compile(
    r"(?:の部)?(?:の?合計額?|計|の?純?(?:増減|増加|減少)[額率]?|の?金?額|の?(?:当?期末)?残高|の状況)$"
)
_MAX_ENDING_LENGTH = 8
# Labels that name no item or segment: 合計 (total), 金額 (amount), 前期比 (year on year).
_GENERIC_LABEL = re.compile(
    rf"(?:{BARE_TOTAL}|連結|[当期末首]*残高|金額|実績|帳簿価額|報告セグメント|[対前年同期末度]*比較?|"
    r"増減[額率]?|及び|財務諸表計上額|通期|累計|[自至]|[^ぁ-ヶ一-龥A-Z])*+[A-Z]?"
)
_PERIOD = re.compile(
    rf"(?:{PERIOD_NAME})末?|(?:[平令][成和])?[\d元]+年\d+月(?:\d+日)?(?:に終了した\d+[^間]+間|現在|末)?"
    r"|\((?:自|[A-Z]\)|[^()]*\d日)[^()]*\)?"
)
# What a profit's label has only in a year with a loss: 又は損失(△) ("or loss"), (△は損失).
_LOSS_WORDING = re.compile(r"(?<=利益)(?:(?:又は|または)[^()]*損失|\((?:△は|又は)?損失\)|\(△\))+")
_EMPTY_PARENTHESES = re.compile(r"\([^\w]*\)")
_CHANGE_LABEL = re.compile("増|減(?![価損])|差[額異]|(?<!構成)比(?!率)|変動額")
# What prose calls a line, beyond the synonyms of the standard items.
_SYNONYMS = {
    "資産": ("総資産",),
    "総資産": ("資産",),
    "現金及び現金同等物": ("資金",),
    "営業CF": ("営業活動",),
    "投資CF": ("投資活動",),
    "財務CF": ("財務活動",),
    "セグメント利益": ("営業利益", "経常利益", "事業利益"),
    "営業利益": ("セグメント利益",),
    "セグメント資産": ("資産",),
    "資本": ("純資産",),
    "配当金の支払": ("剰余金の配当",),
}
_EXTERNAL_SALES = re.compile("外部(?:顧客)?(?:への|に対する|からの)?(?=.)")


@lru_cache(maxsize=2**10)
def normalize_wording(text: str) -> str:
    """Return `text` without white space, and with one spelling for each common term."""
    text = normalize_for_matching(text)
    for required, pattern, replacement in _SUBSTITUTIONS:
        if required in text:
            text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=2**14)
def strip_period(label: str) -> str:
    """Return `label` without its period names and dates, so that it is equal across years."""
    if "年" not in label and "期" not in label:
        return label
    return _EMPTY_PARENTHESES.sub("", _PERIOD.sub("", normalize_for_matching(label)))


def strip_loss_wording(label: str) -> str:
    """Return a profit's `label` as it is in a year without a loss."""
    return _LOSS_WORDING.sub("", label) if "損失" in label else label


def strip_ending(name: str) -> str:
    """Remove an ending such as 合計 (total) or 残高 (balance) from the normalised `name`."""
    ending = _ENDING.search(name, max(len(name) - _MAX_ENDING_LENGTH, 2))
    return name[: ending.start()] if ending else name


@lru_cache(maxsize=2**14)
def split_names(label: str) -> tuple[str, ...]:
    """Return the names in `label`, normalised. A total's label, such as 合計, has none."""
    text = _DECORATION.sub("", normalize_wording(strip_period(label)[:80]))
    names = (strip_ending(name) for name in re.split("又は|または", text))
    return tuple(dict.fromkeys(name for name in names if not _GENERIC_LABEL.fullmatch(name)))


@lru_cache(maxsize=2**14)
def find_synonyms(label: str) -> tuple[str, ...]:
    """Return the other names by which prose refers to `label`."""
    names = split_names(label)
    synonyms = [synonym for name in names for synonym in _SYNONYMS.get(name, ())]
    if names and (item := find_item(_EXTERNAL_SALES.sub("", label))):
        abbreviations = filter(str.isupper, item.english)
        for word in (*item.labels, *item.synonyms, *abbreviations):
            synonyms += split_names(word)
    return tuple(dict.fromkeys(synonym for synonym in synonyms if synonym not in names))


@lru_cache(maxsize=2**12)
def is_change_label(label: str) -> bool:
    """Test whether `label` is that of a change, such as 増減 (change) or 前期比 (year on year)."""
    return _CHANGE_LABEL.search(label) is not None


def compute_coverage(name: str, text: str) -> float:
    """Return the fraction of the character pairs of `name` that occur in `text`."""
    if name in text:
        return 1.0
    pair_count = len(name) - 1
    return sum([name[i : i + 2] in text for i in range(pair_count)]) / max(pair_count, 1)
