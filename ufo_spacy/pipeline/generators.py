"""Registers the default candidate generators and rules, for configs to choose from."""

from functools import partial

from spacy.util import registry

from ufo_spacy.linking import postprocessing
from ufo_spacy.linking.candidates import cells, rules, tables
from ufo_spacy.linking.candidates.pairs import CellGenerator, TableGenerator
from ufo_spacy.pipeline.components.value_ruler import Postprocessor


@registry.misc("ufo_spacy.likely_tables.v1")
def make_likely_tables(
    reach: int = 3, n_best: int = 8, given_reach: int | None = None, given_n_best: int | None = None
) -> TableGenerator:
    """Given phrases are few and resemble their labels less, so their limits default to double."""
    given = tables.TableLimits(given_reach or 2 * reach, given_n_best or 2 * n_best)
    return partial(
        tables.propose_likely_tables, found=tables.TableLimits(reach, n_best), given=given
    )


@registry.misc("ufo_spacy.likely_cells.v1")
def make_likely_cells(max_whole: int = 30) -> CellGenerator:
    return partial(cells.propose_likely_cells, max_whole=max_whole)


@registry.misc("ufo_spacy.all_cells.v1")
def make_all_cells() -> CellGenerator:
    return cells.propose_all_cells


@registry.misc("ufo_spacy.best_matching_cells.v1")
def make_best_matching_cells(min_likeness: float = 0.5) -> CellGenerator:
    return partial(rules.select_best_matching_cells, min_similarity=min_likeness)


@registry.misc("ufo_spacy.cells_under_names.v1")
def make_cells_under_names() -> CellGenerator:
    return rules.select_cells_under_names


@registry.misc("ufo_spacy.with_evidence.v1")
def make_with_evidence() -> Postprocessor:
    return postprocessing.apply_link_rules
