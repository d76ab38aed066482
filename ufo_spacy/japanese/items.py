"""The standard items of financial statements (`items.toml`), and lookup by printed label."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal

from msgspec import Struct, convert

from ufo_spacy.japanese.normalization import normalize_for_matching

type Statement = Literal["income", "balance_sheet", "cash_flow", "summary"]

_ITEMS_FILE = Path(__file__).with_suffix(".toml")
_LIST_KEYS = {"labels", "synonyms", "english"}


class Item(Struct, frozen=True, forbid_unknown_fields=True):
    """A line that means the same under Japanese GAAP, IFRS and US GAAP.

    `statement` is where it is printed; the five-year summary can print any item. `labels` are
    printed spellings. `synonyms` (Japanese) and `english` are what people call it elsewhere.
    An item that `is_unsigned`, such as an expense, is positive whatever sign is printed.
    """

    name: str
    statement: Statement
    labels: tuple[str, ...]
    english: tuple[str, ...]
    synonyms: tuple[str, ...] = ()
    quantity: Literal["amount", "per_share", "ratio", "multiple", "count"] = "amount"
    is_instant: bool = False
    is_unsigned: bool = False


def _load_items() -> dict[str, Item]:
    items = {}
    for name, entry in tomllib.loads(_ITEMS_FILE.read_text(encoding="utf-8")).items():
        lists = {key: entry[key].split("|") for key in entry.keys() & _LIST_KEYS}
        defaults = {"name": name, "is_instant": entry["statement"] == "balance_sheet"}
        items[name] = convert(defaults | entry | lists, Item)
    return items


_OWNER = "(?:親会社|当社|当行)の?(?:普通)?(?:所有者|株主)?"
# "Attributable to owners of the parent": 親会社株主に帰属する, 当社の所有者に帰属, 当社株主帰属.
_OWNERS = f"{_OWNER}(?:に帰属(?:する)?|に係る|帰属)"
# Substitutions, in order, that reduce the variants of a label to one key.
_SUBSTITUTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(?:[IVX]+|\(?\d+\)?)(?![株\d])\.?|:$", ""),  # Numbering: IV, (1), 2.
        (r"^控除:|^\(([^()]*)\)$", r"\1"),  # "Less:", and brackets around the whole label.
        # How an amount is measured or where it is from: (取得原価), -純額, (…計上額).
        (r"[-(<](?:取得[原価][価額]|純額|[^()]*計上額)[)>]?$", ""),
        ("(?<=従業員数).*(?:臨時|外数).*", ""),  # A remark on the bracketed temporary staff.
        (r"(?<=配当額)\(.*中間.*\)|(?<=[額数])普通株式$", ""),  # Interim part, common stock.
        ("および", "及び"),
        ("(?:普通株式)?[1一]株(?:当た?り|あたり)", "1株当たり"),
        # The alternative wording for a full year, in an interim report: 中間(当期)純利益.
        (r"\((?:当期|期末|中間)\)|(?<=包括利益)(?:又は|または)包括利益", ""),
        # A cash flow under US GAAP: 営業活動から得た現金, 投資活動からのキャッシュフロー.
        (
            r"(?<=活動)(?:から|に)(?:.*(?:現金[^の]*|キャッシュ・?フロー))$",
            "によるキャッシュ・フロー",
        ),
        # Dividends paid to the owners: 当社株主への配当金の支払額, 親会社の支払配当金.
        (
            rf"^(?:{_OWNER}(?:への|による|に対する|の))?(?:現金)?"
            rf"(?:配当金?の?支払い?(?:額|による支出)?|支払配当金)(?:\W{_OWNER}(?:持分)?\)?)?$",
            "配当金の支払額",
        ),
        # The alternative wording for a loss: 又は当期純損失(△), (△は損失).
        (r"(?:又は|または)[^()]*損失(?:金額)?|\([^()]*(?:△|損失|欠損)[^()]*\)", ""),
        (r"(?<!特別)(?<!投資)損[失益]", "利益"),
        (r"(?<=の)(?:第\d)?(?:四半期|中間期|年度)末", "期末"),
        ("^連結|当期|(?:中間|四半期)(?!配当)|純(?=利益)", ""),
        (rf"^(.*)\(({_OWNERS})\)$", r"\2\1"),
        (_OWNERS, "親会社帰属"),
        ("(?:非支配|少数)(?:株主|持分){1,2}(?:に帰属する|帰属)?(?=利益)", "非支配持分帰属"),
        # A per-share figure is always the owners'.
        (r"^(?:親会社帰属)?(.*1株当たり)(?:親会社帰属)?(?=利益)", r"\1"),
        ("^基本的?", ""),
        ("(?:合?計額?|金?額)$", ""),
    ]
]


@lru_cache(maxsize=2**12)
def normalize_item_label(label: str) -> str:
    """Return the lookup key of `label`: Ⅳ 営業利益又は営業損失(△) gives 営業利益."""
    key = normalize_for_matching(label)
    for pattern, replacement in _SUBSTITUTIONS:
        key = pattern.sub(replacement, key)
    return key


ITEMS: Mapping[str, Item] = _load_items()
_ITEM_BY_KEY = {
    normalize_item_label(label): item for item in ITEMS.values() for label in item.labels
}


def find_item(label: str) -> Item | None:
    """Return the item that the whole of the printed `label` names.

    当期純利益 gives `net_income_including_non_controlling`. Only its table can show that there
    are no non-controlling interests, and that it is `net_income`.
    """
    return _ITEM_BY_KEY.get(normalize_item_label(label))
