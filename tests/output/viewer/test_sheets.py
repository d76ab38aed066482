"""Copying and downloading tables."""

import csv

import pytest

from ufo_spacy import render

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

TABLE = """
(単位：百万円)

|前期@1x2|当期@1x2|
|金額|コード|金額|コード|
現金|※1 119,932|0071|93,608|0105|
=SUM(A1)|△1,200|0072|－|0106|
"""
ROWS = [
    ["", "前期 / 金額", "前期 / コード", "当期 / 金額", "当期 / コード", "単位"],
    ["現金", "119932", "'0071", "93608", "'0105", "百万円"],
    ["'=SUM(A1)", "-1200", "'0072", "", "'0106", "百万円"],
]


@pytest.fixture
def table_page(open_html, read):
    return open_html(render(read(TABLE, cover="")))


def read_clipboard(page):
    return [
        line.split("\t") for line in page.evaluate("navigator.clipboard.readText()").splitlines()
    ]


def test_csv_has_one_header_row_and_plain_numbers(table_page):
    with table_page.expect_download() as download:
        table_page.get_by_role("button", name="CSV").click()
    assert download.value.suggested_filename == "t0.csv"
    assert list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines())) == ROWS


def test_copy_gives_the_same_rows(table_page):
    table_page.get_by_role("button", name="Copy").click()
    assert read_clipboard(table_page) == ROWS


def test_a_dragged_selection_is_copied_under_its_header(table_page):
    table_page.locator("main td", has_text="119,932").drag_to(table_page.get_by_text("93,608"))
    table_page.keyboard.press("Control+C")
    assert read_clipboard(table_page) == ROWS[:2]


def test_link_copies_the_address_of_the_table(table_page):
    table_page.get_by_role("button", name="Link").click()
    assert read_clipboard(table_page) == [[table_page.url]]
    assert table_page.url.endswith("#t0")
