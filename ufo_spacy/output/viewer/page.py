"""Assembles the page. It contains none of the filing's markup, only escaped text."""

import base64
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING, Any

from msgspec import json

from ufo_spacy.checking import check_figures
from ufo_spacy.output.labels import format_filer
from ufo_spacy.output.viewer import panel_data, sheets
from ufo_spacy.output.viewer.markup import ReportMarkup
from ufo_spacy.pipeline import store
from ufo_spacy.records import Table
from ufo_spacy.util.runtime import disable_gc

if TYPE_CHECKING:
    from spacy.tokens import Doc

_FRAME_HEIGHT = 560
_IMPORT = re.compile(r'^import [^;]*?"\./([\w-]+\.js)";\n', re.MULTILINE)


class Page(str):
    """The HTML of a whole page. A notebook shows it in a sandboxed frame."""

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="ufo_spacy"'
            f' srcdoc="{escape(self)}"'
            f' style="width:100%;height:{_FRAME_HEIGHT}px;border:1px solid #ccc;resize:vertical">'
            "</iframe>"
        )


@disable_gc()
def render(shown: Doc | Table, title: str = "Report") -> Page:
    """Return a page of a Doc or of one table. `title` is used if the report names no company."""
    data: dict[str, Any]
    if isinstance(shown, Table):
        tables, mode, title = [shown], "table", shown.caption or shown.table_id
        markup, data = ReportMarkup("", (), tables), {}
    else:
        tables, mode, title = (
            shown._.ufo_tables,
            "report",
            format_filer(shown._.ufo_filing) or title,
        )
        markup, data = _describe_report(shown)
    indices = markup.cell_indices
    data |= {
        "cellIds": list(indices),
        "cells": list(panel_data.describe_cells(tables)),
        "tables": list(map(panel_data.describe_table, tables)),
        "sheets": [sheets.make_table_sheets(table, indices) for table in tables],
    }
    script = _bundle_scripts()
    html = Template(_read_asset("page.html")).substitute(
        title=escape(title),
        mode=mode,
        style=_read_asset("viewer.css"),
        outline=markup.render_outline(),
        body=markup.render_body(),
        data=_render_data(data.items()),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Page(html)


def _describe_report(doc: Doc) -> tuple[ReportMarkup, dict[str, Any]]:
    layout = store.get_layout(doc) if store.is_done(doc, "tables") else None
    text, images = (layout.text, layout.images) if layout else ("", [])
    paragraphs, links, notes = doc._.ufo_paragraphs, doc._.ufo_links, doc._.ufo_notes
    tables = doc._.ufo_tables
    cells = [cell for table in tables for cell in table.cells]
    has_facts = store.is_done(doc, "facts")
    findings = check_figures(doc) if has_facts else []
    mismatches = [finding for finding in findings if finding.status == "mismatch"]
    elements = [
        *panel_data.make_phrase_elements([*links, *mismatches]),
        *panel_data.make_marker_elements(text, cells, notes),
    ]
    markup = ReportMarkup(text, paragraphs, tables, elements, images)
    indices = markup.cell_indices
    return markup, {
        "phrases": [
            *(panel_data.describe_link(link, indices) for link in links),
            *(panel_data.describe_mismatch(finding, indices) for finding in mismatches),
        ],
        "notes": list(panel_data.describe_notes(notes, paragraphs, tables, indices)),
        "datasets": list(sheets.make_dataset_sheets(doc, indices)) if has_facts else [],
    }


def _render_data(items: Iterable[tuple[str, Any]]) -> str:
    """Give each item its own element, so that the script parses it only on first use."""
    # Without a `<`, no text can close the element.
    return "\n".join(
        f'<script id="data-{name}" type="application/json">'
        + json.encode(value).decode().replace("<", "\\u003c")
        + "</script>"
        for name, value in items
    )


@cache
def _bundle_scripts() -> str:
    """Concatenate the ES modules in dependency order. Their top-level names must be unique."""
    sources: dict[str, str] = {}

    def add_module(name: str) -> None:
        if name not in sources:
            source = _read_asset(f"scripts/{name}")
            for dependency in _IMPORT.findall(source):
                add_module(dependency)
            sources[name] = re.sub("(?m)^export ", "", _IMPORT.sub("", source))

    add_module("main.js")
    return "\n".join(sources.values())


def _read_asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
