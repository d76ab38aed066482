"""Flattens tables within tables, which filers use only to position text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ufo_spacy.records import Table

# A larger nested table is a list of its own, such as an officer's career.
_MAX_INLINE_CELL_COUNT = 12


def flatten_tables(tables: Sequence[Table]) -> Iterator[Table]:
    """Yield the outermost `tables`, with the cells and facts of the small ones nested in them.

    A table without facts is only a frame, so the tables in it are yielded too.
    """
    children: defaultdict[str | None, list[Table]] = defaultdict(list)
    for table in tables:
        children[table.parent].append(table)
    pending = children.pop(None, [])
    for table in pending:
        holders = [cell for cell in table.cells if cell.cell_id in children] if children else []
        if not (holders and table.facts):
            pending += [child for cell in holders for child in children[cell.cell_id]]
            yield table
            continue
        cells, facts = list(table.cells), list(table.facts)
        for holder in holders:
            position = {
                name: getattr(holder, name) for name in ("row", "col", "rowspan", "colspan")
            }
            for child in children[holder.cell_id]:
                if len(child.cells) <= _MAX_INLINE_CELL_COUNT:
                    cells += [replace(c, table_id=table.table_id, **position) for c in child.cells]
                    facts += child.facts
        cells.sort(key=lambda cell: (cell.row, cell.col))
        yield replace(table, cells=tuple(cells), facts=tuple(facts))
