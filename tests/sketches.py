"""Fixtures that build invented reports from sketches, a compact text notation.

Blank lines separate blocks. A block that contains `|` is a table, and any other block has one
paragraph per line. In a cell, `>` indents, `⏎` breaks the line, and a suffix such as `@2x3` spans
two rows and three columns.
"""

import pytest
from msgspec.structs import replace

from ufo_spacy.document.builder import build_report
from ufo_spacy.filings.html import Page, parse_pages
from ufo_spacy.records import ROLES
from ufo_spacy.tables.facts.extraction import extract_facts

COVER = (
    "<p>【提出日】2031年6月25日</p><p>【事業年度】第50期(自 2030年4月1日 至 2031年3月31日)</p>"
    "<p>【会社名】架空灯台工業株式会社</p>"
)


def _render_cell(text):
    text, _, spans = text.partition("@")
    rowspan, _, colspan = spans.partition("x")
    indent = 12 * (len(text) - len(text.lstrip(">")))
    content = text.lstrip(">").replace("⏎", "<br>")
    return (
        f'<td rowspan="{rowspan or 1}" colspan="{colspan or 1}" style="padding-left:{indent}pt">'
        f"{content}</td>"
    )


def _render_block(block):
    if "|" not in block:
        return "".join(f"<p>{line.strip()}</p>" for line in block.split("\n"))
    rows = (line.strip().removesuffix("|").split("|") for line in block.split("\n"))
    body = "".join(f"<tr>{''.join(map(_render_cell, row))}</tr>" for row in rows)
    return f"<table>{body}</table>"


@pytest.fixture(scope="session")
def page():
    """Return a function that renders a sketch as HTML, after a cover for the year to March 2031."""

    def render_page(sketch, cover=COVER):
        blocks = sketch.strip().split("\n\n")
        return cover + "".join(_render_block(block.strip()) for block in blocks)

    return render_page


@pytest.fixture(scope="session")
def read(nlp, page):
    """Return a function that processes a sketch into a Doc with facts and without links."""

    def read_sketch(sketch, **options):
        doc = nlp.make_doc(page(sketch, **options))
        for _, component in nlp.pipeline[: nlp.pipe_names.index("ufo_fact_builder") + 1]:
            doc = component(doc)
        return doc

    return read_sketch


@pytest.fixture(scope="session")
def facts(read):
    """Return a function that maps each value's text in a sketch to its fact."""
    return lambda sketch: {fact.text: fact for fact in read(sketch)._.ufo_facts}


@pytest.fixture(scope="session")
def read_last_table(read):
    """Return a function that reads the table after space-separated lines, where _ is a table."""
    table = "\n\n|金額\n売上高|11\n\n"

    def read_table(lines, cover=""):
        blocks = (block.strip().replace(" ", "\n") for block in lines.split("_"))
        return read(table.join([*blocks, ""]), cover=cover)._.ufo_tables[-1]

    return read_table


@pytest.fixture(scope="session")
def extract_with_roles():
    """Return a function that lists the facts of HTML whose cells cycle through `roles`."""

    def assign_roles(table, roles):
        cells = (replace(c, role=roles[i % len(roles)]) for i, c in enumerate(table.cells))
        return replace(table, cells=tuple(cells))

    def list_facts(html, roles):
        layout = parse_pages([Page("page", html)])
        report = build_report(layout)
        report = replace(report, tables=tuple(assign_roles(t, roles) for t in report.tables))
        return [fact for table in extract_facts(report, layout).tables for fact in table.facts]

    return list_facts


@pytest.fixture(scope="session")
def assert_paths(page, read, extract_with_roles):
    """Return a function that checks a sketch against `{value text: "row path = column path"}`.

    It also checks that the numbers of the sketch do not depend on the cell roles.
    """

    def list_numbers(facts):
        return [(fact.cell_id, fact.text) for fact in facts if fact.kind == "number"]

    def check_paths(sketch, expected):
        facts = read(sketch)._.ufo_facts
        for role in ROLES:
            assert list_numbers(extract_with_roles(page(sketch), [role])) == list_numbers(facts)
        actual = {
            fact.text: f"{' > '.join(fact.row_path)} = {' > '.join(fact.column_path)}"
            for fact in facts
        }
        assert {text: actual.get(text) for text in expected} == expected

    return check_paths
