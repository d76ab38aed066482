"""Times the viewer's page of a filing in Chromium: opening it, and two interactions.

python benchmarks/viewer.py assets/corpora/u4/table_qa/train/reports/S100IWZV
"""

import shutil
import statistics
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import typer
from playwright.sync_api import sync_playwright

import ufo_spacy

# Milliseconds from the start of navigation, or of the action, to the next painted frame.
WAIT_FOR_PAINT = "await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))"
ACTIONS = {
    "open": None,
    "show a phrase": "[...document.querySelectorAll('main mark')].at(-1).focus()",
    "first search": "search.value = '売上'; search.dispatchEvent(new InputEvent('input'))",
}


def main(filing: Path, runs: int = 5) -> None:
    nlp = spacy.load("ufo_spacy")
    doc = nlp(ufo_spacy.read(filing, nlp))
    times: defaultdict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as directory, sync_playwright() as playwright:
        file = Path(directory, "page.html")
        size = file.write_bytes(ufo_spacy.render(doc).encode())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(runs):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            devtools = page.context.new_cdp_session(page)
            devtools.send("Performance.enable")
            page.goto(file.as_uri())
            for name, action in ACTIONS.items():
                start = (
                    f"const start = performance.now(); {action}" if action else "const start = 0"
                )
                script = (
                    f"async () => {{ {start}; {WAIT_FOR_PAINT}; return performance.now() - start }}"
                )
                times[name].append(page.evaluate(script) / 1000)
            metrics = {
                m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]
            }
            times["the page's CPU for all three"].append(metrics["ProcessTime"])
            page.close()
    cell_count = sum(len(table.cells) for table in doc._.ufo_tables)
    print(f"{cell_count:,} cells, {len(doc._.ufo_links):,} links, {size / 1e6:.1f} MB")
    for name, seconds in times.items():
        print(f"{name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    typer.run(main)
