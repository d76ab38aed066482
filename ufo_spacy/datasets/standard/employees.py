"""The dataset `employees`."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import partial
from itertools import accumulate, takewhile
from typing import Annotated, Any

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Choice, Computed, Number, Text
from ufo_spacy.datasets.source import Entry, SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.standard.companies import FILER
from ufo_spacy.datasets.standard.listings import (
    get_column_texts,
    is_next_segment,
    is_segment_boundary,
    join_items,
)
from ufo_spacy.datasets.standard.periods import is_current_value, is_latest_period
from ufo_spacy.datasets.text import get_label_key, join_path, normalize_name, normalize_text
from ufo_spacy.datasets.totals import is_total_name
from ufo_spacy.document.headings import NUMBERING
from ufo_spacy.japanese.labels import CLOSING, OPENING
from ufo_spacy.japanese.normalization import normalize_for_matching, to_half_width
from ufo_spacy.japanese.terms import is_period_label
from ufo_spacy.records import Scope, Table

# A label of temporary staff alone: 臨時従業員数, (外、平均臨時雇用者数).
_TEMPORARY = r"(^|>)(?!従業員|就業)[^>]*(臨時|嘱託|パート|非正規)[^>]*$"
_YEARS_AND_MONTHS = re.compile(r"(?:([0-9]+)[年歳才])?([0-9]+)[ヶヵカかケ箇]?月")
_BOTH_UNITS = re.compile("[年歳才][.・．].?月")  # Under (年・月), 15.11 is 15 years and 11 months.
# A note on the figures in brackets: ( )内は… or 括弧内は…. They are a part (内数) or extra (外数).
_BRACKET_NOTE = re.compile(
    rf"(?:([{re.escape(OPENING)}])[{re.escape(CLOSING)}]|括弧|下段).*[内外][数書]"
)
# What such a note says of temporary staff, who are given as an average (平均) for the year.
_TEMPORARY_NOTE = re.compile("臨時|平均|パート|アルバイト|嘱託|契約|派遣|非正規|有期|[準定]時?社員")
# A holding company also reports on its largest subsidiary (最大人員会社).
_SUBSIDIARY_TITLE = "最大人員会社|^主[要な]*(連結)?子会社"
_OTHER_ROW = re.compile(r"前(?:期|年|事業|連結)|\D*増減")
_OTHER_PERIOD = "前(期|年|事業|連結)|増減|増加|減少|比$"
# The terms for a headcount, wherever they stand in a label or a caption.
_HEADCOUNT_TERM = "従業員数|就業人員|就業者数"
# Other labels of a headcount. Where the caption names it, the columns have only dates.
_HEADCOUNT = r"(^|>)(従業員|(就業)?人員数?|社員数)($|>)|^[0-9]{4}年[0-9]+月[^>]*$"
# The statutory averages: age, years of service and annual salary.
_AVERAGE = "平均>?(年[齢令]|勤続|年間給与|年収)"


def _is_temporary(row: SourceRow, entry: Entry) -> bool:
    """Temporary staff have a label of their own, or are in brackets beside the employees."""
    is_beside = entry.is_bracketed and re.search("従業員|就業|人員|社員数", entry.label)
    return bool(is_beside or re.search(_TEMPORARY, entry.label))


def _is_current_temporary(row: SourceRow, entry: Entry) -> bool:
    if not (is_current_value(row, entry) and _is_temporary(row, entry)):
        return False
    brackets = row.source.section.get_cached(_find_other_brackets)[row.source.table.section]
    text = to_half_width(entry.fact.text if entry.fact else "")
    return bool(re.search(_TEMPORARY, entry.label)) or brackets.isdisjoint(text)


def _find_other_brackets(section: SourceSection) -> defaultdict[tuple[str, ...], set[str]]:
    """Return the opening brackets that each subsection's notes define as something else.

    Examples are the filer's own share of the headcount, and staff on secondment.
    """
    texts: defaultdict[tuple[str, ...], str] = defaultdict(str)
    for block in section.blocks:
        parts = block.cells if isinstance(block, Table) else [block]
        texts[block.section] += "".join(part.text for part in parts)
    brackets: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for path, text in texts.items():
        for sentence in re.split("。|注", normalize_for_matching(text)):
            if not _TEMPORARY_NOTE.search(sentence) and (match := _BRACKET_NOTE.search(sentence)):
                brackets[path] |= set(match[1] or OPENING)
    return brackets


def _is_permanent(row: SourceRow, entry: Entry) -> bool:
    return is_current_value(row, entry) and not _is_temporary(row, entry)


def _is_count(row: SourceRow, entry: Entry) -> bool:
    """Exclude rows of averages, which can inherit the column labels of the table above."""
    return _is_permanent(row, entry) and not re.match(_AVERAGE, "".join(row.labels[:1]))


def _read_years(spec: Number, row: SourceRow) -> Any:
    """Read a number of years, which may be printed as years and months in separate cells."""
    cells = [entry.cell for entry in spec.match_entries(row.cells)]
    printed = normalize_text("".join(cell.text for cell in cells)) or ""
    labels = (x for h in row.source.structure.headers for c in cells for x in h.get_labels(c.col))
    if any(_BOTH_UNITS.search(label.text) for label in labels):
        printed = re.sub(r"^([0-9]+)[.・]([0-9]+)$", r"\1年\2月", printed)
    # The units can be in the labels instead.
    labelled = "".join(f"{e.fact.value}{e.unit}" for e in spec.select_entries(row) if e.fact)
    for text in (printed, labelled):
        if match := _YEARS_AND_MONTHS.fullmatch(text):
            return round(int(match[1] or 0) + Decimal(match[2]) / 12, 4)
    return spec.read_value(row)


def _declare_years(label: str) -> Computed:
    spec = Number(label, exclude=_OTHER_PERIOD, where=is_current_value)
    return Computed(partial(_read_years, spec), spec)


_AGE = _declare_years("平均>?年[齢令]")


def _parse_segment(
    text: str, is_boundary: Callable[[str, str], bool] = is_next_segment
) -> str | None:
    name = join_items(text, is_boundary, normalize_name) or ""
    is_whole = is_total_name(name) or is_period_label(name)
    is_whole = is_whole or bool(
        re.fullmatch(f"{_HEADCOUNT_TERM}|{_HEADCOUNT}", get_label_key(name))
    )
    return None if is_whole else name or None


_SEGMENT = Text(
    ("セグメント", "^(?!.*(従業員|就業|人員|平均|臨時|雇用|増減|[0-9]年))[^>]+$"),
    parse=_parse_segment,
    is_key=True,
)
_SCOPE = Choice(
    {"consolidated": "連結|グループ|企業集団", "non_consolidated": FILER.pattern}, in_context=True
)
# A title that starts with a scope, whatever else it mentions: 提出会社(甲グループ株式会社)の状況.
_SCOPE_TITLE = re.compile(
    r"(?:(?P<consolidated>連結(?:会社|ベース)?|当[社行]グループ|企業集団)"
    rf"|(?P<non_consolidated>{FILER.pattern}|親会社))(?=$|の|に|\()"
)
_TITLE_NUMBER = re.compile(f"^(?:{NUMBERING.pattern}|[0-9]+)")
_COUNT = Number(
    ("従業員数>(合計|就業)", _HEADCOUNT_TERM, _HEADCOUNT),
    exclude=_OTHER_PERIOD,
    is_additive=True,
    where=_is_count,
)


def _get_scope(row: SourceRow) -> Any:
    """Return the scope that the titles name. A segment's name can mention another one."""
    labels = row.labels[:1] if _is_scope_row(row) else []
    for text in [*labels, *row.context]:
        name = _TITLE_NUMBER.sub("", normalize_name(text) or "")
        if row.filer and name.startswith(f"{row.filer}の"):
            return "non_consolidated"
        if match := _SCOPE_TITLE.match(name):
            return match.lastgroup
    return _SCOPE.read_value(replace(row, labels=[])) or _SCOPE.read_value(row)


