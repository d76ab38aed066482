"""Infers from the words of a label what kind of quantity its values measure."""

import re
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from ufo_spacy.japanese.numbers import is_printed_as_integer
from ufo_spacy.japanese.terms import PER_SHARE, PER_UNIT
from ufo_spacy.japanese.units import Unit, build_alternation

type Quantity = Literal["per share", "ratio", "comparison", "shares", "persons", "count", "money"]
type Shape = Literal["nil", "fraction", "small", "large"]
"""How a number is printed: as a dash, with decimals, or as an integer below or from 1,000."""

# The endings of a label that imply each quantity. The longest matching ending applies.
_QUANTITIES: dict[Quantity | None, str] = {
    # rate, share, yield, payout, pay gap
    "ratio": "率 率% 割合 構成比 百分比 利回り マージン ROE ROA ROIC 性向 "
    "賃金差 賃金差異 賃金の差異 賃金格差 賃金の格差",
    "comparison": "比",  # 前年比, "year on year", can be a ratio or a difference
    "shares": "株式数 株数 株式総数 株式の数 株式の総数 増加数",
    # head count, and officers with concurrent posts (兼任)
    "persons": "人数 員数 人員 者数 株主数 兼任 兼任等 兼務 兼務等",
    # number, area, age, years left, and rates that are multiples: P/E, turnover, factors, scores
    "count": "数 数量 面積 年齢 残存期間 償却期間 レシオ 株価収益率 倍率 回転率 度数率 係数 スコア",
    # amount, sales, profit, cost, price, pay, and a range of maturities
    "money": "額 高 益 損失 費 価格 時価 報酬 賞与 年以内 年超",
    None: "指数 相関係数 内数 外数",  # index, correlation, "included", "excluded"
}
_QUANTITY_BY_ENDING = {word: kind for kind, words in _QUANTITIES.items() for word in words.split()}
# Matching the reversed label at its start is much faster than searching for an ending.
_REVERSED_ENDING = re.compile(build_alternation(word[::-1] for word in _QUANTITY_BY_ENDING))
# The ending of a count's name, and its unit: times, cases, companies, issues, shops, points,
# vehicles, days, years, age, and options.
_COUNTERS = {
    **{f"{noun}数": Unit(noun, 0) for noun in (*"回件社台日年", "銘柄", "店舗", "ポイント")},
    **{"会社の数": Unit("社", 0), "年齢": Unit("歳", 0), "新株予約権の数": Unit("個", 0)},
}
_COUNTER = re.compile(f"(?:{build_alternation(_COUNTERS)})$")
# A book value, a cost, or an amount that is invested.
_SPECIFIC_AMOUNTS = ("帳簿価額", "取得価額", "投資額", "予定額")
_PRECEDENCE: tuple[Quantity, ...] = ("ratio", "per share", "shares", "persons", "count", "money")
_TRAILING_BRACKETS = re.compile(r"(?:\([^()]*\))+$")
# Amounts per share or per investment unit (1口), annual dividends (年間配当), share prices (株価)
# and exercise prices (行使価格), but not pay (報酬) that is linked (連動) to one of them.
_PER_SHARE = re.compile(
    rf"{PER_SHARE}|[1一](?:口{PER_UNIT}|株(?:利益|配当|純資産))|^年間配当金?$|行使価[格額]|評価単価"
    r"|^付与日.{1,6}公正価値|^(?=.*(?:株価(?!指数)|[BDE]PS))(?!.*(?:連動|変動|条件|報酬|賞与))"
)
_PER_SHARE_HINT = re.compile("[株口価配P]")
# A parenthetical that is not in the unit table but has the form of a unit: (千張), (g/km). The
# exceptions are place names, such as 千葉.
_UNKNOWN_UNIT = re.compile(
    r"\((?:(?:百万|[千万億](?![葉代歳里]))[^()]{1,8}|[a-z]{1,3}/[^()]{1,8})\)$"
)
# In a sensitivity analysis, 0.5%の上昇 (a rise of 0.5%) labels the effect on an amount.
_SCENARIO_ENDINGS = ("上昇", "低下", "下落", "増加", "減少", "場合")
_SCENARIO = re.compile("[0-9](?:%|ポイント)")
# The inputs of a per-share calculation (算定, 基礎) are not per share themselves.
_CALCULATION_INPUT = re.compile("算定|計算|基礎|用い|使用|調整額|[0-9]円")


