"""CPU time beside other readers of the same filings, and the cost of each interface.

python benchmarks/speed.py peers assets/corpora/edinet/*
python benchmarks/speed.py interfaces assets/corpora/edinet/S100TMMG
"""

import io
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import typer
from spacy.language import Language
from spacy.tokens import DocBin

import ufo_spacy
from ufo_spacy.datasets import DATASETS
from ufo_spacy.filings.sources import read_layout, read_pages
from ufo_spacy.pipeline import get_linking_components
from ufo_spacy.pipeline.tokenizer import make_doc

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)
SAMPLE = Path(__file__).parent.parent / "assets" / "sample.html"
QUESTION = "前期の営業利益"
Times = dict[str, float]


@contextmanager
def record_time(times: Times, name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    times[name] = time.process_time() - start


def time_ours(nlp: Language, filing: Path) -> Times:
    times: Times = {}
    with record_time(times, "reading"):
        layout = read_layout(filing)
    with record_time(times, "tokenizing"):
        doc = make_doc(layout, nlp.vocab, nlp.tokenizer)
    for name, component in nlp.pipeline:
        with record_time(times, name):
            component(doc)
    with record_time(times, "results"):
        _ = doc._.ufo_tables, doc._.ufo_facts, doc._.ufo_links
    return times


def load_peer_readers() -> dict[str, Callable[[bytes], object]]:
    import lxml.html
    import pandas
    from docling.backend.html_backend import HTMLDocumentBackend
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.document import InputDocument

    def convert_with_docling(page: bytes) -> object:
        # `InputDocument` parses the page, and its backend converts what it parsed.
        source = InputDocument(
            io.BytesIO(page), InputFormat.HTML, HTMLDocumentBackend, filename="page.html"
        )
        return source._backend.convert()

    def read_html(page: bytes) -> object:
        with suppress(ValueError):  # A page without tables.
            return pandas.read_html(io.BytesIO(page), flavor="lxml", encoding="utf-8")
        return None

    return {"docling": convert_with_docling, "pandas": read_html, "lxml": lxml.html.fromstring}


@cache
def load_warm_pipeline() -> Language:
    warnings.simplefilter("ignore")
    nlp = spacy.load("ufo_spacy")
    time_ours(nlp, SAMPLE)
    return nlp


def time_all(filing: Path) -> Times:
    """Every reader has seen the sample before, and none has seen the filing."""
    nlp = load_warm_pipeline()
    times = time_ours(nlp, filing)
    times["ours"] = sum(times.values())
    times["no links"] = times["ours"] - sum(times[name] for name in get_linking_components(nlp))
    pages = [page.html.encode() for page in read_pages(filing)]
    for name, read in load_peer_readers().items():
        read(SAMPLE.read_bytes())
        with record_time(times, name):
            _ = list(map(read, pages))
    return {**times, "MB": sum(map(len, pages)) / 1e6}


@app.command("peers")
def compare_with_peers(filings: list[Path], runs: int = 3, one_process: bool = False) -> None:
    """The median CPU seconds of `runs` runs, each filing in a new process unless `one_process`."""
    totals: defaultdict[str, float] = defaultdict(float)
    columns = ("MB", "ours", "no links", "docling", "pandas", "lxml")
    print("filing", *columns, "x docling", "x docling, no links", sep=" | ")

    def print_row(name: str, times: Times) -> None:
        ratios = (f"{times['docling'] / times[column]:.2f}" for column in ("ours", "no links"))
        print(name, *(f"{times[column]:.2f}" for column in columns), *ratios, sep=" | ", flush=True)

    # A task is a chunk of filings, and each has its own process.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        all_results = pool.map(time_all, filings * runs, len(filings) if one_process else 1)
    for index, filing in enumerate(filings):
        results = all_results[index :: len(filings)]
        medians = {
            name: statistics.median(result[name] for result in results) for name in results[0]
        }
        print_row(filing.stem, medians)
        for name, seconds in medians.items():
            totals[name] += seconds
    print_row("all", totals)
    for name in (name for name in totals if name not in columns):
        print(f"{name}: {totals[name] / totals['ours']:.0%}")


def time_command(*arguments: object) -> str:
    return time_python("-m", "ufo_spacy", *arguments)


def time_python(*arguments: object) -> str:
    seconds, byte_count = sorted(measure_process(*arguments) for _ in range(3))[1]
    return f"{seconds:.2f} s, {byte_count / 1e6:.0f} MB"


def measure_process(*arguments: object) -> tuple[float, int]:
    with TemporaryDirectory() as directory:
        command = [sys.executable, *map(str, arguments)]
        start = time.perf_counter()
        devnull = subprocess.DEVNULL
        process = subprocess.Popen(command, cwd=directory, stdout=devnull, stderr=devnull)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    # `check` exits with 3 if it finds a mismatch.
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise SystemExit(f"{command} failed.")
    return seconds, usage.ru_maxrss * 1024


def time_calls(path: Path) -> Times:
    warnings.simplefilter("ignore")
    times: Times = {}
    with record_time(times, "spacy.load"):
        nlp = spacy.load("ufo_spacy")
    with record_time(times, "nlp(read(...)), the first call"):
        doc = nlp(ufo_spacy.read(path, nlp))
    pages = [page.html for page in read_pages(path)]
    with record_time(times, "nlp.pipe over its pages, again"):
        list(nlp.pipe(pages))
    with record_time(times, "DocBin, writing"):
        data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    with record_time(times, "DocBin, reading the facts"):
        _ = next(iter(DocBin().from_bytes(data).get_docs(nlp.vocab)))._.ufo_facts
    with record_time(times, "render"):
        ufo_spacy.render(doc)
    with record_time(times, "extract_dataset, all thirteen"):
        _ = [ufo_spacy.extract_dataset(doc, name) for name in DATASETS]
    with record_time(times, "check_figures"):
        ufo_spacy.check_figures(doc)
    for call in ("first", "second"):
        with record_time(times, f"search_facts, the {call} call"):
            ufo_spacy.search_facts(doc, QUESTION)
    with record_time(times, "to_markdown"):
        ufo_spacy.to_markdown(doc)
    return times


def time_tools(path: Path) -> Times:
    """Call each MCP tool as the server does, on a directory that has only the filing `path`."""
    from ufo_spacy.server.tools import FilingTools

    times: Times = {}
    with TemporaryDirectory() as directory:
        (shutil.copytree if path.is_dir() else shutil.copy)(path, Path(directory, path.name))
        tools = FilingTools(Path(directory), "ufo_spacy")
        with record_time(times, "MCP list_filings"):
            name = json.loads(tools.list_filings())["items"][0]["filing"]
        with record_time(times, "MCP get_outline, which loads the pipeline and the filing"):
            outline = json.loads(tools.get_outline(name))["items"]
        section = next(section for section in outline if section.get("tables"))
        for tool, *arguments in (
            (tools.get_outline,),
            (tools.get_section, section["section_id"]),
            (tools.get_table, section["tables"][0]["table_id"]),
            (tools.get_dataset, "financials"),
            (tools.search_facts, QUESTION),
            (tools.check_figures,),
        ):
            with record_time(times, f"MCP {tool.__name__}"):
                tool(name, *arguments)
    return times


@app.command("interfaces")
def time_interfaces(filings: list[Path]) -> None:
    """Commands in wall seconds and peak memory, the median of three. Calls in CPU seconds."""
    print("--help:", time_command("--help").partition(",")[0])
    # The lower bound for every other command. `os._exit` leaves out the interpreter's shutdown.
    import_code = "import gc, os; gc.disable(); import spacy; os._exit(0)"
    print("import spacy:", time_python("-c", import_code).partition(",")[0])
    for path in (SAMPLE, *map(Path.resolve, filings)):
        print(path.name)
        for options in (
            "--no-links",
            "--format=jsonl",
            "--format=csv",
            "--format=parquet",
            "--datasets",
        ):
            print(f"  extract {options}:", time_command("extract", path, "--out=out", options))
        print("  view:", time_command("view", path, "--out=page.html"))
        print("  check:", time_command("check", path))
        print("  search:", time_command("search", path, QUESTION))
        for measure in (time_calls, time_tools):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                for name, seconds in pool.apply(measure, [path]).items():
                    print(f"  {name}: {seconds:.2f} s")


if __name__ == "__main__":
    app()
