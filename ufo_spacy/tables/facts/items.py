"""Sets `Fact.item` in the five-year summary and the primary financial statements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain, groupby

from msgspec.structs import replace

from ufo_spacy.japanese.items import ITEMS, Item, Statement, find_item, normalize_item_label
from ufo_spacy.records import Fact, Table

# The titles of the statements. 経営指標等 is "key indicators", the five-year summary.
_TITLES: dict[Statement, re.Pattern[str]] = {
    "summary": re.compile("経営指標等"),
    "income": re.compile("(?:損益|包括利益)計算書"),
    "balance_sheet": re.compile("貸借対照表|財政状態計算書"),
    "cash_flow": re.compile("キャッシュ・?フロー計算書"),
}
# Sections that quote or break down a statement: notes (注記, 関係), schedules (明細, 内訳, 報告書),
# reference figures (参考), analysis (分析, 状況), summaries (要約財務), other companies (株式会社).
_OTHER_SECTION = re.compile(
    "注記|関係|明細|内訳|原価報告書|参考|分析|事業の状況|要約財務|株式会社|保証会社|その他$|調整|差異"
)
# An outer label that restricts a row to one business, such as 鉄道事業 (railway business).
_BUSINESS = re.compile("(?<!継続)(?<!全)事業(?:営業(?:損益|利益))?$|非継続事業")
# Inner labels that complete the label above them, and the template of the whole label.
_COMPLETIONS = {
    re.compile("(?:親会社|当社)の?(?:所有者|株主)(?:持分|に帰属)?"): "親会社株主に帰属する{}",
    re.compile("非支配(?:持分|株主)(?:持分|に帰属)?"): "非支配株主に帰属する{}",
    re.compile("基本的?|普通株式|合?計"): "{}",
    re.compile("希薄化後|潜在株式調整後"): "希薄化後{}",
}
_ATTRIBUTION = re.compile(r"の帰属先?:?$|^以下に帰属する")  # 当期利益の帰属: "attributable to"

type _Path = tuple[str, ...]
# A row is identified by its table's id and its path.
type _Rows = dict[tuple[str, _Path], list[Fact]]
type _Summaries = defaultdict[tuple[str, str | None, date | None], list[Fact]]


@lru_cache(maxsize=2**10)
def find_statement(section: _Path) -> Statement | None:
    """Return the kind of statement that `section` holds, if it is the filer's own."""
    if any(map(_OTHER_SECTION.search, section[1:] or section)):
        return None
    for heading in reversed(section):
        for statement, title in _TITLES.items():
            if title.search(heading):
                return statement
    return None


def assign_items(tables: Sequence[Table]) -> tuple[Table, ...]:
    """Return a report's `tables` with `item` set on their facts. `scope` must be set already."""
    result: list[Table] = []
    summaries: _Summaries = defaultdict(list)
    for section, group in groupby(tables, lambda table: table.section):
        if not (statement := find_statement(section)):
            result += group
        elif statement == "summary":
            # Each table stands alone: a filer that changes its standard prints one for each.
            for table in group:
                result += _assign_statement_items([table], statement, summaries)
        else:
            result += _assign_statement_items(list(group), statement, summaries)
    return tuple(result)


def is_same_value(first: Fact, second: Fact) -> bool:
    """Return whether two numbers agree to the coarser of their printed units."""
    if first.value is None or second.value is None:
        return first.value == second.value
    scale = max(first.scale or 0, second.scale or 0)
    return abs(first.value - second.value) <= (10**scale if scale else 0)


def _assign_statement_items(
    tables: list[Table], statement: Statement, summaries: _Summaries
) -> Iterable[Table]:
    """Assign each item once for a period. `summaries` collects the summary's facts."""
    candidates: defaultdict[str, _Rows] = defaultdict(lambda: defaultdict(list))
    for table in tables:
        for fact in table.facts:
            item = _find_row_item(fact.row_path, statement)
            if item and _is_value_of(fact, item):
                candidates[item.name][table.table_id, fact.row_path].append(fact)
    _disambiguate_items(candidates, statement)
    names: dict[int, str] = {}
    for name, rows in candidates.items():
        facts = list(chain(*rows.values()))
        if statement != "summary":
            facts = [fact for fact in facts if _matches_summary(name, fact, summaries)]
        facts = _select_facts(ITEMS[name], facts)
        for fact in facts if statement == "summary" else ():
            summaries[name, fact.scope, fact.period_end].append(fact)
        names |= dict.fromkeys(map(id, facts), name)
    for table in tables:
        facts = [replace(f, item=names[id(f)]) if id(f) in names else f for f in table.facts]
        yield replace(table, facts=tuple(facts))


