"""Addresses, history, the keyboard and search."""

import re

import pytest

from ufo_spacy import render

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def open_contents(page):
    if (button := page.get_by_role("button", name="Contents")).is_visible():
        button.focus()
        page.keyboard.press("Enter")


@pytest.mark.parametrize("kind", ["cell", "table", "phrase", "section"])
def test_an_address_opens_at_its_target(open_html, sample_html, sample_doc, width, kind):
    table, link = sample_doc._.ufo_tables[-1], sample_doc._.ufo_links[-1]
    heading = [paragraph for paragraph in sample_doc._.ufo_paragraphs if paragraph.is_heading][-1]
    address, text = {
        "cell": (table.cells[-1].cell_id, table.cells[-1].text),
        "table": (table.table_id, table.cells[-1].text),
        "phrase": (link.mark_id, link.text),
        "section": (f"h{heading.start}", heading.text),
    }[kind]
    target = open_html(sample_html, width, f"#{address}").locator("main :focus")
    expect(target).to_contain_text(text)
    expect(target).to_be_in_viewport()


@pytest.mark.parametrize("fragment", ["#absent", "#%E0%A4%A"])
def test_an_unknown_address_opens_at_the_start(open_html, sample_html, fragment):
    expect(open_html(sample_html, fragment=fragment).locator("main")).to_be_focused()


def test_back_returns_to_the_reading_position(any_viewer):
    phrase = any_viewer.locator("main mark", has_text="4,058百万円")
    phrase.click()
    expect(any_viewer).to_have_url(re.compile("#."))
    top = phrase.bounding_box()["y"]
    any_viewer.get_by_role("link", name="Go to table").first.click()
    expect(any_viewer).to_have_url(re.compile(r"#t\d+-r\d+c\d+$"))
    expect(phrase).not_to_be_in_viewport()
    any_viewer.go_back()
    expect(phrase).to_be_focused()
    expect(phrase).to_be_in_viewport()
    assert phrase.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_page_down_scrolls_after_loading(any_viewer):
    any_viewer.keyboard.press("PageDown")
    expect(any_viewer.locator("main h2").first).not_to_be_in_viewport()


def test_the_focus_follows_a_jump_from_the_outline(any_viewer):
    open_contents(any_viewer)
    any_viewer.locator("#outline a", has_text="大株主の状況").press("Enter")
    heading = any_viewer.get_by_role("heading", name="大株主の状況")
    expect(heading).to_be_in_viewport()
    expect(heading).to_be_focused()
    any_viewer.keyboard.press("Tab")
    expect(any_viewer.locator("main section:has(:focus)")).to_contain_text("大株主の状況")


def test_enter_and_escape_move_between_a_phrase_and_its_panel(any_viewer):
    phrase = any_viewer.locator("main mark", has_text="4,058百万円")
    phrase.press("Enter")
    any_viewer.keyboard.press("Tab")
    expect(any_viewer.get_by_role("link", name="Go to phrase")).to_be_focused()
    any_viewer.keyboard.press("Escape")
    expect(phrase).to_be_focused()


def test_arrow_keys_move_between_cells(viewer):
    viewer.locator("main td", has_text="セグメントの名称").first.focus()
    for key in ("ArrowDown", "ArrowRight"):
        viewer.keyboard.press(key)
    expect(viewer.locator("#panel h2")).to_have_text("612")


def test_tab_enters_the_results_and_enter_opens_one(any_viewer):
    any_viewer.keyboard.press("/")
    any_viewer.keyboard.type("３５５１２")
    expect(any_viewer.locator("#results")).to_contain_text("1 found")
    any_viewer.keyboard.press("Tab")
    expect(any_viewer.locator("#results button")).to_be_focused()
    any_viewer.keyboard.press("Enter")
    cell = any_viewer.locator("main td", has_text="35,512")
    expect(cell).to_be_focused()
    expect(cell).to_be_in_viewport()


def test_every_match_is_counted_and_enter_steps_through_them(open_html, nlp):
    page = open_html(render(nlp("<p>灯台と灯台</p><p>港の灯台</p>")))
    page.fill("#search", "灯台")
    expect(page.locator("#results")).to_contain_text("3 found")
    for key, text in [
        *[("Enter", "灯台と灯台")] * 2,
        ("Enter", "港の灯台"),
        ("Shift+Enter", "灯台と灯台"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("main :focus")).to_have_text(text)


def test_ime_composition_neither_searches_nor_jumps(any_viewer):
    devtools = any_viewer.context.new_cdp_session(any_viewer)
    any_viewer.keyboard.press("/")
    devtools.send(
        "Input.imeSetComposition", {"text": "うり", "selectionStart": 2, "selectionEnd": 2}
    )
    confirm = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    devtools.send("Input.dispatchKeyEvent", confirm)
    expect(any_viewer.locator("#results")).to_be_hidden()
    devtools.send("Input.insertText", {"text": "売上高"})
    expect(any_viewer.locator("#results b").first).to_have_text("売上高")
    devtools.send("Input.dispatchKeyEvent", confirm)
    expect(any_viewer.locator("#search")).to_be_focused()
