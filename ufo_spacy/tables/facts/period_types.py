"""Decides whether a value is a balance, which has an instant, or a flow, which has a duration.

The evidence is, in order: a line's position among opening and closing balances, the head word of
its labels, the subject of the table, and the other rows. Without any, the start is unknown.
"""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache

from ufo_spacy.document.chapters import SUSTAINABILITY_SECTION
from ufo_spacy.records import Table


class PeriodType(IntEnum):
    """The evidence for a balance (positive) or for a flow (negative).

    `LIKELY_BALANCE` names an item that can also be the subject of a flow, as land is of a sale.
    An `ANNUAL_FLOW` covers the year up to a printed date, and `ATTENDANCE` the reported year.
    """

    ATTENDANCE = -5
    ANNUAL_FLOW = -4
    FLOW = -2
    UNKNOWN = 0
    LIKELY_BALANCE = 1
    BALANCE = 3


WEAK_TYPES = (PeriodType.UNKNOWN, PeriodType.LIKELY_BALANCE)
# The last keyword of a label is its head word: 資産売却益 (gain on sale of assets) is a flow.
_KEYWORDS = {
    # Measures that exist only at an instant: a balance, shares issued, employees, the equity
    # ratio, the totals of a balance sheet, total shareholder return (as in XBRL), policies in
    # force, a related party's capital and votes, a notional or a carrying amount, members, a range
    # of maturities, unrecognised pension items, and a loan's average rate and term.
    PeriodType.BALANCE: "残高|末残|株式総数|従業員数|臨時(?:従業員|雇用).*|(?:資本|持分)比率"
    "|(?:保有自己|所有)株式数|^(?:授権|発行済)株式数$|(?:純資産|総資産)額|^(?:固定負債|純資産)$"
    "|(?:セグメント|総|^非?流動)(?:資産|有利子負債|負債)(?:合計)?$|持分法.{0,12}投資額?$"
    "|^(?:(?:固定|純)?資産|(?:固定)?負債|資本)(?:の部の?)?合?計額?$|帰属(?:する)?持分$"
    "|株主総利回り|比較指標.*|保有契約(?:高|件数|年換算)|資本金(?:(?:又|また)は出資金|$)"
    "|議決権.{0,12}割合|想定元本|^契約額|^時価$|^有利子負債$"
    "|(?<!新規)(?:会員|口座|在籍.{0,3}|保有.{0,2})数$|^売場面積$|帳簿価額$|貸借対照表計上額"
    "|^[0-9]+年(?:超(?:[0-9]+年以内)?|以?内)$|^未認識(?:数理|過去|年金).*|平均(?:利率|残存|年齢|勤続)",
    # Assets, liabilities and equity, whatever is held (保有する), the make-up of the staff, and
    # the numbers of shares, companies and shops.
    PeriodType.LIKELY_BALANCE: "資産(?!税)|負債|資本金|(?<!グループ)(?<!対する)持分$|帳簿価額"
    "|計上額|諸表に計上した金額|累[計積]額|銘柄数|株式数|預け?金|[借貸][入付出]金|債[権務]|欠損金|^非?上場株式"
    "|上場(?:以外の)?株式$|管理職(?:に占める.{0,8}割合|比率|割合|の?[人者]?数|$)"
    "|保有(?:する|している)|貸借対照表|への投資$|エクスポージャー|^債券$|割引率|昇給率"
    "|D/Eレシオ|雇用率|(?:女性|外国人)比率"
    "|(?:会社|店舗|ショップ|拠点|戸|役付社員)数$"
    "|(?:資本|公正価値|時価|のれん|手形|[社国]債|会社株式|有価証券|仮勘定|現金同等物|財政状態"
    "|(?:引当|[売買]掛|出資|剰余|準備|積立|保証|預り|前受|未[収払]入?)金)(?:合計)?$"
    "|^(?:土地|建物|構築物|機械(?:及び)?装置|工具|商品及び製品|仕掛品|原材料)"
    "(?:(?:及び|および|、).{1,10})?$",
    # Attendance at meetings, and their number.
    PeriodType.ATTENDANCE: "出席(?:状況|回数|率|日数).*|開催回数",
    # Rent, which facilities list per year.
    PeriodType.ANNUAL_FLOW: "年間.{0,4}(?:賃[借貸]|リース)料|料\\(年[間額]"
    "|^(?:リース料又は)?賃借料$",
    # Profit, loss, cost, income, outlay, change, depreciation, dividend, sales, pay, an average,
    # a yield, amounts provided, reversed, transferred, paid or received, and ratios of flows.
    PeriodType.FLOW: "[利収損却価差用]益|損[失益]|[益損費](?=$|[(及又等額の・])|減損|費用|収[入支]"
    "|支出|増加|減少|増減|変動(?!金利|利付|受取)|償却|配当|売上|フロー(?!・?ヘッジ)|取得(?!の?対価|資産|原価|日(?!数))|売却(?!可能|目的|予定)"
    "|処分|付与|報酬|利回り?|平残|平均(?:残高|.{0,4}株式数)?|利息$|取引(?:金額|高)|繰入|戻入|取崩"
    "|取込|振替[額高]?$|支払額|受取額|拠出額|発生額|販売[金高数台実]|仕入高|受注高|実行高"
    "|(?:製造|工事)原価|(?:完成|受注)工事高|EBITDA|RO[AEI]|カバレッジ|回転|[開閉出退]店|採用[^管]{0,9}(?:比率|割合)",
}
_KEYWORD_GROUPS = "|".join(f"({words})" for words in _KEYWORDS.values())
# The look-ahead rejects a position whose character occurs in no keyword.
_KEYWORD = re.compile(
    f"(?=[0-9{''.join(filter(str.isalpha, sorted({*_KEYWORD_GROUPS})))}])(?:{_KEYWORD_GROUPS})"
)
_TYPES_BY_GROUP = (PeriodType.UNKNOWN, *_KEYWORDS)
# The words in the name of a company, a segment or a site are not keywords.
_PROPER_NAME = re.compile(r"\(株\)|株式会社|(?:事業|部門|工場|本部|店|[営事]業所|センター)$")
# A remark after a label is not its head word: 有形固定資産(減価償却累計額控除後), (△は減少).
_TRAILING_REMARK = re.compile(r"(?<=.)\([^()]*(?:含む|除く|控除|考慮|△|ベース)[^()]*\)$")
# Nor is a number before it part of the name: (4)資本合計.
_NUMBERING = re.compile(r"\(?[0-9①-⑳]{1,2}(?:[).]|(?<![0-9]))")

