"""Checks each total against its parts.

The layout does not say reliably which rows a total sums. The numbers do: a set of rows is taken
as its parts if it adds up in some column, and only then is another column a mismatch.
"""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ufo_spacy.checking.findings import Finding, Status
from ufo_spacy.checking.lines import Line, Position, group_tables, nest_lines, read_lines
from ufo_spacy.linking.amounts.names import strip_period
from ufo_spacy.linking.amounts.quantities import RATIO
from ufo_spacy.records import Table
from ufo_spacy.tables.notes.resolution import get_statement_title

# Results that are not labelled as totals: a profit (利益), a cash flow, a closing balance (末残高).
_RESULT = re.compile(
    r"(?:(?:総|営業|経常|純|前|当期|事業|包括)(?:利益|損失|損益)|フロー|末残高|同等物の増減額?|\(純額\))(?:\(.*\))?$"
)
# Rows that a statement subtracts though it prints them unsigned: costs, expenses, taxes.
_DEDUCTION = re.compile(
    "原価|費用|費(?:合計)?$|損失(?:合計)?$|法人(?:所得)?税|控除|減少|期末.*棚卸高"
)
_MAX_PART_COUNT = 80
_MIN_OTHER_COLUMN_COUNT = 2
_MIN_CONFIRMING_STEP_COUNT = 30
"""A total confirms its parts only if it is this many times larger than the allowed error."""
_STATUS_ORDER: tuple[Status, ...] = ("unverified", "ok", "mismatch")


class _Sum(NamedTuple):
    """Candidate parts of a total, with signs, and the positions at which they add up."""

    parts: tuple[tuple[int, Line], ...]
    matches: frozenset[Position]
    confirmations: frozenset[Position]


def check_totals(tables: Sequence[Table]) -> list[Finding]:
    """Return one finding for each total. One that is summed both ways has the worse result."""
    findings: dict[tuple[str, str], Finding] = {}
    for group in group_tables(tables):
        is_statement = get_statement_title(group[0].section) is not None
        row_lines = read_lines(group, by_row=True)
        for lines in (row_lines, *(read_lines([table], by_row=False) for table in group)):
            for finding in _check_lines(lines, is_statement):
                key = finding.cell_ids[0], finding.text
                known = findings.setdefault(key, finding)
                findings[key] = max(known, finding, key=lambda f: _STATUS_ORDER.index(f.status))
    return list(findings.values())


def _check_lines(lines: Sequence[Line], is_statement: bool) -> Iterator[Finding]:
    """Check each total against the open lines before it, which it then replaces."""
    open_lines: list[Line] = []
    for line, children in nest_lines(lines):
        breakdown = _test_sum(line, [(1, child) for child in children])
        if len(children) > 1 and breakdown.confirmations:
            errors = _find_errors(line, [breakdown], None) if is_statement else ()
            yield from _report_total(line, [breakdown], errors)
        elif line.is_total or _RESULT.search(line.label):
            sums = _find_sums(line, open_lines)
            is_proven = sums and sums[0].confirmations and len(sums[0].parts) > 1
            if is_proven or (sums and (line.is_total or line.is_net)):
                del open_lines[len(open_lines) - len(sums[0].parts) :]
                previous = open_lines[-1] if open_lines else None
                can_mismatch = line.is_total or is_statement
                yield from _report_total(
                    line, sums, _find_errors(line, sums, previous) if can_mismatch else ()
                )
            elif line.is_total:
                while open_lines and (
                    len(line.path) < 2 or open_lines[-1].is_under_heading_of(line)
                ):
                    open_lines.pop()
                yield from _report_total(line, [], ())
        open_lines.append(line)


def _find_sums(total: Line, open_lines: Sequence[Line]) -> list[_Sum]:
    """Find the runs of last open lines that add up to `total` at some position, best first."""
    sums = []
    for count in range(1, min(len(open_lines), _MAX_PART_COUNT) + 1):
        lines = open_lines[-count:]
        labelled = (1, *(-1 if _DEDUCTION.search(line.label) else 1 for line in lines[1:]))
        subtracted = [(1, *(-1,) * (count - 1))] if count <= 3 else []
        for signs in dict.fromkeys([(1,) * count, labelled, *subtracted]):
            if (candidate := _test_sum(total, list(zip(signs, lines, strict=True)))).matches:
                sums.append(candidate)

    def get_rank(candidate: _Sum) -> tuple[int, int]:
        # Of equal runs, the longest under the total's heading is best, and else the shortest.
        count = len(candidate.parts)
        is_inside = candidate.parts[0][1].is_under_heading_of(total)
        return len(candidate.matches), count if is_inside else -count

    return sorted(sums, key=get_rank, reverse=True)


