"""The content of the page, its safety and its accessibility."""

from html import escape

import pytest

from ufo_spacy import render
from ufo_spacy.filings.sources import read_layout

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def test_the_page_contains_all_the_text(viewer, sample_doc):
    assert "".join(viewer.locator("main").text_content().split()) == "".join(
        sample_doc.text.split()
    )


def test_roles_have_the_colors_of_the_legend(viewer):
    def get_color(selector):
        return viewer.locator(selector).first.evaluate("e => getComputedStyle(e).backgroundColor")

    colors = {r: get_color(f"#legend .{r}") for r in ("header", "attribute", "data", "metadata")}
    assert len(set(colors.values())) == 4
    assert {role: get_color(f"main .grid td.{role}:not(.quoted)") for role in colors} == colors


def test_markup_in_a_filing_stays_text(open_html, nlp):
    text = "</script>\"'><img src=x.png onerror=console.log(1)><!--$title"
    cell = f'<td cell-id="{escape(text)}" onclick="console.log(2)">{escape(text)}</td>'
    html = (
        f"<h3>１【{escape(text)}】</h3><script>console.log(3)</script><img src=y.png>"
        f"<p><mark>{escape(text)}</mark></p>"
        f"<table><caption>{escape(text)}</caption><tr>{cell * 2}<tr>{cell}<td>5</table>"
    )
    page = open_html(render(nlp(html), text))
    for element in page.locator("main mark, main td").all():
        element.click()
    page.fill("#search", "<img")
    expect(page.locator("main mark")).to_have_text(text)
    assert (page.title(), page.locator("img").count()) == (text, 0)


def test_a_nested_table_is_shown_once_in_its_cell(open_html, nlp, case):
    page = open_html(render(nlp(case("nested-table"))))
    expect(page.locator("main td td", has_text="当社入社")).to_have_count(1)
    assert page.locator("main").text_content().count("当社入社") == 1


def test_a_notebook_shows_a_doc_and_a_table_side_by_side(open_html, sample_doc):
    outputs = (render(sample_doc), sample_doc._.ufo_tables[1])
    page = open_html('<meta charset="utf-8">' + "".join(shown._repr_html_() for shown in outputs))
    for frame in page.locator("iframe").all():
        frame.content_frame.locator("main td", has_text="38,412").click()
        expect(frame.content_frame.locator("#panel")).to_contain_text("38,412,000,000")


def test_a_page_saved_by_the_browser_reads_like_the_original(open_html, sample, tmp_path):
    page = open_html(sample.read_text("utf-8"))
    archive = page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"]
    (tmp_path / "saved.mhtml").write_bytes(archive.encode())
    (tmp_path / "saved.html").write_text(page.content(), "utf-8")
    original = read_layout(sample)
    for saved in map(read_layout, tmp_path.glob("saved.*")):
        assert (saved.text, saved.tables) == (original.text, original.tables)
        assert saved.numbers == original.numbers


def test_an_image_leaves_a_placeholder(open_html, nlp):
    page = open_html(render(nlp('<p>前</p><p><img src="a.png" alt="事業系統図"></p><p>後</p>')))
    expect(page.locator("p + .image + p")).to_have_text("後")
    expect(page.get_by_role("img", name="Image not shown 事業系統図")).to_be_visible()


def test_axe_finds_no_violation(any_viewer):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe").Axe()
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "preload": False}
    for address in ("", "t1-r2c1", "dataset-financials"):
        any_viewer.evaluate("address => { location.hash = address }", address)
        any_viewer.wait_for_function("() => !document.getAnimations().length")
        result = axe.run(any_viewer, options=options)
        assert result.violations_count == 0, result.generate_report()
