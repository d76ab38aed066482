"""Derives the attributes of a row path or a column path: measure, time and notes."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import Label, Parenthetical, find_label_currency, parse_label
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.japanese.time_labels import NO_TIME, TimeExpression, parse_split_date, parse_time
from ufo_spacy.japanese.units import Unit, can_end_unit
from ufo_spacy.tables.facts.measures import NO_MEASURE, Measure, merge_measures, parse_measure
from ufo_spacy.tables.facts.period_types import PeriodType, classify_label, merge_types
from ufo_spacy.tables.facts.periods import merge_times
from ufo_spacy.tables.structure.column_headers import Texts

# Parentheticals that name a secondary value: うち is "of which", 外 "besides", 面積 "area", 臨時
# "temporary staff", 間接 "held indirectly" and 比較指標 "benchmark".
_SECONDARY_NAME = re.compile("^(?:うち|内[^容訳]|外[、,:書数]|ほか)|面積|臨時|間接|比較指標")
# Those that never do: a date, the sign of a loss, "except", "including", "Co., Ltd.", "location",
# and the number of a quantity such as (87%).
_NOT_SECONDARY_NAME = re.compile(r"[0-9][日月]|△|除く|含む|^株$|所在地|^[0-9.]+$")
type Content = Literal["amounts", "codes", "dates", "words"]
"""What a label says that its cells contain."""

# コード is "code" and 番号 "number". A column of references to notes (注記) has codes too.
_CODE_ENDINGS = ("コード", "番号", "No", "No.")
# Labels of dates, where 2020.4 is April 2020: 年月, 期限 (due date), 着手 (start), 完了 (end),
# 年度 (fiscal year).
_DATE_LABEL = re.compile("年月|期限|期日(?!経過)|時期|着手|着工|完了|完成|竣工")
_YEAR_LABEL = re.compile(r"[約与結了]年$|(?:^|目標|達成)\(?年度?\)?$")
# Location, account, hedged item, kind, use, cause, occupation, method, and remarks.
_WORD_ENDINGS = (
    *("所在地", "住所", "場所", "科目", "ヘッジ対象", "種類", "内容", "用途", "要因", "職業"),
    *("との関係", "有無", "方法", "に関する事項", "備考", "摘要", "銘柄", "会社名", "名称"),
)
_DEFERRED_TAX = ("繰延税金資産", "繰延税金負債")
_MAX_MONTH_LENGTH = len("2024年12月")
_AREA_UNITS = {(Unit(name, scale),) for name in ("㎡", "m2", "m²") for scale in (0, 3, 4)}


class PathAttributes(Struct, frozen=True, gc=False):
    """The normalised `path` of a row or a column, and what its labels imply for its values."""

    path: tuple[str, ...] = ()
    measure: Measure = NO_MEASURE
    time: TimeExpression = NO_TIME
    period_type: PeriodType = PeriodType.UNKNOWN
    content: Content = "amounts"
    notes: tuple[str, ...] = ()
    secondaries: tuple[SecondaryAttributes, ...] = ()

    @property
    def name(self) -> str:
        """The innermost label, or an empty string."""
        return self.path[-1] if self.path else ""


class SecondaryAttributes(NamedTuple):
    """The attributes for a bracketed value. `is_explicit` if its label has no other meaning."""

    attributes: PathAttributes
    bracket: str
    is_explicit: bool


class PathAttributeCache:
    """Maps label texts to their attributes, parsing each distinct tuple once per report."""

    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        self.single: dict[Texts, PathAttributes] = _Cache(self._parse_labels)
        self.paired: dict[Texts, PathAttributes] = _Cache(partial(self._parse_labels, paired=True))
        """For a cell with a secondary value, which any parenthetical can then name."""
        self._by_path: dict[Texts, PathAttributes] = _Cache(self._merge_path)

    def _parse_labels(self, texts: Texts, paired: bool = False) -> PathAttributes:
        names: list[str] = []
        units: tuple[Unit, ...] = ()
        notes: tuple[str, ...] = ()
        parentheticals: list[Parenthetical] = []
        for label in map(parse_label, texts):
            name = label.name
            if label.parentheticals:
                name, unit = _extract_parentheticals(label, parentheticals, bool(names), paired)
                units = (unit,) if unit else units
            if names and _is_continued(names[-1], name):
                names[-1] += name
            elif name and name not in names[-1:]:
                names.append(name)
            if not (label.units or label.notes):
                continue
            if name.endswith("土地") and label.units[:1] in _AREA_UNITS and (paired or units):
                # 土地(千㎡) gives the unit of the bracketed area, not of the book value.
                parentheticals.append(Parenthetical("(", "(面積)", "面積", label.units[0]))
            else:
                units = label.units or units
            notes += label.notes
        if not (units or notes or parentheticals):
            return self._by_path[tuple(names)]
        # Of two units, as in (百万円)(千㎡), the second is for the value in brackets.
        has_two_units = len(units) == 2 and bool(parentheticals or paired)
        if not (parentheticals or has_two_units):
            return self._build_attributes(names, units, notes)
        first, second = (units[:1], units[1:]) if has_two_units else (units, units)
        secondaries = [
            SecondaryAttributes(
                self._build_attributes(
                    _build_secondary_path(names, parenthetical),
                    (parenthetical.unit,) if parenthetical.unit else second,
                    notes,
                ),
                parenthetical.bracket,
                _is_explicit(parenthetical),
            )
            for parenthetical in reversed(parentheticals)
        ] or [
            SecondaryAttributes(self._build_attributes(names, second, notes), "(", is_explicit=True)
        ]
        return replace(self._build_attributes(names, first, notes), secondaries=tuple(secondaries))

    def _build_attributes(
        self, names: list[str], units: tuple[Unit, ...], notes: tuple[str, ...]
    ) -> PathAttributes:
        attributes = self._by_path[tuple(names)]
        if not (units or notes):
            return attributes
        measure = replace(attributes.measure, units=units) if units else attributes.measure
        notes = tuple(dict.fromkeys(notes))
        return PathAttributes(
            attributes.path,
            measure,
            attributes.time,
            attributes.period_type,
            "amounts" if units else attributes.content,
            notes,
        )

    def _merge_path(self, path: Texts) -> PathAttributes:
        """Merge the attributes of `path`. Inner labels take precedence."""
        if not path:
            return PathAttributes()
        name = path[-1]
        if len(path) == 1:
            time = parse_time(name, self.calendar)
            if time.source == "month" and len(name) <= _MAX_MONTH_LENGTH:
                return PathAttributes(path, time=time)  # Careers have hundreds of these.
            attributes = _parse_name(name)
            return attributes if time is NO_TIME else replace(attributes, time=time)
        outer, inner = self._by_path[path[:-1]], self._by_path[path[-1:]]
        if _is_career_month(outer, inner):
            return PathAttributes(path, outer.measure, inner.time, outer.period_type)
        is_under_dates = outer.content == "dates" and _parse_name(path[-2]).content == "dates"
        # 増減 (change) under 前年同期 is the change since that period.
        outer_time = NO_TIME if path[-2] == "前年同期" and name.startswith("増減") else outer.time
        time = inner.time
        if time is not NO_TIME or outer_time.is_year_start or name[:1].isdigit():
            time = self._get_inner_time(path, time, outer_time)
        return PathAttributes(
            path,
            merge_measures(outer.measure, inner.measure),
            merge_times(time, outer_time),
            # Under deferred tax, an expense is the origin of a balance.
            outer.period_type
            if path[-2] in _DEFERRED_TAX
            else merge_types(outer.period_type, inner.period_type),
            "dates" if is_under_dates else inner.content,
        )

    def _get_inner_time(
        self, path: Texts, time: TimeExpression, outer: TimeExpression
    ) -> TimeExpression:
        """Return the `time` of the last label of `path`, reinterpreted by the outer labels."""
        name, parent = path[-1], path[-2]
        if parent.endswith(("配当", "配当金")) and (time.quarters or time.source == "current"):
            # 第2四半期末 and 期末 name the instalments of one year's dividend.
            return NO_TIME if time.edge else time
        if outer.period and outer.is_year_start and name.endswith("残高"):
            return parse_time(f"{outer.period.end}残高", self.calendar)
        if time.period and parent == "移行日" and time.is_dated:
            # The transition to IFRS takes place at the start of its day or month.
            start = time.period.end.replace(day=1) if time.source == "month" else time.period.end
            return parse_time(f"{start}残高", self.calendar)
        if time.period and time.source == "month" and (names := find_period_names(parent)):
            # Under 第84期 or 2023年度, 2024年3月 is the month in which that period ends.
            if outer.period and outer.period.end.replace(day=1) == time.period.end.replace(day=1):
                return outer
            if names[0].form == "term" and not names[0].quarters:
                return TimeExpression(self.calendar.get_year_ending(time.period.end))
        return (name[:1].isdigit() and parse_split_date(path, self.calendar)) or time


class _Cache(dict[Texts, PathAttributes]):
    def __init__(self, compute: Callable[[Texts], PathAttributes]) -> None:
        self._compute = compute

    def __missing__(self, texts: Texts) -> PathAttributes:
        attributes = self[texts] = self._compute(texts)
        return attributes


@lru_cache(maxsize=2**14)
def _parse_name(name: str) -> PathAttributes:
    """Return the attributes of one label, except its time, which depends on the filing."""
    content: Content = "amounts"
    if name.endswith(_CODE_ENDINGS) or name.startswith("注記") or name == "注":
        content = "codes"
    elif _DATE_LABEL.search(name) or ("年" in name[-3:] and _YEAR_LABEL.search(name)):
        content = "dates"
    elif name.endswith(_WORD_ENDINGS):
        content = "words"
    # A currency is the whole name or its last parenthetical, which is much faster to parse alone.
    words = name[:-1].rpartition("(")[2] if name.endswith(")") else name
    words = name if words.isdigit() else words  # A note's number can follow: 価格(米ドル)(1).
    measure = parse_measure(name, find_label_currency(words) if can_end_unit(words[-1:]) else None)
    return PathAttributes((name,), measure, NO_TIME, classify_label(name), content)


def _is_career_month(outer: PathAttributes, inner: PathAttributes) -> bool:
    """Return whether `inner` is only a month, under labels that cannot reinterpret it."""
    is_month = inner.time.source == "month" and len(inner.path[0]) <= _MAX_MONTH_LENGTH
    return is_month and outer.time is NO_TIME and outer.name[:1] not in "第移"


def _is_continued(name: str, next_name: str) -> bool:
    """Return whether a period is broken over two header rows: 自… and 至…, or …に and 終了した…."""
    return ("自" in name and next_name.startswith("至")) or name.endswith("日に")


def _extract_parentheticals(
    label: Label, parentheticals: list[Parenthetical], is_inner: bool, paired: bool
) -> tuple[str, Unit | None]:
    """Append the names of secondary values to `parentheticals`. Return the rest and its unit."""
    name, unit = label.name, None
    for parenthetical in label.parentheticals:
        rest = name.replace(parenthetical.printed, "")
        if _is_explicit(parenthetical) and (rest or (is_inner and parenthetical.unit)):
            name = rest
            parentheticals.append(parenthetical)
        elif not rest and parenthetical.unit:
            unit = parenthetical.unit
        elif paired and rest and not _NOT_SECONDARY_NAME.search(parenthetical.name):
            parentheticals.append(parenthetical)
    return name, unit


def _is_explicit(parenthetical: Parenthetical) -> bool:
    return bool(
        parenthetical.unit or _SECONDARY_NAME.search(parenthetical.name)
    ) and not _NOT_SECONDARY_NAME.search(parenthetical.name)


def _build_secondary_path(names: list[str], parenthetical: Parenthetical) -> list[str]:
    return [
        *filter(None, (name.replace(parenthetical.printed, "") for name in names)),
        parenthetical.name,
    ]
