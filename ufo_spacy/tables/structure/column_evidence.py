"""Collects what the headers and the cell roles say about each column of a table."""

import re
from collections import defaultdict
from itertools import pairwise

from ufo_spacy.document.captions import is_dateline
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.units import CURRENCIES
from ufo_spacy.tables.structure.rows import ParsedCell, Row
from ufo_spacy.tables.structure.shape import TableShape

# Headers of columns that name the amount to their right: 科目 (account), 取引の内容 (transaction).
_ACCOUNT_HEADER = re.compile("(?:資産|取引)?の?(?:区分|項目|種類|科目)|取引の?内容|.*計上科目")
# The header of the name of a person, a company, a site, an instrument, an indicator (指標) or a
# counterparty (相手先), in any early column.
_NAME_HEADER = re.compile(
    r"氏名(?:\(生年月日\))?|(?:会社等?の?)?名称?(?:(?:又|また)は氏名)?|氏名(?:又|また)は名称"
    r"|(?:会社名・?|主要?な)?(?:名称|(?:事業所|店舗?|発電所|設備|物件)の?名称?)(?:その他|等)?(?:\(所在地\))?"
    "|銘柄名?|(?:.*取引の)?種類等?|(?:業績|評価|経営)指標|指標名?"
    "|(?:契約)?相手[先方]の?(?:名称|(?:会社)?名)?"
)
# An amount that was not parsed: 7,310 before an unknown currency, or yen at the end of a text.
_AMOUNT = re.compile(
    r"^\d{1,3}(?:[,，]\d{3})+\s*[(（]?[^\d\s円株個名～~超以未]|^[\d.]+\s*[(（](?:千|百万|億)"
)
_YEN_SUFFIX = re.compile(r"\d(?:千|百万)円$")
_DIGIT = re.compile(r"\d")
# The versions of a text: current (現行), before and after a change (変更前, 変更後, 変更案).
_VERSION = re.compile("現行|(?:変更|改[正定訂])[前後案]")
_MAX_NAME_COL = 4
MAX_NAME_LENGTH = 60
"""The length of the longest text that counts as a name."""


