"""The dataset `officer_pay`."""

import re
from collections.abc import Hashable
from decimal import Decimal
from typing import Annotated

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, FieldError, Number, Text, find_total
from ufo_spacy.datasets.source import Entry, SourceRow, SourceTable
from ufo_spacy.datasets.standard.companies import LEGAL_FORM
from ufo_spacy.datasets.standard.notes import iterate_sentences_below
from ufo_spacy.datasets.standard.titles import TITLE, parse_titles
from ufo_spacy.datasets.text import normalize_person_name, normalize_text

# Columns of what may be paid: a limit (限度, 上限) that a general meeting resolved (決議).
_LIMIT = "限度|上限|最大|決議(?!に基づく報酬)|構成比"
_COUNT_LABEL = "員数|人員|人数|対象者数|役員の?数"
_OFFICERS = "取締|監査|役員|執行|委員|社[内外長]|会長|常勤|理事"
# A category of officers and nothing else: 社外取締役, 監査役(社外監査役を除く).
_BARE_CATEGORY = r"(?:社[内外]|常勤)?(?:取締役|監査役|執行役|役員)(?:\(.*\))?"
# Kinds of pay: basic, fixed, monthly, bonus, performance-linked, stock, retirement.
_KIND = re.compile("基本|基礎|固定|定額|月[額例]|例月|賞与|業績|株式|ストック|退[職任]")
_HEADCOUNT = re.compile(r"(\d+)[名人]")  # 取締役(10名)
# A note that only states how many were paid: 支給人員は、取締役5名、監査役3名です.
_COUNT_NOTE = re.compile(
    r"(?P<subject>[^、]*(?:対象|支給)[^、]{0,8}(?:員数|人員|人数))は.*[名人]\)?(?:です|であ\w+|とな\w+)"
)
# A category alone, or a name with its title: 山田太郎(取締役), 取締役 山田太郎, 山田太郎 会長.
_TITLED_NAMES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<title>(?:社[内外]|常勤)?{TITLE}\(.*除.*\))(?P<name>)",
        rf"(?P<name>[^(]+)\((?P<title>[^()]*{TITLE}.*)\)",
        rf"(?P<title>(?:代表|社外|常勤)?{TITLE}(?:.*{TITLE})?\)?) ?(?P<name>.*)",
        rf"(?P<name>.+?) ?(?P<title>(?:代表|社外|常勤)?{TITLE}.*)",
    )
]


def _parse_category(text: str) -> str | None:
    """Return the titles in `text`, without a company's name or a title that the next repeats."""
    lines = [x for x in text.split("\n") if not (LEGAL_FORM.search(x) or "提出会社" in x)]
    titles = (parse_titles("\n".join(lines)) or parse_titles(text) or "").split(" ")
    if len(titles) > 1 and titles[0] in titles[1]:
        del titles[0]
    return re.sub(r"^\(([^()]*)\)$", r"\1", " ".join(titles)) or None


def _is_count(row: SourceRow, entry: Entry) -> bool:
    """Return whether `entry` is a number of officers, by its unit or by its label."""
    label = entry.label.rpartition(">")[2]
    is_labelled = re.search(f"({_COUNT_LABEL})[^>]*$|>対象者?$", entry.label)
    is_amount = "額" in label and entry.unit == "JPY"
    return entry.unit == "persons" or bool(entry.fact and is_labelled and not is_amount)


_PAYEE = Text("氏名|対象者$|^役員名|^名前", is_unique=True, fill_down=True)
_CATEGORY = Text(
    "^[^>]*(役員の?区分|役位|役職)|^区分",
    exclude="氏名|ごと",
    parse=_parse_category,
    is_key=True,
    fill_down=True,
)
_TOTAL = Number(
    (
        "^((連結)?(報酬等?の?>?|支給)?(総額|総?合計額?|総計|計$)|総報酬額?|報酬等の額)[^>]*$",
        "^[^>]*(総額|合計|支給額)[^>]*$",
        "^([^>]*(総額|合計)|計)>(金額|総額|支給額|報酬等?の?額)$",
        "^([^>]*>)?(合?計|(報酬等?の?|支給)(総額|合計額?))$",
        "^([^>]*(種類|内訳)[^>]*|報酬等?の?額)>総額$|^(報酬額|金額|支払額)$",
    ),
    exclude=f"種類別の[総金]額$|内訳$|うち[^>]*$|{_LIMIT}|^前",
    unit="JPY",
    is_additive=True,
    where=lambda row, entry: not _is_count(row, entry),
)
_COUNT = Number(
    ("^[^>]*$", "^([^>]*(総額|合計)|計)>", ""),
    exclude=f"区分(?!ごと)|{_LIMIT}|^前",
    where=lambda row, entry: _is_count(row, entry) and not entry.is_nil,
)


