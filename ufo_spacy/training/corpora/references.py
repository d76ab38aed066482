"""Converts labelled pages to reference Docs, whose stores hold the gold roles and links."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lxml.etree import _Element
from msgspec.structs import replace
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ufo_spacy.document.builder import build_report
from ufo_spacy.errors import ReadError
from ufo_spacy.filings.html import build_layout, parse_page
from ufo_spacy.filings.ids import CELL_IDS, MARK_ID, get_element_id
from ufo_spacy.filings.layout import Layout
from ufo_spacy.filings.sources import read_pages
from ufo_spacy.pipeline import store
from ufo_spacy.records import ROLES, Link, Report

COMPANY_KEY = "ufo_spacy_company"
"""In a reference's `user_data`: the group that cross-validation keeps together."""

_ROLE_ATTRIBUTE = "data-ufo-tde-cell-type"
# The fields of a link, by their names in the TTRE task.
LINK_FIELDS = {"name": "name_cells", "value": "value_cells", "etc": "note_cells"}


def find_pages(paths: Iterable[Path]) -> list[Path]:
    """Return `paths`, with each directory replaced by the pages below it."""
    groups = (sorted(path.rglob("*.htm*")) if path.is_dir() else [path] for path in paths)
    return [file for files in groups for file in files]


def read_references(
    paths: Iterable[Path], vocab: Vocab, gold_file: Path | None = None
) -> Iterator[Doc]:
    """Yield a Doc for each labelled page. `gold_file` has labels by id, as in an answer file."""
    gold = json.loads(gold_file.read_bytes()) if gold_file else {}
    for path in find_pages(paths):
        doc = read_reference(path, vocab, gold)
        if store.is_done(doc, "roles") or store.is_done(doc, "links"):
            yield doc


def read_reference(path: Path, vocab: Vocab, gold: Mapping[str, Any]) -> Doc:
    trees = [(page.name, parse_page(page)) for page in read_pages(path)]
    # The gold file takes precedence: the TTRE test pages have the label attributes too, left empty.
    labels = {**_extract_labels(root for _, root in trees), **gold}
    return make_reference(build_layout(trees), labels, vocab, path)


def make_reference(layout: Layout, labels: Mapping[str, Any], vocab: Vocab, path: Path) -> Doc:
    """Build a reference from `labels` by cell or mark id. `path` is that of the first page."""
    # No score depends on a reference's tokens, and whole lines load many times faster.
    lines = layout.text.splitlines(keepends=True)
    doc = Doc(vocab, words=lines, spaces=[False] * len(lines))
    store.set_layout(doc, layout)
    report = _assign_gold_roles(build_report(layout), labels, path)
    store.set_report(doc, report, "tables")
    if any(cell.role for table in report.tables for cell in table.cells):
        store.set_report(doc, report, "roles")
    links = [
        replace(
            Link(mark.name, layout.text[mark.start : mark.end], mark.start, mark.end),
            **{field: tuple(labels[mark.name].get(key, ())) for key, field in LINK_FIELDS.items()},
        )
        for mark in layout.marks
        if mark.name in labels
    ]
    if links:
        store.set_links(doc, links, "links")
    doc.user_data[COMPANY_KEY] = layout.hidden_facts.get("identifier", path.resolve().parent.name)
    return doc


def _extract_labels(roots: Iterable[_Element]) -> dict[str, Any]:
    """Return the labels in the pages' attributes. Assigns an id to an element that has none."""
    labels: dict[str, Any] = {}
    for element in (node for root in roots for node in root.iter("td", "th", "mark")):
        label: Any = element.get(_ROLE_ATTRIBUTE)
        id_attributes: tuple[str, ...] = CELL_IDS
        if element.tag == "mark":
            attributes = {key: element.get(f"data-ttre-{key}-cell-ids") for key in LINK_FIELDS}
            label = {key: ids.split() for key, ids in attributes.items() if ids is not None}
            id_attributes = (MARK_ID,)
        if label:
            name = get_element_id(element, id_attributes) or f"labelled{len(labels)}"
            element.set(id_attributes[0], name)
            labels[name] = label
    return labels


def _assign_gold_roles(report: Report, labels: Mapping[str, Any], path: Path) -> Report:
    tables = []
    for table in report.tables:
        cells = []
        for cell in table.cells:
            role = labels.get(cell.cell_id) if cell.end > cell.start else None
            if role is not None and role not in ROLES:
                raise ReadError(f"{path}: the role {role!r} is not one of {', '.join(ROLES)}")
            cells.append(replace(cell, role=role))
        tables.append(replace(table, cells=tuple(cells)))
    return replace(report, tables=tuple(tables))
