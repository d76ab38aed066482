import shutil

import pytest

from ufo_spacy import ReadError
from ufo_spacy.server.catalog import Catalog


def write_page(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("<p>本文</p>", "utf-8")


def test_pages_archives_and_directories_are_filings(directory):
    for name in ("2031/A/XBRL/PublicDoc/a.htm", "2031/B/b.htm", "out/facts.jsonl", "notes.txt"):
        write_page(directory / name)
    assert Catalog(directory).scan_names() == ["2031/A", "2031/B", "S100AAAA.zip", "sample.html"]


@pytest.mark.parametrize(
    "pages", [["XBRL/PublicDoc/a.htm"], ["0000000_header.htm", "0101010_honbun.htm"]]
)
def test_directory_can_be_one_filing(tmp_path, pages):
    for name in pages:
        write_page(tmp_path / "S100AAAA" / name)
    assert Catalog(tmp_path / "S100AAAA").scan_names() == ["S100AAAA"]


def test_name_is_not_a_path(directory):
    private = directory.parent / "outside" / "private.html"
    for name in (str(private), "../outside/private.html", "..", ""):
        with pytest.raises(ReadError, match="No filing is named"):
            Catalog(directory).locate_filing(name)


@pytest.mark.parametrize(
    ("link", "target"),
    [("a.html", "outside/private.html"), ("a", "outside"), ("a/b.html", "outside/private.html")],
)
def test_link_out_of_the_directory_is_refused(directory, link, target):
    (directory / link).parent.mkdir(exist_ok=True)
    (directory / link).symlink_to(directory.parent / target)
    with pytest.raises(ReadError, match="is a symbolic link"):
        Catalog(directory).locate_filing(link.split("/")[0])


def test_link_created_after_the_scan_is_refused(directory):
    write_page(directory / "2031" / "A" / "private.html")
    write_page(directory / "2031" / "B" / "b.html")
    write_page(directory.parent / "outside" / "A" / "private.html")
    catalog = Catalog(directory)
    catalog.scan_names()
    shutil.rmtree(directory / "2031")
    (directory / "2031").symlink_to(directory.parent / "outside")
    with pytest.raises(ReadError, match="is a symbolic link"):
        catalog.locate_filing("2031/A")


def test_link_to_a_file_inside_is_followed(directory):
    (directory / "latest.html").symlink_to("sample.html")
    assert Catalog(directory).locate_filing("latest.html")[0].name == "latest.html"