def _is_scope_row(row: SourceRow) -> bool:
    """Return whether `row` has averages, and the name of a scope in place of a segment."""
    return bool(row.labels and _SCOPE_TITLE.fullmatch(row.labels[0]) and _AGE.select_entries(row))


def _get_segment(row: SourceRow) -> Any:
    """Return the segment. The only row of a table of averages is the whole scope."""
    is_alone = sum(other.kind == "body" for other in row.source.structure.rows) == 1
    if _is_scope_row(row):
        return None
    if is_alone and _AGE.select_entries(row) and not _is_by_segment(row.source):
        return None
    # The columns further left name groups of segments.
    texts = get_column_texts(_SEGMENT.select_entries(row))
    return _parse_segment(texts[-1], partial(is_segment_boundary, row)) if texts else None


def _is_subtotal(row: SourceRow) -> bool:
    """Return whether `row` sums the segments above it, which the table's total counts once."""
    if not (fact := _COUNT.get_fact(row)) or fact.is_total:
        return False
    column = [other for other in row.source.table.facts if other.column_path == fact.column_path]
    above = [other.value or 0 for other in takewhile(lambda other: other is not fact, column)]
    excess = sum(other.value or 0 for other in column[:-1]) - (column[-1].value or 0)
    is_sum = fact.value in list(accumulate(reversed(above)))[1:]
    return is_sum and bool(column[-1].is_total) and excess >= (fact.value or 0)


