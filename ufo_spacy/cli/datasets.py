"""`evaluate datasets`: scores the datasets against inline XBRL."""

from pathlib import Path
from typing import Annotated

import typer

from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    JsonOutOption,
    ModelOption,
    load_model,
    report_errors,
    validate_output_path,
    write_json,
)


@report_errors()
def score_datasets(
    inputs: Annotated[
        list[Path], typer.Argument(help="Filings: each a ZIP, a directory or an HTML page.")
    ],
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Extract the datasets without XBRL, and score them against the tags, by row and by filing.

    Example: ufo-spacy evaluate datasets S100AJZW.zip
    """
    from ufo_spacy.training.evaluation.datasets import evaluate_datasets

    validate_output_path(out, inputs)
    write_json(evaluate_datasets(load_model(model), inputs), out)
