"""The datasets `major_shareholders`, `shareholder_types` and `cross_shareholdings`."""

import re
from decimal import Decimal
from operator import attrgetter
from typing import Annotated, Literal

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Choice, Computed, FieldError, Number, Text
from ufo_spacy.datasets.source import SourceRow
from ufo_spacy.datasets.standard.notes import find_cited_notes
from ufo_spacy.datasets.standard.periods import is_current_value, is_prior_value
from ufo_spacy.datasets.text import normalize_name, normalize_text
from ufo_spacy.japanese.normalization import normalize_for_matching

# 普通株式 is common stock. Other classes are named like 第1回A種優先株式.
SHARE_CLASS = re.compile(r"普通株式|[^\W\d①-⑳][^>()、\W]*?(?:優先|種類)株式|(?:優先|種類)株式")


def find_share_class(row: SourceRow) -> str | None:
    """Return the class of shares that the row or the nearest titles name."""
    texts = [entry.cell.text for entry in row.cells if "氏名" not in entry.label] + row.context[:3]
    matches = (SHARE_CLASS.search(normalize_text(text) or "") for text in texts)
    return next((match[0] for match in matches if match), None)


class MajorShareholder(Row, frozen=True):
    """One of the largest holders on the register. `ratio` excludes treasury shares."""

    rank: Annotated[int, Computed(lambda row: row.index + 1)]
    name: Annotated[str, Text("氏名|名称", parse=normalize_name, is_key=True)]
    address: Annotated[str | None, Text("住所")]
    share_count: Annotated[
        int, Number("所有株式数", exclude="割合", unit="shares", is_additive=True)
    ]
    ratio: Annotated[Decimal | None, Number("割合", unit="ratio")]
    share_class: Annotated[str | None, Computed(find_share_class)]


# Notes on large-holding reports (大量保有報告書) follow, with tables of the same form.
MAJOR_SHAREHOLDERS = Dataset(
    "major_shareholders",
    MajorShareholder,
    section="大株主の状況",
    table="所有株式数",
    is_mandatory=True,
    until="大量保有|変更報告書",
)

_LOT_SIZE = re.compile(r"単元(?:の株式の?数|株式数|当た?り)?\D{0,2}([0-9][0-9,]*)株")
_LOT_COUNT = Number("所有株式", exclude="割合", unit="単元|shares", is_additive=True)


def _count_shares(row: SourceRow) -> Decimal | None:
    """Return the number of shares, from that of lots (単元) and the printed lot size."""
    fact = _LOT_COUNT.get_fact(row)
    if not (fact and fact.value and fact.unit == "単元"):
        return fact.value if fact else None
    texts = [cell.text for cell in row.source.table.cells] + row.source.section.lines
    if match := _LOT_SIZE.search(normalize_for_matching("".join(texts))):
        return fact.value * int(match[1].replace(",", ""))
    raise FieldError("the number of shares in a lot is not stated")


type HolderType = Literal[
    "government",
    "financial_institutions",
    "securities_firms",
    "other_corporations",
    "foreign_corporations",
    "foreign_individuals",
    "individuals_and_others",
]
_HOLDER_TYPES = {
    "government": "政府",
    "financial_institutions": "金融機関",
    "securities_firms": "金融商品|証券会社",
    "other_corporations": "その他の?法人",
    "foreign_corporations": "個人以外",
    "individuals_and_others": "個人.?その他",
    "foreign_individuals": "個人$",
}


class ShareholderType(Row, frozen=True):
    """The holders of one type. Shares in less than one lot are not included."""

    holder_type: Annotated[HolderType, Choice(_HOLDER_TYPES)]
    holder_count: Annotated[int | None, Number("株主数", is_additive=True)]
    share_count: Annotated[int | None, Computed(_count_shares, _LOT_COUNT)]
    ratio: Annotated[Decimal | None, Number("割合", unit="ratio")]
    share_class: Annotated[str | None, Computed(find_share_class)]


SHAREHOLDER_TYPES = Dataset(
    "shareholder_types",
    ShareholderType,
    section="所有者別状況",
    table="株主数",
    is_mandatory=True,
    skip="単元未満",  # Shares in less than one lot have no holder type.
)


# The first character of "yes" (有, あり) and "no" (無, なし).
_YES_NO = dict.fromkeys("有あ○〇", True) | dict.fromkeys("無な×", False)


def parse_yes_no(text: str) -> bool | None:
    """Return the answer in a cell under 有無 ("whether")."""
    # A cell may answer for each year: 当事業年度:無.
    answer = re.sub(r"^.*当(?:事業年度|期)\W*(?=[有無])|^[(\[]", "", normalize_text(text) or "")
    return _YES_NO.get(answer[:1])


def _get_holder(row: SourceRow) -> str | None:
    return normalize_name(row.source.table.entity or "") or row.filer


_SHARES, _AMOUNT = "^(?!.*(理由|計上額)).*株式?の?数", "計上額|時価|評価額|対照表"
_PURPOSE = Text("保有の?(目的|理由)|権限等?の内容")


def _get_purpose(row: SourceRow) -> str | None:
    """Return the purpose, which can also be in a note or across the columns below the numbers."""
    if _PURPOSE.select_entries(row):
        return _PURPOSE.read_value(row) or normalize_text("".join(find_cited_notes(row, _PURPOSE)))
    cells = (entry.cell for entry in row.cells[1:] if entry.cell.colspan > 1)
    return normalize_text("".join(cell.text for cell in cells if "。" in cell.text))


class CrossShareholding(Row, frozen=True):
    """A listed holding that is kept for a purpose other than investment returns."""

    holder: Annotated[str | None, Computed(_get_holder)]
    issuer: Annotated[
        str, Text("銘柄|^区分|^会社名|^名称", parse=normalize_name, is_key=True, is_unique=True)
    ]
    holding_type: Annotated[
        Literal["specified", "deemed"],
        Choice(
            {"deemed": "^[^特]*みなし保有", "specified": "特定投資株式"},
            in_context=True,
            default="specified",
        ),
    ]
    share_count: Annotated[int | None, Number(_SHARES, unit="shares", where=is_current_value)]
    carrying_amount: Annotated[Decimal | None, Number(_AMOUNT, unit="JPY", where=is_current_value)]
    prior_share_count: Annotated[int | None, Number(_SHARES, unit="shares", where=is_prior_value)]
    prior_carrying_amount: Annotated[
        Decimal | None, Number(_AMOUNT, unit="JPY", where=is_prior_value)
    ]
    purpose: Annotated[str | None, Computed(_get_purpose, _PURPOSE)]
    is_mutual: Annotated[
        bool | None,
        Text("有無|相互保有|当[社行].*株式の?保有$", exclude="目的", parse=parse_yes_no),
    ]


CROSS_SHAREHOLDINGS = Dataset(
    "cross_shareholdings",
    CrossShareholding,
    section="株式の保有状況",
    table="保有の?目的|有無$|権限の内容|^[当前].*年度.*>株式数(>|$)",
    heading=r"\W?(特定投資|みなし保有)株式\W?$",
    merge_by=attrgetter("holder", "issuer", "holding_type"),
)
