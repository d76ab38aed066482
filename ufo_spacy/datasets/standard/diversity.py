"""The dataset `diversity`. Companies, indicators and classes of workers can each run either way."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from operator import attrgetter
from typing import Annotated

from msgspec.structs import replace

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Computed, Number, Text
from ufo_spacy.datasets.source import Entry, SourceRow, SourceTable
from ufo_spacy.datasets.standard.companies import (
    FILER,
    LEGAL_FORM,
    find_company_in_context,
    find_titled_company,
    get_company_key,
    is_about_filer,
    parse_company,
)
from ufo_spacy.datasets.standard.periods import is_latest_period
from ufo_spacy.datasets.text import get_label_key, normalize_text
from ufo_spacy.document.grid import get_spanned_rows
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import is_period_label, is_total_label
from ufo_spacy.records import Cell, Fact

# The labels of the indicators: women among managers, parental leave, and wages.
_INDICATORS = {
    "managers": re.compile("(?:管理[職的]|課長).*女性|女性.*管理"),
    "leave": re.compile("育児休|育休"),
    "pay": re.compile("賃金|給与の?(?:差異|格差)"),
}
# Classes of workers: regular (正規), part-time (パート) or fixed-term (有期), and single jobs.
_REGULAR = "(?<!非)(正規|正社員|無期)(?![^>]*以外)"
_NON_REGULAR = "(非正規|以外|パート(?!ナ)|有期|臨時|契約|嘱託|アルバイト)"
_CLASS = f"({_REGULAR}|{_NON_REGULAR})"
_ALL = "((全|すべて|総)[^>]*|合?計)"
_JOB = r"職\W?($|>)|コース|限定"
_WORKERS = re.compile(f"{_CLASS}|{_JOB}|労働者|従業員|社員|^[男女]性|^全[体て]")
# Several companies: "consolidated", "subsidiaries", "the group", "3 companies".
_GROUP = re.compile(r"連結(?!会計)|子会社|^(?:当社)?グループ|グループ全体|\d(?:事業会)?社")
# A label under 育児休業 (parental leave) that names one of the two statutory ways to count it.
_METHOD = re.compile("^(?!.*(?:[男女]性|日数|者数|人数))(?:育児休業等|.*第[0-9]号)")
_FILER = re.compile(rf"(?:.*\()?(?:{FILER.pattern})\)?")
_NAME_LABEL = re.compile("^[^>率]*(?:名称|会社|社名)[^>率]*$")
# A column that names the class of workers (雇用管理区分) of the rate beside it.
_CLASS_LABEL = re.compile("(?:^|>)(?:雇用管理区分|雇用区分|雇用形態)$|>(?:区分|職種)$")
_RATE = re.compile(r"[0-9](?:\.[0-9]|%)")
_COMPANY = Text("^company$", parse=parse_company, is_key=True)


def _group_by_company(source: SourceTable) -> list[SourceRow]:
    """Return a row for each company. A value's label is its indicator, and then its qualifiers."""
    rows: dict[str | None, SourceRow] = {}
    cells = {get_label_key(cell.text): cell for cell in source.table.cells}
    corner = [label for labels in source.column_labels[:1] for label in labels[:1]]
    companies = _find_company_columns(source)
    for cell, fact, row_labels in _iterate_values(source):
        if fact.unit not in (None, "ratio") or _is_unknown_class(cell, fact):
            continue
        column_labels = [normalize_for_matching(label) for label in fact.column_path]
        if any("目標" in label for label in row_labels + column_labels):  # A target.
            continue
        names = [x for x in column_labels if x in companies] + [*filter(LEGAL_FORM.search, corner)]
        name = _find_company_label(row_labels) or next(iter(names), None)
        # A heading over a named company, such as 連結子会社, does not qualify its values.
        qualifiers = column_labels + [label for label in row_labels if _is_measure(label)]
        labels = [q for q in dict.fromkeys(qualifiers) if q != name and not is_period_label(q)]
        indicator = _find_indicator(source, labels)
        if not indicator or _is_group(name, labels) or not is_latest_period(source, fact):
            continue
        keys = [Entry("company", cells.get(name, replace(cell, text=name)))] if name else []
        row = rows.setdefault(name, SourceRow(source, keys, [], []))
        # Some filers count parental leave in both statutory ways. The first printed rate is read.
        labels[1:] = [x for x in labels[1:] if indicator != "leave" or not _METHOD.match(x)]
        entry = Entry(">".join([indicator, *labels]), cell, fact)
        rates = (e for e in row.values if e.label == entry.label and e.is_numeric and not e.is_nil)
        if indicator != "leave" or not any(rates):
            row.values.append(entry)
    return list(rows.values())


