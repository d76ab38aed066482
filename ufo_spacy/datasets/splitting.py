"""Splits a source row that holds the values of several rows."""

from msgspec.structs import replace

from ufo_spacy.datasets.fields import Number, Text, find_total
from ufo_spacy.datasets.source import Entry, SourceRow
from ufo_spacy.datasets.text import ANNOTATION, get_label_key

type _Path = tuple[str, ...]


def split_stack(row: SourceRow, specs: list[Number], texts: list[Text]) -> list[SourceRow]:
    """Split `row` if its cells stack several labels and their values, line by line.

    A row with a unique name stays whole if one of the lines totals the others.
    """
    for spec in specs:
        facts = [entry.fact for entry in spec.match_entries(row.values) if entry.fact]
        paths = list(dict.fromkeys(fact.row_path for fact in facts if fact.row_path))
        if len(paths) < 2 or len({fact.cell_id for fact in facts}) > 1:
            continue
        if select_unique_entries(row, texts) and facts[-1].is_total:
            continue
        numbers = (e.fact for s in specs for e in s.match_entries(row.values) if e.fact)
        if any(fact.value and fact.row_path not in paths for fact in numbers):
            continue  # Only this column is stacked.
        keys = [get_label_key(path[-1]) for path in paths]
        for entry in row.cells:
            if entry.cell.cell_id != facts[0].cell_id and all(
                key in get_label_key(entry.cell.text) for key in keys
            ):
                return [_take_line(row, entry, paths, path) for path in paths]
    return [row]


def _take_line(row: SourceRow, stack: Entry, paths: list[_Path], path: _Path) -> SourceRow:
    """Return the part of `row` that belongs to `path`, one of the labels stacked in `stack`."""
    cells = []
    for entry in row.cells:
        lines = entry.cell.text.split("\n")
        if entry is stack:
            lines = [path[-1]]
        elif len(lines) == len(paths):
            lines = [lines[paths.index(path)]]
        elif len(lines) == 2 * len(paths) and all(map(ANNOTATION.match, lines[1::2])):
            lines = lines[2 * paths.index(path) :][:2]
        cells.append(replace(entry, cell=replace(entry.cell, text="\n".join(lines))))
    values = [entry for entry in row.values if entry.fact and entry.fact.row_path == path]
    return replace(row, cells=cells, values=values)


def split_lines(row: SourceRow, specs: list[Number], texts: list[Text]) -> list[SourceRow]:
    """Split `row` if several of its grid rows have an additive value, and none is their total."""
    for spec in (spec for spec in specs if spec.is_additive):
        entries = [entry for entry in spec.select_entries(row) if entry.fact and entry.fact.value]
        indices = sorted({entry.cell.row for entry in entries})
        if len(indices) > 1 and not find_total([e.fact for e in entries if e.fact]):
            names = select_unique_entries(row, texts)
            others = [entry for entry in row.cells if entry not in names]
            return [
                replace(
                    row, cells=names + _select_line(others, i), values=_select_line(row.values, i)
                )
                for i in indices
            ]
    return [row]


def select_unique_entries(row: SourceRow, texts: list[Text]) -> list[Entry]:
    """Return the entries of the name that identifies `row`, if one of `texts` `is_unique`."""
    return [entry for spec in texts if spec.is_unique for entry in spec.select_entries(row)]


def _select_line(entries: list[Entry], index: int) -> list[Entry]:
    return [entry for entry in entries if 0 <= index - entry.cell.row < entry.cell.rowspan]
