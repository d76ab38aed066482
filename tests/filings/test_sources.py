"""Packagings, encodings and collections of filings."""

import shutil
import zipfile

import pytest
from source_files import (
    ONE_PAGE,
    RELEASED_VIEWER,
    STEM,
    TEXT,
    add_prefix,
    make_edinet_files,
    make_mhtml,
    make_page,
    make_zip,
)

from ufo_spacy.filings.sources import compute_digest, list_filings, read_layout

pytestmark = pytest.mark.filterwarnings("error::ufo_spacy.ReadWarning")
MAC_METADATA = {
    **add_prefix(
        "__MACOSX/S1", {name.replace("Doc/", "Doc/._"): b"\0\5" for name in make_edinet_files()}
    ),
    "S1/XBRL/PublicDoc/._0000000.htm": b"\0\5",
    "S1/.DS_Store": b"\0",
}
PACKAGINGS = {
    "as-downloaded.zip": make_zip(make_edinet_files()),
    "UPPER.ZIP": make_zip(make_edinet_files(), zipfile.ZIP_STORED),
    "no-suffix": make_zip(make_edinet_files()),
    "re-zipped.zip": make_zip(add_prefix("決算/S1", make_edinet_files())),
    "macos.zip": make_zip({**add_prefix("S1", make_edinet_files()), **MAC_METADATA}),
    "windows.zip": make_zip(
        {name.replace("/", "\\"): page for name, page in make_edinet_files().items()}
    ),
    "nested.zip": make_zip(
        {"S1.zip": make_zip(make_edinet_files()), "XbrlSearchDlInfo.csv": "a,b"}
    ),
    "unpacked": make_edinet_files(),
    "unpacked-deeper": add_prefix("S1", make_edinet_files()),
    "directory-with-zip": {"S1.zip": make_zip(make_edinet_files())},
    "pages-only": {n.rpartition("/")[2]: p for n, p in make_edinet_files().items() if STEM in n},
}


@pytest.mark.parametrize("name", PACKAGINGS)
def test_packaging_does_not_change_layout(write_source, name):
    path, reference = (
        write_source(name, PACKAGINGS[name]),
        write_source("reference", make_edinet_files()) / "XBRL/PublicDoc",
    )
    assert read_layout(path) == read_layout(reference)
    assert read_layout(path).text == TEXT
    assert compute_digest(path) == compute_digest(reference)


def test_mhtml_is_read(write_source):
    assert read_layout(write_source("saved.mhtml", make_mhtml())).text == "売上高△５"


@pytest.mark.parametrize(
    ("encoding", "head"),
    [
        ("utf-8", ""),
        ("utf-8-sig", ""),
        ("utf-8-sig", '<meta charset="Shift_JIS">'),
        ("cp932", '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">'),
        ("euc_jp", '<meta charset="EUC-JP">'),
        ("utf-16", '<meta charset="UTF-8">'),
    ],
)
def test_encodings(write_source, encoding, head):
    path = write_source("page.htm", make_page("営業損失△215百万円", head).encode(encoding))
    assert read_layout(path).text == "営業損失△215百万円"


@pytest.mark.parametrize("name", ["S100TMMG", "FSA-sample-2026-IFRS"])
def test_zipping_real_filing_does_not_change_layout(corpora, tmp_path, name):
    directory = corpora / "edinet" / name
    archive = shutil.make_archive(str(tmp_path / name), "zip", directory.parent, name)
    assert read_layout(archive) == read_layout(directory / "XBRL" / "PublicDoc")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_zip_names_without_utf8_flag(write_source, encoding):
    name = "02連結財務諸表.htm"
    placeholder = "x" * len(name.encode(encoding))
    data = make_zip({"01.htm": make_page("表紙"), placeholder: make_page("経理")})
    path = write_source("a.zip", data.replace(placeholder.encode(), name.encode(encoding)))
    assert [page.name for page in read_layout(path).pages] == ["01.htm", name]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"b.zip": ONE_PAGE, "a.zip": ONE_PAGE, "v.html": RELEASED_VIEWER}, ["a.zip", "b.zip"]),
        ({"2030/a": make_edinet_files(), "2031/b.zip": ONE_PAGE}, ["2030/a", "2031/b.zip"]),
        ({"a/1.htm": "", "b/1.htm": "", "out/a/facts.jsonl": ""}, ["a", "b"]),
        ({"XBRL/PublicDoc/1.htm": "", "PublicDoc/1.htm": "", "a.zip": ONE_PAGE}, [""]),
        ({"Summary/1.htm": "", "Attachment/1.htm": ""}, [""]),
        ({"1.htm": "", "1_files/ad.htm": "", "2.htm": "", "2_files/ad.htm": ""}, [""]),
        ({"a.zip": ONE_PAGE}, [""]),
    ],
)
def test_list_filings(write_source, files, expected):
    directory = write_source("input", files)
    assert list_filings(directory) == [directory / name for name in expected]


def test_list_filings_ignores_symlink_cycle(write_source):
    directory = write_source("input", {"a.zip": ONE_PAGE, "b.zip": ONE_PAGE})
    (directory / "loop").symlink_to(directory)
    assert list_filings(directory) == [directory / "a.zip", directory / "b.zip"]