def _find_company_columns(source: SourceTable) -> set[str]:
    """Return the column labels that name companies: each beside one that is recognisable."""
    paths = {tuple(map(normalize_for_matching, fact.column_path)) for fact in source.table.facts}
    depths = {
        depth
        for path in paths
        for depth, label in enumerate(path)
        if LEGAL_FORM.search(label) or _FILER.fullmatch(label)
    }
    labels = {label for path in paths for depth, label in enumerate(path) if depth in depths}
    return {label for label in labels if LEGAL_FORM.search(label) or _can_be_company(label)}


def _iterate_values(source: SourceTable) -> Iterator[tuple[Cell, Fact, list[str]]]:
    """Yield each value, with its row path and any other words that qualify it, outermost first.

    Those stand in the column of names, or beside or above the value in its own column.
    """
    facts: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in source.table.facts:
        facts[fact.cell_id].append(fact)
    body_rows = {row.index: row for row in source.structure.rows if row.kind == "body"}
    grid_rows: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in source.table.cells:
        for index in get_spanned_rows(cell):
            grid_rows[index].append(cell)
    words: list[Cell] = []
    for cell in source.table.cells:
        if cell.row not in body_rows:
            continue
        words = [word for word in words if word.row + word.rowspan >= cell.row]
        labels = source.column_labels[body_rows[cell.row].header_index]
        # A cell with rates that cannot be parsed is a value too, so that it gives a warning.
        is_number = _RATE.search(normalize_text(cell.text) or "") or any(
            fact.kind in ("number", "nil") for fact in facts[cell.cell_id]
        )
        cell_facts = facts[cell.cell_id] if is_number or not normalize_text(cell.text) else []
        classes = _find_classes(cell, grid_rows[cell.row], labels, len(cell_facts))
        for fact, names in zip(cell_facts, classes, strict=True):
            if not all(map(_is_measure, names)):
                continue
            neighbors = [
                get_label_key(word.text)
                for word in words
                if (labels[word.col] == labels[cell.col] and _WORKERS.search(word.text))
                or (word.row + word.rowspan > cell.row and _NAME_LABEL.search(labels[word.col]))
            ]
            # A cell with a class on each line is a neighbor too, with its lines joined.
            neighbors = [x for x in neighbors if not any(name in x for name in names)]
            yield cell, fact, [*map(normalize_for_matching, fact.row_path), *neighbors, *names]
        if is_number:
            words = [w for w in words if labels[w.col] != labels[cell.col] or w.rowspan > 1]
        elif get_label_key(cell.text):
            words.append(cell)


def _find_classes(
    cell: Cell, row_cells: list[Cell], labels: list[str], value_count: int
) -> list[list[str]]:
    """Return, for each value in `cell`, its classes of workers from columns that name them.

    Such a column applies to the values under the same indicator, or else to the next column.
    """
    classes: list[list[str]] = [[] for _ in range(value_count)]
    for other in row_cells if value_count else ():
        # The label can span the rates too.
        is_word = re.match(r"[^\W\d]", normalize_text(other.text) or "")
        if not (is_word and _CLASS_LABEL.search(labels[other.col])):
            continue
        parent = labels[other.col].rpartition(">")[0]
        is_next = other.col + other.colspan == cell.col
        if f"{labels[cell.col]}>".startswith(f"{parent}>") if parent else is_next:
            lines = other.text.split("\n")
            texts = lines if len(lines) == value_count else [other.text] * value_count
            for names, text in zip(classes, texts, strict=True):
                names.append(get_label_key(text))
    return classes


def _find_company_label(row_labels: list[str]) -> str | None:
    """Return the innermost label that names a company, or a group of them."""
    tests = (LEGAL_FORM.search, _can_be_company)
    return next((label for test in tests for label in reversed(row_labels) if test(label)), None)


def _can_be_company(label: str) -> bool:
    return not (_is_measure(label) or is_period_label(label))


def _is_measure(label: str) -> bool:
    return bool(_WORKERS.search(label) or _match_indicators(label))