@lru_cache(maxsize=2**12)
def _find_row_item(path: _Path, statement: Statement) -> Item | None:
    if not path or any(map(_BUSINESS.search, path[:-1])):
        return None
    label = path[-1]
    if len(path) > 1 and (statement != "balance_sheet" or label == "合計"):
        for pattern, template in _COMPLETIONS.items():
            if pattern.fullmatch(label):
                label = template.format(normalize_item_label(_ATTRIBUTION.sub("", path[-2])))
    item = find_item(label)
    if item and item.name == "cost_of_sales" and label != path[-1]:
        return None  # A bare 合計 there is the subtotal before closing inventories.
    if item and item.name == "property_plant_and_equipment" and "事業" in "".join(path[:-1]):
        return None  # The fixed assets of one business: 鉄道事業固定資産.
    return item if item and statement in ("summary", item.statement) else None


def _is_value_of(fact: Fact, item: Item) -> bool:
    """Exclude text, another company's figures, and percentages or counts beside an amount."""
    if fact.kind not in ("number", "nil") or fact.entity:
        return False
    if item.quantity == "amount" and fact.unit in ("shares", "persons"):
        return False
    return (fact.unit == "ratio") == (item.quantity == "ratio") or not fact.unit


def _disambiguate_items(candidates: defaultdict[str, _Rows], statement: Statement) -> None:
    """Rename the items whose label has two meanings, given the other rows of the statement."""
    # 当期純利益 is the owners' unless the statement separates their share. A statement of
    # comprehensive income, which has no income before taxes, starts from the unseparated one.
    is_complete = statement == "summary" or "income_before_taxes" in candidates
    if is_complete and "net_income" not in candidates:
        rows = candidates["net_income_including_non_controlling"]
        for key in [key for key in rows if normalize_item_label(key[1][-1]) == "利益"]:
            candidates["net_income"][key] = rows.pop(key)
    # 株主資本 is all of the owners' equity, except under Japanese GAAP (whose total is 純資産).
    totals = "".join(path[-1] for _, path in candidates.get("net_assets", ()))
    is_japanese_gaap = statement != "summary" and "純資産" in totals
    if not is_japanese_gaap and (rows := candidates.pop("shareholders_equity", {})):
        candidates.setdefault("owners_equity", rows)


def _select_facts(item: Item, facts: Iterable[Fact]) -> list[Fact]:
    """Return the facts that give `item` as a whole, omitting the periods where it is ambiguous.

    Each period is decided alone, since an item's row can change between the columns.
    """
    by_period: defaultdict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        start = None if item.is_instant else fact.period_start
        by_period[fact.scope, start, fact.period_end or fact.column_path].append(fact)
    selected = []
    # A table without periods only counts where the item has no other.
    dated = [options for options in by_period.values() if options[0].period_end]
    for options in dated or by_period.values():
        if item.name == "net_sales":
            selected.append(max(options, key=lambda fact: (fact.value or 0, fact.kind == "number")))
            continue
        # Later tables only break the statement down.
        first = min(options, key=_rank_fact)
        rank = _rank_fact(first)
        others = (f for f in options if f.table_id == first.table_id and _rank_fact(f) == rank)
        # A further value in the same row is a bracketed supplement.
        if all(fact.value == first.value or fact.row_path == first.row_path for fact in others):
            selected.append(first)
    return selected


def _rank_fact(fact: Fact) -> tuple[bool, bool, bool, int]:
    """Rank a number, a closing balance (not 期首), a total (計) and an outer row first."""
    label = fact.row_path[-1]
    return fact.value is None, "期首" in label, not label.endswith("計"), len(fact.row_path)


def _matches_summary(name: str, fact: Fact, summaries: _Summaries) -> bool:
    """Return false for a part of the summary's top line, or a restated opening balance (期首)."""
    if name != "net_sales" and "期首" not in fact.row_path[-1]:
        return True
    others = summaries[name, fact.scope, fact.period_end]
    return not others or any(is_same_value(fact, other) for other in others)
