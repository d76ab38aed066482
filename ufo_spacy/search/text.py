"""Normalises and tokenises questions and labels, so that they compare as plain substrings."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.japanese.sudachi import create_sudachi_tokenizer
from ufo_spacy.japanese.units import build_alternation

_SPELLING_VARIANTS = {
    "および": "及び",
    "ならびに": "及び",
    "並びに": "及び",
    "または": "又は",
    "たな卸": "棚卸",
    "暖簾": "のれん",
    "当り": "当たり",
    "あたり": "当たり",
    "一株": "1株",
    "一人": "1人",
    "一口": "1口",
    "かかる": "係る",
    "売り上げ": "売上",
    "売上げ": "売上",
    "借り入れ": "借入",
    "年令": "年齢",
    "寄附": "寄付",
    "毎の": "ごとの",
    "ヶ月": "か月",
    "ヵ月": "か月",
    "カ月": "か月",
}
_SPELLING_VARIANT = re.compile(build_alternation(_SPELLING_VARIANTS))
# The wording for a negative value: 営業利益又は営業損失(△) is "operating profit or loss".
_NEGATIVE_ALTERNATIVE = re.compile(
    r"(?:(?<=利益)|(?<=利益金額))又は[^、:()]*損失(?:金額)?|\((?:△[^()]{0,8}|損失|損失△)\)"
)
# An interim report prints 四半期純利益 (quarterly net income) for 当期純利益.
_INTERIM_PERIOD = re.compile("(?:四半期|中間)(?=純[利損]|[利損][益失]|包括)")
# A profit is labelled 損失 (loss) if it is negative, or 損益 (either): 営業損失 is 営業利益.
_LOSS = re.compile("(?:(?<=営業|経常|当期)|(?<=当期純)|(?<=セグメント))損[失益]")
# XBRL calls listed shares (上場株式) "shares other than unlisted ones".
_LISTED_SHARES = re.compile("(?<![非未])上場株式")
# Punctuation, and the particle の (of), which writers add and omit freely. のれん is "goodwill".
_IGNORED = re.compile(r"[\W_]|の(?!れん)")
_PLURAL_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:(?<![su])s|(?<=ss)es|(?<=x)es|ies|y)\b", re.ASCII)
# Particles, auxiliaries, verbs, pronouns, conjunctions, interjections, punctuation, white space.
_FUNCTION_WORD_TAGS = {"助詞", "助動詞", "動詞", "代名詞", "接続詞", "感動詞", "補助記号", "空白"}

GENERIC_WORD = re.compile(
    "報告セグメント|株式会社|[総合小]計|(?<![設会時統])計(?!上|算|画|測)|[総金純]額|額|残高|(?<=.)期末|期末(?=.)|年度末"
    "|当期|実績|全体|全部|年間|通期|事業(?![所税主])|連結|及び|による|に係る|に基づく|(?<![均高平])等|状況|内訳|区分|うち|現在|時点"
    "|全?労働者|全従業員|^当社$|^提出会社$|主要な|主な|に対する|に関する|における|^株$|total|amount|number|balance|business|annual|net",
    re.MULTILINE,
)
"""Matches the key of a word that rarely distinguishes facts, such as 合計 (total)."""


class Token(NamedTuple):
    """A word of a question. `lemma` is Sudachi's normal form, in katakana for some English."""

    text: str
    lemma: str
    is_function_word: bool


def normalize_spelling(text: str) -> str:
    """Return `text` in NFKC and lower case, with one spelling for each word that has several."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = _SPELLING_VARIANT.sub(lambda match: _SPELLING_VARIANTS[match[0]], text)
    text = _LISTED_SHARES.sub("非上場株式以外の株式", _NEGATIVE_ALTERNATIVE.sub("", text))
    return _LOSS.sub("利益", _INTERIM_PERIOD.sub("当期", text))


@lru_cache(maxsize=2**14)
def make_key(text: str) -> str:
    """Return the form of `text` that is compared: normalised, singular and unpunctuated."""
    return _IGNORED.sub("", _PLURAL_SUFFIX.sub("", normalize_spelling(text)))


def tokenize_text(text: str) -> list[Token]:
    """Split `text` into Sudachi's shortest words."""
    return [
        Token(word.surface(), word.normalized_form(), tag in _FUNCTION_WORD_TAGS)
        for word in create_sudachi_tokenizer(mode="A").tokenize(text)
        for tag in word.part_of_speech()[:1]
    ]
