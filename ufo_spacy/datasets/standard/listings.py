"""Separates the items that a cell lists line by line, as opposed to text that only wraps."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from ufo_spacy.datasets.fields import Computed, Text
from ufo_spacy.datasets.source import Entry, SourceRow, SourceSection
from ufo_spacy.datasets.standard.segments import find_segment_names
from ufo_spacy.datasets.text import normalize_name, normalize_text
from ufo_spacy.japanese.terms import split_notes

# A segment's name ends in 事業 (business) or 部門 (division). 他 is "and others".
_SEGMENT_ENDING = "(?:事業部門|事業|部門|業務|セグメント|業)"
_SEGMENT_SUFFIX = re.compile(rf"の?{_SEGMENT_ENDING}?(?:(?<!その)他|等)?(?:\([^()]*\))?$")
_SEGMENT_NAME = re.compile(
    rf"(?![ぁ-ゖ・、(]|及び|並びに|事業$|事業部門)[^()]{{2,}}{_SEGMENT_ENDING}[他等]?(?:\([^()]*\))?"
)
# A line of business in words: 灯器の製造・販売 is "making and selling lamps".
_ACTIVITY = re.compile(
    "(?![ぁ-ゖ・、(]|及び|並びに)[^、]{2,}の[^の]*(?:販売|製造|開発|運営|管理|賃貸)"
)
# What belongs to no segment: "other", "corporate", "head office".
_RESIDUAL_SEGMENTS = frozenset({"その他", "全社", "全社共通", "本社", "本社管理"})
_MAX_LINE_COUNT = 30


def join_items(
    text: str,
    is_boundary: Callable[[str, str], object],
    normalize: Callable[[str], str | None] = normalize_text,
) -> str | None:
    """Apply `normalize` to each item in `text`, and separate the items by spaces.

    `is_boundary` gets the item so far, and the text after the line break.
    """
    lines = text.split("\n")
    if not 1 < len(lines) <= _MAX_LINE_COUNT:
        return normalize(text)
    items, start = [], 0
    for index in range(1, len(lines)):
        item = normalize("\n".join(lines[start:index]))
        if item and is_boundary(item, "\n".join(lines[index:])):
            items.append(item)
            start = index
    return " ".join(filter(None, [*items, normalize("\n".join(lines[start:]))])) or None


def get_column_texts(entries: Sequence[Entry]) -> list[str]:
    """Return the half-width text of each column of `entries`, without note markers."""
    columns: defaultdict[int, list[str]] = defaultdict(list)
    for entry in entries:
        columns[entry.cell.col].append(split_notes(entry.cell.text)[0])
    return ["\n".join(texts) for texts in columns.values()]


def is_next_segment(item: str, rest: str) -> bool:
    """Return whether `item` and the start of `rest` are each a segment or a line of business."""
    if _SEGMENT_NAME.fullmatch(item) and any(map(_SEGMENT_NAME.fullmatch, _iterate_runs(rest))):
        return True
    return bool(
        _ACTIVITY.fullmatch(item) and _ACTIVITY.match(normalize_text(rest.replace("\n", "")) or "")
    )


def _iterate_runs(text: str) -> Iterator[str]:
    """Yield the first line of `text`, then its first two lines, and so on, each normalized."""
    return (normalize_text(run) or "" for run in accumulate(text.split("\n")))


def declare_segments(column: Text) -> Computed:
    """Return a field for `column`, whose cells may list several segments or lines of business."""
    return Computed(partial(read_segments, column), column)


def is_segment_boundary(row: SourceRow, item: str, rest: str) -> bool:
    """Return whether `item` and the start of `rest` are segments, by form or by the report."""
    if is_next_segment(item, rest):
        return True
    is_segment = _SEGMENT_NAME.fullmatch(item) or is_listed_segment(row, item)
    is_closed = is_segment and not item.endswith(("、", ","))  # A comma separates them already.
    return bool(is_closed) and any(is_listed_segment(row, run) for run in _iterate_runs(rest))


def read_segments(column: Text, row: SourceRow) -> str | None:
    """Return the segments in the cells of `column`, separated by spaces."""
    is_boundary = partial(is_segment_boundary, row)
    if entries := column.select_entries(row):
        texts = (join_items(text, is_boundary) for text in get_column_texts(entries))
        return " ".join(filter(None, texts)) or None
    return column.default(row) if column.default else None


def is_listed_segment(row: SourceRow, name: str) -> bool:
    """Return whether the report of `row` has the segment `name` in its notes or its headcounts."""
    key = _get_segment_key(name)
    return key in _RESIDUAL_SEGMENTS or key in row.source.section.get_cached(_collect_segments)


def find_column_texts(section: SourceSection, label: str) -> Iterator[str]:
    """Yield the text of each body cell in `section` whose column label matches `label`."""
    for source in section.tables:
        columns = {
            col
            for labels in source.column_labels
            for col, text in enumerate(labels)
            if re.search(label, text)
        }
        rows = {row.index for row in source.structure.rows if row.kind == "body"}
        yield from (c.text for c in source.table.cells if c.col in columns and c.row in rows)


def _collect_segments(section: SourceSection) -> set[str]:
    employees = SourceSection(section.report, "従業員の状況", None)
    texts = list(find_column_texts(employees, "セグメント|部門|^事業"))
    # Banks print a column for each segment.
    headers = (labels for source in employees.tables for labels in source.column_labels)
    texts += [label for labels in headers if "セグメント" in labels[0] for label in labels[1:]]
    return set(map(_get_segment_key, [*texts, *find_segment_names(section.report)])) - {""}


def _get_segment_key(name: str) -> str:
    return _SEGMENT_SUFFIX.sub("", normalize_name(name) or "", count=1)
