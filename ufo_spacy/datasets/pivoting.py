"""Makes source rows of a table's single values or of its columns."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ufo_spacy.datasets.source import Entry, SourceRow, SourceTable
from ufo_spacy.datasets.text import get_label_key, join_path


def group_by_value(source: SourceTable) -> Iterator[SourceRow]:
    """Yield a row for each fact that is a number or a dash."""
    cells = {cell.cell_id: cell for cell in source.table.cells}
    for fact in source.table.facts:
        if fact.kind in ("number", "nil") and fact.cell_id in cells:
            label = join_path(fact.column_path + fact.row_path)
            labels, column = label.split(">")[::-1], (fact.table_id, fact.column_path)
            entry = Entry(label, cells[fact.cell_id], fact)
            yield SourceRow(source, [entry], [entry], labels, column=column)


def has_subject_columns(source: SourceTable, subject: str, default: bool) -> bool:
    """Return whether the names that match `subject` head columns instead of rows."""
    row_labels = {label for fact in source.table.facts for label in fact.row_path}
    if any(re.match(subject, label) for label in row_labels):
        return False
    labels = {label.partition(">")[0] for labels in source.column_labels for label in labels}
    return default or sum(bool(re.match(subject, label)) for label in labels) > 1


def group_by_column(source: SourceTable, subject: str | None) -> Iterator[SourceRow]:
    """Yield a row for each column of a transposed table. Its header is its key.

    If `subject` matches outermost labels, the labels under them name values of the same row.
    """
    is_nested = subject and has_subject_columns(source, subject, default=False)
    cells = {cell.cell_id: cell for cell in source.table.cells}
    header_indices = {row.index: row.header_index for row in source.structure.rows}
    rows: dict[tuple[str, ...], SourceRow] = {}
    for fact in source.table.facts:
        cell = cells.get(fact.cell_id)
        if not (cell and cell.row in header_indices):
            continue
        header = source.structure.headers[header_indices[cell.row]].get_labels(cell.col)
        names = [c for c in header if get_label_key(c.text)][: 1 if is_nested else None]
        ids = tuple(c.cell_id for c in names)
        if ids not in rows:
            labels = [get_label_key(c.text) for c in reversed(names)]
            keys = [Entry("", replace(cell, cell_id=c.cell_id, text=c.text)) for c in names]
            rows[ids] = SourceRow(source, keys[-1:], [], labels)
        path = (fact.row_path or (source.table.caption or "",)) + fact.column_path[len(names) :]
        rows[ids].values.append(Entry(join_path(path), cell, fact))
        if fact.kind in ("date", "text"):
            rows[ids].cells.append(Entry(join_path(path), cell))
    yield from rows.values()
