"""Places a label that follows a value in its row, as in lists side by side."""

import re
from itertools import takewhile
from operator import attrgetter

from ufo_spacy.tables.structure.column_headers import ColumnHeader, Texts
from ufo_spacy.tables.structure.rows import ParsedCell

# 前期比, "against the previous year", qualifies the value before it.
_COMPARISON = re.compile(r"\W?対?前.{1,8}比")


def find_scope_stop(header: ColumnHeader, entries: list[ParsedCell]) -> int:
    """Return the end of the header over a label and the value after it, or 0 if none is."""
    label, *following = entries
    stops = (above.stop for above in header.get_labels(label)[-1:])
    values = [entry for entry in following if not entry.is_label]
    is_unit = label.content.form == "unit"
    return next((stop for stop in stops if values and values[0].col < stop and not is_unit), 0)


def _shares_header_with_values(header: ColumnHeader, label: ParsedCell) -> bool:
    return any(above.stop > label.stop for above in header.get_labels(label)[-1:])


def find_prefix(
    header: ColumnHeader,
    entries: list[ParsedCell],
    prefixes: list[tuple[ParsedCell, Texts]],
    row_labels: Texts,
    column_labels: Texts,
) -> Texts:
    """Return the path before the first of `entries`, a label that follows a value in its row.

    The label replaces an earlier label with the same header. In side-by-side lists, the labels
    of the right list replace as many of the left one. Any other label extends the path.
    `prefixes` are the row's earlier labels, each with the path that precedes it. `row_labels` and
    `column_labels` are those of the value before the label.
    """
    label, get_labels = entries[0], header.get_labels
    if label.content.form == "unit":
        return row_labels
    headers = get_labels(label)
    if not headers and _COMPARISON.match(label.text):
        return row_labels
    if all(_shares_header_with_values(header, e) for e in (label, prefixes[0][0])):
        return ()
    for other, prefix in prefixes if headers else ():
        if [entry.text for entry in get_labels(other)[-1:]] == [headers[-1].text]:
            return prefix
    label_count = len(list(takewhile(attrgetter("is_label"), entries)))
    next_paths = [header.get_paths(e)[0] for e in entries[label_count : label_count + 1]]
    if headers and next_paths != [column_labels]:
        return row_labels
    replaced = [prefix for other, prefix in prefixes if other.content.form != "unit"]
    return replaced[-label_count] if label_count <= len(replaced) else ()
