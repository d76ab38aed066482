"""Features that compare a cell's magnitude, unit, year and brackets with those of a phrase."""

import numpy as np

from ufo_spacy.linking.amounts.quantities import get_base_unit
from ufo_spacy.linking.candidates.pairs import CellPairs
from ufo_spacy.linking.index.values import BRACKET_PATTERNS, UNIT_WORDS, match_brackets
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.util.arrays import Features
from ufo_spacy.util.patterns import match_patterns


def _describe_phrases(batch: PhraseBatch) -> Features:
    """Return the unit, the magnitude and the brackets that each phrase states or implies."""
    amounts, unit_indices = batch.amounts, batch.partition.values.unit_indices
    units = [unit_indices.get(get_base_unit(a.unit), -1) if a else -1 for a in amounts]
    has_word = np.array(list(match_patterns(UNIT_WORDS, batch.keys).values()))
    return {
        "unit": np.array(units),
        "log_magnitude": np.log([float(abs(a.value)) + 1e-9 if a else 1.0 for a in amounts]),
        "implies_unit": has_word.any(axis=0),
        "unit_word": has_word.argmax(axis=0),
        "brackets_of_phrase": match_brackets(BRACKET_PATTERNS.values(), batch.texts),
        "brackets_of_sentence": match_brackets(BRACKET_PATTERNS.values(), batch.sentences),
    }


def _compute_unit_features(pairs: CellPairs, stated: Features) -> Features:
    values, cell = pairs.batch.partition.values, pairs.cell
    implies_unit, word = stated["implies_unit"], stated["unit_word"]
    same_unit = values.units[cell] == stated["unit"]
    log_ratio = values.log_magnitudes[cell] - stated["log_magnitude"]
    return {
        "same_unit": same_unit,
        "holds_amount": same_unit & (log_ratio > -1e-6),
        "near_amount": same_unit * np.exp(-np.abs(log_ratio)),
        "implies_unit": implies_unit,
        "implied_unit": implies_unit & (values.units[cell] == values.implied_units[word]),
        "col_implied_unit": values.col_unit_fractions[cell, word] * implies_unit,
    }


def compute_value_features(pairs: CellPairs) -> Features:
    batch, phrase = pairs.batch, pairs.phrase
    by_phrase = batch.cache.get_or_compute(_describe_phrases, batch)
    stated = {name: values[phrase] for name, values in by_phrase.items()}
    features = _compute_unit_features(pairs, stated)
    brackets = batch.partition.values.brackets[pairs.cell]
    for name in ("brackets_of_phrase", "brackets_of_sentence"):
        features[name] = matches = (stated[name] & brackets) > 0
        features[f"lacks_{name}"] = pairs.compute_group_max(matches) & ~matches
    years = batch.partition.years.cell_years[pairs.cell]
    for part, phrase_years in batch.years.items():
        features[f"year_of_{part}"] = matches = (years & phrase_years[phrase]) > 0
        is_other_year = (years > 0) & ~matches
        features[f"other_year_than_{part}"] = pairs.compute_group_max(matches) & is_other_year
    return features
