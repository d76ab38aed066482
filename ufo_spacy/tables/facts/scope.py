"""Decides from the layout whether a figure is consolidated, and whose figure it is."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

from msgspec.structs import replace

from ufo_spacy.document.chapters import (
    ANALYSIS_SECTION,
    FILER_CHAPTER,
    SUSTAINABILITY_SECTION,
    find_chapter,
)
from ufo_spacy.document.grid import get_spanned_rows
from ufo_spacy.records import Fact, Report, Scope, Table
from ufo_spacy.tables.facts.entities import EntityResolver
from ufo_spacy.tables.facts.filer_remarks import FilerRemarkFinder
from ufo_spacy.tables.facts.period_types import is_about_sustainability
from ufo_spacy.tables.facts.statement_scopes import (
    SCOPED_PERIOD_NAME,
    find_default_scope,
    find_heading_scope,
    find_marker,
    find_statement_path,
    find_statement_scopes,
    parse_marker,
)

_FILER = "提出会社"
_RELEASE_SCOPE = re.compile(r"決算短信.{0,12}[(（](非?連結)")
# Management's analysis and sustainability, where 事業年度 sets one company off from the group.
_GROUP_SECTIONS = (ANALYSIS_SECTION, SUSTAINABILITY_SECTION)
_FILER_YEAR = re.compile("[前当]事業年度")
# Like the chapter on shares and governance, these sections have no scope: the cover, history,
# affiliates, contracts, share administration, and the lists of shareholders and officers.
_UNSCOPED_TITLE = re.compile(
    "表紙|沿革|関係会社の状況|(?:経営上の)?重要な契約等|提出会社の(?:株式事務の概要|参考情報)"
    "|株式等の状況|(?:大株主|所有者別|役員|株式の保有)の?状況|役員の報酬等"
)
# An earnings release reports dividends and the number of shares for the filer alone.
_RELEASE_FILER_TITLE = re.compile("配当の状況|配当予想|発行済株式数")
# Under sustainability, figures on human capital (人的資本, 人材) often cover only the filer.
_HUMAN_CAPITAL = re.compile(
    "サステナビリティに関する考え方.*(?:人的|人[材財]|多様性|ダイバーシティ|女性)"
)
# The cells of a column that says which companies each indicator covers.
_COVERAGE: dict[str, Scope] = {
    **dict.fromkeys(["単体", "単独", "提出会社", "当社", "当社単体"], "non_consolidated"),
    **dict.fromkeys(["連結", "グループ", "当社グループ"], "consolidated"),
}
_GROUP = re.compile("グループ|(?:及び|および).{0,4}子会社")


class ScopeResolver:
    """Sets the scope and the entity of the tables and facts of one report.

    `text` is the document text, which says whether the filer consolidates.
    """

    def __init__(self, report: Report, text: str) -> None:
        self._report = report
        self._entities = EntityResolver(report, text)
        self._statement_scopes = find_statement_scopes(report, text)
        release = _RELEASE_SCOPE.search(text)
        self._is_release = release is not None
        self._default = (release and parse_marker(release[1])) or find_default_scope(
            set(self._statement_scopes.values()), text
        )

    def get_section_scope(self, section: Sequence[str]) -> Scope | None:
        """Return the scope of the prose or the table under the titles `section`."""
        if path := self._find_path(tuple(section)):
            scopes = self._statement_scopes
            return scopes[path] if path in scopes else find_heading_scope(path)
        return None if _is_unscoped(tuple(section)) else _find_title_scope(section) or self._default

    def assign_scope(self, table: Table) -> Table:
        """Return `table` with the `scope` and the `entity` of its titles, for its facts to take."""
        titles = _get_titles(table)
        scope = self.get_section_scope(self._find_path(table.section) or titles)
        return replace(table, scope=scope, entity=self._entities.resolve_entity(table))

    def refine_scope(self, table: Table) -> Table:
        """Return `table` with the scopes that its labels and the remarks around it give."""
        titles, scope = _get_titles(table), table.scope
        path = self._find_path(table.section) or self._find_path(titles)
        # In the statements and their notes, a label such as 提出会社 names a part of the group.
        if scope if path else _is_unscoped(titles):
            return table
        markers: set[str | None] = set()
        entity = table.entity
        if not path and _has_filer_header(table):
            scope = "non_consolidated"
        elif scope == "consolidated" and not (path or entity or self._is_release):
            scope, markers = self._restrict_scope(table, titles)
            if is_about_sustainability(table) and (
                name := self._entities.find_reported_company(table)
            ):
                scope, entity = "non_consolidated", None if self._entities.is_filer(name) else name
        row_scopes = _find_row_scopes(table) if is_about_sustainability(table) else {}
        is_unchanged = (scope, entity) == (table.scope, table.entity)
        if is_unchanged and not (markers or row_scopes or _has_scope_label(table)):
            return table
        facts = []
        for fact in table.facts:
            fact_scope = row_scopes.get(fact.cell_id) or _find_fact_scope(fact, scope, markers)
            is_same = fact_scope == fact.scope and entity == fact.entity
            facts.append(fact if is_same else replace(fact, scope=fact_scope, entity=entity))
        return replace(table, facts=tuple(facts), scope=scope, entity=entity)

    @cached_property
    def _remarks(self) -> FilerRemarkFinder:
        return FilerRemarkFinder(self._report)

    def _restrict_scope(
        self, table: Table, titles: tuple[str, ...]
    ) -> tuple[Scope | None, set[str | None]]:
        """Return the scope of a group's `table`, and the note markers of the filer's own values."""
        remarks = self._remarks.find_remarks(table)
        markers: set[str | None] = {
            remark.marker
            for remark in remarks
            if remark.marker and any(remark.marker in fact.notes for fact in table.facts)
        }
        if _has_filer_periods(table, titles):
            return "non_consolidated", markers
        if _find_title_scope(titles):
            return "consolidated", markers
        remarks = [remark for remark in remarks if remark.marker not in markers]
        caption = table.caption or ""
        names_filer = self._remarks.is_at_filer(caption) or self._entities.is_about_filer(caption)
        if names_filer or not all(remark.is_partial for remark in remarks):
            return "non_consolidated", markers
        return None if remarks or _is_scope_unstated(table, titles) else "consolidated", markers

    def _find_path(self, titles: tuple[str, ...]) -> tuple[str, ...]:
        """Return the statement path. The notes to a release's summary belong to no statement."""
        path = find_statement_path(titles)
        return () if self._is_release and not find_heading_scope(path) else path


