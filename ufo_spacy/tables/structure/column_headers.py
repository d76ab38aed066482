"""The labels over a table's columns."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from ufo_spacy.document.captions import is_dateline
from ufo_spacy.japanese.labels import parse_label, split_by_unit
from ufo_spacy.japanese.terms import is_total_label
from ufo_spacy.japanese.units import Unit
from ufo_spacy.records import HeaderCell, TableHeader
from ufo_spacy.tables.structure.rows import ParsedCell, Row, are_units, has_column_labels
from ufo_spacy.tables.structure.stacked_labels import YEAR_SPECIFIC, is_mandatory_pair, split_years

type Texts = tuple[str, ...]

_MAX_ROW_COUNT = 8
_MAX_JOINED_LABEL_COUNT = 6
_MAX_COMPARED_LABEL_COUNT = 100
_PERIOD = re.compile(r"\d\s?[年日期]|年度|[前当]期")
# Labels of comparisons: 前年同期比 (year on year), 構成比 (share), 増減 (change).
_COMPARISON = re.compile(r"(?:[期年度末成分上高]\s?比|^比\s?率|増\s?減率?)\s*(?:[(（][%％][)）])?$")


class ColumnHeader:
    """Rows of labels, and the `remarks` (title, unit note, date) that apply to all columns."""

    def __init__(self, rows: list[list[ParsedCell]], remarks: Texts = ()) -> None:
        self.rows, self.remarks = rows[-_MAX_ROW_COUNT:], remarks[-_MAX_ROW_COUNT:]
        self._grid = [
            {col: entry for entry in row for col in range(entry.col, entry.stop)}
            for row in self.rows
        ]
        self._shared_units = self._find_shared_units() if rows else ()
        self._paths_by_span: dict[tuple[int, int], list[Texts]] = {}
        self.has_alternating_labels = False
        """Whether `get_paths` has returned two paths for any cell."""
        self._single_paths: dict[tuple[int, int], tuple[Texts, bool]] = {}

    def to_record(self) -> TableHeader:
        rows = (
            tuple([HeaderCell(e.cell.cell_id, e.text, e.col, e.stop - e.col) for e in row])
            for row in self.rows
        )
        return TableHeader(tuple(rows), self.remarks)

    def get_texts(self) -> list[str]:
        return [entry.text for row in self.rows for entry in row]

    def get_labels(self, entry: ParsedCell) -> list[ParsedCell]:
        """Return the label over `entry` in each row, or one that lists those it spans."""
        if entry.stop - entry.col == 1:
            return [slots[entry.col] for slots in self._grid if entry.col in slots]
        result: list[ParsedCell] = []
        for slots in self._grid:
            labels = {slots[col] for col in range(entry.col, entry.stop) if col in slots}
            covering = [e for e in labels if len(labels) == 1 or _covers_most_of(e, entry)]
            # A cell that overhangs only a part of the next label belongs to the one it starts in.
            is_overhang = len(labels) == 2 and max(e.stop for e in labels) > entry.stop
            is_overhang = is_overhang and entry.col in slots and slots[entry.col].col == entry.col
            covering = covering or ([slots[entry.col]] if is_overhang else [])
            result.extend(covering or (() if result else _join_labels(labels)))
        return result

    def get_paths(self, entry: ParsedCell) -> list[Texts]:
        """Return the column path of `entry`, or two where two labels alternate down the rows."""
        span = (entry.col, entry.stop)
        paths = self._paths_by_span.get(span)
        if paths is None:
            paths = self._paths_by_span[span] = self._build_paths(self.get_labels(entry))
            self.has_alternating_labels |= len(paths) > 1
        return paths

    def select_path(self, entry: ParsedCell, subrow_index: int) -> tuple[Texts, bool]:
        """Return the column path of `entry` in a sub-row, and whether the column is a total."""
        selection = self._single_paths.get((entry.col, entry.stop))
        if selection:
            return selection
        paths = self.get_paths(entry)
        path = paths[subrow_index % len(paths)]
        if len(paths) > 1 and len(entry.content.values) > 1:
            path = (*path[:-1], "\n".join(texts[-1] for texts in paths))
        selection = (path, _has_total_label(path))
        if len(paths) == 1:
            self._single_paths[entry.col, entry.stop] = selection
        return selection

    def expects_second_subrow(self, entry: ParsedCell) -> bool:
        """Return whether `entry` holds only one of the two values that its column must have."""
        paths = self.get_paths(entry)
        is_single = len(entry.content.values) == entry.cell.rowspan == 1
        return is_single and len(paths) == 2 and is_mandatory_pair(paths[0][-1], paths[1][-1])

    def get_shared_units(self, entry: ParsedCell) -> tuple[Unit, ...]:
        """Return the units printed over another column that may apply to `entry` too.

        Such a unit has a row to itself, or heads a total (総額) whose parts have no label in the
        first row.
        """
        if len(self.rows) < 2 or self._shared_units or entry.col in self._grid[0]:
            return self._shared_units
        total = self.rows[0][-1]
        heads_parts = total.cell.rowspan > 1 and total.stop <= entry.col and "総額" in total.text
        return parse_label(total.text).units if heads_parts else ()

    def has_same_labels(self, other: ColumnHeader) -> bool:
        """Return whether both headers have the same two or more labels, apart from their years."""
        texts, other_texts = self.get_texts(), other.get_texts()
        return 1 < len(texts) == len(other_texts) and all(
            first == second or YEAR_SPECIFIC.sub("", first) == YEAR_SPECIFIC.sub("", second)
            for first, second in zip(texts, other_texts, strict=True)
        )

    def update_rows(self, block: list[Row]) -> ColumnHeader:
        """Return this header after a further `block` of header and remark rows.

        Label rows replace as many of the last rows, or all of them if they include a corner cell.
        A row of units replaces the earlier units.
        """
        rows = [row.entries for row in block if row.kind == "header"]
        kept = [row for row in self.rows if not (rows and are_units(row))]
        if has_column_labels(block):
            kept = kept[: -len(rows)] if rows[0][0].col > 0 else []
        remarks = [entry.text for row in block if row.kind == "remark" for entry in row.entries]
        remarks += [e.text for row in rows for e in row if e.is_corner or "単位" in e.text]
        return ColumnHeader(kept + rows, (*self.remarks, *remarks))

    def remap_columns(self, pairs: Iterable[tuple[ParsedCell, ParsedCell]]) -> ColumnHeader:
        """Return this header for another table, given a (source, target) cell of each column."""
        rows: list[list[ParsedCell]] = [[] for _ in self.rows]
        for source, target in pairs:
            for row, label in zip(rows, self.get_labels(source), strict=False):
                row.append(replace(label, col=target.col, stop=target.stop))
        return ColumnHeader(list(filter(None, rows)), self.remarks)

    def _find_shared_units(self) -> tuple[Unit, ...]:
        shared: tuple[Unit, ...] = ()
        for index, row in enumerate(self.rows):
            if not are_units(row):
                continue
            units = [parse_label(label.text).units for label in row]
            if len(row) == 1:
                # A unit under a period applies to the other periods. One under a measure does not.
                above = (slots.get(row[0].col) for slots in self._grid[:index])
                if all(_PERIOD.search(label.text) for label in above if label):
                    shared = units[0]
            elif index == 0 and len(set(units)) > 1:
                shared = tuple(chain.from_iterable(dict.fromkeys(units)))
        return shared

    def _build_paths(self, labels: list[ParsedCell]) -> list[Texts]:
        texts = tuple(label.text for label in labels)
        if not texts or (len(texts) == 1 and _is_single_label(texts[0])):
            return [texts]
        period, _, rest = texts[-1].partition("\n")
        if "\n" in rest and len(split_by_unit(rest)) == 2 and is_dateline(period):
            # A period applies to both of the measures that share its cell.
            texts = (*texts[:-1], period, rest)
        if _COMPARISON.search(texts[-1][-20:]):
            return [(*texts[:-1], *self._find_compared_label(labels), texts[-1])]
        if len(years := split_years(texts[-1])) > 1:
            return [(*texts[:-1], *years[:-2], year) for year in years[-2:]]
        if len(labels) > 1 and _are_stacked_measures(labels):
            return [(*texts[:-2], text) for text in texts[-2:]]
        parts = split_by_unit(texts[-1]) if "\n" in texts[-1] else []
        if len(parts) == 2 and all(map(_is_measure, parts)):
            return [(*texts[:-1], text) for text in parts]
        return [texts]

    def _find_compared_label(self, labels: list[ParsedCell]) -> Texts:
        """Return the measure to the left of a comparison column, if the header has several."""
        if sum(map(len, self.rows)) > _MAX_COMPARED_LABEL_COUNT:
            return ()
        label, texts = labels[-1], [label.text for label in labels]
        row = next((row for row in self.rows if label in row), [])
        namesakes = (other for other in row if other.text == label.text)
        if sum([e.text for e in self.get_labels(other)] == texts for other in namesakes) < 2:
            return ()
        measures = [e for e in row if e.col < label.col and not _COMPARISON.search(e.text)]
        return tuple(parse_label(measure.text).name for measure in measures[-1:])


@lru_cache(maxsize=2**12)
def _is_single_label(text: str) -> bool:
    """Return whether `text` is neither a comparison nor several stacked labels."""
    is_stacked = len(split_years(text)) > 1 or ("\n" in text and len(split_by_unit(text)) > 1)
    return not (is_stacked or _COMPARISON.search(text[-20:]))


@lru_cache(maxsize=2**13)
def _has_total_label(texts: Texts) -> bool:
    return any(is_total_label(parse_label(text).name) for text in texts)


def _covers_most_of(label: ParsedCell, entry: ParsedCell) -> bool:
    return 2 * (min(label.stop, entry.stop) - max(label.col, entry.col)) > entry.stop - entry.col


def _join_labels(labels: set[ParsedCell]) -> list[ParsedCell]:
    """Return one label that lists a few `labels` of one kind, such as two issues of bonds.

    Their names start or end alike. Labels of different measures have no common meaning.
    """
    ordered = sorted(labels, key=attrgetter("col"))
    names = dict.fromkeys(parse_label(label.text).name for label in ordered)
    are_alike = len({name[:2] for name in names}) == 1 or len({name[-2:] for name in names}) == 1
    if not are_alike or len(names) > _MAX_JOINED_LABEL_COUNT:
        return []
    return [replace(ordered[0], text="、".join(names), stop=ordered[-1].stop)]


def _is_measure(text: str) -> bool:
    label = parse_label(text)
    return bool(label.name and label.units)


def _are_stacked_measures(labels: list[ParsedCell]) -> bool:
    """Return whether the last two `labels` name different measures in one column.

    Each has its unit, unless they are a mandatory pair. An amount over its area (面積) may have
    its unit in the label above.
    """
    *outer, upper, lower = labels
    has_outer_unit = "面積" in lower.text and any(_is_measure(label.text) for label in outer)
    has_same_span = (upper.col, upper.stop) == (lower.col, lower.stop)
    has_units = (has_outer_unit or _is_measure(upper.text)) and _is_measure(lower.text)
    return has_same_span and (has_units or is_mandatory_pair(upper.text, lower.text))
