"""Matches words in Latin letters to the Japanese names and loanwords that they spell."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ufo_spacy.japanese.sudachi import create_sudachi_tokenizer, create_tag_matcher
from ufo_spacy.search.text import make_key

_KANA_ROWS = {
    "": "アイウエオ",
    "k": "カキクケコ",
    "s": "サシスセソ",
    "t": "タチツテト",
    "n": "ナニヌネノ",
    "h": "ハヒフヘホ",
    "m": "マミムメモ",
    "r": "ラリルレロ",
    "g": "ガギグゲゴ",
    "z": "ザジズゼゾ",
    "d": "ダヂヅデド",
    "b": "バビブベボ",
    "p": "パピプペポ",
}
_ROMAN_LETTERS = str.maketrans(
    {
        kana: consonant + vowel
        for consonant, row in _KANA_ROWS.items()
        for kana, vowel in zip(row, "aiueo", strict=True)
    }
    | {"シ": "shi", "チ": "chi", "ツ": "tsu", "フ": "fu", "ジ": "ji", "ヂ": "ji", "ヅ": "zu"}
    | {"ヤ": "ya", "ユ": "yu", "ヨ": "yo", "ワ": "wa", "ン": "n", "ッ": "", "ー": ""}
    | {"ャ": "'ya", "ュ": "'yu", "ョ": "'yo", "ァ": "'a", "ィ": "'i", "ェ": "'e", "ォ": "'o"}
)
# What romanisations differ in: a small kana's preceding vowel, long vowels, doubled letters.
_ROMANIZATION_VARIANT = re.compile(r".'(?:(?<=[hj]i')y)?|(?<=o)(?:u|h(?![aiueo]))|(.)(?=\1)")
_KATAKANA_WORD = re.compile("[ァ-ヶー]{2,}")
# Substitutions, in order, that leave the consonants that English and katakana both write.
_CONSONANT_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"r(?![aeiouy])|gh|(?<=[^s])s$", ""),
        (r"[cs]h|th|ts|c(?=[eiy])|[ts](?=ion)|t(?=ur[ae])|z", "s"),
        (r"g(?=[eiy])", "j"),
        ("ph", "f"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("l", "r"),
        ("v", "b"),
        ("m", "n"),
        ("[^bdfgjknprst]", ""),
        (r"(.)\1+", r"\1"),
    ]
]
# An XBRL member is always a name. An everyday word needs more: "call" is not クレオ (Cleo).
_MIN_MEMBER_CONSONANT_COUNT = 2
_MIN_CONSONANT_COUNT = 3
_MIN_JOINED_NAME_LENGTH = 4


class NameIndex:
    """The proper nouns and the katakana words of some labels, by their pronunciation."""

    def __init__(self, labels: Iterable[str]) -> None:
        tokenizer = create_sudachi_tokenizer(mode="A")
        is_proper_noun = create_tag_matcher("名詞", "固有名詞")
        names: set[tuple[str, str]] = set()
        loanwords: set[str] = set()
        for label in sorted(labels):
            words = tokenizer.tokenize(label)
            # `str` separates the words, so both a compound and its parts are loanwords.
            loanwords.update(_KATAKANA_WORD.findall(f"{label} {words}"))
            names.update((w.surface(), w.reading_form()) for w in filter(is_proper_noun, words))
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        for name, reading in names:
            spelling = _normalize_romanization(reading.translate(_ROMAN_LETTERS))
            self._names[spelling].add(make_key(name))
        self._loanwords: defaultdict[str, set[str]] = defaultdict(set)
        for loanword in loanwords:
            self._loanwords[_extract_consonants(loanword.translate(_ROMAN_LETTERS))].add(loanword)

    def find_spellings(self, word: str, *, is_member: bool = False) -> set[str]:
        """Return the keys of what the lower-case `word` spells: 佐藤 for satoh, ガラス for glass.

        With `is_member`, `word` is from an XBRL member, which can join a given and a family name.
        """
        spelling = _normalize_romanization(word)
        keys = set(self._names.get(spelling, ()))
        if is_member and not keys:
            for name, name_keys in self._names.items():
                is_part = spelling.startswith(name) or spelling.endswith(name)
                if is_part and len(name) >= _MIN_JOINED_NAME_LENGTH:
                    keys |= name_keys
        min_count = _MIN_MEMBER_CONSONANT_COUNT if is_member else _MIN_CONSONANT_COUNT
        if len(consonants := _extract_consonants(word)) >= min_count:
            keys.update(self._loanwords.get(consonants, ()))
        return keys


def _normalize_romanization(word: str) -> str:
    return _ROMANIZATION_VARIANT.sub("", word)


def _extract_consonants(word: str) -> str:
    for pattern, replacement in _CONSONANT_RULES:
        word = pattern.sub(replacement, word)
    return word
