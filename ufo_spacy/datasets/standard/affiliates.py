"""The dataset `affiliates`."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Choice, Computed, FieldError, Number, Patterns, Text
from ufo_spacy.datasets.source import Entry, SourceRow
from ufo_spacy.datasets.standard.companies import parse_first_company
from ufo_spacy.datasets.standard.currencies import CAPITAL, find_currency, read_capital
from ufo_spacy.datasets.standard.listings import declare_segments
from ufo_spacy.datasets.standard.locations import parse_location
from ufo_spacy.datasets.text import get_label_key
from ufo_spacy.japanese.numbers import scale_number
from ufo_spacy.japanese.units import RATIO

type Relation = Literal[
    "parent",
    "subsidiary",
    "non_consolidated_subsidiary",
    "associate",
    "joint_operation",
    "significant_investor",
]

# A heading that names several relations, such as 子会社及び関連会社, matches none.
_RELATIONS = {
    "significant_investor": "その他の関係会社",
    "parent": "親会社",
    "non_consolidated_subsidiary": "^(?!.*関連).*(非連結|持分法適用の?)子会社",
    "subsidiary": "^(?!.*(関連会社|持分法)).*子会社",
    "joint_operation": "^(?!.*関連).*(共同(支配)?事業|ジョイント・?オペレーション)",
    "associate": "^(?!.*(?<!非)連結子会社).*(関連会社|持分法|共同支配|ジョイント・?ベンチャー)",
}
_RELATION = "(?:子会社|関連会社|親会社|関係会社|持分法適用|共同支配)"
# The other words of a heading, unlike those of a company's name.
_WORDS = r"(?:(?!株式会社|有限|[㈱㈲(\n]|(?<!その)他|[A-Za-z]).){0,12}"
# A heading is a line above a name, in brackets or short, or a cell of its own.
# A bracket after a name is only a remark: 甲(株)(特定子会社).
_HEADING = (
    rf"\s*(?:[(\[<〔【][^)\]>〕】]*{_RELATION}[^)\]>〕】]*[)\]>〕】]"
    rf"|(?:\(\w\))?{_WORDS}{_RELATION}(?:{_WORDS}(?=\n|$)|\([^株有]{{0,10}}$))"
)
_OWN_RELATION = re.compile(
    r"(?:^|\()((?:持分法適用の?)?(?:非?連結子|関連|親|その他の関係)会社|持分法適用会社)\)?$"
)
_VOTES = "(議決権|(所有|出資|持分|持株).*(割合|比率))"
# A part of a holding, which is direct (直接) or indirect (間接).
_PART = ">.*[間直]接|^間接"
_RELATION_CHOICE = Choice(_RELATIONS, in_context=True)
_LOCATION = Text("住所|所在[地国]", parse=parse_location)
_BUSINESS = Text(
    ("事業の?内容|^主要?な(事業|業務)|業務の?内容|業種", "セグメント|事業区分"), fill_down=True
)


def _read_relation(row: SourceRow) -> Any:
    """Read the relation from a cell or a remark that is only that, or else from the headings."""
    texts = (entry.cell.text for entry in row.cells if "会社" in entry.cell.text)
    matches = (_OWN_RELATION.search(get_label_key(text)) for text in texts)
    labels = [match[1] for match in matches if match]
    return _RELATION_CHOICE.read_value(replace(row, labels=labels))


def _is_owner(row: SourceRow) -> bool:
    return _read_relation(row) in ("parent", "significant_investor")


def _is_holding(row: SourceRow, entry: Entry) -> bool:
    """Exclude dashes, and the votes of allied parties, which are in square brackets."""
    if not entry.fact:
        return True
    is_square = re.search(r"[\[［〔]", entry.fact.text)
    return entry.fact.kind != "nil" and (not is_square or _is_owner(row))


def _declare_ratio(label: Patterns, exclude: str | None = None) -> Number:
    return Number(label, exclude, where=_is_holding)


_RATIO = _declare_ratio(
    (f"{_VOTES}.*>(合計|計|所有[^>]*)$", _VOTES), exclude=f"{_PART}|^うち|>被所有"
)
# 被所有 is "being owned": the share of the filer's votes that the company holds.
_OWNER_RATIO = _declare_ratio("(^|>)(議決権の?)?被所有[^>]*$")
_PART_RATIOS = [_declare_ratio(f"{_VOTES}.*>.*{part}") for part in ("直接", "間接")]


def _read_currency(row: SourceRow) -> str | None:
    money = row.get_cached(read_capital)[1]
    return money and find_currency(money, _LOCATION.read_value(row) or "")


def _read_ratio(spec: Number, row: SourceRow) -> Decimal | None:
    """Read a percentage, whose sign some filers omit."""
    fact = spec.get_fact(row)
    if not fact or fact.value is None:
        return None
    ratio = fact.value if fact.unit else scale_number(fact.value, RATIO.scale)
    if fact.unit not in (RATIO.name, None) or not 0 <= ratio <= 1:
        raise FieldError(f"{fact.text!r} is not a percentage")
    return ratio


def _read_voting_ratio(row: SourceRow) -> Decimal | None:
    for spec in (_OWNER_RATIO, _RATIO) if _is_owner(row) else (_RATIO,):
        if (ratio := _read_ratio(spec, row)) is not None:
            return ratio
    parts = [_read_ratio(spec, row) for spec in _PART_RATIOS]
    return sum(filter(None, parts), Decimal()) or None


class Affiliate(Row, frozen=True):
    """A company of the group, or one that holds the filer.

    `voting_ratio` is the group's share of the company's votes. For a `parent` or a
    `significant_investor`, it is that company's share of the filer's votes.
    """

    name: Annotated[
        str,
        Text(
            "名称|社名|商号",
            exclude="セグメント|事業|関係内容",
            parse=parse_first_company,
            is_key=True,
            is_unique=True,
        ),
    ]
    relation: Annotated[Relation | None, Computed(_read_relation)]
    location: Annotated[str | None, _LOCATION]
    capital: Annotated[
        Decimal | None, Computed(lambda row: row.get_cached(read_capital)[0], CAPITAL)
    ]
    currency: Annotated[str | None, Computed(_read_currency)]
    business: Annotated[str | None, declare_segments(_BUSINESS)]
    voting_ratio: Annotated[Decimal | None, Computed(_read_voting_ratio, _declare_ratio(_VOTES))]


AFFILIATES = Dataset(
    "affiliates",
    Affiliate,
    section="関係会社の状況",
    table=_VOTES,
    is_mandatory=True,
    heading=_HEADING,
    skip=r"^\(?(その他|他|ほか|上記)\D{0,12}\d+社\)?$|^\(?\d+社|^その他",
    where=lambda row: len(row.cells) > 1,
)
