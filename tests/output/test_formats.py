import csv
import datetime
import io
import json
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy import ReadWarning
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.schema import FORMAT_VERSION, build_columns
from ufo_spacy.records import Fact

VALUES = ["-215000000", "0.412", "0.0000001", "0", "12345678901234567890.12"]


def encode_facts(file_format, *values, text="", unit=None):
    if file_format == "parquet":
        pytest.importorskip("pyarrow", reason="needs the export extra")
    facts = [
        Fact("c", "t", ("企業情報", "=A1"), None, (), (), text, "number", Decimal(value), unit=unit)
        for value in values
    ]
    return FORMATS[file_format].encode("facts", build_columns("facts", facts, "f"))


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def read_parquet(content):
    import pyarrow.parquet

    return pyarrow.parquet.read_table(io.BytesIO(content))


def test_json_and_csv_write_exact_decimals_without_exponent():
    values, expected = [*VALUES, "2.15E+8"], [*VALUES, "215000000"]
    lines = encode_facts("jsonl", *values).splitlines()
    assert [json.loads(line)["value"] for line in lines] == expected
    assert [row["value"] for row in read_csv(encode_facts("csv", *values))] == expected


def test_csv_has_bom_quotes_and_json_lists():
    content = encode_facts("csv", "1", text='一行目\n"二", 行目')
    assert content.startswith(b"\xef\xbb\xbffiling,")
    (row,) = read_csv(content)
    assert row["text"] == '一行目\n"二", 行目'
    assert json.loads(row["section"]) == ["企業情報", "=A1"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+A1", "@SUM(A1)", "\t=1", "＝A1", "－"])
def test_csv_escapes_formulas(text):
    (row,) = read_csv(encode_facts("csv", "-1", text=text, unit=text))
    assert (row["text"], row["unit"], row["value"]) == (f"'{text}", f"'{text}", "-1")


def test_parquet_is_exact_and_has_one_schema():
    table = read_parquet(encode_facts("parquet", *VALUES))
    assert table["value"].to_pylist() == list(map(Decimal, VALUES))
    assert table.schema == read_parquet(encode_facts("parquet")).schema
    assert table.schema.metadata == {b"ufo_spacy.format_version": b"%d" % FORMAT_VERSION}


@pytest.mark.parametrize("value", ["1" * 29, "0.00000000001"])
def test_number_that_parquet_cannot_hold_is_null(value):
    with pytest.warns(ReadWarning, match=value):
        content = encode_facts("parquet", value)
    assert read_parquet(content)["value"].to_pylist() == [None]


def test_parquet_without_the_extra_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match=r"ufo_spacy\[export\]"):
        FORMATS["parquet"].encode("facts", build_columns("facts", [], "f"))


TEXTS = st.text("'=－ \r\n\"\\,0灯\u2028\x00", max_size=5)
FACTS = st.builds(
    Fact,
    *(TEXTS, TEXTS, st.tuples(TEXTS), st.none(), st.tuples(), st.tuples(TEXTS, TEXTS), TEXTS),
    st.just("number"),
    value=st.none() | st.decimals(-(10**20), 10**20, places=10),
    date=st.none() | st.dates(datetime.date.min),
    scale=st.none() | st.integers(-2, 12),
    is_total=st.none() | st.booleans(),
    dimensions=st.none() | st.tuples(),
)


@pytest.mark.parametrize("file_format", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(facts=st.lists(FACTS, max_size=3))
def test_decode_inverts_encode(file_format, facts):
    encode_facts(file_format)
    encode, decode = FORMATS[file_format]
    columns = build_columns("facts", facts, "f")
    assert decode("facts", encode("facts", columns)) == columns


@pytest.mark.parametrize("file_format", FORMATS)
def test_long_text_is_decoded(file_format):
    content = encode_facts(file_format, "1", text="灯" * 1_000_000)
    assert FORMATS[file_format].decode("facts", content)["text"] == ["灯" * 1_000_000]