def _is_headcount(row: SourceRow) -> bool:
    """Exclude parts, changes, other years, ratios, a subsidiary, and second breakdowns."""
    source = row.source
    if row.is_part or source.table.entity or any(map(_OTHER_ROW.match, row.labels)):
        return False
    if re.search(_SUBSIDIARY_TITLE, source.table.section[-1]):
        return False
    if _is_second_breakdown(row):
        return False
    facts = (entry.fact for entry in row.values if entry.fact and entry.fact.unit != "ratio")
    return any(is_latest_period(source, fact) for fact in facts)


def _is_second_breakdown(row: SourceRow) -> bool:
    """Return whether `row` divides a scope that has segments in another way, such as by region."""
    source = row.source
    tables = (other for other in source.section.tables if other.table.scope == source.table.scope)
    if _is_by_segment(source) or not any(map(_is_by_segment, tables)):
        return False
    if _AGE.select_entries(row):
        return not row.is_total and any(other.is_total for other in source.structure.rows)
    return bool(row.is_total or _SEGMENT.read_value(row))


def _is_by_segment(source: SourceTable) -> bool:
    labels = [label for labels in source.column_labels for label in labels]
    return "セグメント別" in (source.table.caption or "") or "セグメント" in "".join(labels)


def _is_scope_total(row: SourceRow) -> bool:
    """Return whether the total `row` has the scope's averages, or the headcount that they lack."""
    if _AGE.select_entries(row):
        return True
    table = row.source.table
    others = (other for other in row.source.section.tables if other.table.section == table.section)
    if not any(map(_has_only_averages, others)):
        return False
    # A subtotal is less than the largest count.
    largest = max((f.value or 0 for f in table.facts if is_latest_period(row.source, f)), default=0)
    return any(entry.fact and entry.fact.value == largest for entry in _COUNT.select_entries(row))


def _has_only_averages(source: SourceTable) -> bool:
    labels = {join_path(path) for f in source.table.facts for path in (f.row_path, f.column_path)}
    has_count = any(re.search(f"{_HEADCOUNT_TERM}|{_HEADCOUNT}", label) for label in labels)
    return not has_count and any(re.search(_AVERAGE, label) for label in labels)


class Employees(Row, frozen=True):
    """The employees of a segment. Where `segment` is null, the row is the whole scope."""

    scope: Annotated[Scope | None, Computed(_get_scope)]
    segment: Annotated[str | None, Computed(_get_segment, _SEGMENT)]
    employee_count: Annotated[int, _COUNT]
    temporary_count: Annotated[
        int | None, Number(("合計", ""), exclude=_OTHER_PERIOD, where=_is_current_temporary)
    ]
    average_age: Annotated[Decimal | None, _AGE]
    average_tenure: Annotated[Decimal | None, _declare_years("勤続")]
    average_salary: Annotated[
        Decimal | None,
        Number(
            "給与|年収|賃金",
            exclude=f"{_OTHER_PERIOD}|月額|月間|月例",
            unit="JPY",
            where=_is_permanent,
        ),
    ]
    is_subtotal: Annotated[bool, Computed(_is_subtotal)]


def _get_row_key(row: Employees) -> Hashable:
    """A scope has one row of its own. Later ones are for reference, and count differently."""
    return row.cell_ids if row.segment else row.scope


EMPLOYEES = Dataset(
    "employees",
    Employees,
    section="従業員の状況",
    table=f"{_HEADCOUNT_TERM}|{_HEADCOUNT}|{_AVERAGE}",
    exclude="組合|育児|管理職",
    is_mandatory=True,
    where=_is_headcount,
    keep_total=_is_scope_total,
    merge_by=_get_row_key,
    unique_by=_get_row_key,
)
