"""Parses what a sentence claims about each of its amounts: subject, year and direction."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.numbers import Amount, find_amounts
from ufo_spacy.japanese.terms import PER_UNIT, PERIOD_NAME
from ufo_spacy.japanese.units import MAGNITUDE, NOUN
from ufo_spacy.linking.amounts.names import normalize_wording
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.linking.amounts.quantities import POINT_UNITS, RATIO, Size

type Role = Literal["level", "change", "either", "hypothesis"]

MULTIPLE = "倍"
"""The unit "times", as in 前期比2.1倍 (2.1 times last year's)."""

_MAX_CONTEXT_LENGTH = 300
# Whole years, months and days (1年以内, within a year) are terms, not figures of a table.
_CALENDAR_UNIT = re.compile("[年月日]")
# A quick test for a digit followed by a unit.
_MAY_HAVE_AMOUNT = re.compile(
    rf"[0-9](?: ?(?![年月日ヶヵか株])(?:{MAGNITUDE}|{NOUN})|(?<=\..)\d* ?[年月日ヶヵか]"
    rf"| ?株(?!{PER_UNIT}))"
)
_PER_UNIT = re.compile(PER_UNIT)
# In the parsed text, each amount is replaced by this character.
_MASK = "#"
_PARENTHETICAL = re.compile(r"\([^()]*\)")

_PERIOD_TEXT = re.compile(
    rf"(?:{PERIOD_NAME}|[前昨]年|期首|\d+年\d+月(?:\d+日)?)(?:末|同期)?"
    r"(?:現在|時点|の?(?:残高|実績)(?=[にと]比))?"
)
# `_mask_periods` replaces a period with as many Unicode noncharacters, so that the patterns below
# need not repeat its pattern, which is slow to compile and to search.
_PERIOD_START, _PERIOD_REST = "\ufdd0", "\ufdd1"
_PERIOD = f"{_PERIOD_START}{_PERIOD_REST}*+"
# 比 or に比べ (compared with), から or より (from), に対し (against), after a period.
_COMPARISON = (
    r"の?(?:対?比(?:較で)?|にくらべ|[にと]比(?:べ|較し|較すると|し)て?|に対して?|から|より)"
)
_RISE = "増加|増[収益額大]?|上昇|上回|拡大|伸長|アップ"
_FALL = "減少|減(?![価損])[収益額]?|低下|下降|下回|下落|縮小|ダウン"
# A word for a change that does not fix its sign: 改善 (improvement), 悪化 (deterioration).
_UNSIGNED = "改善|良化|悪化|向上|好転|変動|円[安高]"
_CHANGE_AFTER = re.compile(
    rf"[)、の]*(?:(?:それぞれ|微|大幅な?に?|と大幅な?に?|収入|支出|資金|損失|利益)の?)?"
    rf"(?:(?P<rise>{_RISE})|(?P<fall>{_FALL})|{_UNSIGNED})(?![加少]?要因)"
)
_CHANGE_BEFORE = re.compile(
    rf"(?:(?P<rise>増加?)|(?P<fall>減少?)|増減)[額分率]?[はが(、]*$"
    rf"|(?:{_PERIOD}{_COMPARISON}|対{_PERIOD}|同比)[で、はの(+]*$"
)
# A change that restates the previous one in another unit: #増加(#), as in 3.1%増(85百万円).
_RESTATEMENT = re.compile(rf"の?(?:{_RISE}|{_FALL})\(\+?")
_LIST_ITEM = re.compile(
    rf"(?:[、,]|と(?![なし、])|及び|並びに)(?:(?!比)[^{_MASK}(])*[がはも]、?{_MASK}"
)
# A list of changes that states the direction once: 主な増加は (the main increases are) A#、B#.
_CHANGE_LIST = re.compile(
    "(?:増加|減少|増減|変動)の?(?:主な|主たる)?(?:は|項目|要因|もの|内訳|内容|理由)"
)
_CHANGE_LATER = re.compile(rf"(?:[、,と]|及び)[^は(]*(?:{_RISE}|{_FALL})")
# Text between two amounts that introduces no new subject: #増加し、# or #(前期比#.
_CONTINUATION = re.compile(
    rf"(?:対?{_PERIOD}|{_COMPARISON}|超過|{_RISE}|{_FALL}|{_UNSIGNED}|収入|支出|利益|損失|過去最高|"
    r"実績|プラス|マイナス|[赤黒]字|率|同|約|な[りるっ]|から|[しとてのはへにでをるり、,()+:/])*+"
)
# What stands between a subject and its amount: は, が or の, a comparison, 合計 (in total).
_CONNECTIVES = re.compile(
    rf"(?:対?{_PERIOD}|{_COMPARISON}|の?純?(?:増加|減少|増|減)[額分]?|について|につきまして|において|として|"
    r"それぞれ|合計で|総額で?|同|約|[はがものをで、,(:+])*+$"
)
_NOUN_END = re.compile("(?:[一-龥ァ-ヶーA-Za-z0-9]|のれん|払い|利回り)$")
_PHRASE_BOUNDARY = re.compile(
    rf"[,{_MASK}(が]|(?<!又)は|により|、(?!売掛金及び契約資産|器具|住民税)"
)
# The particle は marks a topic, unless it ends 又は (or) or follows a period.
_TOPIC = re.compile(r"は(?<![又く]は)(?<!または)")
# A は that only contrasts, inside a subordinate clause: 費用は増えたものの (although costs rose).
_CONTRAST = re.compile(rf"[^、{_MASK}]*(?:ものの|が、|一方|ため|ことから)")
# A period, and a word that makes it only the base of a comparison. と同 is "the same as".
_PERIOD_CUE = re.compile(
    rf"(対)?({_PERIOD})({_COMPARISON}|と同|との比較|を|並|に(?![おはつ終係])|において計上|まで|以[降前来]|~|付)?"
)
_LOCAL_PERIOD = re.compile(rf"の(?:(?!において)[^は{_MASK}])*[、{_MASK}]")
_RANGE_START = re.compile(rf"(?:の[^、{_MASK}]{{1,6}})?から、?{_MASK}")
# Two periods, and then their amounts "respectively": 前期及び当期において、それぞれ#及び#.
_PERIOD_PAIR = re.compile(rf"({_PERIOD})(?:及び|、|と){_PERIOD}.*それぞれ、?$")
_TAKEN_PERIOD = re.compile(rf"[のは:]?{_MASK}")
# A target (目標) or forecast (予想) is no result, though it can equal one.
PLAN = re.compile("目[標指安途処]|予想|(?<![済還])予定|見込|見通し|計画")
# Nor is a bound, 10%未満 (under 10%), or an assumption, 1%上昇した場合 (if it rose by 1%).
_HYPOTHESIS_AFTER = re.compile(
    r"未満|以[内上下]|を?超(?!過)|の範囲|を?[上下]限|を限度|[^。]{0,24}(?:場合|と仮定|すると(?!と))"
)
_ASSUMPTION = re.compile(r"した場合|と仮定")


class Claim(NamedTuple):
    """An amount and what its sentence says about it. The texts are normalised.

    `role` is `either` where the wording allows a level or a change, and `hypothesis` for a
    forecast, a bound or an assumption. `direction` is 1 for a rise and -1 for a fall. `age` counts
    fiscal years back from the report's, and is None if the sentence names no period.
    `subject` is the noun phrase that the amount belongs to, and `clause` the text from the
    sentence's last topic to the amount. Claims with the same `group` have the same subject. Those
    with the same `chain` also follow each other directly, as a level and its growth rate do.
    """

    amount: Amount
    size: Size
    digit_count: int
    role: Role
    direction: int
    age: int | None
    subject: str
    clause: str
    before: str
    after: str
    group: int
    chain: int


def get_digits(value: Decimal | None) -> str:
    """Return the significant digits of `value`."""
    return str(value).replace(".", "").strip("-0")


def _count_digits(amount: Amount) -> int:
    """Count the significant digits. A trailing zero counts only in a long or precise number."""
    count = len(get_digits(amount.value))
    is_padded = abs(amount.value) >= amount.step.scaleb(count)
    return count + (is_padded and (count >= 3 or amount.step * 100 < 1))


def _find_prose_amounts(sentence: str) -> list[Amount]:
    """Find the amounts that have a unit. The 1株 of 1株当たり (per share) is part of a name."""
    if not _MAY_HAVE_AMOUNT.search(to_half_width(sentence)):
        return []
    return [
        amount
        for amount in find_amounts(sentence)
        if amount.unit
        and not _PER_UNIT.match(sentence, amount.end)
        and not (amount.step == 1 and _CALENDAR_UNIT.search(amount.unit))
    ]


def parse_claims(sentence: str, clock: FiscalClock) -> list[Claim]:
    """Return a claim for each amount of `sentence`, in order."""
    claims = list(_parse_amounts(sentence, clock))
    # In a list such as Aが#、Bが#増加し, the last item's verb applies to all.
    for index in reversed(range(len(claims) - 1)):
        claim, following = claims[index], claims[index + 1]
        is_listed = following.group != claim.group and _LIST_ITEM.match(claim.after)
        if (
            is_listed
            and claim.role in ("level", "either")
            and following.role in ("change", "either")
        ):
            claims[index] = claim._replace(role=following.role, direction=following.direction)
    return claims


def _parse_amounts(sentence: str, clock: FiscalClock) -> Iterator[Claim]:
    amounts = _find_prose_amounts(sentence)
    if not amounts:
        return
    plain = to_half_width(sentence).replace(_MASK, " ")
    gaps = zip([0, *(a.end for a in amounts)], [*(a.start for a in amounts), None], strict=True)
    pieces = [normalize_wording(plain[start:end]) for start, end in gaps]
    # The text so far without closed parentheticals, and the claims of the amounts in it.
    before = ""
    visible_claims: list[Claim] = []
    for index, amount in enumerate(amounts):
        text = before[-_MAX_CONTEXT_LENGTH:] + pieces[index]
        before = _strip_parentheticals(text)
        hidden_count = text.count(_MASK) - before.count(_MASK)
        del visible_claims[len(visible_claims) - hidden_count :]
        after = _strip_parentheticals(_MASK.join(pieces[index + 1 : index + 5]))[:60]
        role, direction = _parse_role(amount, before, after)
        if pieces[index + 1].startswith(("(上限", "(予定")):
            role = "hypothesis"
        gap = before.rpartition(_MASK)[2]
        previous = visible_claims[-1] if visible_claims else None
        size = Size.from_amount(amount)
        if previous and role == "level" and size.unit != previous.size.unit:
            if _RESTATEMENT.fullmatch(gap):
                role, direction = "change", previous.direction
            elif gap == "(同" and size.unit == RATIO:
                # After a level, 同 (the same) repeats an earlier 前期比 or 構成比, and is no year.
                role = "either"
        if previous and _CONTINUATION.fullmatch(_mask_periods(gap)):
            subject, clause = previous.subject, previous.clause
            group, chain = previous.group, previous.chain
        else:
            (subject, clause), chain = _find_subject(before), index
            group = next((c.group for c in visible_claims if c.subject == subject), index)
        age = _parse_age(before, clock)
        # The earlier figure in #(同#), "the same for last year", or in #から#へ, "from # to #".
        is_repeat = role == "level" and gap.endswith("(同")
        if not age and (is_repeat or (role != "change" and _RANGE_START.match(after))):
            age = 1
        claim = Claim(
            amount,
            size,
            _count_digits(amount),
            role,
            direction,
            age,
            subject,
            clause,
            before,
            after,
            group,
            chain,
        )
        yield claim
        visible_claims.append(claim)
        before += _MASK


def _strip_parentheticals(text: str) -> str:
    count = text.count("(")
    while count:
        text, count = _PARENTHETICAL.subn("", text)
    return text


@lru_cache(maxsize=2**8)
def _mask_periods(text: str) -> str:
    """Replace each period in `text` with characters that `_PERIOD` matches, keeping offsets."""
    if "年" not in text and "期" not in text and "FY" not in text:
        return text
    return _PERIOD_TEXT.sub(lambda match: _PERIOD_START.ljust(len(match[0]), _PERIOD_REST), text)


def _parse_role(amount: Amount, before: str, after: str) -> tuple[Role, int]:
    """Return the role of an amount, and the direction of a change (0 if it is not stated)."""
    clause = before.rpartition(_MASK)[2][-30:]
    if (
        _HYPOTHESIS_AFTER.match(after)
        or _ASSUMPTION.search(before)
        or PLAN.search(f"{clause.rpartition('、')[2]}|{after[:14].partition(_MASK)[0]}")
    ):
        return "hypothesis", 0
    # In 0.1ポイント下回る55.8%, and 5億円増の20億円, the word belongs to the earlier amount.
    follows_amount = _MASK in before and len(clause) <= 3
    leading = None if follows_amount else _CHANGE_BEFORE.search(_mask_periods(clause))
    is_noun_form = leading and leading.lastgroup and after.startswith("、")
    match = leading if is_noun_form else _CHANGE_AFTER.match(after) or leading
    if amount.unit == MULTIPLE and clause.endswith(("同", "同約", "比約")):
        return "change", 0
    if not match and amount.unit in POINT_UNITS:
        return "change", 0
    if not match:
        return "either" if _CHANGE_LIST.search(before) or _CHANGE_LATER.match(after) else "level", 0
    direction = 1 if match["rise"] else -1 if match["fall"] else 0
    return "change", direction or (-1 if amount.value < 0 else 0)


def _find_subject(before: str) -> tuple[str, str]:
    """Return the noun phrase that the next amount belongs to, and the clause from the topic."""
    topics = (
        (match.start(), noun)
        for match in reversed(list(_TOPIC.finditer(before)))
        if not _CONTRAST.match(before, match.end())
        and (noun := _find_last_noun(before[: match.start()]))
    )
    topic_end, topic = next(topics, (0, ""))
    clause = before[max(before.rfind(topic, 0, topic_end), 0) :]
    return _find_last_noun(before) or topic, clause


@lru_cache(maxsize=2**10)
def _find_last_noun(text: str) -> str:
    """Return the noun phrase that ends `text`, connectives aside, or ''."""
    text = text[-80:]
    connectives = _CONNECTIVES.search(_mask_periods(text), max(len(text) - 40, 0))
    text = text[: connectives.start()] if connectives else text
    if not _NOUN_END.search(text[-3:]):
        return ""
    return _PHRASE_BOUNDARY.split(text)[-1]


def _parse_age(before: str, clock: FiscalClock) -> int | None:
    """Return the age of the period that the amount after `before` is for, if one is named."""
    masked = _mask_periods(before)
    if _PERIOD_START not in masked:
        return None
    gap_start = before.rfind(_MASK) + 1
    if pair := _PERIOD_PAIR.search(masked, gap_start):
        return clock.parse_age(before[slice(*pair.span(1))])
    for cue in reversed(list(_PERIOD_CUE.finditer(masked))):
        # A period that an earlier amount took, as in 前期の#から#, does not reach this one.
        is_taken = cue.end() < gap_start and _TAKEN_PERIOD.match(before, cue.end())
        # Inside a sentence, 前期の (last year's) qualifies only its own clause.
        is_local = cue.start() > 0 and _LOCAL_PERIOD.match(before, cue.end())
        if not (cue[1] or cue[3] or is_taken or is_local):
            return clock.parse_age(before[slice(*cue.span(2))])
    return None
