"""Assigns each table its section and its caption."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from itertools import takewhile

from msgspec.structs import replace

from ufo_spacy.document.caption_finder import CaptionFinder, is_after_footnotes
from ufo_spacy.document.captions import get_title, is_dateline
from ufo_spacy.document.headings import is_bare_numbering
from ufo_spacy.japanese.values import read_cell
from ufo_spacy.records import Paragraph, Table

_MAX_SERIES_DISTANCE = 4


def assign_sections(
    tables: Sequence[Table], lines: Sequence[Paragraph], boxed_sections: Set[tuple[str, ...]]
) -> Iterator[Table]:
    """Yield `tables` with their sections and captions.

    `boxed_sections` are the sections whose heading is inside a layout table.
    """
    ends = [line.end for line in lines]
    captions = CaptionFinder()
    consumed_count, caption = 0, None
    section: tuple[str, ...] = ()
    earlier: list[Table] = []
    for table in tables:
        line_count = bisect_right(ends, table.start)
        if table.is_layout:
            yield replace(table, section=lines[line_count - 1].section if line_count else ())
            continue
        if line_count > consumed_count:
            new_lines, consumed_count = lines[consumed_count:line_count], line_count
            caption, section = captions.find_caption(new_lines), new_lines[-1].section
            if earlier and _is_next_in_series(earlier[-1], new_lines, table):
                caption, section = earlier[-1].caption, earlier[-1].section
            elif captions.is_next_period:
                caption = _find_series_caption(table, earlier[-_MAX_SERIES_DISTANCE:], caption)
        if section in boxed_sections and _starts_with_numbering(table):
            # The table is the next item of a list, and a layout table was the previous one.
            caption, section = get_title(section[:-1]), section[:-1]
        table = replace(table, section=section, caption=table.caption or caption)
        if not table.parent:
            earlier.append(table)
        yield table


def _find_series_caption(table: Table, earlier: Sequence[Table], caption: str | None) -> str | None:
    """Return the caption of the last of the `earlier` tables with the same labels, or `caption`.

    A period can have several dated tables, so the next period need not repeat the last of them.
    """
    if len({other.caption for other in earlier}) < 2 or earlier[-1].caption != caption:
        return caption
    edges = _get_edge_texts(table)
    for other in reversed(earlier):
        if all(map(_are_similar, edges, _get_edge_texts(other), strict=True)):
            return other.caption
    return caption


def _is_next_in_series(previous: Table, lines: Sequence[Paragraph], table: Table) -> bool:
    """Return whether only footnotes separate `table` from a `previous` one with the same labels.

    The titles among those footnotes, such as the terms of a stock option, do not head `table`.
    """
    depth = len(previous.section)
    if lines[-1].section[:depth] != previous.section or not is_after_footnotes(lines):
        return False
    return any(map(_are_similar, _get_edge_texts(table), _get_edge_texts(previous), strict=True))


def _are_similar(texts: set[str], other_texts: set[str]) -> bool:
    return len(texts) > 2 and 2 * len(texts & other_texts) > len(texts)


def _get_edge_texts(table: Table) -> tuple[set[str], set[str]]:
    """Return the texts of the first column and those of the header."""
    return {c.text for c in table.cells if c.text and c.col == 0}, _get_header_texts(table)


def _get_header_texts(table: Table) -> set[str]:
    """Return the texts of the first two filled rows that name no period, without the corner."""
    first_row = next((cell.row for cell in table.cells if cell.text), 0)
    top = takewhile(lambda cell: cell.row <= first_row + 1, table.cells)
    texts = (cell.text for cell in top if cell.col and cell.text)
    return {text for text in texts if read_cell(text).form == "text" and not is_dateline(text)}


def _starts_with_numbering(table: Table) -> bool:
    return is_bare_numbering(next((cell.text for cell in table.cells if cell.text), ""))
