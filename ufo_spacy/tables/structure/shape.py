"""The overall shape of a table, which the row and column classifiers share."""

from collections import Counter
from typing import NamedTuple

from ufo_spacy.tables.structure.rows import ParsedCell, Row


class TableShape(NamedTuple):
    """The first filled column and the columns with numbers.

    `text_counts` counts each text by column, and is empty if the table has numbers.
    `text_row_count` counts the rows of several cells without numbers, and `is_textual` says that
    they are more than twice as many as the rows with numbers. `last_col` is the last column in
    which a cell starts. In a textual table, `last_text_length` is the median length of the texts
    that end the rows.
    """

    first_col: int
    numeric_cols: set[int]
    text_counts: dict[tuple[int, str], int]
    text_row_count: int
    is_textual: bool
    last_col: int
    last_text_length: int

    def spans_numbers(self, entry: ParsedCell) -> bool:
        """Return whether `entry` spans a column with numbers."""
        cols = self.numeric_cols
        return entry.col in cols or not cols.isdisjoint(range(entry.col + 1, entry.stop))


def measure_shape(rows: list[Row]) -> TableShape:
    numeric_cols = {
        e.col for row in rows if row.has_values for e in row.entries if e.content.form == "values"
    }
    counts = {} if numeric_cols else Counter([(e.col, e.text) for r in rows for e in r.entries])
    text_row_count = sum([len(row.entries) > 1 for row in rows if not row.has_values])
    is_textual = text_row_count > 2 * sum([row.has_values for row in rows]) + bool(numeric_cols)
    first_col = min([row.entries[0].col for row in rows])
    last_col = max([row.entries[-1].col for row in rows])
    lengths = sorted([len(row.entries[-1].text) for row in rows]) if is_textual else [0]
    length = lengths[len(lengths) // 2]
    return TableShape(first_col, numeric_cols, counts, text_row_count, is_textual, last_col, length)
