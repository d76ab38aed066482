"""Sources that are damaged, or are no filing."""

import os
import struct
import tracemalloc
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import (
    FRAMESET,
    ONE_PAGE,
    STEM,
    TEXT,
    add_prefix,
    make_edinet_files,
    make_mhtml,
    make_page,
    make_zip,
)

from ufo_spacy import ReadError, ReadWarning
from ufo_spacy.filings.limits import MAX_BYTES
from ufo_spacy.filings.sources import read_layout

pytestmark = pytest.mark.filterwarnings("error::ufo_spacy.ReadWarning")


def patch_entry(data, offset, form, value):
    """Change one field of a ZIP's first directory entry."""
    data = bytearray(data)
    struct.pack_into(form, data, data.index(b"PK\1\2") + offset, value)
    return bytes(data)


def nest_zip(data, depth):
    return nest_zip(make_zip({"inner.zip": data}), depth - 1) if depth else data


def make_cover(company, term=1):
    return make_page(f"【提出書類】有価証券報告書<br>【事業年度】第{term}期<br>【会社名】{company}")


PROSE = "当連結会計年度の営業損失は△215百万円となりました。"
OTHER_STEM = STEM.replace("X00000", "X00001")
BAD_INPUTS = {
    "report.pdf": (b"%PDF-1.7\n", "is a PDF"),
    "pdf.zip": (b"%PDF-1.7\n", "is a PDF"),
    "empty.htm": (b"", "is empty"),
    "empty.zip": (b"", "is empty"),
    "empty-page.zip": (make_zip({"a.htm": " \n"}), "a.htm is empty"),
    "cut.zip": (ONE_PAGE[:-30], "cut short or damaged"),
    "damaged.zip": (ONE_PAGE[:40] + b"\0\0" + ONE_PAGE[42:], "cut short or damaged"),
    "encrypted.zip": (patch_entry(ONE_PAGE, 8, "<H", 1), "is encrypted"),
    "bzip2.zip": (
        make_zip({"a.htm": make_page("")}, zipfile.ZIP_BZIP2),
        "not compressed with Deflate",
    ),
    "no-pages.zip": (make_zip({"XBRL_TO_CSV/a.csv": "a"}), "holds no HTML pages, only .csv"),
    "nothing.zip": (make_zip({}), "holds no HTML pages"),
    "404.zip": (
        '{"metadata": {"status": "404", "message": "Not Found"}}',
        "JSON error (Not Found)",
    ),
    "401.zip": ('{"StatusCode": 401, "message": "Bad key"}', "JSON error (Bad key)"),
    "maintenance.zip": (make_page("メンテナンス中"), "is not a ZIP"),
    "filing.tar.gz": (b"\x1f\x8b\x08\0", "unpack it"),
    "instance.xbrl": ('<?xml version="1.0"?>\n<xbrli:xbrl xmlns:a="b"/>', "XBRL instance"),
    "notes.txt": ("メモ", "is not HTML"),
    "undeclared.htm": (
        make_page(PROSE).encode().replace("△".encode(), b"\xe2\x96"),
        "do not decode",
    ),
    "misdeclared.htm": (
        make_page(PROSE, '<meta charset="utf-8">').encode("cp932"),
        "do not decode",
    ),
    "latin.htm": (make_page(PROSE, '<meta charset="iso-8859-1">'), "do not decode"),
    "zeroed.htm": (make_page("12\0\0"), "do not decode"),
    "cut.htm": ("<html><body><table><tr><td>売上高</td><td>48,7", "is cut short"),
    "cut-fragment.htm": ("<table><tr><td>営業利益</td><td>△215", "is cut short"),
    "cut-second-document.htm": (make_page("表紙") + "<table><tr><td>△215,", "is cut short"),
    "cut-after-stray-end.htm": ("<html><table><tr><td>注</html><td>△215", "is cut short"),
    "cut-after-cell.htm": ("<html><table><tr><td>△215</td>", "is cut short"),
    "cut-in-tag.htm": ('<p>本文</p><p class="a', "ends inside a tag"),
    "frameset.htm": (FRAMESET, "has only frames (sheet1.htm)"),
    "two-companies": ({"a.htm": make_cover("甲社"), "b.htm": make_cover("乙社")}, "(乙社, 甲社)"),
    "saved-twice": ({"a.htm": make_cover("甲社"), "b.htm": make_cover("甲社") + "\n"}, "a.htm, b"),
    "two-years": ({"a.htm": make_cover("甲社", 1), "b.htm": make_cover("甲社", 2)}, "several"),
    "two-namespaces": (
        {f"{n}.htm": f'<html xmlns:jpcrp_X0000{n}-000="a"></html>' for n in (1, 2)},
        "several filings (X00001, X00002)",
    ),
    "two-releases": (
        {f"tse-acedjpsm-{code}-1-ixbrl.htm": make_page(code) for code in ("00010", "00020")},
        "several filings (0001, 0002)",
    ),
    "cut.mhtml": (make_mhtml()[:-60], "cut short"),
    "comment.htm": (make_page("前<!-- 後"), "comment is never closed"),
    "title.htm": (make_page("本文", "<title>題"), "<title> is never closed"),
    "two-folders": (
        {**add_prefix("a", make_edinet_files()), **add_prefix("b", make_edinet_files())},
        "several filings (a/",
    ),
    "two-zips.zip": (make_zip({"a.zip": ONE_PAGE, "b.zip": ONE_PAGE}), "several filings (a.zip"),
    "mixed": (
        {f"{STEM}.htm": make_page(""), f"{OTHER_STEM}.htm": make_page("")},
        "several filings",
    ),
    "two-ids": (
        {"S100AAAA-1.html": make_page(""), "S100BBBB-1.html": make_page("")},
        "several filings",
    ),
    "nested.zip": (nest_zip(ONE_PAGE, 4), "nested more than 3 deep"),
    "many.zip": (make_zip(dict.fromkeys(map(str, range(10_001)), ""), 0), "more than 10,000 files"),
    "huge.zip": (patch_entry(ONE_PAGE, 24, "<I", MAX_BYTES + 1), "larger than 128 MiB"),
}


