"""Recognises total rows, and checks the other rows against them."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal

from ufo_spacy.datasets.fields import FieldError, Number, Text
from ufo_spacy.datasets.source import SourceRow, SourceTable
from ufo_spacy.datasets.text import PART_LABEL, get_label_key, normalize_text
from ufo_spacy.japanese.terms import BARE_TOTAL, is_total_label
from ufo_spacy.records import Fact

_COUNT = re.compile(r"\(?[0-9]+[名人社]\)?$")  # As in 計17名: "17 persons in all".
# "All", "average", "total or average" and "total number".
_OVERALL = re.compile(
    r"全(?:体|従業員|社員)|平均|合?計\W?(?:又は|または|及び|および)?平均\W?"
    r"|総[数員]"
)
# Words in the name of a last row that may be a total: 総額 (total amount), 全社 (all companies).
_LAST_SUM_NAME = "総額|^連結(?!子)|^(全社|(当社)?グループ(全体)?|企業集団)$"
_MIN_DETAIL_TEXT_COUNT = 3

# A number, and whether it is a total.
type Term = tuple[Fact, bool]


def mark_totals_and_parts(rows: Sequence[SourceRow], key: Text | None) -> None:
    """Set `is_total` and `is_part` on a table's `rows`. `key` is the field that names a row."""
    earlier_paths: set[tuple[str, ...]] = set()
    for index, row in enumerate(rows):
        path = fact.row_path if (fact := _get_first_number(row)) else ()
        is_nested = len(path) > 1 and path[:-1] in earlier_paths
        row.is_total = _is_total(row, key) or _is_named_sum(rows, index)
        row.is_part = is_nested or any(map(PART_LABEL.match, _get_names(row, key)))
        earlier_paths.add(path)


def is_total_name(name: str) -> bool:
    """Return whether a row's `name` marks a total, or "total or average": 合計又は平均."""
    return is_total_label(_COUNT.sub("", name)) or bool(_OVERALL.fullmatch(name))


def _is_total(row: SourceRow, key: Text | None) -> bool:
    if names := list(filter(is_total_name, _get_names(row, key))):
        # A name can end like a total (主計, "accounting"), but a total has few other words.
        return any(map(is_bare_total, names)) or _count_texts(row) < _MIN_DETAIL_TEXT_COUNT
    if row.column:
        return False
    # A total may have no label at all, in a table whose other rows have one.
    numbers = {entry.cell.cell_id for entry in row.values if entry.is_numeric}
    texts = [e.cell.text for e in row.cells if e.cell.cell_id not in numbers or not e.label]
    has_words = not row.cells or any(map(normalize_text, texts))
    return not has_words and any(other.label_cells for other in row.source.structure.rows)


def _is_named_sum(rows: Sequence[SourceRow], index: int) -> bool:
    """Return whether a row has a name that a total can have, and sums the rows above it."""
    pattern = _LAST_SUM_NAME if index == len(rows) - 1 else "総額"
    row = rows[index]
    if not index or row.column or not re.search(pattern, "".join(row.labels[:1])):
        return False
    if _count_texts(row) >= _MIN_DETAIL_TEXT_COUNT:
        return False
    facts = (_get_first_number(rows[i]) for i in range(index, -1, -1) if not rows[i].is_total)
    total = next(facts)
    return bool(total and total.value and _has_prefix_sum(filter(None, facts), total))


def _get_first_number(row: SourceRow) -> Fact | None:
    return next((entry.fact for entry in row.values if entry.is_numeric), None)


def _count_texts(row: SourceRow) -> int:
    """Return the number of columns with words that start in the row's last line of words."""
    numbers = {entry.cell.cell_id for entry in row.values if entry.is_numeric}
    cells = [
        e.cell for e in row.cells if e.cell.cell_id not in numbers and normalize_text(e.cell.text)
    ]
    line = max((cell.row for cell in cells), default=0)
    return len({cell.col for cell in cells if cell.row == line})


def is_bare_total(text: str) -> bool:
    """Return whether `text` is only "total" or "subtotal", with at most a count: 計17名."""
    return "計" in text and bool(re.fullmatch(BARE_TOTAL, _COUNT.sub("", get_label_key(text))))


def is_final_total(row: SourceRow, next_source: SourceTable) -> bool:
    """Return whether `row` ends its list. A subtotal, 小計 or 近畿地区計, may only end a page."""
    is_bare = not row.labels or (is_bare_total(row.labels[0]) and row.labels[0] != "小計")
    return row.is_total and bool(is_bare or not next_source.structure.is_continuation)


def check_column(rows: Sequence[SourceRow], spec: Number) -> Fact | None:
    """Return a total of the field `spec` that `rows` do not add up to, if all can be read."""
    columns: defaultdict[Hashable, dict[int, Term]] = defaultdict(dict)
    for row in rows:
        try:
            fact = spec.get_fact(row)
        except FieldError:
            return None  # The engine reports it with its row.
        if _has_reference(spec, row):
            return None
        if fact and not row.is_part:
            # A value that spans several rows counts once.
            columns[row.column][id(fact)] = (fact, row.is_total)
    totals = (find_unmatched_total(list(terms.values())) for terms in columns.values())
    return next(filter(None, totals), None)


def find_unmatched_total(terms: Sequence[Term]) -> Fact | None:
    """Return a total that is not the sum of a run of the terms directly before or after it.

    Each term may be rounded by one printed unit.
    """
    if all(is_total for _, is_total in terms):
        return None
    for index, (total, is_total) in enumerate(terms):
        sides = (range(index - 1, -1, -1), range(index + 1, len(terms))) if is_total else ()
        runs = ((terms[i][0] for i in side if not terms[i][1]) for side in sides)
        if is_total and not any(_has_prefix_sum(run, total) for run in runs):
            return total
    return None


def _has_prefix_sum(facts: Iterable[Fact], total: Fact) -> bool:
    remainder, tolerance = total.value or Decimal(), 0
    for fact in facts:
        remainder -= fact.value or 0
        tolerance += 10**fact.scale if fact.scale else 0
        if abs(remainder) <= tolerance:
            return True
    return False


def _get_names(row: SourceRow, key: Text | None) -> list[str]:
    # A later line of the row can be its own subtotal.
    line = next((entry.cell.row for entry in row.values if entry.is_numeric), math.inf)
    entries = row.cells[:1] + [
        e for e in (key.select_entries(row) if key else ()) if e.cell.row <= line
    ]
    return [get_label_key(entry.cell.text) for entry in entries] + row.labels


def _has_reference(spec: Number, row: SourceRow) -> bool:
    """Return whether the field's cell holds words or a note marker in place of its number."""
    numbers = {entry.cell.cell_id for entry in row.values if entry.is_numeric}
    cells = spec.match_entries(row.cells)
    return bool(cells) and not any(entry.cell.cell_id in numbers for entry in cells)
