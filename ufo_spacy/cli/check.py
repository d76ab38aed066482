"""`check`: compares a filing's prose and totals with its tables."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    InputArgument,
    ModelOption,
    print_status,
    process_input,
    report_errors,
)
from ufo_spacy.errors import escape_for_terminal

if TYPE_CHECKING:
    from ufo_spacy.checking import Finding

MISMATCH_EXIT_STATUS = 3


@report_errors()
def check_filing(
    source: InputArgument,
    as_json: Annotated[
        bool,
        typer.Option("--json", help="Print a JSON line for every figure, not only mismatches."),
    ] = False,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Check the amounts in a filing's prose, and its totals, against its tables.

    The exit status is 3 if there is a mismatch.

    Example: ufo-spacy check S100TMMG.zip
    """
    from ufo_spacy.checking import check_figures
    from ufo_spacy.output.formats import JSON_ENCODER

    findings = check_figures(process_input(source, model, links=False))
    for finding in findings:
        if as_json:
            typer.echo(JSON_ENCODER.encode(finding))
        elif finding.status == "mismatch":
            typer.echo("\n  ".join(map(escape_for_terminal, _describe_mismatch(finding))))
    counts = Counter(finding.status for finding in findings)
    summary = ", ".join(
        f"{counts[status]:,} {status}" for status in ("ok", "mismatch", "unverified")
    )
    print_status(f"Checked {len(findings):,} figures: {summary}")
    if counts["mismatch"]:
        raise typer.Exit(MISMATCH_EXIT_STATUS)


def _describe_mismatch(finding: Finding) -> list[str]:
    values = f"stated {finding.stated:,f}, expected {finding.expected:,f} {finding.unit or ''}"
    return [
        f"Mismatch in {finding.kind} {' '.join(finding.text.split())}: {values.rstrip()}",
        f"Section: {' > '.join(finding.section) or '-'}",
        f"Context: {finding.sentence}",
        f"Cells: {', '.join(finding.cell_ids)}",
    ]
