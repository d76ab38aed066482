"""Parses a question into periods, a scope and the terms to match against labels."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ufo_spacy.japanese.dates import ONE_DAY, Period
from ufo_spacy.records import Scope
from ufo_spacy.search.index import FactIndex
from ufo_spacy.search.paraphrases import replace_paraphrases
from ufo_spacy.search.periods import FORECAST, split_periods, standardize_period_names
from ufo_spacy.search.stop_words import OPTIONAL_WORDS, STOP_PHRASE, STOP_WORDS
from ufo_spacy.search.text import GENERIC_WORD, Token, make_key, normalize_spelling, tokenize_text
from ufo_spacy.search.vocabulary import Entry, load_vocabulary

MAX_QUESTION_LENGTH = 500
RATIO_SUFFIXES = ("率", "割合")
"""The endings of the name of a ratio, such as 営業利益率 (operating margin)."""

type TermRole = Literal["subject", "qualifier", "member"]

# The U4 template ends in a quoted XBRL label, whose qualifiers follow commas. An English XBRL
# member may precede it: …のOrdinaryShareMemberにおける「株主数、所有者別状況」は?
_TEMPLATE = re.compile(
    r"(.*[0-9]年.*?)(?:の([A-Za-z][\w-]*?)(?:Member)?)?における「(.+)」は\?", re.ASCII
)
_CAMEL_CASE_BOUNDARY = re.compile("(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_SEGMENT_SUFFIX = re.compile("(?<=.)ReportableSegments?$")
_SCOPES: dict[Scope, re.Pattern[str]] = {
    "non_consolidated": re.compile(
        r"(?:単体|単独|個別(?![にの]?[評引注])|非連結(?!子会社)|提出会社|親会社単体|親会社のみ)(?:決算|ベース)?"
        r"|(?:non-?|un)consolidated|stand-?alone|parent(?:[- ]company)?[- ]only|parent company"
    ),
    "consolidated": re.compile(
        r"(?:連結(?!子会社|報酬|調整|範囲)|グループ(?:全体|合計))(?:決算|ベース)?"
        r"|consolidated(?! subsidiar)|group-?wide"
    ),
}
_NAME_BOUNDARY = re.compile(r"[のは、\s]")
_NAME_AFFIX = re.compile(r"株式会社|\(株\)|グループ$")
# 推移 (trend) and 過去5年 (the past five years) ask for every period.
_ALL_PERIODS = re.compile(
    r"推移|過去[0-9]+[年期][間分]?|各[年期]度?|\btrend\b|\bhistory\b|over time"
    r"|(?:last|past) \w+ years",
    re.IGNORECASE,
)
# 期首 is the start of a period, whose balance is dated the day before.
_OPENING = re.compile(r"期首|期初|\b(?:beginning|opening|start)\b")
_MAX_TERM_TOKEN_COUNT = 32


class Term(NamedTuple):
    """A name from the vocabulary, or a single word.

    `words` are the keys of its literal words. A label that contains one of the `synonyms`, or a
    fact of one of the `items`, matches all of them. `is_attached` says that the term continues
    the previous one without a particle, as 率 (ratio) does in 営業利益率.
    """

    words: tuple[str, ...]
    synonyms: tuple[str, ...]
    items: tuple[str, ...]
    role: TermRole
    is_generic: bool
    is_attached: bool


class Query(NamedTuple):
    """A parsed question. Without `periods` it asks for the latest, unless `wants_all_periods`.

    `is_template` marks the wording of U4, whose `phrases` are the parts of an XBRL label.
    `subject` is the first part, with its particles and punctuation.
    """

    terms: tuple[Term, ...]
    phrases: tuple[str, ...]
    subject: str
    periods: tuple[Period, ...]
    scope: Scope | None
    wants_all_periods: bool
    wants_forecast: bool
    wants_ratio: bool
    wants_segment: bool
    is_instant: bool
    is_template: bool


def parse_question(question: str, index: FactIndex) -> Query:
    """Parse `question`, resolving its periods and names against the report of `index`."""
    if len(question) > MAX_QUESTION_LENGTH:
        raise ValueError(
            f"question must have at most {MAX_QUESTION_LENGTH} characters, got {len(question)}."
        )
    text = unicodedata.normalize("NFKC", question).encode(errors="replace").decode().strip()
    template = _TEMPLATE.fullmatch(text)
    text, member, label = template.groups("") if template else (text, "", "")
    is_instant = "時点" in text
    text = _remove_filer_name(text, index)
    text, wants_all_periods = _ALL_PERIODS.subn(" ", text)
    text, periods = split_periods(standardize_period_names(text, index.calendar), index.calendar)
    text, scope = _split_scope(normalize_spelling(text))
    if _OPENING.search(text):
        starts = [period.start for period in periods or [index.reported]]
        periods = [Period(None, start - ONE_DAY) for start in starts if start] or periods
    if not template and any(period.start and period.end > index.reported.end for period in periods):
        # Any figure for a future period is a forecast (予想).
        text += " 予想"
    if scope == "non_consolidated" and not template:
        # Some tables that have no scope have a row for the filer (提出会社).
        text += " 提出会社"
    subject, *qualifiers = normalize_spelling(label).split("、")
    member_name = _SEGMENT_SUFFIX.sub("", member)
    parts: list[tuple[str, TermRole]] = [
        (STOP_PHRASE.sub(" ", replace_paraphrases(text)), "qualifier" if template else "subject"),
        (subject, "subject"),
        (" ".join(qualifiers), "qualifier"),
        (_CAMEL_CASE_BOUNDARY.sub(" ", member_name).lower(), "member"),
    ]
    terms = tuple(term for part, role in parts for term in _parse_terms(part, role, index))
    names = [(term.synonyms or ("".join(term.words),))[0] for term in terms]
    phrases = (
        [label, subject, *qualifiers, member, member[len(member_name) :]] if template else names
    )
    return Query(
        terms=terms,
        phrases=tuple(dict.fromkeys(filter(None, map(make_key, phrases)))),
        subject=subject,
        periods=tuple(periods),
        scope=scope,
        wants_all_periods=bool(wants_all_periods),
        wants_forecast=not template and any(map(FORECAST.search, names)),
        wants_ratio=not template and any(name.endswith(RATIO_SUFFIXES) for name in names),
        wants_segment=member_name != member,
        is_instant=is_instant,
        is_template=bool(template),
    )


def _remove_filer_name(text: str, index: FactIndex) -> str:
    """Remove the filer's name, or the start of it (トヨタ for トヨタ自動車), from `text`."""
    names = list(map(make_key, index.filer_names))
    boundaries = [match.start() for match in _NAME_BOUNDARY.finditer(text)]
    for end in reversed(boundaries):
        key = make_key(_NAME_AFFIX.sub("", text[:end]))
        # The start of the name can also be a segment, such as 日本 (Japan).
        is_ambiguous = key.isascii() or key in index.label_ids or key in load_vocabulary()
        is_start = len(key) > 1 and any(name.startswith(key) for name in names)
        if (key in names and not key.isascii()) or (is_start and not is_ambiguous):
            return text[end:]
    for name in index.filer_names:
        text = re.sub(rf"(?i)\b{re.escape(name)}(?:株式会社)?(?=[の?]|'s|$)", " ", text)
    return text


