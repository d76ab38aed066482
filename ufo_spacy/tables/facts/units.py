"""Resolves the units of one table's values, carrying printed units down each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from ufo_spacy.japanese.terms import BARE_TOTAL, is_per_share_label, is_total_label
from ufo_spacy.japanese.units import CURRENCIES, RATIO, Unit, to_per_share
from ufo_spacy.japanese.values import DITTO, Value
from ufo_spacy.tables.facts.label_attributes import PathAttributes
from ufo_spacy.tables.facts.measures import (
    NO_MEASURE,
    Measure,
    Shape,
    classify_shape,
    parse_measure,
)
from ufo_spacy.tables.facts.unit_notes import ColumnUnitNote, find_currency_scale
from ufo_spacy.tables.facts.unit_sources import (
    SINGLE_UNIT_QUANTITIES,
    ImpliedUnits,
    UnitAbove,
    select_unit,
)
from ufo_spacy.tables.structure.column_headers import ColumnHeader
from ufo_spacy.tables.structure.header_paths import ValueCell

# A row that is a part of the row above or additional to it: "of which", "besides".
_PART_OR_EXTRA = re.compile(r"[(\[〔](?:うち|内|外|ほか)")
# A currency code without a magnitude applies only to the value that it precedes.
_CODE_AND_NUMBER = re.compile(r"[A-Z]{3}\s[0-9,.]+$")
# 千株 or 万人 near a table rules out the implied unit of a count.
_SCALED_COUNT = re.compile("[百千万億][株人名回件社台個ポ]")
_FOREIGN_CURRENCY = re.compile("ドル|ユーロ|ポンド|人民元|US|[$＄€£]")
# After the subject of a caption: "changes in", "the breakdown of", "is as follows".
_AFTER_SUBJECT = re.compile("(?:の(?:増減|変動|推移|内訳|状況|内容)+)?(?:は.*)?$")
_CONJUNCTION = re.compile("及び|および|並びに")
_TOTAL = re.compile(BARE_TOTAL)
_YEARS = Unit("年", 0)
_YEN_PER_SHARE = to_per_share(Unit("JPY", 0))
# After this many numbers in one unit, a column's next amount continues in it.
_MIN_RUN_LENGTH = 3


class _ColumnState(Struct, gc=False):
    """The units so far in one column, for the values in one kind of bracket.

    `printed` was printed with a value, and `resolved` is that of the last number. `run_length`
    counts the numbers while all have the same unit, and is 0 afterwards. `inputs` are
    those that gave `resolved`, if the same ones would give it again.
    """

    printed: UnitAbove | None = None
    resolved: Unit | None = None
    has_numbers: bool = False
    run_length: int = 0
    inputs: tuple[Measure, PathAttributes, ColumnHeader, Shape] | None = None


class UnitResolver:
    """Resolves the units of one table's values, which must be passed from top to bottom."""

    def __init__(
        self,
        value_cells: Sequence[ValueCell],
        columns: Collection[PathAttributes],
        caption: str,
        get_context: Callable[[], str],
        section_units: tuple[Unit, ...],
        column_note: ColumnUnitNote | None,
    ) -> None:
        """`columns` are those of `value_cells`. `get_context` returns the text around them."""
        self._has_quantity_column = any(c.name == "数量" and not c.measure.units for c in columns)
        columns = [column for column in columns if column.measure.units]
        self._value_cells, self._section_units = value_cells, section_units
        self._columns, self._caption, self._get_context = columns, caption, get_context
        self._column_note = column_note
        money = {u for column in columns for u in column.measure.units if u.name in CURRENCIES}
        self._sum_units = tuple(money) if len(money) == 1 else ()
        self._states: defaultdict[tuple[int, str | None], _ColumnState] = defaultdict(_ColumnState)

    def resolve_unit(
        self,
        value_cell: ValueCell,
        value: Value,
        row: PathAttributes,
        column: PathAttributes,
        note_units: tuple[Unit, ...],
    ) -> Unit | None:
        """Return the unit of `value`. `note_units` are from the table's unit note."""
        col, printed, number = value_cell.entry.col, value.unit, value.number
        if value.has_unknown_text and not printed:
            return None
        state, shape = self._states[col, value.bracket], classify_shape(number)
        is_bare = not (printed or value.magnitude)
        inputs = (row.measure, column, value_cell.header, shape)
        if is_bare and inputs == state.inputs:  # Most values are like the one above.
            state.run_length += bool(state.run_length)
            return state.resolved
        if printed == _YEARS and "利率" in column.name:
            printed = None  # Before an interest rate, 年 is "per annum".
        above = state.printed
        if above and shape == "nil" and not (printed or column.path) and col in self._text_cols:
            above = None  # Among keys and their texts, a dash is no missing amount.
        if printed or (self._column_note and not value.unit):
            printed = self._scale_printed_unit(value, column, note_units)
            if printed == DITTO:
                above = above or self._states[col, None].printed
                printed = above.unit if above else None
            elif printed:
                _record_printed_unit(state, printed, value, row)
        if value.magnitude and not (printed or value.unit):
            # A name before a bare magnitude can be an unknown currency.
            printed, above = row.measure.currency, None if value.name else above
        table_units = note_units
        is_labelled = printed or (len(column.measure.units) == 1 and row.measure is NO_MEASURE)
        if not (is_labelled or (note_units and note_units[0].name == "JPY")):
            table_units = self._get_table_units(value_cell, column, note_units)
        # Beside a column of quantities (数量), a row's unit is not that of a column with its own.
        measure = NO_MEASURE if self._has_quantity_column and column.measure.units else row.measure
        unit = select_unit(printed, measure, column.measure, above, table_units, None, shape)
        if not unit and shape != "nil":  # Few tables need the search for implied units.
            unit = select_unit(
                printed, measure, column.measure, above, table_units, self._implied_units, shape
            )
        if unit and value.magnitude and unit.scale not in (0, value.magnitude):
            return None  # 500千 under 百万円 is an amount in another currency.
        if number is not None or printed:
            state.inputs = inputs if is_bare and unit and shape != "fraction" else None
        if number is not None:
            if (not unit or shape == "fraction") and not (printed or row.measure.units):
                primary = self._states[col, None] if value.bracket else state
                unit = _continue_row_above(unit, state, primary, value, row, column)
            is_run = not state.has_numbers or (state.run_length and unit == state.resolved)
            state.run_length = state.run_length + 1 if is_run else 0
            state.resolved, state.has_numbers = unit, True
        return unit

    @cached_property
    def _text_cols(self) -> set[int]:
        """The columns in which most values are texts or dates."""
        votes: Counter[int] = Counter()
        for entry in (value_cell.entry for value_cell in self._value_cells):
            votes[entry.col] += 1 if entry.content.form in ("text", "date") else -1
        return set(+votes)

    @cached_property
    def _fallback_units(self) -> tuple[Unit, ...]:
        return _find_total_unit(self._value_cells, self._columns) or self._section_units

    @cached_property
    def _implied_units(self) -> ImpliedUnits:
        measures, context = (column.measure for column in self._columns), self._get_context()
        subject = _AFTER_SUBJECT.sub("", self._caption)
        return ImpliedUnits(
            not _SCALED_COUNT.search(context),
            any(measure.quantity == "ratio" and RATIO in measure.units for measure in measures),
            "%" in context or "％" in context,
            not _FOREIGN_CURRENCY.search(context),
            NO_MEASURE if _CONJUNCTION.search(subject) else parse_measure(subject, None),
        )

    def _scale_printed_unit(
        self, value: Value, column: PathAttributes, note_units: tuple[Unit, ...]
    ) -> Unit | None:
        """Return the unit printed with `value`, at the scale that a note or a label gives it."""
        printed, note = value.unit, self._column_note
        if value.magnitude or printed == DITTO:
            return printed
        if note and column.name.startswith(note.name) and not column.measure.units:
            printed = note.apply_scale(printed)
        if printed and not printed.scale and printed.name in CURRENCIES:
            return Unit(printed.name, find_currency_scale(column.path, note_units))
        return printed

    def _get_table_units(
        self, value_cell: ValueCell, column: PathAttributes, note_units: tuple[Unit, ...]
    ) -> tuple[Unit, ...]:
        """Return the units for the whole table. A total has the currency of what it sums."""
        units = (
            note_units
            or value_cell.header.get_shared_units(value_cell.entry)
            or self._fallback_units
        )
        is_sum = self._sum_units and _TOTAL.match(column.name)
        return self._sum_units if is_sum and all(u.name not in CURRENCIES for u in units) else units


