"""Finds who is an outside officer (社外取締役, 社外監査役), from the notes under the list."""

import re
from typing import NamedTuple

from rapidfuzz import fuzz

from ufo_spacy.datasets.source import SourceSection, SourceTable
from ufo_spacy.datasets.standard.listings import find_column_texts
from ufo_spacy.datasets.text import normalize_person_name, normalize_text
from ufo_spacy.tables.notes.lines import parse_opening

# "... are outside directors", with the names before it: 取締役A及びBは、社外取締役であります。
_QUALIFIER = (
    "いずれも|それぞれ|ともに|全員|、|独立|非常勤の|監査等委員で(?:ある|ない)|社外役員に該当する"
    "|「?会社法[^。]{0,50}?(?:定める|規定する)"
)
_STATEMENT = re.compile(
    rf"[はが](?:{_QUALIFIER}){{0,6}}「?社外(取締役|監査役|役員)」?(?:\([^()]*\))?"
    "(?:であ|です|で、|の要件|かつ|及び|および)"
)
# What a list of names holds besides names: titles, counts and conjunctions.
_FILLER = re.compile(
    r"\([^()]*\)|(?:代表|常勤|社外)?(?:取締役|監査役)|監査等?委員|である|のうち|うち|また|なお|当[社行]|上記|"
    r"及び|および|並びに|ならびに|の?[0-9一二三四五六七八九両各]+[名氏]|[同氏のと注]|[\W\d]"
)
_NAME_PUNCTUATION = re.compile(r"[・=.\s-]")
# Variant forms of kanji, which a note often prints in their common form.
_VARIANTS = str.maketrans(
    "髙﨑嵜邊邉澤齋齊斎濵濱廣國惠眞德桒栁冨嶋薰", "高崎崎辺辺沢斉斉斉浜浜広国恵真徳桑柳富島薫"
)
_ROLE = re.compile("[。、]社外(?:取締|監査)役の?")
_MAX_NAME_LENGTH = 40
_MIN_SIMILARITY = 70


class OutsideOfficers(NamedTuple):
    """The `names` that are stated to be outside, and the `roles` whose list is complete."""

    names: frozenset[str]
    roles: frozenset[str]


def get_name_key(name: str) -> str:
    """Return `name` without punctuation and variant kanji."""
    return _normalize_spelling(name).replace(",", "")


def _normalize_spelling(text: str) -> str:
    return _NAME_PUNCTUATION.sub("", text).translate(_VARIANTS).casefold()


def find_outside_officers(section: SourceSection) -> OutsideOfficers:
    """Match the statements in the section's text against the names of all listed officers."""
    names, text = _read_names_and_text(section)
    # Prose introduces a person with the role: 社外取締役の山田太郎氏.
    compact = _normalize_spelling(text)
    mentions = [compact[m.end() : m.end() + _MAX_NAME_LENGTH] for m in _ROLE.finditer(compact)]
    outside = {name for name in names if any(mention.startswith(name) for mention in mentions)}
    # A filer that marks one outside officer in the title marks all of that role.
    titles = "".join(normalize_text(text) or "" for text in find_column_texts(section, "^役職?名"))
    roles = {role: True for role in ("取締役", "監査役") if f"社外{role}" in titles}
    for sentence in text.split("。"):
        start = 0
        for statement in _STATEMENT.finditer(sentence):
            subject, start = sentence[start : statement.start()], statement.end()
            matches, is_complete = _match_names(subject, names)
            outside |= matches
            for role in ("取締役", "監査役") if matches else ():
                if statement[1] in (role, "役員"):
                    roles[role] = roles.get(role, False) or is_complete
    return OutsideOfficers(frozenset(outside), frozenset(filter(roles.get, roles)))


def find_listed_names(source: SourceTable) -> set[str]:
    """Return the keys of the names in the table's column 氏名 ("name")."""
    labels = source.column_labels[0] if source.column_labels else []
    columns = [col for col, label in enumerate(labels) if "氏名" in label]
    texts = (cell.text for cell in source.table.cells if cell.col in columns)
    return {get_name_key(normalize_person_name(text) or "") for text in texts} - {"", "氏名"}


def _read_names_and_text(section: SourceSection) -> tuple[set[str], str]:
    names, texts = set(), list(section.lines)
    for source in section.tables:
        names |= (listed := find_listed_names(source))
        if not listed:
            texts += [cell.text for cell in source.table.cells]  # Notes laid out as a table.
    # A sentence can wrap over lines, but it never runs into the next note.
    lines = [("。" if parse_opening(text) else "") + (normalize_text(text) or "") for text in texts]
    return names, "".join(lines)


def _match_names(subject: str, names: set[str]) -> tuple[set[str], bool]:
    """Return the `names` in `subject`, and whether it names nobody else."""
    remainder, matches = _normalize_spelling(subject), set()
    for name in sorted(names, key=len, reverse=True):
        if name in remainder:
            remainder = remainder.replace(name, "、")
            matches.add(name)
    is_complete = True
    for word in _FILLER.sub(" ", remainder).split():
        similar = [n for n in names if fuzz.partial_ratio(word, n) >= _MIN_SIMILARITY]
        unmatched = [name for name in similar if name not in matches]
        if len(word) > 1 and len(unmatched) == 1:
            matches.update(unmatched)
        elif len(word) > 1 and unmatched:
            is_complete = False
    return matches, is_complete