def _split_scope(text: str) -> tuple[str, Scope | None]:
    """Remove the words for a scope. A question that names both scopes has none."""
    scopes: list[Scope] = []
    for scope, pattern in _SCOPES.items():
        text, count = pattern.subn(" ", text)
        scopes += [scope] * bool(count)
    return text, scopes[0] if len(scopes) == 1 else None


def _parse_terms(text: str, role: TermRole, index: FactIndex) -> Iterator[Term]:
    """Yield the longest vocabulary names of `text`, and its other content words."""
    tokens = tokenize_text(text) if text.strip() else []
    start, is_attached = 0, False
    while start < len(tokens):
        end, entry = _match_vocabulary(tokens, start)
        key = make_key("".join(token.text for token in tokens[start:end]))
        words = tuple(
            make_key(token.text) for token in tokens[start:end] if _is_content_word(token)
        )
        if entry or words:
            is_generic = _is_generic(key, entry, role, index)
            if not entry:
                entry = Entry(_find_spellings(tokens[start], role, index))
            elif entry.items and key in entry.labels[1:] and key in index.other_labels:
                # One filer's name for an item is a part of it for another: 完成工事高 for sales.
                entry = Entry()
            literal_words = words if words and not key.isascii() else (key,)
            yield Term(literal_words, entry.labels, entry.items, role, is_generic, is_attached)
        is_attached = bool(words) and not key.isascii()
        start = end


def _is_generic(key: str, entry: Entry | None, role: TermRole, index: FactIndex) -> bool:
    """Return whether a fact can answer without matching the term `key`.

    A word for a forecast is a constraint instead, and a word of the filer's name says nothing.
    """
    if key in OPTIONAL_WORDS or GENERIC_WORD.fullmatch(key):
        return True
    if entry:
        return bool(FORECAST.fullmatch(entry.labels[0]))
    filer_words = (make_key(word) for name in index.filer_names for word in name.split())
    return role == "subject" and key in filer_words


def _match_vocabulary(tokens: list[Token], start: int) -> tuple[int, Entry | None]:
    """Return the end and the entry of the longest name that starts at `tokens[start]`."""
    vocabulary = load_vocabulary()
    match: tuple[int, Entry | None] = start + 1, None
    name = ""
    for end, token in enumerate(tokens[start : start + _MAX_TERM_TOKEN_COUNT], start + 1):
        key = make_key(token.text)
        name += key
        if not name:
            break
        if key and name in vocabulary:
            match = end, vocabulary[name]
    return match


def _is_content_word(token: Token) -> bool:
    is_stop_word = token.is_function_word or token.text in STOP_WORDS
    return not is_stop_word and bool(make_key(token.text))


def _find_spellings(token: Token, role: TermRole, index: FactIndex) -> tuple[str, ...]:
    """Return other spellings of a word: Sudachi's normal form, and names that it romanises."""
    spellings = {make_key(token.lemma)}
    if token.text.isascii() and token.text.isalpha():
        singular = tokenize_text(token.text.removesuffix("s") or token.text)[0]
        spellings.add(make_key(singular.lemma))
        spellings |= index.names.find_spellings(token.text, is_member=role == "member")
    return tuple(sorted(spellings - {"", make_key(token.text)}))
