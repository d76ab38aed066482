"""What the text of a row label says about its position in the hierarchy of rows."""

import re
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.document.headings import NUMBERING
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import is_total_label

BALANCE = re.compile(r"残高|[0-9]日|現在|期首")
"""Matches the name of a balance. The movements that follow one are no part of it."""

ADJUSTMENTS = re.compile(r"^\W?調整\W*$")
"""Matches the heading of the adjustments to a tax rate, whose rows are indented inconsistently."""

# うち, "of which", marks a part of the row above even without an indent.
_PART_WORDS = ("うち", "内、", "内,", "内)")
_PART_PREFIXES = tuple(start + word for start in ("", "(", "[") for word in _PART_WORDS)
# What marks a label as one of a list of siblings, besides its number. A section is 資産の部 (the
# assets of a balance sheet) or the items that are reclassified (振り替え) to profit. 普通株式
# (common stock) is a class of shares. 売建 and 買建 are the two sides of a derivative.
_STYLE = re.compile(
    r"(?P<section>(?:.*の部|.{0,6}損益に.*振り?替.*(?:項目|もの))\)?:?$)|(?P<bracket>\((?!株\)))"
    r"|(?P<angle>[<\[〔【〈《])|(?P<bullet>[-・‐−])|(?P<share_class>.*(?:普通|優先|種類|種)株式$)"
    r"|(?P<side>[売買]建$)"
)
# These items of statutory forms are under no heading: the method of public notice, shareholder
# benefits, total shareholder return, share prices, and the shares that are not dilutive.
_TOP_LEVEL_ITEM = re.compile(
    "公告(?:掲載)?の?方法|株主に対する特典|株主総利回り|最[高低]株価|希薄化効果を有し(?:てい)?ない"
)
# The lines of a five-year summary, none of which is a part of another.
_KEY_INDICATOR = re.compile(
    "1株当たり(?:配当|純資産|当期|中間|四半期)|潜在株式調整後|発行済株式総数|[純総]資産額|自己資本|株価収益率"
    "|配当性向|従業員数|株主総利回り|最[高低]株価"
)
# A legal form, or a bank (銀行, 金庫).
_COMPANY = re.compile(r"(?:株式|相互|合同|有限)会社|㈱|[(（]株[)）]|銀行$|金庫$|(?i:Ltd|Inc\b)|LLC")
# Assets, liabilities and equity.
_ACCOUNT_CLASSES = ("資産", "負債", "金融資産", "金融負債", "資本", "純資産")
_NON_SECURITIES = (
    "^(?:[長短]期|営業)?(?:貸付金|借入金|性?預金)|^(?:敷金|差入保証|現金及|受取手形|売掛金)"
)
# Patterns of a heading, and of a row that cannot be under it although neither is indented.
_OUTSIDE_ROWS = (
    # The total of all assets, or of all liabilities.
    ("^(?!.*(?:資産|情報|状態|対照表))", "^(?:金融)?資産合?計$"),
    ("^(?!.*(?:負債|情報|状態|対照表))", "^(?:金融)?負債合?計$"),
    # Other classes of a balance sheet, net assets and net derivatives.
    ("^.?(?:非?流動|固定)資産", "負債|^(?:取得|純)資産|^資産合計|^非支配"),
    ("^.?(?:非?流動|固定)負債", "^(?:取得|識別可能な?|純)+資産|^負債合計|^非支配|^のれん|対価"),
    ("^負債:?$", "^デリバティブ取引$|^資本|^純資産"),
    # Comprehensive income is profit and other comprehensive income together.
    ("^.?その他の包括利益(?!.*帰属)|損益に.*振り?替", "^(?:当期|四半期|中間)?包括利益(?:合?計)?$"),
    # Derivatives are measured neither at amortised cost nor through other comprehensive income.
    ("^償却原価|^その他の包括利益を通じ|^非デリバティブ", "^デリバティブ"),
    # The effective tax rate is not one of the adjustments.
    (ADJUSTMENTS.pattern, "負担税?率$|実効税率$"),
    # Contract balances are not receivables.
    ("債権$", "^契約(?:資産|負債)"),
    # Cash, loans, receivables and debts are not securities.
    ("(?:有価証券|債券)(?!.*資産)|会社株式$", _NON_SECURITIES),
    # Contributions, payments, translation differences and transactions are no remeasurements
    # or gains. Neither is the closing balance.
    (
        "再測定|利得.{1,3}損失|^損益:?$|^当期の損益",
        r"拠出|給付の?支払|支払給付|換算差額|為替換算|^(?:購入|売却|決済|企業結合|過去勤務)|振替$|残高|\d日",
    ),
    # Exchange differences are not measured at amortised cost, nor are lease expenses depreciation.
    ("^償却原価", "^為替差|^従業員給付"),
    ("償却費$", "金利費用|リース.*費用$|リース料"),
    # A resolution to buy back shares is not the purchases in a period, or what remains of it.
    ("決議状況", "^(?:当事業年度|当期|残存|提出日)"),
    # The net amount of deferred taxes, and all of other comprehensive income, are in no one group.
    ("^.?繰延税金負債", "純額|^差引"),
    ("損益に.*振り?替", "^(?:税引後の?)?その他の包括利益(?:合計|$|[(、])"),
    # Debt and equity instruments are no derivatives, and an average price is no change in number.
    ("^デリバティブ", "性金融商品$"),
    ("増減", "^加重平均"),
    # The change in cash sums up the cash flows of all activities.
    ("活動.{2,4}キャッシュ", "^現金(?:及び|および)現金同等物(?:に係る|の[純増減期為])"),
    # Non-operating transactions are not operating ones.
    ("^営業取引(?!以?外)", "^営業(?:取引)?以?外"),
    # Manufacturing costs sum up all elements of cost, and not only the expenses (経費).
    ("経費$", "^当期.*(?:費用|原価)$|原価$|^期[首末]"),
    # Revenue from contracts and from other sources sums up all regions and products.
    ("^(?!.*(?:売上|収益|収入))", "^顧客との契約から生じる収益$|^外部顧客への売上高$"),
)