def _record_printed_unit(
    state: _ColumnState, unit: Unit, value: Value, row: PathAttributes
) -> None:
    above = state.printed
    if (value.name and not is_per_share_label(value.name)) or _CODE_AND_NUMBER.match(value.text):
        if not above or (above.unit != unit and unit.name in CURRENCIES):
            state.printed = UnitAbove(unit, "value")
    elif unit == RATIO and row.measure.quantity == "ratio":
        # A row of ratios does not replace a unit that was printed for the whole column.
        if not above:
            state.printed = UnitAbove(unit, "value" if state.has_numbers else "row")
    elif not above or above.unit != unit:
        # In a list of indicators, each of which has its own unit, none is carried down.
        is_indicator = unit.name not in CURRENCIES and unit.name not in SINGLE_UNIT_QUANTITIES
        is_exception = (above.extent == "value" or is_indicator) if above else state.has_numbers
        state.printed = UnitAbove(unit, "value" if is_exception else "column")


def _continue_row_above(
    unit: Unit | None,
    state: _ColumnState,
    primary: _ColumnState,
    value: Value,
    row: PathAttributes,
    column: PathAttributes,
) -> Unit | None:
    """Replace `unit` with that of the previous row, if `row` continues that row or its group.

    `primary` is the state of the column's values without brackets.
    """
    previous, quantity = state.resolved, row.measure.quantity
    is_fraction = classify_shape(value.number) == "fraction"
    if is_fraction and previous == _YEN_PER_SHARE:
        is_scaled_yen = unit and unit.name == "JPY" and unit.scale
        return previous if is_scaled_yen or not (unit or quantity) else unit
    if unit or row.measure.has_unknown_unit:
        return unit
    if previous == RATIO and quantity == "ratio":
        return RATIO
    is_amount = not is_fraction and quantity in (None, "money")
    if value.bracket:
        is_named = row.name[:1] == value.bracket or _is_named_amount(primary.resolved, column)
        is_part = _PART_OR_EXTRA.match(row.name) or (is_amount and is_named)
        return primary.resolved if primary.resolved == RATIO or is_part else None
    # A unit that is printed once, beside the heading of the first group of rows.
    if previous and previous != RATIO and is_amount and state.run_length >= _MIN_RUN_LENGTH:
        return previous if previous.name in CURRENCIES or not quantity else None
    return None


def _is_named_amount(primary: Unit | None, column: PathAttributes) -> bool:
    """Return whether a note names a bracketed value beside yen, and not as an area or a count."""
    is_yen = primary is not None and primary.name == "JPY"
    return is_yen and column.measure.quantity in (None, "money") and len(column.name) > len("()")


def _find_total_unit(
    value_cells: Sequence[ValueCell], columns: list[PathAttributes]
) -> tuple[Unit, ...]:
    """Return a currency that is printed only for totals: in their labels, or on a first value."""
    printed = [(column.path, column.measure.units[0]) for column in columns]
    first_row = takewhile(lambda c: c.entry.cell.row == value_cells[0].entry.cell.row, value_cells)
    printed += [(c.column_labels, u) for c in first_row if (u := c.entry.content.values[0].unit)]
    money = [(path, unit) for path, unit in printed if unit.name in CURRENCIES]
    are_totals = all(path and (is_total_label(path[-1]) or "総額" in path[-1]) for path, _ in money)
    units = {unit for _, unit in money}
    return tuple(units) if are_totals and len(units) == 1 else ()