def _is_unknown_class(cell: Cell, fact: Fact) -> bool:
    """Return whether `cell` names `fact` as the rate of unrecognised workers: 乗務員:50.0."""
    name = normalize_for_matching(fact.row_path[-1]) if fact.row_path else ""
    is_named = name and f"{name}:" in normalize_for_matching(cell.text)
    return bool(is_named) and not (
        _is_measure(name) or is_period_label(name) or LEGAL_FORM.search(name)
    )


def _is_group(name: str | None, labels: list[str]) -> bool:
    if not name:
        return any(map(_GROUP.search, labels))
    return is_total_label(name) or bool(_GROUP.search(name) and not LEGAL_FORM.search(name))


def _match_indicators(text: str) -> list[str]:
    return [name for name, pattern in _INDICATORS.items() if pattern.search(text)]


def _find_indicator(source: SourceTable, labels: list[str]) -> str | None:
    """Return the indicator that `labels` name or, if they name no measure, the table's title."""
    matches = next(filter(None, map(_match_indicators, [*labels, ">".join(labels)])), [])
    if not matches and all(
        re.fullmatch(r"比率|割合|実績|[\w・]*労働者", label) for label in labels
    ):
        matches = next(filter(None, map(_match_indicators, source.titles)), [])
    return matches[0] if len(matches) == 1 else None


def _get_company(row: SourceRow) -> str | None:
    if not (name := _COMPANY.read_value(row)):
        return find_company_in_context(row) or find_titled_company(row) or None
    # A filer that omits the legal forms omits its own too.
    is_short = get_company_key(name) == get_company_key(row.filer or "")
    is_filer = _FILER.fullmatch(name) or (is_short and not LEGAL_FORM.search(name))
    return row.filer if is_filer else name


def _is_single_company(row: SourceRow) -> bool:
    """Exclude a table without names whose title or introduction is about several companies."""
    if row.cells:
        return True
    sentence, *titles = row.source.introduction or [""]
    is_titled = any(FILER.search(title) or LEGAL_FORM.search(title) for title in titles)
    if re.search("連結(?!会計)|子会社|グループ", sentence) and not is_titled:
        return bool(row.source.table.entity)
    return is_about_filer(row) or bool(_get_company(row))


def _declare_ratio(*labels: str, exclude: str = _JOB) -> Number:
    return Number(labels, exclude=exclude, unit="ratio")


_NOT_MALE_RATE = f"日数|人数|者数|期間|^[^男]*女性|>女性|{_JOB}"


class Diversity(Row, frozen=True):
    """The statutory indicators of a company. A pay gap is women's pay as a fraction of men's."""

    company: Annotated[str | None, Computed(_get_company, _COMPANY)]
    female_manager_ratio: Annotated[
        Decimal | None, _declare_ratio("^managers>[^>]*$", "^managers", exclude="人数$|者数$|本社")
    ]
    male_parental_leave_ratio: Annotated[
        Decimal | None,
        _declare_ratio(
            "^leave.*>(全|法定|合?計$)",
            "^leave(>[^>]*)?$",
            "^leave",
            exclude=f"{_NOT_MALE_RATE}|>.*>.*{_CLASS}",
        ),
    ]
    pay_gap_all: Annotated[
        Decimal | None, _declare_ratio(f"^pay(?!>.*>.*{_CLASS}.*>).*>{_ALL}$", "^pay(>[^>]*)?$")
    ]
    pay_gap_regular: Annotated[
        Decimal | None,
        _declare_ratio(
            f"^pay.*>[^>]*{_REGULAR}[^>]*(>{_ALL})?$", "^pay.*>(うち)?(社員|従業員|職員)$"
        ),
    ]
    pay_gap_non_regular: Annotated[
        Decimal | None, _declare_ratio(f"^pay.*>[^>]*{_NON_REGULAR}[^>]*(>{_ALL})?$")
    ]
    regular_male_parental_leave_ratio: Annotated[
        Decimal | None, _declare_ratio(f"^leave>.*>.*{_REGULAR}", exclude=_NOT_MALE_RATE)
    ]
    non_regular_male_parental_leave_ratio: Annotated[
        Decimal | None, _declare_ratio(f"^leave>.*>.*{_NON_REGULAR}", exclude=_NOT_MALE_RATE)
    ]


DIVERSITY = Dataset(
    "diversity",
    Diversity,
    section="従業員の状況",
    group=_group_by_company,
    where=_is_single_company,
    merge_by=lambda row: get_company_key(row.company or ""),
    unique_by=attrgetter("company"),
)