def _get_titles(table: Table) -> tuple[str, ...]:
    return (*table.section, table.caption or "")


def _has_filer_header(table: Table) -> bool:
    """Return whether 提出会社 heads the row labels of `table`."""
    if not (table.cells and table.cells[0].text == _FILER):
        return False
    return not any(_FILER in fact.row_path + fact.column_path for fact in table.facts)


def _has_scope_label(table: Table) -> bool:
    """Return whether a label of `table` names another scope than the table's."""
    paths = {fact.row_path for fact in table.facts} | {fact.column_path for fact in table.facts}
    return not {table.scope, None}.issuperset(map(parse_marker, chain.from_iterable(paths)))


def _find_row_scopes(table: Table) -> dict[str, Scope]:
    """Return the scope of each cell, by id, in a row where a cell only names the coverage."""
    values = {fact.cell_id: _COVERAGE[fact.text] for fact in table.facts if fact.text in _COVERAGE}
    rows = {
        row: values[cell.cell_id]
        for cell in table.cells
        if cell.cell_id in values
        for row in get_spanned_rows(cell)
    }
    return {cell.cell_id: rows[cell.row] for cell in table.cells if cell.row in rows}


def _has_filer_periods(table: Table, titles: Sequence[str]) -> bool:
    """Return whether `table`, in the business chapter, has the period names of one company."""
    if not (table.facts and any(title.startswith(_GROUP_SECTIONS) for title in titles)):
        return False
    fact, last = table.facts[0], table.facts[-1]
    text = "\n".join((*titles[-2:], *fact.row_path, *fact.column_path, *last.column_path))
    return "連結" not in text and _FILER_YEAR.search(text) is not None


def _is_scope_unstated(table: Table, titles: Sequence[str]) -> bool:
    """Return whether `table` is on human capital, and no title or first label names the group."""
    text = "".join(titles)
    if not _HUMAN_CAPITAL.search(text):
        return False
    labels = (label for fact in table.facts[:1] for label in fact.row_path[:1])
    return not any(map(_GROUP.search, (text, *labels)))


@lru_cache(maxsize=2**6)
def _is_unscoped(titles: tuple[str, ...]) -> bool:
    return find_chapter(titles) == FILER_CHAPTER or any(map(_UNSCOPED_TITLE.fullmatch, titles))


def _find_title_scope(titles: Sequence[str]) -> Scope | None:
    for title in reversed(titles):
        if _RELEASE_FILER_TITLE.search(title):
            return "non_consolidated"
        if scope := parse_marker(title):
            return scope
    return None


def _find_fact_scope(fact: Fact, default: Scope | None, markers: set[str | None]) -> Scope | None:
    """Return the scope that a note among the filer's `markers` or a label gives to `fact`.

    A period's name such as 当連結会計年度 does not cancel a limit to the filer.
    """
    is_limited = default == "non_consolidated" or not markers.isdisjoint(fact.notes)
    return (
        _find_path_scope(fact.row_path, is_limited)
        or _find_path_scope(fact.column_path, is_limited)
        or ("non_consolidated" if is_limited else default)
    )


@lru_cache(maxsize=2**12)
def _find_path_scope(path: tuple[str, ...], ignore_periods: bool) -> Scope | None:
    labels = reversed(path)
    return find_marker(
        (SCOPED_PERIOD_NAME.sub("", s) for s in labels) if ignore_periods else labels
    )
