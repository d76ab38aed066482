"""Builds the facts of one table from its value cells and their label paths."""

import datetime
import re
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.japanese.dates import parse_short_date
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.numbers import negate_number, parse_years_and_months, scale_number
from ufo_spacy.japanese.time_labels import NO_TIME, parse_time
from ufo_spacy.japanese.values import CellContent, Value, read_cell
from ufo_spacy.records import Fact, Kind, Table
from ufo_spacy.tables.facts.label_attributes import PathAttributeCache, PathAttributes
from ufo_spacy.tables.facts.measures import AREA
from ufo_spacy.tables.facts.secondary_values import (
    BEFORE_FILING,
    BracketNotes,
    format_empty_brackets,
)
from ufo_spacy.tables.facts.stacked_values import LabelledValue, assign_labels
from ufo_spacy.tables.facts.table_defaults import TableDefaults, apply_lead_in_lines
from ufo_spacy.tables.facts.table_periods import PeriodResolver
from ufo_spacy.tables.facts.undated_values import UndatedValueResolver
from ufo_spacy.tables.facts.units import UnitResolver
from ufo_spacy.tables.structure.column_headers import ColumnHeader
from ufo_spacy.tables.structure.header_paths import ValueCell

# The statutory table of shareholders has the number of shares in one lot (単元) in its header.
_TRADING_UNIT = re.compile(r"[1１]単元の株式数\s?([\d,，]{1,9}\s?株)")
_MARKER_AND_NUMBER = re.compile(r"[(（]注[)）]\s([0-9]{1,2})")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MAX_SHORT_DATE_LENGTH = 9


class Resolvers(NamedTuple):
    """The objects that give the values of one table their units and periods."""

    units: UnitResolver
    periods: PeriodResolver
    undated: UndatedValueResolver


