"""The feature groups of the linking models, and the names that each group provides."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ufo_spacy.filings.layout import Layout
from ufo_spacy.linking.candidates.pairs import CellPairs, TablePairs
from ufo_spacy.linking.features.cell import compute_cell_features
from ufo_spacy.linking.features.link import compute_link_features
from ufo_spacy.linking.features.pair import compute_cell_pair_features
from ufo_spacy.linking.features.phrase import compute_phrase_features
from ufo_spacy.linking.features.relevance import compute_context_features, compute_wording_features
from ufo_spacy.linking.features.table import (
    compute_ranking_features,
    compute_table_features,
    compute_table_pair_features,
)
from ufo_spacy.linking.index.partitions import Partitions
from ufo_spacy.linking.phrases.batch import make_batches
from ufo_spacy.records import Cell, Filing, Link, Paragraph, Report, Table
from ufo_spacy.util.arrays import Features


def compute_feature_groups(pairs: CellPairs) -> dict[str, Features]:
    """Return every group of features for `pairs`, their tables and their phrases."""
    batch = pairs.batch
    context = compute_context_features(batch)
    return {
        "phrase": compute_phrase_features(batch),
        "wording": compute_wording_features(batch),
        "context": context,
        "link": compute_link_features(batch) | context,
        "table": compute_table_features(batch.partition),
        "cell": compute_cell_features(batch.partition),
        "table_pair": compute_table_pair_features(pairs.tables),
        "ranking": compute_ranking_features(pairs.tables),
        "cell_pair": compute_cell_pair_features(pairs),
    }


@cache
def _list_all_features() -> dict[str, tuple[str, ...]]:
    """Run the feature code on a minimal report, so that no list of names can get out of date."""
    table = Table("t", (), None, 1, 1, (Cell("c", "t", 0, 0, 1, 1, "A", 0, 1),), 0, 1)
    report = Report(Filing(), (Paragraph("A", 2, 3, ()),), (table,))
    (batch,) = make_batches(Partitions(report, Layout("A\nA")), [Link("m", "A", 2, 3)])
    pairs = TablePairs.from_mask(batch, np.ones((1, 1), dtype=bool)).expand_cells()
    return {group: tuple(features) for group, features in compute_feature_groups(pairs).items()}


def list_features(groups: Sequence[str]) -> dict[str, list[str]]:
    """Return the available feature names for each of `groups`."""
    return {group: list(_list_all_features()[group]) for group in groups}
