import shutil

import pytest

from ufo_spacy.training.corpora.assets import compute_checksum


@pytest.fixture
def corpus(tmp_path):
    page = tmp_path / "ntcir17-tde" / "train" / "a.html"
    page.parent.mkdir(parents=True)
    page.write_text("<p>a</p>")
    return page.parent.parent


@pytest.mark.parametrize("archive_format", [None, "zip", "xztar"])
def test_a_corpus_is_copied_from_a_directory_or_an_archive(cli, corpus, tmp_path, archive_format):
    source, out = tmp_path / "downloads" if archive_format else tmp_path, tmp_path / "out"
    if archive_format:
        shutil.make_archive(source / corpus.name, archive_format, tmp_path, corpus.name)
    result = cli("unpack", source, corpus.name, "--out", out, "--sha256", compute_checksum(corpus))
    assert result.exit_code == 0
    assert (out / "train" / "a.html").read_text() == "<p>a</p>"


def test_a_changed_or_missing_corpus_is_refused(cli, corpus, tmp_path):
    options = ("--out", tmp_path / "out", "--sha256", compute_checksum(corpus))
    (corpus / "train" / "a.html").write_text("<p>b</p>")
    for name, message in ((corpus.name, "not the expected corpus"), ("other", "has no other")):
        result = cli("unpack", tmp_path, name, *options)
        assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "out").exists()