class RowName(NamedTuple):
    """The normalised `name` of a row label, and what it says about the row."""

    name: str
    is_part: bool
    is_total: bool
    is_top_level: bool
    is_balance: bool


@lru_cache(maxsize=2**13)
def parse_row_name(text: str) -> RowName:
    name = parse_label(text).name
    return RowName(
        name,
        name.startswith(_PART_PREFIXES),
        is_total_label(name),
        bool(_TOP_LEVEL_ITEM.match(name)),
        name.endswith("末") or bool(BALANCE.search(name)),
    )


@lru_cache(maxsize=2**12)
def get_style(name: str) -> str:
    """Return the numbering or the other mark that `name` shares with its siblings, if any."""
    if numbering := NUMBERING.match(name):
        return f"numbering {numbering.lastindex}"
    match = _STYLE.match(name)
    return match.lastgroup or "" if match else ""


def is_outer_heading(name: str) -> bool:
    """Return whether `name` ranks above the plain headings that follow it without an indent."""
    return get_style(name) in ("angle", "section") or name.strip("():") in _ACCOUNT_CLASSES


@lru_cache(maxsize=2**12)
def is_outside(heading_name: str, name: str) -> bool:
    """Return whether the row `name` cannot be under the heading `heading_name`."""
    name = _strip_numbering(name)
    return any(re.search(pattern, name) for pattern in _find_outside_patterns(heading_name))


def are_siblings(upper_name: str, lower_name: str) -> bool:
    """Return whether the names are numbered alike, or are two lines of a five-year summary."""
    style = get_style(upper_name)
    if style.startswith("numbering") and style == get_style(lower_name):
        return True
    # 営業取引以外 is "other than operating transactions".
    if "以外" in lower_name and upper_name.startswith(lower_name.partition("以外")[0]):
        return True
    first = _KEY_INDICATOR.match(upper_name)
    second = first and _KEY_INDICATOR.match(lower_name)
    return bool(first and second and first[0] != second[0])


@lru_cache(maxsize=2**10)
def _find_outside_patterns(heading_name: str) -> list[str]:
    name = _strip_numbering(heading_name)
    return [row for heading, row in _OUTSIDE_ROWS if re.search(heading, name)]


def are_companies(*texts: str) -> bool:
    """Return whether all `texts` name companies. One is no part of another, even as a sum."""
    return all(map(_COMPANY.search, texts))


def is_first_item(name: str) -> bool:
    """Return whether `name` starts a numbered list."""
    numbering = NUMBERING.match(name)
    return bool(numbering and numbering[numbering.lastindex or 0] in "1①aAⅠⅰアイ")


def _strip_numbering(name: str) -> str:
    numbering = NUMBERING.match(name)
    return name[numbering.end() :] if numbering else name
