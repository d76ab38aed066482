"""Collects the rows and the columns of a table, and the times that they imply for each other."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.time_labels import TimeExpression
from ufo_spacy.tables.facts.label_attributes import PathAttributeCache, PathAttributes
from ufo_spacy.tables.facts.period_types import PeriodType, classify_movement
from ufo_spacy.tables.facts.periods import infer_comparison_times, infer_times_between_balances
from ufo_spacy.tables.structure.header_paths import ValueCell

type _Lines = Mapping[int, PathAttributes]
"""The rows or the columns of a table, by index and in order."""


class TableLines(NamedTuple):
    """The attributes of the first value of each row and of each column. Empty without numbers."""

    rows: _Lines
    columns: _Lines


def collect_lines(value_cells: Sequence[ValueCell], paths: PathAttributeCache) -> TableLines:
    if not any(value_cell.entry.content.form.endswith("values") for value_cell in value_cells):
        return TableLines({}, {})
    rows = {c.entry.cell.row: c.row_labels for c in reversed(value_cells)}
    columns = {c.entry.col: c.column_labels for c in reversed(value_cells)}
    return TableLines(
        {index: paths.single[rows[index]] for index in sorted(rows)},
        {index: paths.single[columns[index]] for index in sorted(columns)},
    )


def analyze_lines(
    lines: _Lines, calendar: Calendar, are_rows: bool
) -> tuple[dict[int, TimeExpression], dict[int, PeriodType]]:
    """Return the times that `lines` imply for each other, and the types of their movements."""
    times = {index: line.time for index, line in lines.items()}
    undated = [index for index, time in times.items() if not (time.period or time.edge)]
    if len(undated) == len(times):
        return {}, {}
    if are_rows:
        # The filing date is the time of a remark, and does not close the rows above it.
        filing_date = calendar.filing_date
        times = {i: t for i, t in times.items() if not t.period or t.period.end != filing_date}
    inferred = infer_times_between_balances(times, has_breakdown=are_rows)
    movements = _classify_movements(lines, inferred)
    if undated and not movements:
        paths = {index: lines[index].path for index in undated}
        inferred = infer_comparison_times(times, paths, calendar.reported) | inferred
    return inferred, movements


def _classify_movements(
    lines: _Lines, inferred: Mapping[int, TimeExpression]
) -> dict[int, PeriodType]:
    """Classify `lines` if they lead from an opening balance to a closing one.

    `inferred` has the times of the lines between dated balances.
    """
    edges = {
        index: time.edge or "closing"
        for index, line in lines.items()
        if (time := line.time).edge or (time.period and not time.period.start)
    }
    is_dated = any(time.source == "range" for time in inferred.values())
    if not (edges and (is_dated or len({*edges.values()}) == 2)):
        return {}
    first, last = min(edges), max(edges)
    # In a statement of costs, the lines after the closing inventory (棚卸高) are costs too.
    is_closed = edges[last] == "closing" and "卸高" not in lines[last].name
    return {
        index: classify_movement(line.name, is_closed and index > last)
        for index, line in lines.items()
        if index > first
    }