def _test_sum(total: Line, parts: Sequence[tuple[int, Line]]) -> _Sum:
    matches, confirmations = set(), set()
    for position, stated in total.values.items():
        terms = [
            sign * value.number
            for sign, line in parts
            if (value := line.values.get(position)) and value.fact.kind == "number"
        ]
        if not terms or stated.fact.kind != "number":
            continue
        # Each truncated part can lack almost one step, and each rounded one half a step.
        excess = round((stated.number - sum(terms)) / stated.step)
        low = max(sum(term <= 0 for term in terms), (len(terms) + 1) // 2)
        high = max(sum(term >= 0 for term in terms), (len(terms) + 1) // 2)
        # Some filers compute a net of two totals from unrounded parts, which adds their errors.
        slack = sum(line.is_total for _, line in parts)
        if -low - slack <= excess <= high + slack:
            matches.add(position)
            if abs(stated.number) >= _MIN_CONFIRMING_STEP_COUNT * len(terms) * stated.step:
                confirmations.add(position)
    return _Sum(tuple(parts), frozenset(matches), frozenset(confirmations))


def _get_measure(position: Position) -> Hashable:
    return tuple(map(strip_period, position.path)), position.unit, position.occurrence


def _find_errors(total: Line, sums: Sequence[_Sum], previous: Line | None) -> list[Position]:
    """Find the positions where the best of `sums` must add up but no sum does.

    `previous` is the line before its parts, which can be a part that is empty elsewhere.
    """
    best = sums[0]
    parts = [line for _, line in best.parts]
    is_delimited = all(line.is_under_heading_of(total) for line in parts) and not (
        previous and previous.is_under_heading_of(total)
    )
    failures = [p for p, value in total.values.items() if value.number and p not in best.matches]
    errors = []
    for position in failures:
        if position.unit == RATIO or "/" in (position.unit or "") or position.occurrence > 1:
            continue
        if any(position in other.matches for other in sums):
            continue
        confirmations = [other for other in best.confirmations if other.unit == position.unit]
        other_years = [p for p in confirmations if _get_measure(p) == _get_measure(position)]
        is_outlier = (
            len(confirmations) >= _MIN_OTHER_COLUMN_COUNT
            and len(failures) == 1
            and all(position in line.values for line in parts)
        )
        # The confirming positions must show, for each line, whether it is a part.
        unproven = [
            line
            for line in ([] if is_delimited else [*parts, *filter(None, [previous])])
            if line.has_number([position]) and not line.has_number(confirmations)
        ]
        is_trivial = len(parts) == 1 and not is_delimited
        has_terms = any(line.has_number([position]) for line in parts)
        if (other_years or is_outlier) and has_terms and not (unproven or is_trivial):
            errors.append(position)
    return errors


def _report_total(
    total: Line, sums: Sequence[_Sum], errors: Collection[Position]
) -> Iterator[Finding]:
    for position, (_, _, fact, cell) in total.values.items():
        matching = next((candidate for candidate in sums if position in candidate.matches), None)
        status: Status = "ok" if matching else "mismatch" if position in errors else "unverified"
        if fact.value is None or (status == "unverified" and not total.is_total):
            continue
        terms = [
            (sign, value.fact)
            for sign, line in (() if status == "unverified" else (matching or sums[0]).parts)
            if (value := line.values.get(position)) and value.fact.value is not None
        ]
        expected = sum((sign * (part.value or Decimal()) for sign, part in terms), Decimal())
        yield Finding(
            kind="total",
            status=status,
            text=fact.text,
            sentence=" / ".join((*fact.row_path, *fact.column_path)),
            stated=fact.value,
            expected=expected if terms else None,
            cell_ids=tuple(dict.fromkeys([fact.cell_id, *(part.cell_id for _, part in terms)])),
            unit=fact.unit,
            start=cell.start,
            end=cell.end,
            section=fact.section,
        )