# Phrases that identify a kind of table, whatever the head word of its caption.
_TABLE_KINDS = {
    # Assets that were sold or retired, whose carrying amount is a flow too.
    PeriodType.ANNUAL_FLOW: re.compile("(?:売却|除却)した(?:固定)?資産"),
    # Assets by region, fair values, amounts that fall due, the components of cash, amounts in
    # the balance sheet, and remaining performance obligations.
    PeriodType.BALANCE: re.compile(
        "^(?:有形固定)?資産$|^負債$|時価等に関する|(?:償還|返済|回収)予定額|期日別|満期分析|年齢分析"
        "|期末残高と(?!期首)|貸借対照表計上額(?!が|の最)|[(]末残|残存履行義務|累計額に計上"
        "|金融負債の相殺|期末日時点|年金資産.{0,20}比率|繰越期限|末における.*(?:計算基礎|仮定)|^(?:特定投資|みなし保有)株式$"
        "|財政状態計算書(?:に与える|への)影響(?!.*損益)"
        "|(?:資産|負債|株式|のれん)の?(?:計上額|帳簿価額)(?:$|は)"
    ),
    # Gains and losses on assets, holdings that increased or were sold, dividends received, and
    # the disposal of treasury shares.
    PeriodType.FLOW: re.compile(
        "(?:売却|除却|処分|評価)[損益]|減損損失(?!累計)|(?:増加|減少|売却)した|受取配当金"
        "|(?:増加|減少|増減)額|主な(?:増加|減少)|認識[をの]?中止|[(]平残|自己株式の処理|設備投資"
    ),
}
# The notes on derivatives, the balance sheet and the income statement, and capital investment.
_SECTION_TYPES = {
    "デリバティブ取引関係": PeriodType.BALANCE,
    **dict.fromkeys(["貸借対照表関係", "連結貸借対照表関係"], PeriodType.LIKELY_BALANCE),
    **dict.fromkeys(["損益計算書関係", "連結損益計算書関係", "設備投資等の概要"], PeriodType.FLOW),
}
# Words that make a line without a keyword a flow, anywhere in its labels or its table's titles:
# sales, output, orders, revenue, results, pay, transactions, changes, tax, research, emissions,
# consumption, purchases, hiring, training, time, meetings, investment and counts of events.
_ACTIVITY = re.compile(
    "販売|生産|受注|仕入|[収利損]益|売上|業績|成績|報酬|賞与|支給|取引|増減|調整表|[税費]|研究|排出"
    "|廃棄|[使利]用[量率]|消費|削減|購入|取扱|新契約|輸送|採用|研修|受講|時間|回数|開催|活動状況|投資[額実予等]|EPS"
    "|件数|頻度|物数|給付|支払|予算|行使|受診|事故|Scope|SCOPE|スコープ|エネルギー|投下|投資計画"
    "|セグメント|オプションの[規数]|対価|取得率|離職|発生|性向|災害|度数率|退職率|取水|調達金額|参加|提案|取得者|減損|処分|期中|付与日|売却日|効率|受払|前年?.?[期度]比"
)
# What follows the subject of a caption: "the breakdown of", "adjustments to", "is as follows".
_AFTER_SUBJECT = re.compile(
    r"(?:の(?:主な)?(?:地域別)?(?:内訳|内容|明細|状況|構成|調整額|金額))?(?:(?:について)?は.*|表)?$"
)
# A remark in a caption, unless it says "closing balance": 帳簿価額(減損損失認識後).
_CAPTION_REMARK = re.compile(r"(?<=.)\((?![末平]残)[^()]*\)")
_CONJUNCTION = re.compile("及び|および|並びに|ならびに|、|(?<!ご)と")
# A total, or a row that continues those above it: その他 (other), うち (of which), 消去.
_DEPENDENT_ROW = re.compile(r"\(?(?:[合小総]?計$|その他$|うち|.{0,8}消去|調整額$|差引)")


