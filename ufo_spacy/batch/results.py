"""Reads the files of an output directory back, as one DataFrame over all its filings."""

import os
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from ufo_spacy.batch.manifest import read_manifests
from ufo_spacy.errors import ReadError, ReadWarning, import_extra
from ufo_spacy.output.formats import FORMATS
from ufo_spacy.output.frames import build_frame
from ufo_spacy.output.schema import FORMAT_VERSION, RECORD_TYPES, Columns, Field, get_schema
from ufo_spacy.util.runtime import disable_gc

if TYPE_CHECKING:
    from pandas import DataFrame

_READABLE_VERSIONS = range(1, FORMAT_VERSION + 1)
_FILER_FIELDS = ("company", "edinet_code", "securities_code", "fiscal_year_end")


@disable_gc()
def read_results(
    directory: str | os.PathLike[str], name: str, *, file_format: str | None = None
) -> DataFrame:
    """Return the file `name`, such as `facts` or `officers`, of every filing in `directory`.

    `directory` is the `--out` of `extract`, or one filing's directory in it. The filer's
    `company`, `edinet_code`, `securities_code` and `fiscal_year_end` are added to each row.
    A filing exported in several formats is read from the latest, unless `file_format` is given.
    """
    import_extra("pandas", "export")
    if file_format not in (None, *FORMATS):
        raise ValueError(f"file_format must be one of {', '.join(FORMATS)}, got {file_format!r}.")
    schema, filer_columns = get_schema(name), _get_filer_columns(name)
    columns: Columns = {column: [] for column in ["filing", *filer_columns, *schema]}
    for path in _find_files(Path(directory), name, [file_format] if file_format else FORMATS):
        filing = _read_file(path.with_stem("filing"))
        if len(filing["filing"]) != 1 or filing["format_version"][0] not in _READABLE_VERSIONS:
            raise ReadError(
                f"{path.parent}: expected one format_version from 1 to {FORMAT_VERSION},"
                f" got {filing['format_version']}: upgrade ufo_spacy, or run `extract` again"
            )
        file_columns = filing if name == "filing" else _read_file(path)
        for column, filing_column in filer_columns.items():
            file_columns[column] = filing[filing_column] * len(file_columns["filing"])
        for column, values in columns.items():
            values += file_columns[column]
    filer_fields: dict[str, Field] = {
        column: get_schema("filing")[filing_column]
        for column, filing_column in filer_columns.items()
    }
    return build_frame(columns, schema | filer_fields)


def _get_filer_columns(name: str) -> dict[str, str]:
    """Map each column that is added to the file `name` to its column in the `filing` file."""
    if name == "filing":
        return {}
    # In a dataset such as `facilities`, `company` can be a subsidiary.
    has_own_company = name not in RECORD_TYPES and "company" in get_schema(name)
    return {
        "filer" if has_own_company and field == "company" else field: field
        for field in _FILER_FIELDS
    }


def _find_files(directory: Path, name: str, file_formats: Collection[str]) -> list[Path]:
    """Return the file `name` of each filing in `directory`, and warn of filings that lack it."""
    paths, incomplete = [], []
    for filing_directory in [directory, *sorted(directory.iterdir())]:
        exports = [
            path
            for file_format in dict.fromkeys([*read_manifests(filing_directory), *FORMATS])
            if (path := filing_directory / f"filing.{file_format}").is_file()
        ]
        candidates = [path.with_stem(name) for path in exports if path.suffix[1:] in file_formats]
        if existing := [path for path in candidates if path.is_file()]:
            paths.append(existing[0])
        elif exports:
            incomplete.append(filing_directory.name)
    command = "extract" if name in RECORD_TYPES else "extract --datasets"
    if not paths:
        raise ReadError(f"{directory}: no filing has a {name} file: run `ufo-spacy {command}`")
    if incomplete:
        message = (
            f"{directory}: no {name} file for {len(incomplete):,} of the filings, such as"
            f" {incomplete[0]}: run `ufo-spacy {command}` on them"
        )
        warnings.warn(message, ReadWarning, stacklevel=4)
    return paths


def _read_file(path: Path) -> Columns:
    """Return the columns of `path`. Those that its format version lacks are null."""
    content = path.read_bytes()
    try:
        columns = FORMATS[path.suffix[1:]].decode(path.stem, content)
        row_count = len(columns["filing"])
    except (ValueError, KeyError) as error:
        raise ReadError(
            f"{path}: damaged, or saved by another program ({error}): run `extract` again"
        ) from None
    manifest = read_manifests(path.parent).get(path.suffix[1:])
    if manifest and manifest.sizes.get(path.name) != len(content):
        warnings.warn(f"{path}: changed after `extract` wrote it", ReadWarning, stacklevel=4)
    return {name: columns.get(name, [None] * row_count) for name in get_schema(path.stem)}
