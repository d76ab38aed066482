"""Decides how a table's cells wrap and which stay in view, and estimates the table's width."""

from ufo_spacy.records import Cell, Table
from ufo_spacy.tables.structure.parser import get_structure

# Widths are in em, the width of a full-width character. They match `viewer.css`.
_SHORT_WIDTH, _MEDIUM_WIDTH, _LONG_WIDTH = 6, 7, 12
_LONG_TEXT_WIDTH = 40
_HALF_WIDTH = 0.56
_PADDING = 1.0
_POINTS_PER_EM = 9
_MAX_INDENT = 4


def _measure_text(text: str) -> float:
    """Return the width of the longest line."""
    return max(
        len(line) - (1 - _HALF_WIDTH) * len(line.encode("ascii", "ignore"))
        for line in text.split("\n")
    )


def _compute_indents(table: Table) -> dict[str, float]:
    """Return the indent of each row's first text, relative to the others in its column."""
    first_cells = {cell.row: cell for cell in reversed(table.cells) if cell.text}.values()
    margins: dict[int, float] = {}
    for cell in first_cells:
        margins[cell.col] = min(cell.indent, margins.get(cell.col, cell.indent))
    return {
        cell.cell_id: min((cell.indent - margins[cell.col]) / _POINTS_PER_EM, _MAX_INDENT)
        for cell in first_cells
    }


class TableLayout:
    """`classes` has the CSS classes of each cell, and `indents` its indent in em."""

    def __init__(self, table: Table) -> None:
        figure_ids = {fact.cell_id for fact in table.facts if fact.kind in ("number", "nil")}
        rows = get_structure(table).rows
        # A row's first label stays in view when the table scrolls sideways.
        label_ids = {row.label_cells[0] for row in rows if row.label_cells}
        indents = _compute_indents(table).items()
        self.indents = {cell_id: indent for cell_id, indent in indents if cell_id not in figure_ids}
        self.classes: dict[str, str] = {}
        self._column_count = table.n_cols
        self._widths: dict[tuple[int, int], float] = {}
        for cell in table.cells:
            width = _measure_text(cell.text)
            if cell.cell_id in figure_ids and width <= _LONG_WIDTH:
                kind = "figure"
            elif width <= _SHORT_WIDTH:
                kind = "short"
            else:
                is_long = width > _LONG_TEXT_WIDTH
                kind, width = ("long", _LONG_WIDTH) if is_long else ("medium", _MEDIUM_WIDTH)
            self.classes[cell.cell_id] = kind + " label" * (cell.cell_id in label_ids)
            self.require_width(cell, width + self.indents.get(cell.cell_id, 0))

    def require_width(self, cell: Cell, width: float) -> None:
        key = (cell.colspan, cell.col)
        self._widths[key] = max(self._widths.get(key, 0), width + _PADDING)

    def compute_width(self) -> float:
        """Return the minimum width, distributing merged cells over their columns as CSS does."""
        columns = [0.0] * self._column_count
        for (colspan, col), width in sorted(self._widths.items()):
            columns[col] += max(width - sum(columns[col : col + colspan]), 0)
        return max(sum(columns), _PADDING)
