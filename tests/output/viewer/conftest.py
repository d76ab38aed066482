"""Opens viewer pages in a real Chromium."""

import shutil

import pytest

from ufo_spacy import render

WIDTHS = {"desktop": 1280, "phone": 390}


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, which must be closed before tests that use asyncio."""
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_html(browser, tmp_path):
    """Open HTML from a file. The page must log no error and request nothing else."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, requests, errors = context.new_page(), set(), []
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    path = tmp_path / "page.html"

    def open_page(html, width=WIDTHS["desktop"], fragment=""):
        path.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert (requests, errors) == ({path.as_uri()}, [])


@pytest.fixture(scope="session")
def sample_html(sample_doc):
    return render(sample_doc)


@pytest.fixture
def viewer(open_html, sample_html):
    return open_html(sample_html)


@pytest.fixture(params=WIDTHS.values(), ids=WIDTHS)
def width(request):
    return request.param


@pytest.fixture
def any_viewer(open_html, sample_html, width):
    """The sample, once at each width."""
    return open_html(sample_html, width)
