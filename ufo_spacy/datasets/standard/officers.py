"""The dataset `officers`."""

import re
from datetime import date
from typing import Annotated

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, Number, Text
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.standard.notes import find_cited_notes
from ufo_spacy.datasets.standard.outside_officers import (
    find_listed_names,
    find_outside_officers,
    get_name_key,
)
from ufo_spacy.datasets.standard.titles import parse_titles
from ufo_spacy.datasets.text import normalize_person_name, normalize_text, parse_date
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import split_notes

_NAME = Text("氏名", parse=normalize_person_name, is_key=True)
_TITLE = Text(
    "役職|[役職]名|役位|地位$",
    parse=parse_titles,
    is_cumulative=True,
    first_line="(代表|社外|常勤|専務|常務)?(取締役|監査役|執行役(?!員))",
    default=lambda row: None if row.cells[0].label else parse_titles(row.cells[0].cell.text),
)
_BIRTH_DATE = Text(("生年月日", "氏名"), parse=parse_date)
_SHARES = Number(
    ("株式?数.*(普通株式|現在)", "株式?数"),
    exclude=">.*(優先|種類|潜在|交付予定)|^[^>]*ADS数",
    unit="shares",
    is_additive=True,
)
_TERM = Text("任期")
# A term ends with "until" (まで) or a number of years, and then the end of a sentence or a line.
_TERM_TEXT = re.compile(
    r"(?s).*?(?:まで|迄|[0-9０-９一二四]\s*年間?|終結の(?:とき|時)(?=\s*\Z))(?:[^。\n]*。|(?:で\w*)?\s*(?=\n|$))"
)
# The statutory count of the officers: 男性12名 女性3名 (12 men and 3 women).
_HEADCOUNT = re.compile(r"男性\W*(\d+)[名人](?:\([^()]*\))?\W*女性\W*?(\d*)[名人]")
# Counts for each role can precede the count of all officers (役員合計).
_TOTAL_HEADCOUNT = re.compile(rf"計\W*{_HEADCOUNT.pattern}")
# The list as it will be once a proposal (議案) is approved (可決) may follow the current one.
_PROPOSAL = re.compile(
    "(?:議案|決議|選任の件)[^。]*(?:可決|承認)[^。]*(?:状況|とおり|通り)|開催予定[^。]*選任の件"
)
# What any other list is introduced with: a plan, substitutes, or managers who are not officers.
_OTHER_LIST = re.compile("予定|議案|候補|補欠|執行役員")
# The heading of a separate list of auditors or executive officers.
_FURTHER_LIST = re.compile("(?:監査役|執行役)(?:の状況|一覧)?")


def _get_term(row: SourceRow) -> str | None:
    """Return the term of office, which most filers print in a note that the cell cites."""
    printed: str | None = _TERM.read_value(row)
    if printed and re.search("年|まで", printed):
        return printed
    matches = (_TERM_TEXT.match(split_notes(note)[0]) for note in find_cited_notes(row, _TERM))
    return next((normalize_text(match[0]) for match in matches if match), None)


def _is_outside(row: SourceRow) -> bool | None:
    title = _TITLE.read_value(row) or ""
    outside = row.source.section.get_cached(find_outside_officers)
    if "社外" in title or get_name_key(_NAME.read_value(row) or "") in outside.names:
        return True
    return False if ("監査役" if "監査役" in title else "取締役") in outside.roles else None


def _find_current_lists(section: SourceSection) -> set[SourceTable]:
    """Return the tables of the officers in office, whose number the section states.

    Where it states none, only an explicit proposal ends them.
    """
    first_lines = section.tables[0].new_lines if section.tables else []
    match = _TOTAL_HEADCOUNT.search(normalize_for_matching("".join(first_lines)))
    match = match or _HEADCOUNT.search(normalize_for_matching("".join(section.lines)))
    count = int(match[1]) + int(match[2] or 0) if match else None
    tables: set[SourceTable] = set()
    names: set[str] = set()
    is_ended, lead_in = False, ""
    for source in section.tables:
        lead_in += "".join(source.new_lines)
        if not any("任期" in label for labels in source.column_labels for label in labels):
            continue
        heading = source.table.section[-1]
        is_further = _FURTHER_LIST.fullmatch(heading) and all(
            other.table.section[-1] != heading for other in tables
        )
        if names and _PROPOSAL.search(lead_in):
            is_ended = True
        elif is_further:
            # A proposal can concern only the directors, and so can the number.
            is_ended = is_ended and len(names) >= (count or 0)
        elif len(names) == count and _OTHER_LIST.search(lead_in):
            is_ended = True
        if not is_ended:
            tables.add(source)
            names |= find_listed_names(source)
        lead_in = ""
    return tables


def _is_in_office(row: SourceRow) -> bool:
    """Exclude other lists, and the notes' tables of future officers and of substitutes (補欠)."""
    lead_in = "".join(row.source.lines[row.source.new_line_index :][-2:])
    is_substitute = "補欠" in lead_in and not _TITLE.select_entries(row)
    if is_substitute or re.search("(以下|次)の[^。]*就任予定", lead_in):
        return False
    is_named = re.search(r"\w", _NAME.read_value(row) or "") and len(row.cells) > 1
    is_person = row.is_total or is_named or _BIRTH_DATE.read_value(row)
    return bool(is_person) and row.source in row.source.section.get_cached(_find_current_lists)


class Officer(Row, frozen=True):
    """A director, auditor or executive officer on the filing date."""

    name: Annotated[str | None, _NAME]
    title: Annotated[str | None, _TITLE]
    birth_date: Annotated[date | None, _BIRTH_DATE]
    term: Annotated[str | None, Computed(_get_term, _TERM)]
    # Computed, so that a count that two lists print differently does not keep their rows apart.
    share_count: Annotated[int | None, Computed(_SHARES.read_value, _SHARES)]
    is_outside: Annotated[bool | None, Computed(_is_outside)]


OFFICERS = Dataset(
    "officers",
    Officer,
    section="役員の状況",
    table="任期",
    is_mandatory=True,
    where=_is_in_office,
    merge_by=lambda row: get_name_key(row.name) if row.name else row.cell_ids,
)
