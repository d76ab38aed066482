import os
import subprocess
import sys

import pytest

from ufo_spacy.cli.common import validate_output_path


@pytest.fixture
def page(tmp_path):
    (tmp_path / "filing" / "PublicDoc").mkdir(parents=True)
    (path := tmp_path / "filing" / "PublicDoc" / "page.HTM").write_text("<p>本文</p>", "utf-8")
    return path


def test_output_path_cannot_alias_or_contain_an_input(page, tmp_path):
    (tmp_path / "symlink.html").symlink_to(page)
    (tmp_path / "hardlink.html").hardlink_to(page)
    aliases = [tmp_path / "symlink.html", tmp_path / "hardlink.html"]
    for out in [page, *aliases, page.parent / "missing" / ".." / page.name, tmp_path]:
        for source in (page, tmp_path / "filing"):
            with pytest.raises(ValueError, match="would overwrite the input"):
                validate_output_path(out, [None, source])


def test_output_path_may_replace_an_earlier_result_in_an_input_directory(page):
    (answers := page.with_name("answers.json")).write_text("{}")
    assert validate_output_path(answers, [page.parent]) is None
    with pytest.raises(ValueError, match=r"answers\.json"):
        validate_output_path(answers, [page.parent, answers])


def test_closed_stdout_ends_a_command_without_a_message(sample):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [sys.executable, "-m", "ufo_spacy", "search", sample, "売上高"]
    process = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE, check=False)
    os.close(write_end)
    assert (process.returncode, process.stderr) == (1, b"")
