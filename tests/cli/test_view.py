import shutil
from pathlib import Path

import pytest


def test_view_writes_and_replaces_its_page(cli, sample, tmp_path):
    page = tmp_path / "pages" / "page.html"
    for _ in range(2):
        assert f" links in {page}" in cli("view", sample, "--out", page).stderr
    assert "<title>架空灯台工業株式会社 2026年3月期</title>" in page.read_text("utf-8")


@pytest.mark.parametrize("is_directory_input", [False, True])
def test_view_never_overwrites_an_input_page(cli, sample, tmp_path, is_directory_input):
    page = Path(shutil.copy(sample, tmp_path))
    result = cli("view", tmp_path if is_directory_input else page, "--out", page)
    assert result.exit_code == 1
    assert "would overwrite the input" in result.stderr
    assert page.read_bytes() == sample.read_bytes()


def test_view_replaces_its_own_page_in_the_input_directory(cli, sample, tmp_path):
    shutil.copy(sample, tmp_path)
    first, second = (cli("view", tmp_path, "--out", tmp_path / "view.html") for _ in range(2))
    assert second.exit_code == 0
    assert second.stderr.endswith(first.stderr)


def test_view_prints_read_warnings(cli, tmp_path):
    (page := tmp_path / "a.html").write_text("<html><p>本文", "utf-8")
    result = cli("view", page, "--out", tmp_path / "view.html")
    assert result.stderr.startswith(f"Warning: {page}: ")
