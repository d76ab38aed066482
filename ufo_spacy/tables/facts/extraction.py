"""Extracts the facts of all tables in a report."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.document.cover import build_calendar
from ufo_spacy.filings.layout import Layout
from ufo_spacy.japanese.dates import Period
from ufo_spacy.japanese.units import CURRENCIES, Unit
from ufo_spacy.records import Fact, Report, Table
from ufo_spacy.tables.facts.builder import Resolvers, TableFactBuilder
from ufo_spacy.tables.facts.events import apply_event, apply_results_note
from ufo_spacy.tables.facts.items import assign_items
from ufo_spacy.tables.facts.label_attributes import PathAttributeCache
from ufo_spacy.tables.facts.measures import classify_shape
from ufo_spacy.tables.facts.scope import ScopeResolver
from ufo_spacy.tables.facts.secondary_values import BracketNotes
from ufo_spacy.tables.facts.table_defaults import (
    TableDefaults,
    apply_comparison,
    apply_lead_in_lines,
    get_section_defaults,
)
from ufo_spacy.tables.facts.table_lines import TableLines, collect_lines
from ufo_spacy.tables.facts.table_periods import PeriodResolver
from ufo_spacy.tables.facts.undated_values import GrantDates, UndatedValueResolver
from ufo_spacy.tables.facts.unit_notes import UnitNotes
from ufo_spacy.tables.facts.units import UnitResolver
from ufo_spacy.tables.facts.xbrl import attach_tags
from ufo_spacy.tables.notes.resolution import find_notes
from ufo_spacy.tables.structure.column_headers import ColumnHeader
from ufo_spacy.tables.structure.header_paths import ValueCell
from ufo_spacy.tables.structure.parser import ParsedTable, parse_tables

_MAX_FOOTNOTE_LENGTH = 200
# "Of the above" introduces a part of the previous table, at that table's date.
_BREAKDOWN = re.compile("上記.{0,20}のうち")
_ACCOUNTS_CHAPTER = "経理の状況"
# An amount, an asset, a liability, a profit, a cost or a provision. A count, shares, points,
# a rate, a price or a foreign currency can have another unit.
_MONEY = re.compile("額|資産|負債|[収利損]益|費用|引当金")
_NOT_MONEY = re.compile("数(?!理)|株|ポイント|率|割合|[単株]価|通貨|外貨|ドル|ユーロ|想定元本")


def extract_facts(report: Report, layout: Layout) -> Report:
    """Return `report` with its notes, and the structure and the facts of each table."""
    extractor = _FactExtractor(report, layout)
    report = replace(report, notes=find_notes(report, layout.text))
    scopes = ScopeResolver(report, layout.text)
    tables = [
        scopes.refine_scope(extractor.extract_table(parsed, scopes.assign_scope(parsed.table)))
        for parsed in parse_tables(report.tables, layout.text)
    ]
    return replace(report, tables=assign_items(tables))


class _FinalState(NamedTuple):
    """State that the next table can inherit."""

    header: ColumnHeader
    section: tuple[str, ...]
    defaults: TableDefaults
    facts: Sequence[Fact]
    end: int


class _FactExtractor:
    """Processes tables in reading order, because continued and nested tables inherit defaults."""

    def __init__(self, report: Report, layout: Layout) -> None:
        self._layout = layout
        self._paths = PathAttributeCache(build_calendar(layout))
        self._brackets = BracketNotes(layout.text)
        self._unit_notes = UnitNotes(report.paragraphs)
        self._holder_ids = {table.parent for table in report.tables if table.parent}
        self._holder_defaults: dict[str | None, TableDefaults] = {}
        self._holder_days: dict[str | None, Period | None] = {}
        self._final_states: dict[str | None, _FinalState] = {}
        self._grant_dates: GrantDates = {}

    def extract_table(self, parsed: ParsedTable, table: Table) -> Table:
        """Return `table`, which is that of `parsed` with its scope and entity, with its facts."""
        value_cells = parsed.value_cells
        if table.is_layout:
            return replace(table, facts=())
        notes = self._unit_notes
        lines = collect_lines(value_cells, self._paths)
        units = UnitResolver(
            value_cells,
            lines.columns.values(),
            table.caption or "",
            partial(self._get_context, parsed),
            notes.find_section_units(table),
            notes.find_column_note(table),
        )
        defaults = self._resolve_defaults(parsed, lines)
        grant_dates = self._grant_dates if defaults.periods.has_event_dates else None
        resolvers = Resolvers(
            units,
            PeriodResolver(table, lines, self._paths.calendar),
            UndatedValueResolver(
                value_cells, self._paths, grant_dates, self._holder_days.get(table.parent)
            ),
        )
        builder = TableFactBuilder(table, defaults, self._paths, self._brackets, resolvers)
        builder.add_trading_unit(parsed.header)
        for value_cell in value_cells:
            builder.add_cell(value_cell)
            if self._holder_ids and (cell_id := value_cell.entry.cell.cell_id) in self._holder_ids:
                self._holder_defaults[cell_id] = builder.defaults
                self._holder_days[cell_id] = resolvers.undated.find_event_day(value_cell.entry.cell)
        self._final_states[table.table_id] = _FinalState(
            parsed.header, table.section, builder.defaults, builder.facts, table.end
        )
        return attach_tags(replace(table, facts=tuple(builder.facts)), self._layout)

    def _get_context(self, parsed: ParsedTable) -> str:
        """Return the text in and around a table."""
        text = self._layout.text[parsed.table.start : parsed.table.end + _MAX_FOOTNOTE_LENGTH]
        return "".join([*parsed.lead_in_lines, *parsed.header.get_texts(), text])

    def _resolve_defaults(self, parsed: ParsedTable, lines: TableLines) -> TableDefaults:
        """Apply the lead-in lines to the defaults of an adjacent table, holder or section."""
        table, previous = parsed.table, self._final_states.get(parsed.previous_id)
        inherited = (
            previous.defaults
            if previous and parsed.is_adjacent
            else self._holder_defaults.get(table.parent)
            or self._get_section_defaults(parsed, lines)
        )
        units, periods = apply_lead_in_lines(inherited, parsed.lead_in_lines, self._paths.calendar)
        periods = apply_event(periods, table, self._layout.text, previous.end if previous else 0)
        if periods.results:
            periods = apply_results_note(periods, table, self._layout.text, self._paths.calendar)
        if lines.rows and not (periods.default or periods.time.period):
            periods = apply_comparison(
                periods, table, lines, self._layout.text, self._paths.calendar
            )
        if previous and lines.rows and not units:
            units = self._find_repeated_units(parsed, lines, previous)
        return TableDefaults(units, periods)

    def _get_section_defaults(self, parsed: ParsedTable, lines: TableLines) -> TableDefaults:
        table, numeric_text = parsed.table, None
        if lines.rows:
            numeric_text = f"{table.caption}{self._layout.text[table.start : table.end]}"
        units, periods = get_section_defaults(
            table.section, numeric_text, parsed.lead_in_lines, self._paths.calendar
        )
        previous = self._final_states.get(parsed.previous_id)
        if previous and not periods.default and _is_at_same_time(parsed, previous):
            periods = replace(periods, default=previous.defaults.periods.time.period)
        return TableDefaults(units, periods)

    def _find_repeated_units(
        self, parsed: ParsedTable, lines: TableLines, previous: _FinalState
    ) -> tuple[Unit, ...]:
        """Return the units of `previous`, if `parsed` has none but its header or only money."""
        cells, units = parsed.value_cells, previous.defaults.units
        if not units and any(column.measure.units for column in lines.columns.values()):
            return ()
        # Test the values first, because comparing the headers costs more.
        are_bare = all(map(_is_bare_integer, cells))
        if not (units or are_bare):
            return ()
        rows = parsed.header.rows
        is_inherited = rows and rows[-1][0].cell.table_id == parsed.previous_id
        is_repeated = is_inherited or parsed.header.has_same_labels(previous.header)
        if is_repeated:
            return () if self._has_own_units(cells) else units or _find_currency(previous.facts)
        is_money = are_bare and _is_unitless_money(parsed, lines)
        return _find_currency(previous.facts) if is_money else ()

    def _has_own_units(self, value_cells: Sequence[ValueCell]) -> bool:
        """Return whether the first value has a unit, or a row label has a scaled one."""
        if value_cells and value_cells[0].entry.content.values[0].unit:
            return True
        measures = (self._paths.single[row].measure for row in {c.row_labels for c in value_cells})
        return any(unit.scale > 0 for measure in measures for unit in measure.units)


def _is_at_same_time(parsed: ParsedTable, previous: _FinalState) -> bool:
    """Return whether the date line above the `previous` table covers `parsed` too."""
    if not previous.defaults.periods.time.period:
        return False
    lines = parsed.lead_in_lines
    is_sibling = previous.section == parsed.table.section and "。" not in "".join(lines[1:])
    return is_sibling or _BREAKDOWN.search(lines[-1]) is not None


def _is_unitless_money(parsed: ParsedTable, lines: TableLines) -> bool:
    """Return whether `parsed` is in the accounts, prints no unit, and has only amounts of money."""
    labels = [line for axis in lines for line in axis.values()]
    if _ACCOUNTS_CHAPTER not in parsed.table.section or any(line.measure.units for line in labels):
        return False
    text = "\n".join([parsed.table.caption or "", *(name for line in labels for name in line.path)])
    return bool(_MONEY.search(text)) and not _NOT_MONEY.search(text)


def _is_bare_integer(value_cell: ValueCell) -> bool:
    value = value_cell.entry.content.values[0]
    return value.kind != "text" and not value.unit and classify_shape(value.number) != "fraction"


def _find_currency(facts: Sequence[Fact]) -> tuple[Unit, ...]:
    """Return the scaled currency that all numbers of `facts` are in, if there is one."""
    units = {Unit(fact.unit or "", fact.scale or 0) for fact in facts if fact.kind == "number"}
    is_money = len(units) == 1 and all(unit.name in CURRENCIES and unit.scale for unit in units)
    return tuple(units) if is_money else ()