def _read_payee(row: SourceRow) -> tuple[str | None, str | None]:
    """Return the row's category and the person's name."""
    name, cells = _PAYEE.read_value(row), _CATEGORY.select_entries(row)
    # A person's further categories are those at subsidiaries.
    category = _parse_category(cells[0].cell.text) if name and cells else _CATEGORY.read_value(row)
    if not name and category and not row.cells[0].label and row.cells[0] not in cells:
        name = parse_titles(row.cells[0].cell.text)  # A column of names without a label.
    if match := name and next(filter(None, (p.fullmatch(name) for p in _TITLED_NAMES)), None):
        # A category in place of a name is the narrower one: 社外取締役 among 社外役員.
        is_narrower = (
            category == "社外役員" and match["title"].startswith("社外") and not match["name"]
        )
        category, name = match["title"] if is_narrower or not category else category, match["name"]
    if not (name or category):
        category = " ".join(reversed(row.labels)) or None
    if row.subheading and category in ("社内", "社外"):  # "Inside" and "outside".
        category = f"{row.subheading} {category}"
    return category, normalize_person_name(name or "")


def _get_category(row: SourceRow) -> str | None:
    return row.get_cached(_read_payee)[0]


def _get_name(row: SourceRow) -> str | None:
    return row.get_cached(_read_payee)[1]


def _get_amounts(row: SourceRow) -> list[Entry]:
    return [entry for entry in row.values if entry.unit == "JPY" and not _is_count(row, entry)]


def _get_total(row: SourceRow) -> Decimal | None:
    """Return the printed total: under its label, the only amount, or the sum of the others."""
    facts = [entry.fact for entry in _get_amounts(row) if entry.fact]
    paid = [fact for fact in facts if fact.kind != "nil"]
    label = "".join(paid[0].column_path) if len(paid) == 1 else ""
    is_only_kind = _KIND.search(label) and not re.search(f"{_LIMIT}|前|年度", label)
    total = paid[0] if paid and (len(facts) == 1 or is_only_kind) else None
    if sum(bool(fact.value) for fact in facts) > 2:
        total = find_total([replace(fact, is_total=False) for fact in facts])
        total = None if total and _KIND.search("".join(total.column_path[-1:])) else total
    try:
        total = _TOTAL.get_fact(row) or total
    except FieldError:
        if not total:
            raise
    return total.value if total else None


def _get_count(row: SourceRow) -> int | None:
    """Return the number of officers, or that of the first kind of pay if no other kind has more."""
    # A count that spans further than the row's other cells is that of several categories.
    others = [*_CATEGORY.select_entries(row), *_get_amounts(row)]
    height = max((entry.cell.rowspan for entry in others), default=1)
    counts = []
    for entry in (e for e in _COUNT.select_entries(row) if e.cell.rowspan <= height):
        # A count can have words around it: 延べ8 (8 in all), 5(うち退任1).
        text = normalize_text(entry.fact.text) if entry.fact else None
        if match := re.match(r"\D{0,3}(\d{1,3})(?![\d,.年])", text or ""):
            counts.append(int(match[1]))
    if counts and counts[0] == max(counts):
        return counts[0]
    match = _HEADCOUNT.search(_CATEGORY.read_value(row) or "")
    return int(match[1]) if match else _find_count_in_notes(row)


def _find_count_in_notes(row: SourceRow) -> int | None:
    """Return this year's number of paid officers, if a note gives one for the row's category."""
    if _get_name(row) or not (category := _get_category(row)):
        return None
    pattern = re.compile(
        rf"(?<![一-龥]){re.escape(category)}(?:の[^、]*は、?(?:当期|当事業年度)?)?(\d+)[名人]"
    )
    counts: set[int] = set()
    for sentence in iterate_sentences_below(row.source):
        sentence = re.sub(r"\([^()]*\d[名人][^()]*\)", "", sentence)  # "(including 1 retired)".
        note = _COUNT_NOTE.fullmatch(sentence)
        if note and not re.search(f"{_KIND.pattern}|{_LIMIT}|時点|うち|前", note["subject"]):
            counts.update(map(int, pattern.findall(sentence)))
    return counts.pop() if len(counts) == 1 else None


