"""Registers the FA team's candidate generators and rules."""

from functools import partial

from spacy.util import registry

from ufo_spacy.linking.candidates.pairs import CellGenerator, TableGenerator
from ufo_spacy.papers.fa import rules
from ufo_spacy.pipeline.components.value_ruler import Postprocessor


@registry.misc("ufo_spacy.fa_tables.v1")
def make_fa_tables() -> TableGenerator:
    return rules.find_preceding_table


@registry.misc("ufo_spacy.fa_names.v1")
def make_fa_names(depth: int = 2, min_similarity: float = 0.7) -> CellGenerator:
    return partial(rules.select_name_cells, depth=depth, min_similarity=min_similarity)


@registry.misc("ufo_spacy.fa_values.v1")
def make_fa_values() -> CellGenerator:
    return rules.select_value_cells


@registry.misc("ufo_spacy.fa_etc.v1")
def make_fa_etc(min_digits: float = 0.5) -> Postprocessor:
    return partial(rules.move_text_to_notes, min_digits=min_digits)
