"""Features for series of similar tables, such as last year's and this year's.

Notes after the last table of a series refer to all of them, unless each table has its own notes.
"""

import numpy as np

from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.linking.index.years import LAST_YEAR, THIS_YEAR
from ufo_spacy.util.arrays import Features

_MIN_SERIES_SIMILARITY = 0.55


def compute_series_features(pairs: TablePairs) -> Features:
    batch, phrase, table = pairs.batch, pairs.phrase, pairs.table
    paragraphs, series = batch.partition.shared.paragraphs, batch.partition.series
    paragraph = (np.searchsorted(paragraphs.starts, batch.starts, "right") - 1)[phrase]
    position = np.searchsorted(series.top_level, batch.next_tables)[phrase]
    previous_table, next_table = np.append(series.top_level, -1)[[position - 1, position]]
    is_before = table < batch.next_tables[phrase]
    after_table, before_table = series.next_paragraphs[table], series.paragraphs_before[table]
    # The paragraphs from `start` to `stop` lie between the table and the phrase. Those up to
    # `gap_stop` also lie above the table that directly precedes the phrase.
    start = np.where(is_before, after_table, paragraph + 1)
    stop = np.maximum(np.where(is_before, paragraph, before_table), start)
    gap_stop = np.where(is_before, series.paragraphs_before[previous_table], before_table)
    gap_stop = np.maximum(gap_stop, start)
    previous_repeat, next_repeat = (indices[paragraph] for indices in paragraphs.repetitions)
    is_repeated = np.where(is_before, previous_repeat >= after_table, next_repeat < before_table)
    similar_to_previous = series.similarity[table, previous_table]
    similar_to_next = series.similarity[table, next_table]
    similarity = np.where(is_before, similar_to_previous, similar_to_next)
    in_series = (similarity > _MIN_SERIES_SIMILARITY) & ~is_repeated
    gap_size, years = gap_stop - start, series.years[table]
    note_counts, heading_counts = paragraphs.note_counts, paragraphs.heading_counts
    features = {
        "similar_to_previous": similar_to_previous,
        "similar_to_next": similar_to_next,
        "has_notes": note_counts[after_table + 1] > note_counts[after_table],
        "notes_between": note_counts[gap_stop] > note_counts[start],
        "paragraphs_between": np.log1p(gap_size) / 3,
        "headings_between": np.log1p(heading_counts[stop] - heading_counts[start]) / 2,
        "repeated_between": is_repeated,
        "earlier_in_series": in_series & is_before & (gap_size < 5),
        "later_in_series": in_series & ~is_before & (gap_size < 8),
        "has_this_year": (years & THIS_YEAR) > 0,
        "has_last_year": (years & LAST_YEAR) > 0,
    }
    for part, phrase_years in batch.years.items():
        features[f"has_year_of_{part}"] = has_year = (years & phrase_years[phrase]) > 0
        features[f"lacks_year_of_{part}"] = (phrase_years[phrase] > 0) & (years > 0) & ~has_year
    return features
