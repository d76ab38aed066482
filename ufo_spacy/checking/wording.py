"""Recognises wording that makes an amount something other than the figure that a table prints."""

import re

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import PERIOD_NAME
from ufo_spacy.linking.amounts.matching import Mention
from ufo_spacy.records import Paragraph
from ufo_spacy.tables.notes.definitions import get_topic_depth

# Titles of the management discussion: 経営者による…分析, 経営成績 (results), 財政状態 (position).
_DISCUSSION = re.compile("経営者による|経営成績|財政状態|業績|キャッシュ・フローの状況")
# Titles of sections about the whole company, as opposed to one segment or product.
_GENERAL_TITLE = re.compile(
    rf"\D*(?:{_DISCUSSION.pattern}|CF|資産|負債|資本|利益|損益|売上|収益|費|概[要況])\D*"
)
_SEGMENT_WORD = re.compile("事業(?!年度|環境|活動)|セグメント|部門|地域")
# Words before a subject that do not narrow it: a period, 当社グループの (our group's), この結果.
_NEUTRAL_PREFIX = re.compile(
    rf"(?:{PERIOD_NAME}|[末のも・■●\d.)]|における|当社(?:グループ)?|当行|グループ|全体|連結|年度|"
    r"(?:この|その|以上の|これらの)結果|これは|主に|主として|また|一方|なお|"
    r"[当同](?:セグメント|事業|部門))*+"
)
_RESTRICTION_BEFORE = re.compile(
    "|".join(
        [
            "うち|内訳|除[くきいけ]|含む|控除|純額|占める|対する割合",  # A part, or another basis
            "実質|ベース|換算|為替.{0,8}に伴",  # The effect of exchange rates
            "影響[額はが]|従来|適用|基準",  # The effect of an event or an accounting rule
            "単体|個別|提出会社",  # The filer alone
            "予想|計画|目標|見通し|見込",  # A forecast
            "資金[はがの]|1株当たり$",  # 資金 (funds) is cash, or any of the cash flows
        ]
    )
)
# 要因 (factor) marks a contribution, and を (object) or こと (that…) a subordinate clause.
_RESTRICTION_AFTER = re.compile("を|の[増減][加少]を|の?[増減][収益加少]要因|の[^、]{2,12}の[増減]")
_PLAN_TITLE = re.compile("予想|計画|目標|見通し|方針")
# 約 and 程度 (about), and それぞれ (respectively), which pairs amounts with a list of subjects.
_INEXACT = re.compile("約$|それぞれ")
# A period that the sentence names without comparing with it, or a year by its number.
_OTHER_PERIOD = re.compile(r"前(?:連結会計|事業)?(?:年度|期)末?(?:に(?![比対く])|及び|および)|\d年")
_MAX_CONTEXT_LENGTH = 70


def is_discussion(line: Paragraph) -> bool:
    """Test whether `line` is in the management discussion, or in a page without sections."""
    if get_topic_depth(line.section):
        return False
    return not line.section or any(map(_DISCUSSION.search, line.section))


def is_general_title(title: str) -> bool:
    return not title or _GENERAL_TITLE.fullmatch(title) is not None


def has_segment_word(text: str) -> bool:
    return _SEGMENT_WORD.search(text) is not None


def is_neutral_prefix(prefix: str) -> bool:
    return _NEUTRAL_PREFIX.fullmatch(prefix) is not None


def _get_text_before(mention: Mention) -> str:
    """Return the sentence up to `mention`. Unlike the claim's text, it has its parentheticals."""
    return normalize_for_matching(mention.sentence[: mention.amount.start])[-_MAX_CONTEXT_LENGTH:]


def is_inexact(mention: Mention) -> bool:
    return bool(_INEXACT.search(_get_text_before(mention)) or mention.claim.after[:2] == "程度")


def is_restricted(mention: Mention) -> bool:
    """Test whether the words around `mention` make it a part, an effect or a forecast."""
    return bool(
        _RESTRICTION_BEFORE.search(_get_text_before(mention))
        or _RESTRICTION_AFTER.match(mention.claim.after)
        or _PLAN_TITLE.search(mention.context.heading)
    )


def has_unclear_period(mention: Mention) -> bool:
    """Test whether the sentence names a period that the amount was not assigned to."""
    return not mention.claim.age and _OTHER_PERIOD.search(_get_text_before(mention)) is not None
