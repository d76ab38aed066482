"""Series that no table prints: sums and nets of a few rows, and quotients of two."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import prod

from ufo_spacy.linking.amounts.claims import Claim
from ufo_spacy.linking.amounts.names import find_synonyms, split_names, strip_ending
from ufo_spacy.linking.amounts.quantities import (
    RATIO,
    Quantity,
    Series,
    Size,
    divide_quantities,
)
from ufo_spacy.tables.notes.resolution import get_statement_title

# Terms for a group of rows, and the rows that each can include.
_AGGREGATES = {
    # Interest-bearing debt
    "有利子負債": "借入|借用金|社債|コマーシャル|リース(?:債務|負債)|有利子負債",
    # Free cash flow
    "フリーCF": "^(?:営業|投資)CF$",
    "FCF": "^(?:営業|投資)CF$",
    # Inventories, trade receivables and trade payables
    "棚卸資産": "商品|製品|仕掛|原材料|貯蔵品|支出金|販売用|棚卸",
    "在庫": "商品|製品|仕掛|原材料|貯蔵品",
    "売上債権": "受取手形|売掛金|電子記録債権|契約資産|完成工事未収",
    "営業債権": "受取手形|売掛金|電子記録債権|契約資産",
    "仕入債務": "支払手形|買掛金|電子記録債務|工事未払",
    # Net non-operating, extraordinary and financial income
    "営業外": "^営業外(?:収益|費用)$",
    "特別損益": "^特別(?:利益|損失)$",
    "金融収支": "^(?:金融収益|金融費用|受取利息|受取配当金|支払利息)",
    "金融損益": "^金融(?:収益|費用)$",
    # Equity attributable to owners, and tax expense
    "自己資本": "^(?:株主資本|その他の包括利益累計|評価・換算差額等)$",
    "税金費用": "^法人税",
}
_TERM = re.compile(r"[一-龥ァ-ヶー]{2,}")
_CONJUNCTION = re.compile("及び|並びに|等")
_MAX_ROW_COUNT = 8
_MIN_ODDS = 20
"""A sum is accepted if a chance match among all sums tried is this many times less likely."""

# A subject that is a quotient: 率 (rate), 割合 (share), 構成比 (composition), マージン (margin).
_QUOTIENT = re.compile("率|割合|構成比|占め|マージン")
# Rows to divide by: sales, total assets (資産), and current liabilities (流動負債).
_DENOMINATORS = frozenset(["売上高", "総資産", "資産", "流動負債"])
_MAX_NUMERATOR_COUNT = 8

type _GroupKey = tuple[tuple[str, ...], tuple[str, ...]]


def _get_row_name(series: Series) -> str:
    return next(iter(split_names(series.row_label)), "")


def _combine_series(parts: Sequence[Series], signs: Sequence[int] | None) -> Series:
    """Return the sum of `parts` with `signs`, or, without `signs`, the quotient of two parts."""
    first = parts[0]
    series = Series(first.rows, first.columns, first.section)
    for age in (1, 0, None):
        levels = [level for part in parts if (level := part.get_level(age))]
        if len(levels) < len(parts) or not (signs or levels[1].value):
            continue
        facts = tuple(level.facts[0] for level in levels)
        if signs:
            value = sum(sign * level.value for sign, level in zip(signs, levels, strict=True))
            error = sum(level.error for level in levels[1:])
            series.levels.append(Quantity(value, error, levels[0].unit, "sum", facts, series, age))
        else:
            value, error = divide_quantities(*levels)
            series.levels.append(Quantity(value, error, RATIO, "ratio", facts, series, age))
    series.derive_changes()
    return series


class CompositeFinder:
    """Builds the sums and quotients that a claim's words suggest."""

    def __init__(self, all_series: Iterable[Series]) -> None:
        self._by_column: defaultdict[_GroupKey, list[Series]] = defaultdict(list)
        self._by_row: defaultdict[_GroupKey, list[Series]] = defaultdict(list)
        for series in all_series:
            self._by_column[series.section, series.columns].append(series)
            self._by_row[series.section, series.rows].append(series)
        self._statement_rows: defaultdict[str, list[Series]] = defaultdict(list)
        for (section, columns), members in self._by_column.items():
            if columns in ((), ("金額",)) and get_statement_title(section):
                for series in members:
                    self._statement_rows[_get_row_name(series)].append(series)
        self._statement_rows.pop("", None)

    def get_row(self, series: Series) -> list[Series]:
        """Return the series that have the section and the row labels of `series`."""
        return self._by_row[series.section, series.rows]

    def find_sums(self, claim: Claim, subject: str) -> Iterator[Series]:
        """Yield sums of the statement rows that `subject` names, which can equal `claim`."""
        size = claim.size
        patterns = [pattern for term, pattern in _AGGREGATES.items() if term in subject]
        terms = patterns or _TERM.findall(_CONJUNCTION.sub("、", strip_ending(subject)))[-4:]
        if not terms:
            return
        search = re.compile("|".join(terms)).search if patterns else None
        groups: defaultdict[tuple[str, ...], list[Series]] = defaultdict(list)
        for name, members in self._statement_rows.items():
            if search(name) if search else any(map(name.__contains__, terms)):
                for series in members:
                    groups[series.section].append(series)
        for rows in groups.values():
            if 2 <= len(rows) <= _MAX_ROW_COUNT:
                yield from _search_sums(rows, claim, size)

    def find_quotients(self, subject: str, claim: Claim, recent: list[Series]) -> Iterator[Series]:
        """Yield quotients whose numerator `subject` names, or is one of the `recent` series."""
        if not _QUOTIENT.search(subject + claim.clause + claim.after[:3]):
            return
        stem = re.sub("比?率$", "", subject)
        numerators = recent[-_MAX_NUMERATOR_COUNT:]
        for name, members in self._statement_rows.items():
            if stem.endswith(name) or (len(stem) > 1 and name == f"{stem}資産"):
                numerators += members
        for numerator in dict.fromkeys(numerators):
            if numerator.levels[0].match != "exact" or numerator.levels[0].unit == RATIO:
                continue
            for denominator in self._find_denominators(numerator, subject):
                if denominator.levels[-1].value != numerator.levels[-1].value:
                    yield _combine_series((numerator, denominator), None)

    def _find_denominators(self, numerator: Series, subject: str) -> Iterator[Series]:
        """Yield the sales, totals and named items in the column and the row of `numerator`."""
        peers = [
            *((s, s.rows) for s in self._by_column[numerator.section, numerator.columns]),
            *((s, s.columns) for s in self.get_row(numerator)),
        ]
        for series, path in peers:
            label = path[-1] if path else ""
            names = (*split_names(label), *find_synonyms(label))
            is_denominator = not names or any(n in _DENOMINATORS or n in subject for n in names)
            if is_denominator and series.levels[0].unit == numerator.levels[0].unit:
                yield series


def _search_sums(rows: Sequence[Series], claim: Claim, size: Size) -> Iterator[Series]:
    """Yield the smallest subset of `rows` whose sum, or whose net of two, prints as `size`."""
    values = {}
    for series in rows:
        level, earlier = series.get_level(claim.age or 0), series.get_level((claim.age or 0) + 1)
        if level and level.unit == size.unit:
            values[series] = (level.value, level.value - (earlier.value if earlier else 0))
            error = level.error
    trial_count = 0
    for count in range(2, len(values) + 1):
        for parts in combinations(values, count):
            for signs in ((1, 1), (1, -1)) if count == 2 else ((1,) * count,):
                trial_count += 1
                if trial_count * _MIN_ODDS * (size.step + count * error) > 3 * size.value:
                    return
                for index in {"level": (0,), "change": (0, 1)}.get(claim.role, (0, 1)):
                    terms = [s * values[part][index] for s, part in zip(signs, parts, strict=True)]
                    if prod(terms) and size.is_printing_of(sum(terms), (count - 1) * error):
                        yield _combine_series(parts, signs)
                        return
