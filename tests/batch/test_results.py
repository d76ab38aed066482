import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from ufo_spacy import ReadError, ReadWarning, facts_frame
from ufo_spacy.batch.results import read_results
from ufo_spacy.datasets import DATASETS, extract_dataset
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.schema import RECORD_TYPES, get_schema

pd = pytest.importorskip("pandas", reason="needs the export extra")


@pytest.fixture(scope="module")
def sample_export(cli, sample, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    for file_format in FORMATS:
        result = cli("extract", sample, "--out", out, "--format", file_format, "--datasets")
        assert result.exit_code == 0
    return out


@pytest.mark.parametrize("name", [*RECORD_TYPES, *DATASETS])
def test_every_format_gives_the_same_frame(sample_export, name):
    expected, *frames = (read_results(sample_export, name, file_format=each) for each in FORMATS)
    assert set(get_schema(name)) <= set(expected)
    for frame in frames:
        pd.testing.assert_frame_equal(frame, expected)


def test_frame_has_the_records_and_the_filer(sample_export, sample_doc):
    frame, expected = read_results(sample_export / "sample", "facts"), facts_frame(sample_doc)
    pd.testing.assert_frame_equal(frame[list(expected)], expected)
    assert set(zip(frame.filing, frame.company, strict=True)) == {
        ("sample", "架空灯台工業株式会社")
    }


def test_dataset_frame_has_the_rows_and_the_filer(sample_export, sample_doc):
    frame = read_results(sample_export, "cross_shareholdings")
    rows = extract_dataset(sample_doc, "cross_shareholdings")
    assert list(frame.carrying_amount) == [row.carrying_amount for row in rows] != []
    assert list(frame.cell_ids) == [row.cell_ids for row in rows]
    assert (set(frame.filing), set(frame.company)) == ({"sample"}, {"架空灯台工業株式会社"})
    assert {"filer", "company"} < set(read_results(sample_export, "facilities"))


@pytest.mark.parametrize("file_format", FORMATS)
def test_format_1_export_is_read_completely(out, copy_format_1_export, file_format):
    page = copy_format_1_export(file_format)
    for path in (page.parent / "jsonl" / "report").glob("*.jsonl"):
        expected = list(map(json.loads, path.read_bytes().splitlines()))
        frame = read_results(out, path.stem)[list(expected[0])]
        frame = frame.astype(object).where(frame.notna(), None)
        encoded = json.dumps(frame.to_dict("records"), default=lambda value: str(value).split()[0])
        assert json.loads(encoded) == expected
    facts = read_results(out, "facts")
    assert list(facts.value) == [690_000_000, 731_000_000, None, Decimal(-15_000_000)]
    assert facts.scope.isna().all()
    assert set(read_results(out, "chunks").company) == {"架空灯台工業株式会社"}


def test_each_filing_is_read_once_from_its_latest_format(extract, report, out, write_filing):
    extract(report)
    extract(write_filing(report, 732), "--format", "csv")
    extract(write_filing(report.with_name("second.html"), 5))
    assert list(read_results(out, "facts").text) == ["732", "5"]
    assert list(read_results(out, "facts", file_format="jsonl").text) == ["731", "5"]


def test_copy_without_hidden_files_is_readable(sample_export, tmp_path, sample_doc):
    shutil.copytree(sample_export, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    assert len(read_results(tmp_path / "copy", "facts")) == len(sample_doc._.ufo_facts)


def test_missing_file_is_reported(extract, sample, out, copy_format_1_export):
    copy_format_1_export("csv")
    with pytest.raises(ReadError, match="no filing has a notes file"):
        read_results(out, "notes")
    extract(sample)
    with pytest.warns(ReadWarning, match="1 of the filings, such as report") as caught:
        read_results(out, "notes")
    assert Path(caught[0].filename).name == "test_results.py"


def test_unknown_name_lists_the_known_ones(sample_export):
    with pytest.raises(ValueError, match=r"one of .*facts.*, got 'fact'"):
        read_results(sample_export, "fact")


@pytest.mark.parametrize("file_format", FORMATS)
def test_damaged_file_is_named(out, copy_format_1_export, file_format):
    copy_format_1_export(file_format)
    path = out / "report" / f"facts.{file_format}"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ReadError, match=path.name):
        read_results(out, "facts")


def test_file_truncated_between_rows_gives_a_warning(out, copy_format_1_export):
    copy_format_1_export("jsonl")
    path = out / "report" / "facts.jsonl"
    path.write_bytes(path.read_bytes().splitlines()[0])
    with pytest.warns(ReadWarning, match="facts.jsonl: changed after"):
        assert len(read_results(out, "facts")) == 1


def test_newer_format_version_is_refused(out, copy_format_1_export):
    copy_format_1_export("jsonl")
    path = out / "report" / "filing.jsonl"
    path.write_bytes(path.read_bytes().replace(b'"format_version":1', b'"format_version":9'))
    with pytest.raises(ReadError, match="upgrade ufo_spacy"):
        read_results(out, "facts")
