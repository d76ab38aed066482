import gc
import os
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from ufo_spacy.cli import app

ROOT = Path(__file__).parent.parent
pytest_plugins = ["sketches"]


@pytest.fixture(autouse=True)
def unfreeze_gc():
    """Undo the `gc.freeze()` of a command that ran in this process, which Hypothesis detects."""
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline. Tests must not modify it."""
    return spacy.load("ufo_spacy")


@pytest.fixture(scope="session")
def case():
    """The HTML of one of the small hard inputs in `tests/cases`."""
    return lambda name: (ROOT / "tests" / "cases" / f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def examples():
    """The blocks of Python in a page of the manual."""
    return lambda page: re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture(scope="session")
def corpora():
    """The directory of the real corpora, which docs/training.md lists."""
    directory = Path(os.environ.get("UFO_SPACY_CORPORA", ROOT / "assets" / "corpora"))
    if not (directory / "edinet").is_dir():
        pytest.skip("needs the real corpora: see docs/training.md")
    return directory


@pytest.fixture(scope="session")
def sample():
    """The path of the invented report."""
    return ROOT / "assets" / "sample.html"


@pytest.fixture(scope="session")
def sample_doc(nlp, sample):
    return nlp(sample.read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def cli():
    """Run `ufo-spacy` in this process."""
    return lambda *args, **options: CliRunner().invoke(
        app, list(map(str, args)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def run():
    """Run a command line with this Python's scripts first on PATH, and return its stdout."""

    def run_command(command, directory, **variables):
        arguments = shlex.split(command) if isinstance(command, str) else list(map(str, command))
        scripts = [variables.pop("scripts", ""), Path(sys.executable).parent, os.environ["PATH"]]
        variables = {
            **os.environ,
            **variables,
            "PATH": os.pathsep.join(map(str, filter(None, scripts))),
        }
        process = subprocess.run(
            arguments, cwd=directory, env=variables, capture_output=True, encoding="utf-8"
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    return run_command


@pytest.fixture
def install(run, tmp_path):
    """Install a package offline into a new directory, and return a `run` that uses it."""

    def install_package(package):
        site = tmp_path / "site"
        options = ["--no-index", "--no-deps", "--no-build-isolation", "--target"]
        run(["python", "-m", "pip", "install", *options, site, package], tmp_path)
        return partial(run, scripts=site / "bin", PYTHONPATH=str(site))

    return install_package


@pytest.fixture(scope="session")
def labelled_page():
    """An invented page: a table with roles, and then a linked mark."""

    def make_page(
        chapter="第１【企業の概況】", phrase="営業利益", first_row=("売上高", "1,200", "1,350")
    ):
        grid = [
            ("科目", "前期", "当期"),
            first_row,
            ("営業利益", "△15", "80"),
            ("従業員数", "42", "非公表"),
        ]
        roles = [("header", "attribute", "attribute"), *[("header", "data", "data")] * 3]
        cell = '<td data-ttre-cell-id="r{}c{}" data-ufo-tde-cell-type="{}">{}</td>'.format
        rows = ("".join(cell(r, c, roles[r][c], grid[r][c]) for c in range(3)) for r in range(4))
        return f"""<html><body><h2>{chapter}</h2><ix:nonNumeric name="Results">
        <table><tr>{"</tr><tr>".join(rows)}</tr></table>
        <p><mark class="annotate" data-ttre-mark-id="m" data-ttre-name-cell-ids="r2c0"
        data-ttre-value-cell-ids="r2c1 r2c2">{phrase}</mark>が増えました。</p>
        </ix:nonNumeric><table><tr><td>売上高</td></tr></table></body></html>"""

    return make_page
