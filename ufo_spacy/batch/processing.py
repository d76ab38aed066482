"""Loads a pipeline and runs it on one filing, for the commands and the MCP server."""

import gc
import hashlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import ufo_spacy
from ufo_spacy.errors import ReadError, ReadWarning, escape_for_terminal
from ufo_spacy.filings.sources import read_layout
from ufo_spacy.pipeline import get_linking_components
from ufo_spacy.util.runtime import defer_imports, disable_gc

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Importing these takes a fifth of a short command's time. spaCy and SciPy import the first two.
_RARELY_USED_MODULES = ("spacy.cli.info", "scipy._lib._array_api", "rapidfuzz")


def resolve_model(model: str) -> tuple[str, str]:
    """Return a name by which any process can load `model`, and a digest of its files."""
    spec = find_spec(model) if model.isidentifier() else None
    if spec and spec.has_location and spec.origin:
        directory = Path(spec.origin).parent
    elif Path(model, "config.cfg").is_file():
        directory = Path(model).resolve()
        model = str(directory)
    else:
        raise ValueError(f"{model} is neither an installed pipeline nor a pipeline directory.")
    digest = hashlib.sha256()
    for parent, _, file_names in sorted(directory.walk(follow_symlinks=True)):
        for file_name in sorted(file_names) if parent.name != "__pycache__" else ():
            digest.update(hashlib.sha256((parent / file_name).read_bytes()).digest())
    return model, digest.hexdigest()


@disable_gc()
@defer_imports(*_RARELY_USED_MODULES)
def load_pipeline(model: str, *, links: bool = True) -> Language:
    """Load `model`, with its linking components disabled unless `links`."""
    import spacy

    nlp = spacy.load(model)
    # Otherwise each full garbage collection traverses all of spaCy's objects.
    gc.freeze()
    if "ufo_table_extractor" not in nlp.pipe_factories.values():
        raise ValueError(f"The pipeline {model} has no ufo_table_extractor.")
    if not links:
        nlp.select_pipes(disable=get_linking_components(nlp))
    return nlp


def process_filing(path: Path, nlp: Language) -> Doc:
    """Read and process the filing at `path`. A `ReadError` starts with `path`."""
    from spacy.vocab import Vocab

    from ufo_spacy.pipeline.tokenizer import make_doc

    if nlp.path is not None and nlp.path.parent == Path(ufo_spacy.__file__).parent:
        # No output of the shipped pipeline depends on words or on lexical attributes.
        doc = make_doc(read_layout(path), Vocab(), None)
    else:
        doc = ufo_spacy.read(path, nlp)
    try:
        return nlp(doc)
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None


@contextmanager
def capture_read_warnings(path: Path) -> Iterator[list[str]]:
    """Yield a list that collects the message of each `ReadWarning`, without its `path` prefix."""
    messages: list[str] = []

    def record_warning(message: Warning | str, *details: object, **options: object) -> None:
        if isinstance(message, ReadWarning):
            messages.append(format_cause(path, message))

    with warnings.catch_warnings(action="always", category=ReadWarning):
        warnings.showwarning = record_warning
        yield messages


def format_cause(path: Path, error: Exception) -> str:
    """Return the message of `error` as one line, without its `path` prefix."""
    return escape_for_terminal(str(error).removeprefix(f"{path}: "))


def count_records(doc: Doc) -> dict[str, int]:
    records = {"table": doc._.ufo_tables, "fact": doc._.ufo_facts, "link": doc._.ufo_links}
    return {noun: len(items) for noun, items in records.items()}
