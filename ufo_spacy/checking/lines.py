"""Reads the numbers of a table as lines: its rows, or its columns."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ufo_spacy.japanese.terms import is_total_label
from ufo_spacy.linking.amounts.quantities import get_step
from ufo_spacy.records import Cell, Fact, Table
from ufo_spacy.tables.notes.resolution import get_statement_title

# Lines that no total includes: うち or 内 (of which), and 面積, the area beside a land value.
_NO_PART = re.compile(r"\(?(?:うち|内[、 ,)]|内訳|面積)")


class Position(NamedTuple):
    """A column within a row, or a row within a column."""

    path: tuple[str, ...]
    unit: str | None
    occurrence: int


class Value(NamedTuple):
    number: float
    step: float
    fact: Fact
    cell: Cell


@dataclass(slots=True, eq=False)
class Line:
    """The numbers of one row, or of one column."""

    path: tuple[str, ...]
    values: dict[Position, Value] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def is_total(self) -> bool:
        return is_total_label(self.label)

    @property
    def is_net(self) -> bool:
        """Whether the line is a net book value, 建物(純額), which can follow its gross value."""
        return self.label.endswith("(純額)")

    def has_number(self, positions: Iterable[Position]) -> bool:
        """Test whether the line is non-zero at any of `positions`."""
        return any((value := self.values.get(p)) and value.number for p in positions)

    def is_under_heading_of(self, total: Line) -> bool:
        heading = total.path[:-1]
        return bool(heading) and self.path[: len(heading)] == heading


def group_tables(tables: Sequence[Table]) -> list[list[Table]]:
    """Group each table with its continuations, and with the other parts of its statement."""
    groups: list[list[Table]] = []
    for table in filter(lambda table: table.facts, tables):
        is_continuation = table.structure and table.structure.is_continuation
        if (
            groups
            and groups[-1][-1].section == table.section
            and (is_continuation or get_statement_title(table.section))
        ):
            groups[-1].append(table)
        else:
            groups.append([table])
    return groups


def read_lines(tables: Iterable[Table], by_row: bool) -> list[Line]:
    """Return the rows or the columns of `tables`, in order."""
    lines: dict[tuple[int, int, tuple[str, ...]], Line] = {}
    for table_index, table in enumerate(tables):
        cells = {cell.cell_id: cell for cell in table.cells}
        occurrences: Counter[Hashable] = Counter()
        for fact in table.facts:
            if fact.kind not in ("number", "nil") or not (cell := cells.get(fact.cell_id)):
                continue
            paths = fact.row_path, fact.column_path
            path, other_path = paths if by_row else reversed(paths)
            key = table_index, cell.row if by_row else cell.col, path
            occurrences[key, other_path, fact.unit] += 1
            position = Position(other_path, fact.unit, occurrences[key, other_path, fact.unit])
            value = Value(float(fact.value or 0), get_step(fact), fact, cell)
            lines.setdefault(key, Line(path)).values[position] = value
    keys = lines if by_row else sorted(lines, key=lambda key: key[1])
    return [lines[key] for key in keys]


def nest_lines(lines: Sequence[Line]) -> list[tuple[Line, list[Line]]]:
    """Pair each line with the lines directly below it that break it down."""
    nested: list[tuple[Line, list[Line]]] = []
    for line in lines:
        parent, children = nested[-1] if nested else (None, [])
        if parent and parent.path and line.path[:-1][: len(parent.path)] == parent.path:
            if line.is_total or line.is_net:
                # A total below a line with a value closes a list that includes that line.
                nested += [(child, []) for child in (*children, line)]
                children.clear()
            elif len(line.path) == len(parent.path) + 1:
                children.append(line)
        elif not _NO_PART.match(line.label):
            nested.append((line, []))
    return nested