@pytest.mark.parametrize("name", BAD_INPUTS)
def test_bad_input_error_names_source_and_cause(write_source, name):
    content, cause = BAD_INPUTS[name]
    path = write_source(name, content)
    with pytest.raises(ReadError) as raised:
        read_layout(path)
    source_name, _, message = str(raised.value).partition(": ")
    assert source_name == str(path)
    assert cause in message
    assert "\n" not in message


def test_missing_or_special_file_raises(tmp_path):
    os.mkfifo(tmp_path / "pipe.htm")
    for name, cause in [("gone.zip", "No such file"), ("pipe.htm", "neither"), ("", "no HTML")]:
        with pytest.raises(ReadError, match=cause):
            read_layout(tmp_path / name)


def test_page_without_end_tag_warns(write_source):
    with pytest.warns(ReadWarning, match="may be cut short"):
        assert read_layout(write_source("a.htm", "<html><body><p>本文")).text == "本文"


def test_member_longer_than_declared_is_not_decompressed(write_source):
    path = write_source(
        "wrong-size.zip", patch_entry(make_zip({"a.htm": b" " * 2**25}), 24, "<I", 100)
    )
    tracemalloc.start()
    try:
        with pytest.raises(ReadError, match="damaged"):
            read_layout(path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_no_entity_is_resolved_and_no_member_is_written(write_source, tmp_path):
    other = write_source("other.txt", "別のファイル")
    html = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{other.as_uri()}">]>' + make_page("&x;")
    path = write_source("in/a.zip", make_zip({"../escaped.htm": html}))
    before = set(tmp_path.rglob("*"))
    assert read_layout(path).text.endswith("&x;")
    assert set(tmp_path.rglob("*")) == before


GOOD_ZIP = make_zip(make_edinet_files())


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.dictionaries(st.integers(0, len(GOOD_ZIP) - 1), st.integers(0, 255), max_size=4))
def test_damaged_zip_is_complete_or_reported(tmp_path_factory, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(bytes(damage.get(offset, byte) for offset, byte in enumerate(GOOD_ZIP)))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            text = read_layout(path).text
        except ReadError:
            return
    assert text == TEXT or caught
