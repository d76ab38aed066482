import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def write_filing():
    """Write a small page that is identified by its one amount."""

    def write_page(path, amount=731):
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = f"<tr><td>科目<td>金額(百万円)<tr><td>売上高<td>{amount}"
        path.write_text(f"<p>売上高は{amount}百万円です。</p><table>{rows}</table>", "utf-8")
        return path

    return write_page


@pytest.fixture(scope="session")
def take_snapshot():
    """Return everything under a directory, including hidden files and empty directories."""
    return lambda directory: {
        str(path.relative_to(directory)): path.is_file() and path.read_bytes()
        for path in directory.rglob("*")
    }


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def report(tmp_path, write_filing):
    return write_filing(tmp_path / "in" / "report.html")


@pytest.fixture
def extract(cli, out):
    return lambda *args: cli("extract", *args, "--out", out)


@pytest.fixture
def copy_format_1_export(out):
    """Copy to `out` what release 0.1.0 wrote for `format-1/report.html`, and return that page."""

    def copy_export(file_format):
        fixtures = Path(__file__).parent / "format-1"
        shutil.copytree(fixtures / file_format, out)
        return fixtures / "report.html"

    return copy_export
