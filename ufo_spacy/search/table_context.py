"""What search needs from a table beyond the paths of its facts."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.records import Fact, Report, Table
from ufo_spacy.tables.structure.parser import get_structure

# The headers of label columns that XBRL tags as values: name, title and class of shares.
_VALUE_HEADER = re.compile("氏名|役職名|役名|種類")
# 大株主 is "major shareholder". The table lists them by size.
_RANKED_SECTION = "大株主"
_MAX_RANKED_FACT_COUNT = 50
# Words that name a ratio: 率 (rate), 割合 (proportion), 利回り (yield) and so on.
_RATIO_WORD = re.compile("率|比|割合|性向|利回り|差異|%|RO[AEI]")
# What the facts of a section are, though it does not print the word.
_SECTION_LABELS = {
    "貸借対照表|財政状態計算書": "帳簿価額",  # A balance sheet has carrying amounts.
    "変動計算書": "純資産及び資本",  # A statement of changes in equity is about net assets.
    "関係会社の状況": "子会社",  # The list of affiliates has the subsidiaries.
    "所有者別状況": "普通株式の単元",  # Holdings by type of owner are in units of ordinary shares.
    "役員の状況": "役員の氏名",  # The list of officers has their names.
    "従業員の状況": "従業員",  # The section on employees is about them.
}
_MAX_TEXT_LENGTH = 30
_MAX_LINE_COUNT = 2
_MAX_LINE_LENGTH = 60
# An earnings release says above a table that its percentages (百分比) are growth rates (増減率).
_GROWTH_RATE = "増減率"
_PERCENTAGE = "百分比"
# 人数 is "number of people", and 株式数 "number of shares".
_UNIT_NAMES = {"persons": ("人数",), "shares": ("株式数",)}


def find_table_labels(report: Report) -> dict[str, tuple[str, ...]]:
    """Return, by table id, the text that describes a table but is in no path or caption.

    That is the short lines just above it, its remarks, and the headers over its row labels.
    """
    lines = [(line.start, line.section, line.text) for line in report.paragraphs]
    for table in (table for table in report.tables if table.is_layout):
        lines += [(cell.start, table.section, cell.text) for cell in table.cells if cell.text]
    lines.sort()
    labels, previous_end = {}, 0
    for table in (table for table in report.tables if table.facts):
        above = lines[bisect_left(lines, (previous_end,)) : bisect_left(lines, (table.start,))]
        texts = [text for _, section, text in above[-_MAX_LINE_COUNT:] if section == table.section]
        for header in get_structure(table).headers[:1]:
            texts += [*header.remarks, *(cell.text for cell in header.get_labels(0))]
        labels[table.table_id] = tuple(
            parse_label(text).name for text in texts if len(text) <= _MAX_LINE_LENGTH
        )
        previous_end = table.end
    return labels


def find_adjacent_labels(table: Table) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Return, for each row path, the innermost labels of the rows above and below it."""
    paths = [(), *dict.fromkeys(fact.row_path for fact in table.facts), ()]
    return {
        path: (*below[-1:], *above[-1:])
        for above, path, below in zip(paths, paths[1:], paths[2:], strict=False)
    }


def find_implicit_labels(
    fact: Fact, table: Table, table_labels: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return labels that the page implies: those that qualify the fact, and optional ones.

    A percentage under a label that names no ratio is qualified as one, so that it does
    not answer a question for the amount. The optional labels come from the unit, the section, a
    short text value and a shareholder's rank.
    """
    qualifiers: tuple[str, ...] = ()
    if fact.unit == "ratio":
        labels = "".join((*fact.row_path, *fact.column_path, fact.caption or ""))
        if not _RATIO_WORD.search(labels):
            is_growth = any(_GROWTH_RATE in label for label in table_labels)
            qualifiers = (_GROWTH_RATE if is_growth else _PERCENTAGE,)
    optional = _UNIT_NAMES.get(fact.unit or "", ()) + _find_section_labels(fact.section)
    if fact.kind == "text" and len(fact.text) <= _MAX_TEXT_LENGTH:
        optional += (fact.text,)
    if fact.section and _RANKED_SECTION in fact.section[-1] and not fact.is_total:
        first_facts = table.facts[:_MAX_RANKED_FACT_COUNT]
        rows = list(dict.fromkeys(other.row_path for other in first_facts))
        if fact.row_path in rows:
            optional += (f"{_RANKED_SECTION}{rows.index(fact.row_path) + 1}位",)
    return qualifiers, optional


@lru_cache(maxsize=16)
def _find_section_labels(section: tuple[str, ...]) -> tuple[str, ...]:
    titles = "".join(section[-2:])
    return tuple(label for pattern, label in _SECTION_LABELS.items() if re.search(pattern, titles))


def build_label_facts(table: Table) -> Iterator[Fact]:
    """Yield a text fact for each row label that U4 can ask for, such as an officer's name."""
    structure = get_structure(table)
    headers = (cell for header in structure.headers for row in header.rows for cell in row)
    if not any(_VALUE_HEADER.fullmatch("".join(cell.text.split())) for cell in headers):
        return
    cells = {cell.cell_id: cell for cell in table.cells}
    row_facts = {cells[fact.cell_id].row: fact for fact in table.facts if fact.cell_id in cells}
    for row in structure.rows:
        for cell in filter(None, map(cells.get, row.label_cells)):
            labels = structure.headers[row.header_index].get_labels(cell.col)
            name = "".join(labels[-1].text.split()) if labels else ""
            if cell.row == row.index and cell.row in row_facts and _VALUE_HEADER.fullmatch(name):
                yield replace(
                    row_facts[cell.row],
                    cell_id=cell.cell_id,
                    column_path=(name,),
                    text=cell.text,
                    kind="text",
                    value=None,
                    date=None,
                    unit=None,
                )
