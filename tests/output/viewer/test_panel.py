"""Selecting phrases, cells, notes, mismatches and datasets."""

import pytest

from ufo_spacy import render

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

BALANCE_SHEET = """
1【連結貸借対照表】

(単位：百万円)

|前連結会計年度(2030年3月31日)|当連結会計年度(2031年3月31日)|
現金及び預金|※1 119,932|93,608|

※1 担保に供している資産は次のとおりです。

|前連結会計年度|当連結会計年度|
定期預金|500百万円|－|
"""


def find_phrase(page):
    return page.locator("main mark", has_text="4,058百万円")


@pytest.mark.parametrize("action", ["hover", "click", "focus"])
def test_a_phrase_highlights_its_cells_and_previews_their_table(viewer, action):
    getattr(find_phrase(viewer), action)()
    value = viewer.locator("main td.lit-value").first
    expect(value).to_have_text("4,058")
    expect(value).not_to_be_in_viewport()
    viewer.get_by_role("link", name="Go to table").first.click()
    expect(viewer.locator("main td:focus")).to_have_text("4,058")
    expect(viewer.locator("main td:focus")).to_be_in_viewport()


def test_the_highlighted_cell_is_visible_in_the_panel(any_viewer):
    for phrase in any_viewer.locator("main mark.matched").all()[:8]:
        phrase.click()
        expect(any_viewer.locator("#panel td.lit-value").first).to_be_in_viewport(ratio=0.9)
        expect(phrase).to_be_in_viewport()


def test_escape_clears_the_highlights(viewer, sample_doc):
    links = sample_doc._.ufo_links
    index = next(index for index, link in enumerate(links) if link.name_cells)
    viewer.locator(f'main mark[data-phrase="{index}"]').click()
    expect(viewer.locator("main .lit-name")).to_have_count(len(links[index].name_cells))
    viewer.keyboard.press("Escape")
    expect(viewer.locator("main [class*=lit]")).to_have_count(0)


def test_a_cell_shows_its_fact_and_its_phrases(any_viewer):
    find_phrase(any_viewer).click()
    any_viewer.locator("#panel td.lit-value").first.click()
    for text in ("4,058,000,000", "JPY", "2025-04-01～2026-03-31", "Scopeconsolidated", "Item"):
        expect(any_viewer.locator("#panel")).to_contain_text(text)
    any_viewer.locator("#panel a.card", has_text="4,058百万円").first.click()
    expect(find_phrase(any_viewer)).to_be_focused()


def test_a_row_of_periods_has_a_chart(viewer):
    viewer.locator("main td", has_text="38,412").first.click()
    widths = [bar.bounding_box()["width"] for bar in viewer.locator("#panel .bar").all()]
    assert len(widths) == 5
    assert widths[0] / widths[-1] == pytest.approx(38412 / 48732, abs=0.02)


def test_without_the_panel_column_a_click_still_shows_details(viewer):
    widths = [viewer.locator(part).bounding_box()["width"] for part in ("main", "#panel")]
    viewer.get_by_label("Panel").uncheck()
    assert viewer.locator("main").bounding_box()["width"] == pytest.approx(sum(widths))
    expect(viewer.locator("#panel")).to_be_hidden()
    find_phrase(viewer).click()
    expect(viewer.locator("#panel td.lit-value").first).to_be_in_viewport()


def test_a_marker_opens_its_note(open_html, read, width):
    page = open_html(render(read(BALANCE_SHEET)), width)
    marker = page.locator("main td .marker")
    expect(marker).to_have_text("※1")
    expect(marker).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    marker.click()
    expect(page.locator("#panel .note")).to_contain_text("Note ※1※1 担保に供している")
    expect(page.locator("#panel .note td", has_text="定期預金")).to_be_visible()
    page.get_by_role("link", name="Go to note").click()
    expect(page.locator("main p", has_text="担保")).to_be_focused()


def test_a_mismatch_is_listed_and_marked(open_html, nlp, sample):
    html = sample.read_text("utf-8").replace("48,732百万円", "47,832百万円", 1)
    page = open_html(render(nlp(html)))
    page.locator("#mismatches a", has_text="47,832百万円").click()
    expect(page.locator("main mark.mismatch", has_text="47,832")).to_be_focused()
    expect(page.locator("#panel")).to_contain_text("Expected48,732,000,000")


def test_a_dataset_value_leads_to_its_cell_and_back(viewer):
    viewer.get_by_text("Datasets").click()
    viewer.get_by_role("link", name="financials").click()
    viewer.locator("dialog").get_by_role("link", name="38,412,000,000").first.click()
    expect(viewer.locator("main td:focus")).to_have_text("38,412")
    viewer.go_back()
    expect(viewer.locator("dialog")).to_be_visible()
    viewer.keyboard.press("Escape")
    expect(viewer.locator("dialog")).to_be_hidden()
