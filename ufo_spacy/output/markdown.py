"""Converts a report or a table to Markdown, for the context of a language model."""

import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.output.chunks import list_items
from ufo_spacy.output.flat_table import PATH_SEPARATOR, FlatTable, flatten_table
from ufo_spacy.output.labels import format_filer
from ufo_spacy.records import Paragraph, Table

if TYPE_CHECKING:
    from spacy.tokens import Doc

_MAX_HEADING_LEVEL = 6
# Characters that can start inline markup. `[` needs no escape: without `](` it forms no link.
_INLINE_MARKUP = re.compile(r"[\\`*_<|~$#]|&(?=#?\w+;)|(?<=\])\(")
# The position before a character that would make a line a list item, quote, rule or definition.
_BLOCK_MARKUP = re.compile(r"^(?=[-+>\[])|^[0-9]+(?=[.)](?: |$))")


def to_markdown(source: Doc | Table) -> str:
    """Return a processed Doc or one table as GitHub Flavored Markdown.

    Each table has one header row, and states its units and periods. The filing's text is escaped,
    so none of it becomes markup.
    """
    if isinstance(source, Table):
        blocks = [_format_paragraph(PATH_SEPARATOR.join(source.section)), *_format_table(source)]
    else:
        blocks = [_format_heading(format_filer(source._.ufo_filing), 1), *_format_report(source)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _format_report(doc: Doc) -> Iterator[str]:
    printed_lines: set[str] = set()
    for item in list_items(doc):
        if isinstance(item, Paragraph):
            printed_lines.add(normalize_for_matching(item.text))
            level = max(len(item.section), 1) + 1
            yield (
                _format_heading(item.text, level)
                if item.is_heading
                else _format_paragraph(item.text)
            )
        else:
            yield from _format_table(item, printed_lines)
            printed_lines = set()


def _format_table(table: Table, printed_lines: Container[str] = ()) -> Iterator[str]:
    """Yield Markdown blocks. `printed_lines` are the paragraphs above, which are not repeated."""
    if table.is_layout:
        yield from (_format_paragraph(cell.text) for cell in table.cells)
        return
    yield from (format_flat_table(flat, printed_lines) for flat in flatten_table(table))


def format_flat_table(flat: FlatTable, printed_lines: Container[str] = ()) -> str:
    """Return the context and the rows as Markdown, without the context in `printed_lines`."""
    context = (line for line in flat.context if normalize_for_matching(line) not in printed_lines)
    rows = [flat.column_names, *(row.texts for row in flat.rows)]
    lines = [f"| {' | '.join(map(_escape_inline, row))} |" for row in rows]
    lines.insert(1, "|" + "---|" * len(flat.column_names))
    return "\n\n".join([*map(_format_paragraph, context), "\n".join(lines)])


def _format_heading(text: str, level: int) -> str:
    return text and f"{'#' * min(level, _MAX_HEADING_LEVEL)} {_escape_inline(text)}"


def _format_paragraph(text: str) -> str:
    return _BLOCK_MARKUP.sub(r"\g<0>\\", _escape_inline(text), count=1)


def _escape_inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
