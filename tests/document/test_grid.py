import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy import ReadError
from ufo_spacy.document.builder import build_report
from ufo_spacy.document.grid import build_slot_grid
from ufo_spacy.filings.html import Page, parse_pages

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def read_tables(html):
    return build_report(parse_pages([Page("page", html)])).tables


def format_grid(table):
    return ["".join(cell.text if cell else "." for cell in row) for row in build_slot_grid(table)]


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("rowspan-from-header", [(2, 3)]),
        ("malformed-span", [(3, 3)]),
        ("rowspan-past-end", [(1, 1), (2, 2)]),
    ],
)
def test_shapes_of_case_files(case, name, shapes):
    assert [(table.n_rows, table.n_cols) for table in read_tables(case(name))] == shapes


def test_nested_table_belongs_to_its_cell(case):
    outer, inner = read_tables(case("nested-table"))
    assert (outer.n_rows, outer.n_cols) == (2, 4)
    assert inner.parent == build_slot_grid(outer)[1][2].cell_id
    assert sum(cell.text.count("当社入社") for cell in outer.cells + inner.cells) == 1


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c", ["abb", "ac."]),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d", ["ab", "ac", "ad"]),
        ("<thead><tr><td rowspan=9>a<td>b</thead><tbody><tr><td>c", ["ab", "c."]),
        ("<tr><td>a<td rowspan=2>b<tr><td colspan=3>c<td>d", ["ab..", "cbcd"]),
        ("<tr><td rowspan=2>a<tr></tr><tr><td>b", ["a", "a", "b"]),
        ('<tr><td colspan=" +02px">a<td colspan=-2>b<td colspan=0>c<td colspan=２>d', ["aabcd"]),
        ("<tr><td colspan=99999999999999>a", ["a" * 1000]),
    ],
)
def test_positions_follow_html_table_model(rows, expected):
    assert format_grid(read_tables(f"<table>{rows}</table>")[0]) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr>" + "<td colspan=1000>a" * 1001,
        "<table><tr><td colspan=1000 rowspan=0>a" + "<tr>" * 1001,
        ("<table><tr><td colspan=1000>a" + "<tr>" * 400 + "</table>") * 3,
    ],
    ids=["wide", "tall", "summed"],
)
def test_grid_past_slot_limit_is_refused(html):
    with pytest.raises(ReadError, match="grid slots"):
        read_tables(f"{html}</table>")


SPANS = st.tuples(st.integers(0, 4), st.integers(1, 3))


@seeded
@given(st.lists(st.lists(SPANS, max_size=4), min_size=1, max_size=5))
def test_each_cell_takes_the_first_free_slot(rows):
    occupied, expected = set(), []
    for row, spans in enumerate(rows):
        for rowspan, colspan in spans:
            col = next(col for col in range(99) if (row, col) not in occupied)
            covered = range(row, len(rows))[: rowspan or None]
            occupied.update(product(covered, range(col, col + colspan)))
            expected.append((row, col, len(covered), colspan))
    html = "".join(
        "<tr>" + "".join(f"<td rowspan={r} colspan={c}>a" for r, c in spans) for spans in rows
    )
    (table,) = read_tables(f"<table>{html}</table>")
    assert [(c.row, c.col, c.rowspan, c.colspan) for c in table.cells] == expected
    grid = build_slot_grid(table)
    assert {(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell} == occupied


TAGS = ["table", "table", "tr", "td", "td rowspan=3", "th colspan=2", "tbody", "tfoot", "caption"]
SOUP = st.lists(
    st.sampled_from(
        [f"<{tag}>" for tag in [*TAGS, "p", "div", "mark", "h3"]]
        + [f"</{tag}>" for tag in ["table", "tr", "td", "p", "div", "mark", "caption"]]
        + ["売上高", "△1,234", "(百万円)", "2031年3月期", " ", "<table><tr><td>", "<td>5"]
    ),
    max_size=30,
)


@seeded
@given(SOUP)
def test_tag_soup_preserves_text_and_gives_valid_grids(nlp, pieces):
    html = f"<div>{''.join(pieces)}</html>"
    doc = nlp(html)
    assert sorted("".join(doc.text.split())) == sorted(re.sub(r"<.*?>|\s", "", html))
    parent_ids = {table.parent for table in doc._.ufo_tables}
    for table in doc._.ufo_tables:
        for cell in table.cells:
            assert cell.row + cell.rowspan <= table.n_rows
            assert cell.col + cell.colspan <= table.n_cols
            assert cell.cell_id in parent_ids or doc.text[cell.start : cell.end] == cell.text
