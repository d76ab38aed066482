"""Which pages of a source are read, and in which order."""

import re

import pytest
from source_files import (
    FRAMESET,
    RELEASED_VIEWER,
    STEM,
    TEXT,
    add_prefix,
    make_edinet_files,
    make_manifest,
    make_page,
    make_zip,
)

from ufo_spacy import ReadWarning, render
from ufo_spacy.filings.sources import list_source_files, read_layout

pytestmark = pytest.mark.filterwarnings("error::ufo_spacy.ReadWarning")


@pytest.mark.parametrize("form", ["jpcrp040300-q1r", "jpcrp040300-ssr"])
def test_quarterly_and_half_year_reports(write_source, form):
    files = make_edinet_files(STEM.replace("jpcrp030000-asr", form))
    assert read_layout(write_source("report.zip", make_zip(files))).text == TEXT


def test_earnings_release_page_order(write_source):
    files = {
        "Attachment/0101010-acbs01-ixbrl.htm": make_page("貸借対照表"),
        "Attachment/qualitative.htm": make_page("概況"),
        "Attachment/manifest.xml": make_manifest(["0101010-acbs01-ixbrl.htm"]),
        "Summary/tse-acedjpsm-00000-ixbrl.htm": make_page("決算短信"),
    }
    for path in (
        write_source("tdnet.zip", make_zip(add_prefix("XBRLData", files))),
        write_source("XBRLData", files),
    ):
        assert read_layout(path).text == "決算短信\n概況\n貸借対照表"


def test_manifest_orders_pages_and_merges_instances(write_source):
    files = {f"{n}.htm": make_page(n) for n in "1235"}
    files["manifest_PublicDoc.xml"] = make_manifest(["2.htm", "1.htm", "5.htm"], ["3.htm"])
    assert read_layout(write_source("filing", files)).text == "2\n1\n3\n5"


def test_missing_manifest_page_warns(write_source):
    files = {
        name: content for name, content in make_edinet_files().items() if "0101010" not in name
    }
    with pytest.warns(ReadWarning, match=f"gap.zip: 0101010_{STEM}_ixbrl.htm is in the manifest"):
        assert read_layout(write_source("gap.zip", make_zip(files))).text == "表紙\n経理△１"


@pytest.mark.parametrize("stray_name", ["view.html", "XBRL/PublicDoc/copy.htm", "other.zip"])
def test_unread_file_warns(write_source, stray_name):
    with pytest.warns(ReadWarning, match=f"not read: {stray_name}"):
        assert (
            read_layout(
                write_source("filing", {**make_edinet_files(), stray_name: make_page("他")})
            ).text
            == TEXT
        )


def test_saved_pages_sort_numerically_without_resources(write_source):
    files = {
        "p10.html": make_page("十"),
        "p2.html": make_page("二"),
        "p2_files/ad.html": make_page("広告"),
    }
    assert read_layout(write_source("saved", files)).text == "二\n十"


def test_amended_report_is_read_without_its_notice(write_source):
    files = {**make_edinet_files(), "PublicDoc/0000000_header.htm": make_page("訂正前")}
    with pytest.warns(ReadWarning, match="not read: PublicDoc/0000000_header.htm"):
        assert read_layout(write_source("amended.zip", make_zip(files))).text == TEXT


def test_series_fund_is_one_filing(write_source):
    names = [f"{n}_{STEM.replace('-000_', f'-00{n}_')}_ixbrl.htm" for n in range(3)]
    files = {name: make_page(name[0]) for name in names}
    files["manifest_PublicDoc.xml"] = make_manifest(*([name] for name in names))
    assert read_layout(write_source("fund", files)).text == "0\n1\n2"


def test_viewer_pages_are_not_part_of_a_source(write_source, nlp):
    html = make_page("本文")
    files = {"a.htm": html, "current.html": render(nlp(html)), "released.html": RELEASED_VIEWER}
    directory = write_source("pages", files)
    assert read_layout(directory).text == "本文"
    assert list_source_files(directory) == [directory / "a.htm"]


@pytest.mark.parametrize(
    ("stem", "text"),
    [
        ("a - コピー", "編集後"),
        ("a - コピー (2)", "編集後"),
        ("a - Copy - Copy", "編集後"),
        ("aのコピー2", "編集後"),
        ("a copy 2", "編集後"),
        ("コピー ～ a", "編集後"),
        ("backup", "本文"),
    ],
)
def test_copy_of_page_is_skipped(write_source, stem, text):
    files = {"a.htm": make_page("本文"), f"{stem}.htm": make_page(text)}
    with pytest.warns(ReadWarning, match=re.escape(f"not read: {stem}.htm")):
        assert read_layout(write_source("pages", files)).text == "本文"


def test_different_pages_with_similar_names_are_read(write_source):
    files = {"a (1).htm": make_page("一"), "a.htm": make_page("二"), "b copy.htm": make_page("三")}
    assert read_layout(write_source("pages", files)).text == "一\n二\n三"


def test_frameset_directory_reads_frames(write_source):
    files = {"book.htm": FRAMESET, "book.files/sheet1.htm": make_page("売上高")}
    assert read_layout(write_source("saved", files)).text == "売上高"


def test_unread_iframe_warns(write_source):
    path = write_source("a.htm", make_page('本文<iframe src="tables.htm?a=1"></iframe>'))
    with pytest.warns(ReadWarning, match="a.htm: frames are not read: tables.htm"):
        assert read_layout(path).text == "本文"