@lru_cache(maxsize=2**14)
def classify_label(name: str) -> PeriodType:
    """Classify the normalised label `name` by its last keyword."""
    if name.endswith(")"):
        name = _TRAILING_REMARK.sub("", name)
    if number := _NUMBERING.match(name):
        name = name[number.end() :]
    group = 0
    for match in _KEYWORD.finditer(name):
        group = match.lastindex or 0
    return _TYPES_BY_GROUP[0 if group and _PROPER_NAME.search(name) else group]


def merge_types(outer: PeriodType, inner: PeriodType) -> PeriodType:
    """Combine two labels of a path. Under 支払利息 (interest paid), 借入金 (loans) is a flow."""
    return outer if outer and inner in WEAK_TYPES else inner


def classify_table(table: Table) -> PeriodType:
    """Classify `table` by its caption, or else by a statutory title in its section."""
    types = filter(None, map(_SECTION_TYPES.get, table.section))
    return _classify_caption(table.caption or "") or next(types, PeriodType.UNKNOWN)


def is_about_sustainability(table: Table) -> bool:
    return any(title.startswith(SUSTAINABILITY_SECTION) for title in table.section[:3])


def has_activity_title(table: Table) -> bool:
    """Return whether the caption or the two innermost headings of `table` name an activity.

    A heading under sustainability names a topic, and not what its tables measure.
    """
    headings = () if is_about_sustainability(table) else table.section[-2:]
    return any(map(names_activity, (table.caption or "", *headings)))


