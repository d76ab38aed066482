"""Answer files of the NTCIR-17 UFO tasks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ufo_spacy.filings.html import parse_pages
from ufo_spacy.filings.sources import read_pages
from ufo_spacy.pipeline import get_linking_components, store
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.training.corpora.references import find_pages
from ufo_spacy.training.evaluation.scorers import get_link_answers, get_role_answers


def answer_pages(task_name: str, paths: Iterable[Path], nlp: Language) -> dict[str, Any]:
    """Answer for every cell that has an id attribute (TDE), or for every mark (TTRE)."""
    answers: dict[str, Any] = {}
    for path in find_pages(paths):
        doc = make_doc(parse_pages(read_pages(path)), nlp.vocab, nlp.tokenizer)
        if task_name == "tde":
            answers.update(_answer_cells(nlp(doc, disable=get_linking_components(nlp))))
        elif store.get_layout(doc).marks:
            store.require_stages(nlp(doc), "answer ttre", ["links"])
            answers.update(get_link_answers(doc))
    return answers


def _answer_cells(doc: Doc) -> dict[str, str]:
    store.require_stages(doc, "answer tde", ["roles"])
    roles = get_role_answers(doc)
    rows = (
        row for table in store.get_layout(doc).tables for group in table.groups for row in group
    )
    # An empty cell has no role, but the format requires one.
    return {c.cell_id: roles.get(c.cell_id, "data") for row in rows for c in row if c.cell_id}