def _is_breakdown(row: SourceRow) -> bool:
    """Return whether another category includes `row`. An indent alone can be only layout."""
    if _get_name(row):
        return False
    if all(entry.is_bracketed for entry in _get_amounts(row)):
        return True
    category = _get_category(row) or ""
    # 社外役員 are the outside directors and auditors together.
    if category in ("社外取締役", "社外監査役") and any(
        fact.row_path[-1:] == ("社外役員",)
        for source in row.source.section.tables
        if source is row.source or _PAYEE.select_entries(row)
        for fact in source.table.facts
    ):
        return True
    is_excluded = any(re.search("社外.*除|除.*社外", label) for label in row.fact.row_path[:-1])
    return row.is_part and not (is_excluded and category.startswith("社外"))


def _is_paid(row: SourceRow) -> bool:
    """Return whether `row` has what officers were paid, as opposed to a limit or a plan."""
    name = _get_name(row)
    is_officer = name or row.is_total or re.search(_OFFICERS, _get_category(row) or "")
    if not (is_officer and _is_pay_table(row.source)):
        return False
    if not (name or row.is_total) and _has_kind(row) and row.cells[0].cell.rowspan > 1:
        return False  # One of the kinds of pay that the category's total follows.
    if not name and _is_restated(row.source):
        return False
    if any(entry.fact and entry.fact.value is not None for entry in _TOTAL.select_entries(row)):
        return True
    title = next((title for title in row.source.titles if "報酬" in title), "")
    is_titled = re.search("報酬等?の?総?額", title) and not re.search(f"{_LIMIT}|方針", title)
    is_counted = _COUNT.select_entries(row) or _get_count(row) or (name and _get_total(row))
    return bool(is_titled and is_counted and _get_amounts(row))


def _has_kind(row: SourceRow) -> bool:
    """Return whether the kinds of pay (報酬の種類) are rows instead of columns."""
    return any(re.fullmatch("報酬等?の?(種類|内訳)", e.label) and not e.fact for e in row.values)


def _is_restated(source: SourceTable) -> bool:
    """Return whether `source` repeats the categories for reference (参考) or as employees."""
    introduction = "".join(source.new_lines[-1:])
    return bool(re.search(r"^\W*ご?参考.*連結報酬|^\W*\w?\W*使用人分", introduction))


def _is_pay_table(source: SourceTable) -> bool:
    """Exclude the tables of limits and of several years, unless they have the statutory labels."""
    labels = [label for labels in source.column_labels for label in labels]
    if any("種類別" in label for label in labels):
        return True
    if "ごとの" in (source.table.caption or "") and "報酬等の総額" in labels:
        return True
    return not any(re.search(f"{_LIMIT}|(?<!当事業)年度$", label) for label in labels)


class OfficerPay(Row, frozen=True):
    """The pay of a category of officers or, where `name` is set, of one officer.

    A row with `is_breakdown` is a part of the categories above it.
    """

    category: Annotated[str | None, Computed(_get_category, _CATEGORY)]
    name: Annotated[str | None, Computed(_get_name, _PAYEE)]
    total_amount: Annotated[Decimal | None, Computed(_get_total, _TOTAL)]
    officer_count: Annotated[int | None, Computed(_get_count, _COUNT)]
    is_breakdown: Annotated[bool, Computed(_is_breakdown)]


def _get_row_key(row: OfficerPay) -> Hashable:
    """A category's total and its count can be in two tables."""
    return row.cell_ids if row.name or row.is_breakdown else row.category


OFFICER_PAY = Dataset(
    "officer_pay",
    OfficerPay,
    section="役員の?報酬",
    table=f"^[^>]*(報酬[^>]*総額|総報酬|氏名)|^(支給)?総額|{_COUNT_LABEL}",
    subject=f"{_BARE_CATEGORY}$",
    is_mandatory=True,
    overlap="社外(?!.*除)",
    where=_is_paid,
    merge_by=_get_row_key,
    keep_total=lambda row: len(row.labels) > 1 and _has_kind(row),
)
