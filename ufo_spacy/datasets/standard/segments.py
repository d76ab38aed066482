"""The dataset `segments`. Filers print segments across or down, and items in one table or many."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Literal, NamedTuple

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, FieldError, FromFact
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.text import PART_LABEL, get_label_key, normalize_name
from ufo_spacy.datasets.totals import find_unmatched_total
from ufo_spacy.document.captions import is_remark
from ufo_spacy.japanese.items import find_item, normalize_item_label
from ufo_spacy.japanese.terms import is_period_label, is_total_label
from ufo_spacy.records import Fact, Report

type SegmentItem = Literal["external_sales", "segment_profit", "segment_assets"]

# The labels of each item, after `normalize_item_label`, in order of preference.
_ITEM_LABELS: list[tuple[SegmentItem, str]] = [
    ("external_sales", "(?!.*(内部|間)).*(外部|顧客に対する).*"),
    ("segment_profit", "(報告)?セグメント別?(利益|業績).*"),
    ("segment_profit", r"(事業|コア営業|調整後営業|ビジネス)利益(\(.*\))?"),
    ("segment_profit", r"営業(利益|純益)(\(.*\))?"),
    ("segment_profit", "(連結|実質)?業務純益|経常利益"),
    ("segment_profit", "税(引|金等調整)前利益"),
    ("segment_profit", "(親会社帰属)?利益"),
    ("segment_profit", r"(?!.*(間|持分法)).*(前|事業|営業|調整後)利益(\(.*\))?|(調整後)?EBITD?A?"),
    ("segment_assets", r"(セグメント別?|総|事業投下)?資産(\(.*\))?"),
]
# A plain top line counts as external sales, if the table has no sales between segments.
_TOP_LINE_RANK = len(_ITEM_LABELS)
_INTERSEGMENT = re.compile("セグメント間|内部")
# Labels that say what is measured, and those that only group the segments or the items.
_MEASURE = re.compile(
    "売上|収益|収入|利益|損益|損失|費用?$|資産(?!事業|運用|管理)|負債|償却|支出|項目|額$"
)
_GROUP = re.compile(
    r"\W*((報告|事業別?|オペレーティング・?)セグメント|区分|金額|.*年度?|.*現在)\W*"
)
_ADJUSTMENT = re.compile(
    r"調整|消去|^連結|計上額|配賦不能|^全社(?!及び|・その他)|セグメント間|増減|比$"
)
# Related information that breaks down the same items: by region, product or customer.
_OTHER_BREAKDOWN = re.compile(
    "^(?!.*セグメント(?:ごと|別)?の[売利営収経])"
    ".*(?:関連情報|地域|所在地|仕向|製品|サービス[ご別に]|顧客[ごに]|のれん|減損|差[額異]|分解|内訳)"
)


class _Figure(NamedTuple):
    fact: Fact
    segment: str
    label: str
    item: SegmentItem
    rank: int
    unmatched_total: Fact | None = None


@lru_cache(maxsize=2**10)
def _classify_label(label: str) -> tuple[SegmentItem, int] | None:
    key = normalize_item_label(label)
    for rank, (item, pattern) in enumerate(_ITEM_LABELS):
        if re.fullmatch(pattern, key):
            return item, rank
    standard = find_item(label.removeprefix("セグメント"))
    return ("external_sales", _TOP_LINE_RANK) if standard and standard.name == "net_sales" else None


@lru_cache(maxsize=2**10)
def _get_names(path: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in path if not (is_period_label(name) or _GROUP.fullmatch(name)))


def _is_measure(label: str) -> bool:
    is_adjustment = re.search("調整額?$|消去", label)
    return bool(_classify_label(label) or (_MEASURE.search(label) and not is_adjustment))


def _split_labels(fact: Fact) -> tuple[tuple[str, ...], str | None]:
    """Return the labels that lead to the fact's segment, and the label of what it measures."""
    rows, columns = _get_names(fact.row_path), _get_names(fact.column_path)
    if rows and columns:
        is_transposed = _classify_label(columns[-1]) and not _classify_label(rows[-1])
        if not is_transposed:
            return columns, rows[-1]
    labels = rows + columns
    segments = tuple(label for label in labels if not _is_measure(label))
    measures = [label for label in labels if label not in segments]
    return segments, measures[-1] if measures else None