class Measure(Struct, frozen=True, gc=False, cache_hash=True):
    """The evidence for a unit in the labels of one row or one column.

    `units` are printed with the labels. `currency` is a currency that a label names.
    `is_inherited` says that `quantity` comes from an outer label. `counter` is the unit that the
    name of a count implies. `names_amount` is set by a specific amount, such as a book value.
    """

    units: tuple[Unit, ...] = ()
    quantity: Quantity | None = None
    is_per_share: bool = False
    is_calculation_input: bool = False
    currency: Unit | None = None
    has_unknown_unit: bool = False
    is_inherited: bool = False
    counter: Unit | None = None
    names_amount: bool = False


NO_MEASURE = Measure()
AREA = Measure(quantity="count")
"""An area without a printed unit."""


def parse_measure(name: str, currency: Unit | None) -> Measure:
    """Return the measure that the normalised label `name` implies."""
    words = _TRAILING_BRACKETS.sub("", name[-60:]) if name.endswith(")") else name
    ending = _REVERSED_ENDING.match((words or name.rstrip(")"))[:-9:-1])
    quantity = _QUANTITY_BY_ENDING[ending[0][::-1]] if ending else None
    if quantity == "ratio" and not words:
        quantity = "comparison"  # (利益率) alone labels only the fractions under the amounts.
    if name.endswith(_SCENARIO_ENDINGS) and _SCENARIO.search(name):
        quantity = "money"
    is_per_share, is_input = _is_per_share(name), bool(_CALCULATION_INPUT.search(name))
    if quantity in (None, "money") and is_per_share and not is_input:
        quantity = "per share"
    is_unknown = name.endswith(")") and bool(_UNKNOWN_UNIT.search(name[-16:]))
    if not (quantity or is_per_share or is_input or currency or is_unknown):
        return NO_MEASURE
    counter = _COUNTERS[match[0]] if quantity and (match := _COUNTER.search(words)) else None
    names_amount = quantity == "money" and words.endswith(_SPECIFIC_AMOUNTS)
    return Measure(
        (), quantity, is_per_share, is_input, currency, is_unknown, False, counter, names_amount
    )


def _is_per_share(name: str) -> bool:
    return bool(_PER_SHARE_HINT.search(name) and _PER_SHARE.search(name))


def merge_measures(outer: Measure, inner: Measure) -> Measure:
    """Combine the measures of two labels of a path. `inner` takes precedence."""
    if outer is NO_MEASURE:
        return inner
    quantity = inner.quantity or outer.quantity
    is_per_share = outer.is_per_share or inner.is_per_share
    is_input = outer.is_calculation_input or inner.is_calculation_input
    if quantity == "money" and is_per_share and not is_input:
        quantity = "per share"
    currency = inner.currency or outer.currency
    is_unknown = outer.has_unknown_unit or inner.has_unknown_unit
    source = inner if inner.quantity else outer
    return Measure(
        (),
        quantity,
        is_per_share,
        is_input,
        currency,
        is_unknown,
        not inner.quantity,
        source.counter,
        source.names_amount,
    )


def classify_shape(number: Decimal | None) -> Shape:
    if number is None:
        return "nil"
    if not is_printed_as_integer(number):
        return "fraction"
    return "large" if number.adjusted() >= 3 else "small"


def infer_quantity(row: Measure, column: Measure, shape: Shape) -> Quantity | None:
    """Return the quantity of a cell. Under 割引率 (discount rate), 12,132 is not a ratio."""
    quantities = {row.quantity, column.quantity}
    is_fraction = shape in ("fraction", "nil")
    if "comparison" in quantities and is_fraction and "per share" not in quantities:
        return "ratio"
    quantities -= {"comparison", "ratio"} if shape == "large" else {"comparison"}
    return next((quantity for quantity in _PRECEDENCE if quantity in quantities), None)
