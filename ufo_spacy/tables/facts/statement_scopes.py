"""Finds the scope of each financial statement, and the words that name a scope."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ufo_spacy.document.chapters import BUSINESS_CHAPTER, find_chapter
from ufo_spacy.document.headings import NOTES_TITLE, STATEMENT, STATEMENT_SET
from ufo_spacy.records import Report, Scope

# A title or label that names a scope. 提出会社 is "the filing company". 連結 is no marker in
# 連結子会社 (consolidated subsidiary) or 連結納税 (consolidated tax return). A bank assesses
# (査定) only its own assets. グループ全社 is "all companies of the group".
_SCOPE_MARKER = re.compile(
    r"(?P<non_consolidated>非連結(?![子会])|(?:単体|提出会社)(?!及び|および)|\(当[社行]\)$|^年間配当金|単独(?=$|\)|決算|業績)"
    r"|個別(?=$|[)の]|業績|経営|財政|財務|決算|ベース|情報|キャッシュ)|^[(<\[]?当[社行](?:の状況)?[)>\]]?$"
    r"|^(?:当[社行]の(?!.*連結).*経営指標|経営指標等(?:の推移)?$|当[社行]の従業員(?:数|の状況)$"
    r"|資産の査定))"
    r"|連結(?!子会社|会社以外|納税|対象|範囲|の範囲)|^(?:当社)?グループ全[社体]"
)
# "We do not prepare consolidated statements", and any mention that implies the opposite.
_NOT_CONSOLIDATED = re.compile("連結財務諸表[はを]、?作成して(?:おりません|おらず|いません|いない)")
_CONSOLIDATED = re.compile("連結(?:会計年度|[累会]計期間|経営指標|財務諸表を作成して)")
# A period's statutory name gives its scope: 当連結会計年度 (group) or 当事業年度 (filer).
SCOPED_PERIOD_NAME = re.compile(
    "[前当](?:中間|第.四半期)?(連結)?(?:会計年度(?<=連結....)|事業年度|[累会]計期間)"
)
# A scope needs this many period names for each name of the other scope.
_MIN_MAJORITY = 3
# These statutory titles occur only in the accounts: the set of statements, and the schedules.
_ACCOUNTS_TITLE = re.compile(".{0,8}財務諸表等|(?:連結)?附属明細表")


def find_default_scope(statement_scopes: set[Scope | None], text: str) -> Scope | None:
    """Return `consolidated` if the filer consolidates, or null if the input does not say."""
    if "consolidated" in statement_scopes:
        return "consolidated"
    if _NOT_CONSOLIDATED.search(text):
        # A group in its first year says the same of the year before.
        return _infer_scope_from_periods(text, "non_consolidated")
    if _CONSOLIDATED.search(text):
        return "consolidated"
    return "non_consolidated" if "non_consolidated" in statement_scopes else None


@lru_cache(maxsize=2**12)
def find_statement_path(titles: tuple[str, ...]) -> tuple[str, ...]:
    """Return `titles` up to the notes or the last statement, or () outside the statements."""
    end = 0
    for index, title in enumerate(titles, 1):
        kind = _classify_title(title)
        if kind == "notes":
            return titles[:index]
        # The business chapter quotes statements, unless it is left open by a missing page.
        if kind == "accounts" or (kind and (end or find_chapter(titles) != BUSINESS_CHAPTER)):
            end = index
    return titles[:end]


@lru_cache(maxsize=2**12)
def _classify_title(title: str) -> Literal["notes", "accounts", "statement"] | None:
    if NOTES_TITLE.fullmatch(title):
        return "notes"
    if _ACCOUNTS_TITLE.fullmatch(title):
        return "accounts"
    return "statement" if STATEMENT.fullmatch(title) or STATEMENT_SET.fullmatch(title) else None


def find_statement_scopes(report: Report, text: str) -> dict[tuple[str, ...], Scope | None]:
    """Return the scope of each statement and each set of notes, by its path.

    Where a page is missing, the outer titles can be those of another set of statements. So
    unless the last title names the scope, the names of the periods under it take precedence.
    """
    starts: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for line in report.paragraphs:
        path = find_statement_path(line.section) if line.is_heading else starts[-1][1]
        if path != starts[-1][1] or (line.is_heading and path == line.section):
            starts.append((line.start, path))
    scopes: dict[tuple[str, ...], Scope | None] = {}
    for (start, path), (end, _) in pairwise([*starts, (len(text), ())]):
        if path:
            scope = parse_marker(path[-1]) or _infer_scope_from_periods(
                text[start:end], find_heading_scope(path)
            )
            scopes[path] = scope if scopes.get(path, scope) == scope else None
    return scopes


def find_heading_scope(path: tuple[str, ...]) -> Scope | None:
    """Return the scope that the titles give. A bare 注記事項 (notes) gives none."""
    statements = [title for title in path if title != "注記事項" and find_statement_path((title,))]
    return (find_marker(reversed(statements)) or "non_consolidated") if statements else None


def _infer_scope_from_periods(text: str, default: Scope | None) -> Scope | None:
    """Return the scope of most period names in `text`: null if mixed, `default` if it has none."""
    markers = SCOPED_PERIOD_NAME.findall(text)
    group_count, filer_count = markers.count("連結"), markers.count("")
    if not markers:
        return default
    if group_count >= _MIN_MAJORITY * filer_count:
        return "consolidated"
    return "non_consolidated" if filer_count >= _MIN_MAJORITY * group_count else None


def find_marker(texts: Iterable[str]) -> Scope | None:
    return next(filter(None, map(parse_marker, texts)), None)


@lru_cache(maxsize=2**12)
def parse_marker(text: str) -> Scope | None:
    """Return the scope that `text` names, or null if it names none or both."""
    scopes: set[Scope] = {
        "non_consolidated" if match["non_consolidated"] else "consolidated"
        for match in _SCOPE_MARKER.finditer(text)
    }
    return scopes.pop() if len(scopes) == 1 else None
