"""Decides which text cells of a table's body are row labels, and which are values."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from ufo_spacy.japanese.dates import WHOLE_DATE
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import is_note_start
from ufo_spacy.tables.structure.column_evidence import MAX_NAME_LENGTH, ColumnEvidence, has_amount
from ufo_spacy.tables.structure.header_rules import PERSON_NAME
from ufo_spacy.tables.structure.rows import ParsedCell, Row, has_column_labels
from ufo_spacy.tables.structure.shape import TableShape

_ITEM_NUMBER = re.compile(r"\d{1,2}[.．]?")
_PROPERTY = re.compile(r"[^\n:：…]{1,16}(?:[:：]|……)[^\n:：]{1,20}")
_LIST_ITEM = re.compile("[・①-⑳].+")
# A text with a company's legal form that is no sentence.
_COMPANIES = re.compile(
    r"(?=[^。]*(?:株式会社|㈱|[(（]株[)）]|有限公司|(?i:Ltd|Inc\b)|LLC|GmbH))[^。]+"
)
# 重要な兼職, "significant concurrent posts", follows a career and has no date.
_CONCURRENT_POSTS = re.compile(r"\W?(?:[重主]要な|他の)?(?:兼職|担当\W)")
_TEXT_FORMS = ("text", "date")
_MAX_SEARCH_ROW_COUNT = 20
_MAX_EXTRA_LABEL_COUNT = 3


def mark_labels(rows: list[Row], shape: TableShape, previous_body: Sequence[Row]) -> None:
    """Set `is_label` and `is_corner` on the cells of the classified `rows`.

    A table without a header has the label columns of `previous_body`, the rows that it continues.
    """
    columns = ColumnEvidence(shape)
    body = [row for row in rows if row.kind == "body"]
    for row in rows:
        if row.kind == "body":
            columns.add_body_row(row)
        else:
            columns.add_header_row(row)
    has_header = has_column_labels(rows)
    unlabeled = {row for row in body if not row.has_values and _has_no_label(row, has_header)}
    for row in body:
        if row in unlabeled:
            continue
        first: ParsedCell | None = row.entries[0]
        if row.entries[0].content.form == "notes":
            first = next((entry for entry in row.entries if entry.content.form != "notes"), None)
        for entry in row.entries:
            if entry.content.form != "values":
                entry.is_label = columns.is_label(entry, row, entry is first and not row.spanning)
    _unmark_further_lines(body)
    if has_header and shape.last_col > 2 and any(row.spanning for row in body):
        _mark_spanning_headings(body, shape.last_col)
    if previous_body and not has_header:
        _inherit_label_columns(body, previous_body)
    mixed_rows = [row for row in body if _has_inner_text(row) or not row.entries[0].is_label]
    mixed_rows = [row for row in mixed_rows if row not in unlabeled]
    if mixed_rows:
        _mark_item_names(mixed_rows)
        _disambiguate_rows(mixed_rows, columns.period_cols, has_header)
        if not (has_header or shape.numeric_cols):
            _mark_second_keys(mixed_rows)
    _mark_inner_headings(body, min(shape.numeric_cols, default=0))
    for row in body if columns.has_wide_header else ():
        columns.mark_qualifiers(row)
    for row in mixed_rows:
        if row.has_values:
            _mark_stacked_label(row)
            columns.mark_inner_labels(row)


def _unmark_further_lines(rows: list[Row]) -> None:
    """Make a value of a lone text under a text value, such as the second line of an event."""
    values: list[ParsedCell] = []
    for above, row in pairwise(rows):
        if len(above.entries) > 1:
            values = above.entries[1:]
        entry = row.entries[0]
        if len(row.entries) == 1 and entry.is_label and entry.content.form in _TEXT_FORMS:
            upper = next((e for e in values if e.col == entry.col), entry)
            if not upper.is_label and upper.content.form in _TEXT_FORMS:
                entry.is_label = is_note_start(entry.text) or bool(
                    _CONCURRENT_POSTS.match(entry.text)
                )


def _mark_spanning_headings(rows: list[Row], last_col: int) -> None:
    """Make a label of a text that spans to `last_col`, over a row that leaves its column empty."""
    for row, below in pairwise(rows):
        if row.has_values or not below.has_values:
            continue
        entry = row.entries[-1]
        if entry.stop > last_col > entry.col + 1 and entry.content.form == "text":
            is_indented = len(below.entries) > 2 and below.entries[0].col == entry.col + 1
            entry.is_label |= is_indented and all(e.stop <= entry.col for e in below.spanning)


def _mark_item_names(rows: list[Row]) -> None:
    """Make a label of the short text after an item number, which alone names nothing."""
    for row in rows:
        if len(row.entries) > 2 and _ITEM_NUMBER.fullmatch(row.entries[0].text):
            number, name = row.entries[:2]
            is_name = name.content.form == "text" and len(name.text) <= MAX_NAME_LENGTH
            name.is_label = name.is_label or (number.is_label and is_name)


def _mark_second_keys(rows: list[Row]) -> None:
    """Make labels of the third of four columns, if its texts end like those of the first."""
    rows = [row for row in rows if len(row.entries) == 4 and not row.spanning]
    endings = {row.entries[0].text[-2:] for row in rows}
    if 2 * sum(row.entries[2].text[-2:] in endings for row in rows) > len(rows) > 1:
        for row in rows:
            for index, entry in enumerate(row.entries):
                entry.is_label = index % 2 == 0


def _mark_inner_headings(rows: list[Row], first_numeric_col: int) -> None:
    """Make a label of the last text of a row without values, if its column has only labels."""
    for entry in [row.entries[-1] for row in rows if not row.has_values]:
        if not entry.is_label and entry.stop <= first_numeric_col and entry.content.form == "text":
            value_rows = [row for row in rows[:_MAX_SEARCH_ROW_COUNT] if row.has_values]
            cells = [e for row in value_rows for e in row.entries if e.col == entry.col]
            entry.is_label = bool(cells) and all(cell.is_label for cell in cells)


def _has_no_label(row: Row, has_header: bool) -> bool:
    """Return whether each cell has its own key (影響度：大), or is an item of a list in columns."""
    patterns = (_PROPERTY,) if has_header else (_PROPERTY, _LIST_ITEM, _COMPANIES, PERSON_NAME)
    first, *others = row.entries
    for pattern in patterns if others else ():
        if pattern.fullmatch(first.text) and all(pattern.fullmatch(e.text) for e in others):
            return True
    return False


def _has_inner_text(row: Row) -> bool:
    return len(row.entries) > 2 and "text" in [entry.content.form for entry in row.entries[1:-1]]


def _inherit_label_columns(rows: list[Row], previous_rows: Sequence[Row]) -> None:
    votes: Counter[int] = Counter()
    for row in previous_rows:
        for entry in row.entries if len(row.entries) > 1 else ():
            if entry.content.form in ("text", "date"):
                votes[entry.col] += 1 if entry.is_label else -1
    for row in rows:
        for entry in row.entries[1:-1]:
            if entry.content.form in ("text", "date") and votes[entry.col]:
                entry.is_label = votes[entry.col] > 0


def _mark_stacked_label(row: Row) -> None:
    """Make a label of the text that names stacked values line by line: 普通株式⏎優先株式."""
    index = next((i for i, e in enumerate(row.entries) if e.content.form == "values"), 0)
    values = row.entries[index].content.values
    if index < 2 or len(values) < 2 or any(value.bracket for value in values):
        return
    texts = [entry for entry in row.entries[:index] if entry.content.form != "unit"]
    stacked = [entry for entry in texts if len(set(entry.text.split("\n"))) == len(values)]
    if stacked and stacked[-1] is texts[-1]:
        texts[-1].is_label = True
        # A date and its resolution on two lines are one label for all the values.
        for entry in texts[:-1]:
            if WHOLE_DATE.match(parse_label(entry.text).name):
                entry.text = entry.text.replace("\n", "")


def _disambiguate_rows(rows: list[Row], period_cols: set[int], has_header: bool) -> None:
    """Where rows share their labels, make the next text column one of labels too.

    Text under a period, in `period_cols`, stays a value.
    """
    for _ in range(_MAX_EXTRA_LABEL_COUNT):
        groups: defaultdict[tuple[int | str, ...], list[ParsedCell]] = defaultdict(list)
        long_entries = []
        for row in rows:
            entry = next((entry for entry in row.entries if not entry.is_label), None)
            if not entry or entry.content.form != "text" or entry is row.entries[-1]:
                continue
            if has_amount(entry):
                continue
            if not row.has_values and len(entry.text) > MAX_NAME_LENGTH:
                long_entries += [entry] * (has_header and "。" not in entry.text)
            else:
                entries = row.spanning + row.entries
                labels = (e.text for e in entries if e.is_label and e.col < entry.col)
                groups[entry.col, *labels].append(entry)
        cols = {group[0].col for group in groups.values() if len(group) > 1} - period_cols
        if not cols:
            return
        for entry in chain(long_entries, *groups.values()):
            entry.is_label = entry.col in cols
