"""Encodes columns as JSON Lines, CSV or Parquet, and decodes them again. Values stay exact."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Callable, Mapping
from decimal import Context, Decimal
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct, defstruct, json

from ufo_spacy.errors import ReadWarning, import_extra
from ufo_spacy.output.schema import FORMAT_VERSION, Columns, get_schema

type Converters = Mapping[type, Callable[[Any], Any]]

# A spreadsheet evaluates text that starts with one of these signs, in either width. Text that
# already has apostrophes before the sign gets one more, so that the escape is reversible.
_FORMULA_PREFIX = re.compile(r"'*\s*[=+\-@＝＋－＠]")
# The widest decimal type that DuckDB reads exactly.
_DECIMAL_PRECISION, _DECIMAL_SCALE = 38, 10
_DECIMAL_CONTEXT = Context(_DECIMAL_PRECISION, traps=[])
_DECIMAL_STEP = Decimal(1).scaleb(-_DECIMAL_SCALE)


def _convert_columns(file_name: str, columns: Columns, converters: Converters) -> Columns:
    """Apply the converter for each column's value type to the values that are not null."""
    converted = dict(columns)
    for name, field in get_schema(file_name).items():
        if name in columns and (convert := converters.get(field.value_type)):
            converted[name] = [None if value is None else convert(value) for value in columns[name]]
    return converted


def _format_decimal(value: Decimal) -> str:
    return format(value, "f")


JSON_ENCODER = json.Encoder(decimal_format=_format_decimal)
"""Encodes a `Decimal` as a string without an exponent."""


@cache
def _get_row_type(file_name: str) -> type[Struct]:
    """Return a struct for one line of JSON. A field that an older export lacks is null."""
    fields: list[tuple[str, Any, None]] = [
        (name, field.value_type | None, None) for name, field in get_schema(file_name).items()
    ]
    return defstruct(file_name, fields, gc=False)


def _encode_jsonl(file_name: str, columns: Columns) -> bytes:
    return JSON_ENCODER.encode_lines(map(_get_row_type(file_name), *columns.values(), strict=True))


def _decode_jsonl(file_name: str, content: bytes) -> Columns:
    rows = json.Decoder(_get_row_type(file_name)).decode_lines(content)
    return {name: list(map(attrgetter(name), rows)) for name in get_schema(file_name)}


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if _FORMULA_PREFIX.match(text) else text


def _unescape_formula(text: str) -> str:
    return text.removeprefix("'") if _FORMULA_PREFIX.match(text) else text


def _encode_csv(file_name: str, columns: Columns) -> bytes:
    converters: Converters = {
        str: cache(escape_formula),
        tuple: cache(lambda texts: json.encode(texts).decode()),
        bool: lambda value: str(value).lower(),
        Decimal: _format_decimal,
    }
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(columns)
    writer.writerows(zip(*_convert_columns(file_name, columns, converters).values(), strict=True))
    # Without the byte order mark, Excel decodes the file as Shift_JIS.
    return buffer.getvalue().encode("utf-8-sig")


def _decode_csv(file_name: str, content: bytes) -> Columns:
    # The default limit is 131,072 characters a field, which a cell can exceed.
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True)
    try:
        texts = {name: column for name, *column in zip(*rows, strict=True)}
    except csv.Error as error:
        raise ValueError(error) from None
    columns: Columns = {
        name: [text or None for text in texts[name]] if field.is_nullable else texts[name]
        for name, field in get_schema(file_name).items()
        if name in texts
    }
    converters: Converters = {
        str: cache(_unescape_formula),
        tuple: cache(json.Decoder(tuple[str, ...]).decode),
        bool: json.Decoder(bool).decode,
        int: int,
        float: float,
        Decimal: json.Decoder(Decimal).decode,
        datetime.date: datetime.date.fromisoformat,
    }
    return _convert_columns(file_name, columns, converters)


def _quantize_decimal(value: Decimal) -> Decimal | None:
    """Return `value` at Parquet's scale, or None with a warning if that would change it."""
    if (quantized := value.quantize(_DECIMAL_STEP, context=_DECIMAL_CONTEXT)) == value:
        return quantized
    message = f"{value:f} has too many digits for Parquet, and is written as null"
    warnings.warn(message, ReadWarning, stacklevel=1)
    return None


def _strip_zeros(value: Decimal) -> Decimal:
    return Decimal(_format_decimal(value.normalize(_DECIMAL_CONTEXT)))


def _encode_parquet(file_name: str, columns: Columns) -> bytes:
    arrow, parquet = import_extra("pyarrow", "export"), import_extra("pyarrow.parquet", "export")
    arrow_types = {
        str: arrow.string(),
        tuple: arrow.list_(arrow.string()),
        bool: arrow.bool_(),
        int: arrow.int64(),
        float: arrow.float64(),
        Decimal: arrow.decimal128(_DECIMAL_PRECISION, _DECIMAL_SCALE),
        datetime.date: arrow.date32(),
    }
    schema = arrow.schema(
        [(name, arrow_types[field.value_type]) for name, field in get_schema(file_name).items()],
        metadata={"ufo_spacy.format_version": str(FORMAT_VERSION)},
    )
    table = arrow.table(_convert_columns(file_name, columns, {Decimal: _quantize_decimal}), schema)
    buffer = io.BytesIO()
    parquet.write_table(table, buffer, compression="zstd")
    return buffer.getvalue()


def _decode_parquet(file_name: str, content: bytes) -> Columns:
    table = import_extra("pyarrow.parquet", "export").ParquetFile(io.BytesIO(content)).read()
    return _convert_columns(file_name, table.to_pydict(), {tuple: tuple, Decimal: _strip_zeros})


class FileFormat(NamedTuple):
    """Both functions take the name of a file in the schema, such as `facts`.

    `decode` can omit the columns that an older export lacks, and raises `ValueError` for damaged
    content.
    """

    encode: Callable[[str, Columns], bytes]
    decode: Callable[[str, bytes], Columns]


FORMATS = {
    "jsonl": FileFormat(_encode_jsonl, _decode_jsonl),
    "csv": FileFormat(_encode_csv, _decode_csv),
    "parquet": FileFormat(_encode_parquet, _decode_parquet),
}
"""The formats by file extension."""
