"""`view`: a filing as one interactive HTML page."""

from pathlib import Path
from typing import Annotated

import typer

import ufo_spacy
from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    InputArgument,
    ModelOption,
    format_counts,
    print_status,
    process_input,
    report_errors,
    validate_output_path,
)
from ufo_spacy.errors import escape_for_terminal


@report_errors()
def view_filing(
    source: InputArgument,
    out: Annotated[Path, typer.Option(help="The HTML file to write.")],
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Write an HTML page that shows a filing with its roles, facts and links.

    Example: ufo-spacy view S100TMMG.zip --out report.html
    """
    from ufo_spacy.batch.processing import count_records

    validate_output_path(out, [source])
    doc = process_input(source, model)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(ufo_spacy.render(doc, escape_for_terminal(source.resolve().stem)).encode())
    print_status(f"{format_counts(count_records(doc))} in {out}")