def _find_figures(source: SourceTable) -> Iterator[_Figure]:
    facts = [fact for fact in source.table.facts if fact.value is not None and fact.unit != "ratio"]
    labels = {label for fact in facts for label in fact.row_path + fact.column_path}
    has_intersegment = any(map(_INTERSEGMENT.search, labels))
    titles = filter(None, map(get_label_key, source.titles))
    title = next((text for text in titles if not (is_remark(text) or is_period_label(text))), "")
    ended: set[tuple[str | None, date | None]] = set()
    for fact in facts:
        path, measure = _split_labels(fact)
        match = _classify_label(measure or title)
        if not match or (has_intersegment and match[1] == _TOP_LINE_RANK):
            continue
        # What follows the first adjustment reconciles the segments with the statements.
        if not path or any(map(_ADJUSTMENT.search, path)):
            ended.add((measure, fact.period_end))
        if (measure, fact.period_end) not in ended and not PART_LABEL.match(path[-1]):
            # その他 (other) within a group of segments is named with its group.
            names = path[-2:] if path[-1] == "その他" else path[-1:]
            segment = normalize_name("/".join(names).rstrip(":")) or ""
            yield _Figure(fact, segment, measure or title, *match)


def _select_figures(section: SourceSection) -> dict[int, _Figure]:
    """Return the figures by the id of their fact. Each item and period comes from one table."""
    groups: defaultdict[tuple[SegmentItem, date | None], list[list[_Figure]]] = defaultdict(list)
    for source in section.tables:
        if any(map(_OTHER_BREAKDOWN.search, source.table.section[-2:])) or source.table.entity:
            continue
        table_figures: defaultdict[tuple[SegmentItem, date | None, int], list[_Figure]] = (
            defaultdict(list)
        )
        for figure in _find_figures(source):
            table_figures[figure.item, figure.fact.period_end, figure.rank].append(figure)
        for (item, period_end, _), figures in table_figures.items():
            earlier = groups[item, period_end]
            if (
                source.structure.previous_table
                and earlier
                and _has_further_segments(earlier[-1], figures)
            ):
                earlier[-1] += figures
            else:
                earlier.append(figures)
    # Only segments have a profit, so their names tell a table of segments from other tables.
    profits = [
        _choose_table(options, None)
        for (item, _), options in groups.items()
        if item == "segment_profit"
    ]
    names = {figure.segment for figures in profits for figure in figures}
    selected: dict[int, _Figure] = {}
    for options in groups.values():
        figures = _choose_table(options, names)
        total = find_unmatched_total([(f.fact, is_total_label(f.segment)) for f in figures])
        selected |= {id(f.fact): f._replace(unmatched_total=total) for f in _drop_totals(figures)}
    return selected


def _drop_totals(figures: list[_Figure]) -> list[_Figure]:
    return [figure for figure in figures if not is_total_label(figure.segment)]


def _has_further_segments(first: list[_Figure], second: list[_Figure]) -> bool:
    """Return whether `second` holds further segments, as a table does after a page break."""
    names = {figure.segment for figure in _drop_totals(first)}
    return first[0].label == second[0].label and all(f.segment not in names for f in second)


def _choose_table(options: list[list[_Figure]], names: set[str] | None) -> list[_Figure]:
    """Return the figures with the preferred label, among those that mostly are `names`."""

    def is_valid(figures: list[_Figure]) -> bool:
        segments = {figure.segment for figure in _drop_totals(figures)}
        return len(segments) > 1 if names is None else 2 * len(segments & names) > len(segments)

    return min(filter(is_valid, options), key=lambda figures: figures[0].rank, default=[])


def find_segment_names(report: Report) -> set[str]:
    """Return the names of the segments that the notes of `report` give figures for."""
    figures = _select_figures(SourceSection(report, SEGMENTS.section, None))
    return {figure.segment for figure in figures.values()}


def _get_figures(row: SourceRow) -> dict[int, _Figure]:
    return row.source.section.get_cached(_select_figures)


def _get_segment(row: SourceRow) -> str | None:
    figure = _get_figures(row)[id(row.fact)]
    if total := figure.unmatched_total:
        raise FieldError(f"the segments do not add up to the total {total.text!r}")
    return figure.segment or None


class SegmentFigure(Row, frozen=True):
    """The external sales, the profit or the assets of a segment."""

    segment: Annotated[str, Computed(_get_segment)]
    item: Annotated[SegmentItem, Computed(lambda row: _get_figures(row)[id(row.fact)].item)]
    period_start: Annotated[date | None, FromFact("period_start")]
    period_end: Annotated[date, FromFact("period_end")]
    value: Annotated[Decimal, FromFact("value")]
    unit: Annotated[str | None, FromFact("unit")]


SEGMENTS = Dataset(
    "segments",
    SegmentFigure,
    section="(財務諸表|注記).*セグメント|^セグメント情報",
    per_value=True,
    where=lambda row: id(row.fact) in _get_figures(row),
    unique_by=attrgetter("segment", "item", "period_end"),
)
