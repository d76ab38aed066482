"""Options, error reporting, input processing and output checks that the commands share."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ufo_spacy.errors import escape_for_terminal

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_MODEL = "ufo_spacy"
InputArgument = Annotated[
    Path, typer.Argument(metavar="INPUT", help="A filing: a ZIP, a directory or an HTML page.")
]
ModelOption = Annotated[
    str, typer.Option("--model", help="An installed pipeline's name, or a pipeline directory.")
]
GpuOption = Annotated[int, typer.Option("--gpu-id", help="The GPU to use, or -1 for the CPU.")]
JsonOutOption = Annotated[
    Path | None, typer.Option("--out", help="Write the JSON to this file instead of stdout.")
]
# Results that a rerun may replace inside an input directory. No filing contains such files.
_RESULT_SUFFIXES = (".json", ".spacy")


@contextmanager
def report_errors() -> Iterator[None]:
    """Print an error in the user's files or options as one line, and exit with status 1."""
    try:
        yield
    except BrokenPipeError:
        # The reader of stdout has exited, as `head` does. Typer ends the command without a message.
        raise
    except (OSError, ValueError, ImportError) as error:
        print_status(f"Error: {' '.join(str(error).split())}")
        raise typer.Exit(1) from None


def print_status(message: str) -> None:
    """Print `message` to stderr, as one line without control characters."""
    typer.echo(escape_for_terminal(message), err=True)


def validate_output_path(out: Path | None, inputs: Iterable[Path | None]) -> None:
    """Raise `ValueError` if writing to `out` could overwrite one of `inputs` or a file of one.

    Files are compared by identity, so a symbolic or hard link to an input is refused too.
    """
    # Resolved, because `missing/../page.html` exists once its parents are created.
    if out is None or not (target := out.resolve()).exists():
        return
    for source in filter(None, inputs):
        if source.resolve().is_relative_to(target) or any(
            file.exists() and file.samefile(target) for file in _list_input_files(source)
        ):
            raise ValueError(f"--out {out} would overwrite the input {source}. Give another path.")


def _list_input_files(source: Path) -> Iterator[Path]:
    from ufo_spacy.filings.sources import list_filings, list_source_files

    yield source
    for filing in list_filings(source):
        yield from (
            file for file in list_source_files(filing) if file.suffix not in _RESULT_SUFFIXES
        )


def load_model(name: str, gpu_id: int = -1) -> Language:
    import spacy

    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    return spacy.load(name)


def process_input(source: Path, model: str, *, links: bool = True) -> Doc:
    """Run the pipeline `model` on the filing `source`, and print its warnings to stderr."""
    from ufo_spacy.batch.processing import capture_read_warnings, load_pipeline, process_filing

    nlp = load_pipeline(model, links=links)
    with capture_read_warnings(source) as messages:
        doc = process_filing(source, nlp)
    for message in messages:
        print_status(f"Warning: {source}: {message}")
    return doc


def format_counts(counts: dict[str, int]) -> str:
    """Format `{"table": 1, "fact": 1200}` as "1 table, 1,200 facts"."""
    return ", ".join(
        f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items()
    )


def write_json(value: Any, out: Path | None) -> None:
    """Write `value` as JSON to the file `out`, or to stdout if `out` is None."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text + "\n", encoding="utf-8")
    else:
        typer.echo(text)
