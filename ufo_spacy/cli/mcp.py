"""`mcp`: serves a directory of filings to a language model."""

from pathlib import Path
from typing import Annotated

import typer

from ufo_spacy.cli.common import DEFAULT_MODEL, ModelOption, report_errors
from ufo_spacy.errors import import_extra


@report_errors()
def serve_mcp(
    directory: Annotated[Path, typer.Argument(help="The directory that contains the filings.")],
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Run an MCP server over stdio, for the filings in a directory.

    Example: ufo-spacy mcp filings/
    """
    import_extra("mcp", "mcp")
    from ufo_spacy.batch.processing import resolve_model
    from ufo_spacy.server.app import create_server

    create_server(directory, resolve_model(model)[0]).run()
