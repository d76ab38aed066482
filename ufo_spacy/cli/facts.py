"""`evaluate facts`: scores facts against inline XBRL or U4's answers, and scans them."""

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
def score_facts(
    inputs: Annotated[
        list[Path], typer.Argument(help="Filings: each a ZIP, a directory or an HTML page.")
    ],
    questions: Annotated[
        Path | None, typer.Option(help="U4's questions.json, to score against instead of tags.")
    ] = None,
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Extract facts without XBRL, score them against the tags, and scan them for likely errors.

    Example: ufo-spacy evaluate facts S100AJZW.zip
    """
    from ufo_spacy.training.evaluation.facts import evaluate_facts

    validate_output_path(out, [*inputs, questions])
    write_json(evaluate_facts(load_model(model), inputs, questions), out)
