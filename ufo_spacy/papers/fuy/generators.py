"""Registers the fuy team's candidate generators and rules."""

from functools import partial
from typing import Literal

from spacy.util import registry

from ufo_spacy.linking.candidates.pairs import CellGenerator, TableGenerator
from ufo_spacy.papers.fuy import rules


@registry.misc("ufo_spacy.fuy_tables.v1")
def make_fuy_tables(scope: Literal["block", "chapter"] = "block") -> TableGenerator:
    return partial(rules.find_tables_in_scope, scope=scope)


@registry.misc("ufo_spacy.fuy_names.v1")
def make_fuy_names(fallback: rules.Fallback = "cell") -> CellGenerator:
    return partial(rules.propose_name_cells, fallback=fallback)


@registry.misc("ufo_spacy.fuy_values.v1")
def make_fuy_values(rule: Literal[1, 2] = 2) -> CellGenerator:
    return partial(rules.select_value_cells, rule=rule)
