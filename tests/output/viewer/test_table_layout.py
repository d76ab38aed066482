"""Tables at different widths, and in print."""

import pytest

from ufo_spacy import render

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

OVERFLOW = "element => element.scrollWidth - element.clientWidth"


def make_table(column_count):
    header = "".join(f"<td>区分{column}</td>" for column in range(column_count))
    return f"<table><tr><td>{header}<tr><td>売上高{'<td>1,234,567' * column_count}</table>"


def test_the_page_is_no_wider_than_the_window(any_viewer):
    any_viewer.locator("main mark").first.click()
    assert any_viewer.locator("html").evaluate(OVERFLOW) == 0
    assert any_viewer.locator("main").evaluate(OVERFLOW) == 0


def test_a_slightly_wide_table_shrinks_to_fit(open_html, nlp):
    assert open_html(render(nlp(make_table(11)))).locator("main .grid").evaluate(OVERFLOW) == 0


def test_row_labels_stay_visible_in_a_wide_table(open_html, nlp, width):
    page = open_html(render(nlp(make_table(30))), width, "#t0-r1c30")
    expect(page.locator("main td").last).to_be_in_viewport(ratio=0.9)
    expect(page.locator("main td", has_text="売上高")).to_be_in_viewport(ratio=0.9)


def test_a_wide_table_fits_the_printed_page(open_html, nlp):
    page = open_html(render(nlp(make_table(16))), 720)
    page.emulate_media(media="print")
    assert page.locator("main .grid").evaluate(OVERFLOW) == 0


def test_a_label_after_a_spacer_cell_is_indented(open_html, nlp):
    rows = "<tr><td colspan=2 style='padding-left:8pt'>営業外収益<td><tr><td><td>受取利息<td>5"
    labels = open_html(render(nlp(f"<table>{rows}</table>"))).locator("main td[class]")
    parent, child = (labels.nth(n).bounding_box()["x"] for n in range(2))
    assert child > parent + 8
    assert labels.first.get_attribute("style") is None