class ColumnEvidence:
    """What the headers and the cell roles say about each column.

    A column's text cells are labels or values together, by the majority of their roles.
    """

    def __init__(self, shape: TableShape) -> None:
        self.period_cols: set[int] = set()
        self._shape = shape
        self._first_numeric_col = min(shape.numeric_cols, default=0)
        self._label_votes: defaultdict[int, int] = defaultdict(int)
        self._header_cols: set[int] = set()
        self._name_cols: set[int] = set()
        self._stub_stop = 0
        # A table that compares the texts of two periods or versions has no row labels.
        self._second_version_col = 0
        self._header_by_col: dict[int, ParsedCell] = {}
        self._header_texts: defaultdict[int, list[str]] = defaultdict(list)

    @property
    def has_wide_header(self) -> bool:
        """Whether an innermost column label spans several columns."""
        return len(set(self._header_by_col.values())) < len(self._header_by_col)

    def add_header_row(self, row: Row) -> None:
        shape = self._shape
        if row.entries[0].col == shape.first_col and len(row.entries) == 2:
            is_comparison = all(_is_version(entry.text) for entry in row.entries)
            self._second_version_col = row.entries[1].col if is_comparison else 0
        for entry in row.entries:
            is_unit = entry.content.form == "unit" and entry.stop <= self._first_numeric_col
            is_stub = entry.col == shape.first_col and not shape.spans_numbers(entry)
            entry.is_label, entry.is_corner = True, is_unit or is_stub
            if row.kind == "header":
                if is_stub and len(row.entries) > 1 and not is_dateline(entry.text):
                    self._stub_stop = entry.stop
                self._header_cols.update(range(entry.col, entry.stop))
                self._header_texts[entry.col].append(entry.text)
                for col in range(entry.col, entry.stop) if entry.content.form != "unit" else ():
                    self._header_by_col[col] = entry
                if entry.col and is_dateline(entry.text):
                    self.period_cols.add(entry.col)
            name = parse_label(entry.text).name
            is_name = entry.col < _MAX_NAME_COL and _NAME_HEADER.fullmatch(name)
            if is_name or (entry.stop in shape.numeric_cols and _ACCOUNT_HEADER.fullmatch(name)):
                self._name_cols.add(entry.col)

    def add_body_row(self, row: Row) -> None:
        for entry in row.entries:
            if entry.content.form != "values":
                self._label_votes[entry.col] += -1 if entry.cell.role == "data" else 1

    def is_label(self, entry: ParsedCell, row: Row, is_first: bool) -> bool:
        form = entry.content.form
        if form in ("notes", "unit"):
            return form == "unit"
        is_compared = self._second_version_col and self._is_comparison(row)
        if is_first and row.has_values:
            return not is_compared
        # A name can include a count: 支社(14か所), "14 branches".
        is_name = form == "text" or (form == "named values" and not has_amount(entry))
        if is_name and entry.col in self._name_cols and entry is not row.entries[-1]:
            return True
        if is_compared or (not is_first and has_amount(entry)):
            return False
        if form == "text" and entry is not row.entries[-1] and self._is_under_stub_header(entry):
            return True
        has_votes = self._label_votes[entry.col] > 0
        if is_first:
            is_stub = entry.col == self._shape.first_col
            return has_votes or len(row.entries) == 1 or is_stub
        precedes_numbers = entry.stop <= self._first_numeric_col
        is_stub = precedes_numbers and entry.col not in self._header_cols
        if entry is row.entries[-1]:
            # The last column has nothing to label.
            has_votes = has_votes and entry.cell.role != "data" and entry.col < self._shape.last_col
            return form == "text" and (is_stub or has_votes)
        if row.has_values and precedes_numbers:
            return has_votes or is_stub or bool(parse_label(entry.text).units)
        return has_votes

    def _is_comparison(self, row: Row) -> bool:
        """Return whether `row` has only the texts of two versions, of which one can be a dash."""
        if len(row.entries) > 2 or not self._shape.numeric_cols:
            return len(row.entries) < 3
        # Lists side by side repeat their heading.
        first, last = row.entries[0], row.entries[-1]
        is_heading = first.text == last.text and not last.text.endswith("。")
        is_pair = not is_heading and last.col >= self._second_version_col
        return is_pair and all(e.content.values[0].kind != "number" for e in row.entries)

    def _is_under_stub_header(self, entry: ParsedCell) -> bool:
        """Return whether `entry` is a short text under the header of the row labels."""
        return entry.stop <= self._stub_stop and len(entry.text) <= MAX_NAME_LENGTH

    def mark_qualifiers(self, row: Row) -> None:
        """Mark a name or a date as the label of the next cell, if one header spans both.

        Under 株式数 (number of shares), 普通株式|1,000 is a class of shares and its number.
        """
        for entry, right in pairwise(row.entries):
            header = self._header_by_col.get(entry.col)
            if entry.is_label or right.is_label or not header or right.col >= header.stop:
                continue
            forms, name = (entry.content.form, right.content.form), parse_label(entry.text).name
            is_name = forms[0] == "text" and len(name) > 1 and not _DIGIT.search(name)
            is_short = len(entry.text) <= (MAX_NAME_LENGTH if forms[1] == "values" else 4)
            is_qualified = forms[1] == "values" or len(right.text) > 2 * len(entry.text)
            is_dated = forms == ("date", "text")
            entry.is_label = is_dated or (is_name and is_short and is_qualified)

    def mark_inner_labels(self, row: Row) -> None:
        """Mark a text between two values as the label of the second, if they have one header."""
        entries = row.entries
        for index in range(2, len(entries) - 1):
            entry, left, right = entries[index], entries[index - 1], entries[index + 1]
            if entry.content.form == "text" and left.content.form == right.content.form == "values":
                headers = self._header_texts
                is_list = headers[left.col] or not self._header_cols
                if is_list and headers[left.col] == headers[right.col] and not has_amount(entry):
                    entry.is_label = True


def _is_version(text: str) -> bool:
    return is_dateline(text) or bool(_VERSION.match(text))


def has_amount(entry: ParsedCell) -> bool:
    """Return whether the text of `entry` includes money, or a count of shares or persons."""
    unit = entry.content.values[0].unit
    has_unit = unit and (unit.name in CURRENCIES or unit.name in ("shares", "persons"))
    return bool(has_unit or _AMOUNT.match(entry.text) or _YEN_SUFFIX.search(entry.text[-4:]))
