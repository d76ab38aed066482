"""Finds the notes that stand in for a cell's text or value."""

from collections import defaultdict
from collections.abc import Iterator

from ufo_spacy.datasets.fields import Text
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.tables.notes.lines import parse_opening


def find_cited_notes(row: SourceRow, column: Text) -> list[str]:
    """Return the text, without its marker, of each note that the cells of `column` cite."""
    notes = row.source.section.get_cached(_index_notes)
    return [text for entry in column.select_entries(row) for text in notes[entry.cell.cell_id]]


def iterate_sentences_below(source: SourceTable) -> Iterator[str]:
    """Yield the normalized sentences between `source` and the next table."""
    tables = source.section.tables
    ends = (other.line_index for other in tables[tables.index(source) + 1 :])
    for line in source.section.lines[source.line_index : next(ends, None)]:
        yield from normalize_for_matching(line).split("。")


def _index_notes(section: SourceSection) -> defaultdict[str, list[str]]:
    paths = {block.section for block in section.blocks}
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for note in section.report.notes:
        if note.section in paths:
            opening = parse_opening(note.text)
            for cell_id in note.cell_ids:
                texts[cell_id].append(note.text[opening.length if opening else 0 :])
    return texts