@lru_cache(maxsize=2**11)
def _classify_caption(caption: str) -> PeriodType:
    """Classify `caption` by its kind, or else by its last subject if no other contradicts it."""
    caption = _CAPTION_REMARK.sub("", caption)
    for kind, pattern in _TABLE_KINDS.items():
        if pattern.search(caption):
            return kind
    subjects = _CONJUNCTION.split(_AFTER_SUBJECT.sub("", caption, count=1))
    # A keyword far from the end only qualifies the subject: 損益情報 (financial information).
    if not any(match.end() >= len(subjects[-1]) - 1 for match in _KEYWORD.finditer(subjects[-1])):
        return PeriodType.UNKNOWN
    types = list(map(classify_label, subjects))
    has_flow = min(types) < 0 or any(map(names_activity, subjects[:-1]))
    return PeriodType.UNKNOWN if has_flow and max(types) > 0 else max(types[-1], PeriodType.FLOW)


@lru_cache(maxsize=2**12)
def names_activity(text: str) -> bool:
    """Return whether `text` mentions something that takes place over a period, such as sales."""
    return _ACTIVITY.search(text) is not None


def infer_row_types(rows: Mapping[int, tuple[str, PeriodType]]) -> dict[int, PeriodType]:
    """Return the rows without a keyword that the other rows show to be balances.

    `rows` are the last label and the type of each row, in order. A total follows the row above
    it. Any other row is a balance if most rows are and none is a flow.
    """
    types = [period_type for _, period_type in rows.values()]
    balance_count = sum(period_type > 0 for period_type in types)
    if not balance_count:
        return {}
    is_uniform = min(types) >= 0 and 2 * balance_count > len(types)
    inferred, previous = {}, PeriodType.UNKNOWN
    for index, (name, period_type) in rows.items():
        if period_type:
            previous = period_type
        elif previous > 0 and _DEPENDENT_ROW.match(name):
            inferred[index] = previous
        elif is_uniform:
            inferred[index] = previous = PeriodType.LIKELY_BALANCE
        else:
            previous = period_type
    return inferred


def find_flow_rows(rows: Mapping[int, tuple[str, PeriodType]], are_related: bool) -> set[int]:
    """Return the `rows` that other rows show to be flows.

    Those are all if they `are_related` and none is a balance, and otherwise only the totals.
    """
    types = [period_type for _, period_type in rows.values()]
    if are_related and min(types, default=0) < 0 and max(types) <= 0:
        return set(rows)
    flow_rows, follows_flow = set(), False
    for index, (name, period_type) in rows.items():
        follows_flow = period_type < 0 if period_type else follows_flow
        if follows_flow and _DEPENDENT_ROW.match(name):
            flow_rows.add(index)
    return flow_rows


def classify_movement(name: str, follows_closing: bool) -> PeriodType:
    """Classify a line with the last label `name` in a table of movements between balances.

    A line that `follows_closing` describes that balance, and any other is a movement, unless a
    keyword rules this out.
    """
    period_type = classify_label(name)
    is_certain = period_type is PeriodType.BALANCE or name.endswith("累計額")  # "accumulated"
    is_balance = is_certain or (follows_closing and period_type >= 0)
    return PeriodType.BALANCE if is_balance else PeriodType.FLOW


@lru_cache
def combine_types(row: PeriodType, column: PeriodType, table: PeriodType) -> PeriodType:
    """Return the type of a value from those of its labels and its `table`."""
    if (flow := min(row, column)) < PeriodType.FLOW:
        return flow
    row = merge_types(table, row)
    if (evidence := row + column) <= 0:
        return PeriodType.FLOW if evidence else PeriodType.UNKNOWN
    return max(row, column)
