"""Features of a cell, independent of any phrase."""

import numpy as np

from ufo_spacy.linking.index.notes import NOTES_COLUMN
from ufo_spacy.linking.index.partitions import Partition
from ufo_spacy.linking.index.tables import Bools, LinkIndex
from ufo_spacy.linking.index.years import THIS_YEAR
from ufo_spacy.records import ROLES
from ufo_spacy.tables.roles.features import (
    SHAPE_PATTERNS,
    compute_position_features,
    make_text_shape,
)
from ufo_spacy.util.arrays import Features, match_items, renumber_indices
from ufo_spacy.util.patterns import match_patterns

_SHAPES = ("date", "period", "unit", "unit_note", "total", "stub", "note", "sentence", "bracketed")
# Searched in a cell's column path. 増減: change, 比: ratio, 差: difference, 変動: movement.
_COLUMN_PATTERNS = {"change": "増減|比|差|変動", "notes": f"^{NOTES_COLUMN}"}


def _find_secondary_texts(index: LinkIndex) -> Bools:
    """Return whether each cell has a value in brackets, or any text beside its first value."""
    flags = [
        fact is not None and (fact.text[:1] in "(（[［〔" or len(cell.text) > len(fact.text))
        for cell, fact in zip(index.cells, index.facts, strict=True)
    ]
    return np.array(flags, dtype=bool)


def compute_cell_features(partition: Partition) -> Features:
    index = partition.index
    arrays, keys, cells = index.arrays, index.keys, np.arange(len(index.cells))
    has_role = match_items([cell.role for cell in index.cells], ROLES)
    has_unit = match_items([f.unit if f else None for f in index.facts], ("ratio", "JPY"))
    shapes = match_patterns(
        {name: SHAPE_PATTERNS[name] for name in _SHAPES},
        list(map(make_text_shape, keys.texts[: keys.cell.max(initial=0) + 1])),
    )
    is_total = np.append(shapes["total"][keys.cell], False)
    paths, path_indices = renumber_indices(keys.column_path)
    path_flags = match_patterns(_COLUMN_PATTERNS, [keys.texts[key] for key in paths.tolist()])
    years, row_is_numeric = partition.years.cell_years, arrays.rows.compute_mean(index.is_numeric)
    value_flags = {
        "is_this_year": years == THIS_YEAR,
        "is_earlier_year": years > THIS_YEAR,
        "is_change": path_flags["change"][path_indices],
        "is_ratio": has_unit["ratio"],
        "is_money": has_unit["JPY"],
    }
    labels = np.hstack([index.row_labels, index.col_labels])
    return {
        **{f"role_{role}": flags for role, flags in has_role.items()},
        **{f"kind_{kind}": index.has_kind[kind] for kind in ("number", "nil", "date", "text")},
        **{f"shape_{name}": flags[keys.cell] for name, flags in shapes.items()},
        **compute_position_features(arrays.rows, "row"),
        **compute_position_features(arrays.cols, "col"),
        **value_flags,
        **{f"col_{name}": arrays.cols.compute_mean(flags) for name, flags in value_flags.items()},
        "col_is_numeric": arrays.cols.compute_mean(index.is_numeric),
        "row_is_numeric": row_is_numeric,
        "key_weight": np.log1p(partition.bigrams.key_weights[keys.cell]) / 2,
        "in_total_row": is_total[index.row_labels.T].any(axis=0),
        "in_total_col": is_total[index.col_labels.T].any(axis=0),
        "in_notes_column": path_flags["notes"][path_indices],
        "has_row_label": index.row_labels[:, 0] >= 0,
        "has_col_label": index.col_labels[:, 0] >= 0,
        "labels_numbers": np.isin(cells, labels[index.is_numeric]),
        "is_parent": np.isin(cells, index.parent_labels),
        "has_parent": index.parent_labels[:, 0] >= 0,
        "parent_has_numbers": np.append(row_is_numeric, 0)[index.parent_labels.T].any(axis=0),
        "is_nested": index.containers[arrays.table] >= 0,
        "contains_table": np.isin(cells, index.containers),
        "has_secondary_text": _find_secondary_texts(index),
    }
