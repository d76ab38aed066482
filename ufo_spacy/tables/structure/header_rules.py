"""The input and the shared parts of the rules that decide whether a row is a header row.

A rule returns true or false to decide, or null to defer to the next rule.
"""

import re
from collections.abc import Callable, Sequence

from ufo_spacy.document.captions import is_dateline
from ufo_spacy.japanese.dates import WHOLE_DATE
from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.tables.structure.rows import ParsedCell, Row
from ufo_spacy.tables.structure.shape import TableShape

# The header of a column of row labels: 区分 (kind), 項目 (item), 氏名 (name).
_STUB_HEADER = re.compile("(?:区分|項目|種類|科目|年月|名|名称)$")
_RATE_RANGE = re.compile(r"△?[\d.]+\s*[%％]?\s*[~～〜]\s*△?[\d.]+\s*[%％]|[\d.]+\s*[%％]以[上下]")
MAX_HEADER_LENGTH = 120
PERSON_NAME = re.compile(r"(?=.{4})[^\W\dA-Za-zぁ-ヶ]{1,3}\s+[^\W\dA-Za-z]{1,4}")
"""Matches a surname and a given name with a space between them."""


class HeaderCandidate:
    """A row without values, and its context.

    `header_above` is the previous row, if that is a header row. `header_texts` are the texts of
    all earlier header rows, and `previous_texts` are those of the table that this one may
    continue. `labels` are the row's cells without the one over the row labels,
    and `numeric_labels` are those of them that span a column with numbers.
    """

    def __init__(
        self,
        row: Row,
        shape: TableShape,
        header_above: Row | None,
        header_texts: set[str],
        previous_texts: set[str],
    ) -> None:
        self.row, self.shape, self.first = row, shape, row.entries[0]
        self.header_above, self.header_texts = header_above, header_texts
        self.previous_texts = previous_texts
        self.labels = [
            entry
            for entry in row.entries
            if entry.content.form != "notes"
            and (entry.col > shape.first_col or shape.spans_numbers(entry))
        ]
        self.numeric_labels = list(filter(shape.spans_numbers, self.labels))
        self.label_role_count = sum(entry.cell.role != "data" for entry in self.labels)

    @property
    def has_empty_stub(self) -> bool:
        """Whether the column of row labels is empty in this row."""
        return self.first.col > self.shape.first_col

    @property
    def lacks_row_label(self) -> bool:
        return self.has_empty_stub or is_stub_header(self.first)


type HeaderRule = Callable[[HeaderCandidate], bool | None]


def apply_rules(rules: Sequence[HeaderRule], candidate: HeaderCandidate) -> bool:
    """Return the decision of the first rule that makes one, or false."""
    for rule in rules:
        if (decision := rule(candidate)) is not None:
            return decision
    return False


def is_stub_header(entry: ParsedCell) -> bool:
    """Return whether `entry` heads a column of row labels, as 区分 (kind) does."""
    return bool(_STUB_HEADER.search(parse_label(entry.text).name))


def has_unit_or_period(entry: ParsedCell) -> bool:
    """Return whether `entry` names a unit or a period. A bare date could be a value."""
    if len(entry.text) > MAX_HEADER_LENGTH:
        return False
    label = parse_label(entry.text)
    return bool(label.units) or (is_dateline(entry.text) and not WHOLE_DATE.fullmatch(label.name))


def reject_rate_ranges(candidate: HeaderCandidate) -> bool | None:
    """Ranges and bounds of rates beside a row label are values: 0.1％～0.5％, 8％以上."""
    has_range = any(_RATE_RANGE.fullmatch(entry.text) for entry in candidate.labels)
    return False if has_range and not candidate.lacks_row_label else None