class TableFactBuilder:
    """Collects `facts` from a table's value cells, which must be added in reading order.

    `defaults` are those in effect at the cell that was added last.
    """

    def __init__(
        self,
        table: Table,
        defaults: TableDefaults,
        paths: PathAttributeCache,
        brackets: BracketNotes,
        resolvers: Resolvers,
    ) -> None:
        self.facts: list[Fact] = []
        self.defaults = self._initial_defaults = defaults
        self._table, self._paths, self._brackets = table, paths, brackets
        self._units, self._periods, self._undated = resolvers
        self._header: ColumnHeader | None = None
        self._named_cell: ValueCell | None = None

    def add_trading_unit(self, header: ColumnHeader) -> None:
        """Add a fact for the lot size, if `header` states it."""
        for entry in header.rows[0] if header.rows else ():
            is_in_table = entry.cell.table_id == self._table.table_id
            if is_in_table and "単元" in entry.text and (match := _TRADING_UNIT.search(entry.text)):
                value_entry = replace(entry, content=read_cell(match[1]))
                self.add_cell(ValueCell(value_entry, ("1単元の株式数",), (), header))

    def add_cell(self, value_cell: ValueCell) -> None:
        """Add a fact for each value of `value_cell`."""
        if value_cell.header is not self._header:
            self._apply_header(value_cell.header)
        values = value_cell.entry.content.values
        first = values[0]
        if first.bracket and self._named_cell and _is_beside(self._named_cell, value_cell):
            # In 2023年3月期 120百万円 | (5.0％), the name applies to both values.
            name = self._named_cell.entry.content.values[0].name or ""
            value_cell = replace(value_cell, row_labels=(*value_cell.row_labels, name))
        self._named_cell = value_cell if first.name and len(values) == 1 else None
        if first.kind == "text" and first.text.endswith("月"):
            first = _parse_years_of_service(value_cell) or first
        elif value_cell.entry.content.form == "notes":
            value_cell = self._split_marker_from_number(value_cell)
            first = value_cell.entry.content.values[0]
        if len(values) > 1 or first.bracket or first.name or value_cell.is_secondary:
            for labelled in assign_labels(value_cell, self._paths):
                value, row, column = labelled[:3]
                if labelled.is_unnamed:
                    row, column = self._name_secondary_value(labelled)
                elif value.number and len(values) == 1 and self._is_negative(value_cell, row):
                    value = replace(value, number=negate_number(value.number))
                self._add_fact(value_cell, value, row, column)
        elif first.text:
            paths = self._paths.single
            self._add_fact(
                value_cell, first, paths[value_cell.row_labels], paths[value_cell.column_labels]
            )

    def _apply_header(self, header: ColumnHeader) -> None:
        self._header = header
        calendar = self._paths.calendar
        self.defaults = apply_lead_in_lines(self._initial_defaults, header.remarks, calendar)
        self._periods.set_defaults(self.defaults.periods)

    def _split_marker_from_number(self, value_cell: ValueCell) -> ValueCell:
        """Read (注) 18 as a marker and a number if its column has a unit, and not as note 18."""
        entry = value_cell.entry
        match = _MARKER_AND_NUMBER.fullmatch(entry.text)
        if not (match and self._paths.single[value_cell.column_labels].measure.units):
            return value_cell
        value = replace(read_cell(match[1]).values[0], text=entry.text)
        content = CellContent("values", (value,), ("(注)",))
        return replace(value_cell, entry=replace(entry, content=content))

    def _name_secondary_value(
        self, labelled: LabelledValue
    ) -> tuple[PathAttributes, PathAttributes]:
        """Append the name from a note to the column path, or else a pair of empty brackets."""
        row, column, bracket = labelled.row, labelled.column, labelled.value.bracket or "("
        labels = "".join(column.path if column.measure.quantity else column.path + row.path[-1:])
        name = self._brackets.find_name(self._table, bracket, labels)
        if not name and bracket == "[" and self.defaults.periods.has_event_dates:
            name = BEFORE_FILING
        if labelled.fallback and not name:
            return labelled.fallback
        name = name or format_empty_brackets(bracket)
        # The end of the month before filing overrides the column's date.
        time = parse_time(name, self._paths.calendar) if "提出日" in name else NO_TIME
        named = replace(
            column, path=(*column.path, name), time=time if time.period else column.time
        )
        # The secondary value of an amount for 土地 (land) is its area, which has another unit.
        if "土地" in labels and "面積" not in labels:
            units = self._brackets.find_area_units(self._table)
            named = replace(named, measure=replace(AREA, units=units))
        return row, named

    def _is_negative(self, value_cell: ValueCell, row: PathAttributes) -> bool:
        """Return whether the brackets of a cell's only value are a minus sign."""
        is_alone = value_cell.entry.content.values[0].bracket == "(" and not value_cell.is_secondary
        is_secondary_row = not row.path or row.path[-1].startswith(("(", "うち"))
        return (
            is_alone
            and not is_secondary_row
            and (
                self._brackets.uses_accounting_negatives
                or self._brackets.marks_net_liabilities(self._table)
            )
        )

    def _add_fact(
        self, value_cell: ValueCell, value: Value, row: PathAttributes, column: PathAttributes
    ) -> None:
        cell, kind, number, date = value_cell.entry.cell, value.kind, value.number, value.date
        is_amount = kind == "number" or kind == "nil"
        if row.content != "amounts" or column.content != "amounts":
            kind, number, date = _apply_content(value, row, column)
            is_missing_amount = column.content == "amounts" and row.content != "words"
            is_amount = kind == "number" or (kind == "nil" and is_missing_amount)
        unit_name, scale = None, value.magnitude or None
        if is_amount and (
            unit := self._units.resolve_unit(value_cell, value, row, column, self.defaults.units)
        ):
            unit_name, scale = unit.name, scale or unit.scale
        if number is not None and scale:
            number = scale_number(number, scale)
        period = self._periods.resolve_period(cell, value, row, column, unit_name)
        start, end = period or self._undated.find_period(cell, value, column) or (None, None)
        notes = value_cell.entry.content.notes
        if row.notes or column.notes:
            notes = tuple(dict.fromkeys(column.notes + row.notes + notes))
        table = self._table
        self.facts.append(
            Fact(
                cell.cell_id,
                cell.table_id,
                table.section,
                table.caption,
                row.path,
                column.path,
                value.text,
                kind,
                number,
                date,
                unit_name,
                scale,
                start,
                end,
                notes,
                None,  # concept
                None,  # xbrl_value
                table.scope,
                None,  # item
                table.entity,
                value_cell.is_total,
            )
        )


def _apply_content(
    value: Value, row: PathAttributes, column: PathAttributes
) -> tuple[Kind, Decimal | None, datetime.date | None]:
    """Return the kind, the number and the date of `value` under a label of dates or codes."""
    kind, number, contents = value.kind, value.number, (row.content, column.content)
    is_code = "codes" in contents or ("dates" in contents and _YEAR.match(value.text))
    if kind == "number" and not value.unit and is_code:
        kind, number = "text", None
    is_short_text = kind == "text" and len(value.text) <= _MAX_SHORT_DATE_LENGTH
    if is_short_text and column.content == "dates" and (date := parse_short_date(value.text)):
        return "date", number, date
    return kind, number, value.date


def _is_beside(previous: ValueCell, value_cell: ValueCell) -> bool:
    return value_cell.is_secondary and previous.entry.cell.row == value_cell.entry.cell.row


def _parse_years_of_service(value_cell: ValueCell) -> Value | None:
    """Under 年数 (number of years), 14年6月 is a duration and not a date without its era."""
    text = value_cell.entry.text
    if not any("年数" in label for label in value_cell.row_labels + value_cell.column_labels):
        return None
    years = parse_years_and_months(normalize_for_matching(text).replace("月", "ヶ月"))
    return Value(text, "number", years[0], None, years[1]) if years else None
