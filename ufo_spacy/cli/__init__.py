"""The `ufo-spacy` command. A command imports spaCy only when it runs, so `--help` is quick."""

from typing import Annotated

import typer

import ufo_spacy
from ufo_spacy.cli import check, datasets, extract, facts, mcp, search, tasks, view, workflow

app = typer.Typer(
    help="Cell roles, facts and links from Japanese annual securities reports.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"ufo-spacy {ufo_spacy.__version__}")
        raise typer.Exit


@app.callback()
def _declare_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command("extract")(extract.extract_filings)
app.command("view")(view.view_filing)
app.command("mcp")(mcp.serve_mcp)
app.command("check")(check.check_filing)
app.command("search")(search.search_filing)
app.command()(tasks.answer)
tasks.evaluate.command("search")(search.evaluate_search)
tasks.evaluate.command("facts")(facts.score_facts)
tasks.evaluate.command("datasets")(datasets.score_datasets)
app.add_typer(tasks.evaluate, name="evaluate")
app.command("unpack")(workflow.unpack_assets)
app.command("convert")(workflow.convert_pages)
app.command(context_settings=workflow.OVERRIDE_SETTINGS)(workflow.cross_validate)
app.command("release")(workflow.release_model)
app.command()(search.train_ranker)
