"""The ranker's input: named numeric features, and hashed conjunctions of question and labels."""

import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ufo_spacy.records import Fact
from ufo_spacy.search.candidates import check_constraints, compare_periods, select_candidates
from ufo_spacy.search.index import PATH_FIELDS, FactIndex
from ufo_spacy.search.matching import PATTERN_GROUPS, Matches
from ufo_spacy.search.question import Query
from ufo_spacy.util.arrays import Features, Ints, stack_features

# A total (計) of segments, an adjustment (調整額), or the consolidated figure (連結, 計上額).
_AGGREGATE_LABEL = re.compile(
    "(?:報告セグメント)?[合小総]?計|.*(?:調整額|消去).*|連結|.*(?:諸表|計算書)計上額"
)
_HASH_MULTIPLIER = np.uint32(0x9E3779B1)
_MAX_REPEAT_COUNT = 2
_YEAR_DAYS = 365.25


class Candidates(NamedTuple):
    """The facts to score for a query, as indices into `FactIndex.facts`.

    `values` has a column for each of `feature_names`. `hashes` has a row per fact, where 0 is
    padding.
    """

    facts: Ints
    feature_names: tuple[str, ...]
    values: np.ndarray
    hashes: np.ndarray

    def has_features(self, *names: str) -> np.ndarray:
        """Return, for each fact, whether all of the named features are non-zero."""
        columns = [self.feature_names.index(name) for name in names]
        return np.asarray(self.values[:, columns].all(axis=1))


def build_candidates(
    query: Query, index: FactIndex, *, is_strict: bool, table_id: str | None = None
) -> Candidates:
    """Select and describe the facts that may answer `query`, from one table if `table_id` is set.

    With `is_strict`, a fact of another period or scope is never a candidate, nor is a label cell.
    """
    periods = compare_periods(query, index)
    is_valid = check_constraints(query, index, periods)
    is_allowed = is_valid & ~index.is_label_cell if is_strict else np.ones_like(is_valid)
    if table_id:
        is_allowed &= index.table_ids == table_id
    matches = Matches(query, index)
    if is_strict:
        is_allowed &= matches.match_ratio_names()
    is_near = is_valid | (periods["within_period"] | periods["same_end"]) & query.is_template
    facts = select_candidates(query, index, matches, is_near, np.flatnonzero(is_allowed))
    match_features, is_missing = _compute_match_features(matches, facts)
    features = {
        **match_features,
        **{name: values[facts] for name, values in periods.items()},
        "meets_constraints": is_valid[facts],
        **_compute_fact_features(query, index, facts),
        **{
            name: np.full(len(facts), value)
            for name, value in _compute_query_features(query, matches).items()
        },
    }
    hashes = _hash_conjunctions(query, index, matches, facts, is_missing)
    if not is_strict:
        hashes = np.hstack([hashes, _hash_scopes_by_age(query, index, facts)])
    return Candidates(facts, tuple(features), stack_features(features), hashes)


def _compute_match_features(matches: Matches, facts: Ints) -> tuple[Features, np.ndarray]:
    """Return the coverage of the query by the labels and vice versa, and the missing patterns."""
    fields, is_named_item = matches.match_fields(facts)
    hits = {name: field.hits for name, field in fields.items()}
    hits["leaves"] = hits["row"] | hits["column"]
    hits["paths"] = hits["leaves"] | hits["row_parents"] | hits["column_parents"]
    hits["all"] = hits["paths"] | hits["title"] | hits["context"]
    features = {"is_named_item": is_named_item}
    for name, field_hits in hits.items():
        for group, coverage in zip(PATTERN_GROUPS, (field_hits @ matches.weights).T, strict=True):
            features[f"{group}_in_{name}"] = coverage
    for group, counts in zip(PATTERN_GROUPS, (~hits["all"] @ matches.groups).T, strict=True):
        features[f"{group}_missing_count"] = np.log1p(counts)
        features[f"{group}_is_complete"] = counts == 0
    # A synonym misses every literal word, so their count only measures the name's length.
    del features["literal_missing_count"]
    # Parts of an XBRL name are often not printed, so the best coverage is the reference.
    for name in ("qualifier_in_all", "member_in_paths"):
        features[f"{name}_deficit"] = features[name].max(initial=0) - features[name]
    for name in (*PATH_FIELDS, "title"):
        _, lengths, unmatched = fields[name]
        features[f"{name}_length"] = np.log1p(lengths) / 2
        features[f"{name}_unmatched_length"] = np.log1p(unmatched) / 2
        features[f"{name}_unmatched_fraction"] = unmatched / np.maximum(lengths, 1)
        features[f"{name}_is_matched"] = unmatched == 0
    return features, ~hits["all"]


def _compute_fact_features(query: Query, index: FactIndex, facts: Ints) -> Features:
    records = [index.facts[fact] for fact in facts]
    scopes = index.scopes[facts]
    default_scope = "consolidated" if index.is_consolidated_report else "non_consolidated"
    is_same_scope = scopes == (query.scope or default_scope)
    return {
        "same_scope": is_same_scope,
        "other_scope": ~is_same_scope & (scopes != ""),
        "is_undated": index.ends[facts] == 0,
        "is_duration": index.starts[facts] > 0,
        "is_label_cell": index.is_label_cell[facts],
        "is_repeat": index.repeat_counts[facts] > 0,
        "is_item": index.items[facts] != "",
        "is_primary_item": index.is_primary_item[facts],
        "row_is_verbatim": np.array([fact.row_path[-1:] == (query.subject,) for fact in records]),
        "is_total": np.array([bool(fact.is_total) for fact in records]),
        "is_aggregate": np.array([_is_aggregate(fact) for fact in records]),
        "is_per_share": np.array([fact.unit == "JPY/share" for fact in records]),
        "has_entity": np.array([bool(fact.entity) for fact in records]),
        "is_ratio": np.array([fact.unit == "ratio" for fact in records]),
        "is_nil": np.array([fact.kind == "nil" for fact in records]),
        "is_text": np.array([fact.kind == "text" for fact in records]),
    }


def _is_aggregate(fact: Fact) -> bool:
    return any(map(_AGGREGATE_LABEL.fullmatch, (*fact.row_path[-1:], *fact.column_path[-1:])))


def _compute_query_features(query: Query, matches: Matches) -> dict[str, float]:
    pattern_counts = matches.groups.sum(axis=0)
    return {
        "is_template": query.is_template,
        "asks_instant": query.is_template and query.is_instant,
        "asks_period": bool(query.periods) or query.wants_all_periods,
        "asks_scope": bool(query.scope),
        "asks_segment": query.wants_segment,
        "asks_per_share": "1株" in "".join(query.phrases),
        "asks_item": any(term.items for term in query.terms),
        **{
            f"{group}_count": np.log1p(count) / 2
            for group, count in zip(PATTERN_GROUPS, pattern_counts, strict=True)
        },
    }


def _hash_conjunctions(
    query: Query, index: FactIndex, matches: Matches, facts: Ints, is_missing: np.ndarray
) -> np.ndarray:
    """Hash each phrase of the query with each attribute of a fact, and each missing word."""
    if not len(facts):
        return np.zeros((0, 0), dtype=np.uint32)
    attributes = _hash_strings(
        attribute for fact in facts.tolist() for attribute in _list_attributes(index, matches, fact)
    ).reshape(len(facts), -1)
    phrases = ["", f"{query.is_template} {query.scope}", *query.phrases]
    conjunctions = _combine_hashes(attributes, phrases)
    is_word = [pattern.group not in ("pair", "literal") for pattern in matches.patterns]
    words = _hash_strings(f"missing={pattern.text}" for pattern in matches.patterns)
    return np.hstack([conjunctions, (words * is_missing)[:, is_word]])


def _hash_scopes_by_age(query: Query, index: FactIndex, facts: Ints) -> np.ndarray:
    """Hash each fact's scope with its age in years and its chapter, for U4 only.

    U4 names no scope for the five-year summary. Which one it means mostly follows from the year:
    consolidated for the latest, non-consolidated for the one before, and so on.
    """
    ages = np.rint((index.reported.end.toordinal() - index.ends[facts]) / _YEAR_DAYS).tolist()
    attributes = _hash_strings(
        f"age={age} {index.scopes[fact]} {_get_chapter(index, fact)}"
        for fact, age in zip(facts.tolist(), ages, strict=True)
    )
    return _combine_hashes(attributes[:, None], ["", str(query.scope), *query.phrases])


def _combine_hashes(attributes: np.ndarray, phrases: list[str]) -> np.ndarray:
    """Return, for each row of `attributes`, a hash of each of them with each phrase."""
    hashes = attributes[:, None, :] * _HASH_MULTIPLIER + _hash_strings(phrases)[:, None]
    return np.asarray(hashes.reshape(len(attributes), len(phrases) * attributes.shape[1]))


def _get_chapter(index: FactIndex, fact: int) -> list[str]:
    return [index.labels.keys[label] for label in index.fields["section"].get_labels(fact)[:3]]


def _list_attributes(index: FactIndex, matches: Matches, fact: int) -> list[str]:
    record, keys = index.facts[fact], index.labels.keys
    last = {name: (0, *field.get_labels(fact))[-1] for name, field in index.fields.items()}
    return [
        *(f"{name}={keys[label]}" for name, label in last.items() if name != "context"),
        f"unmatched_row={matches.get_unmatched_text(last['row'])}",
        f"unmatched_column={matches.get_unmatched_text(last['column'])}",
        f"chapter={_get_chapter(index, fact)}",
        f"repeat={min(index.repeat_counts[fact], _MAX_REPEAT_COUNT)} {bool(record.entity)}",
        f"type={record.unit or record.kind} {record.scope} {record.item}",
    ]


def _hash_strings(strings: Iterable[str]) -> np.ndarray:
    return np.array([zlib.crc32(string.encode()) for string in strings], dtype=np.uint32)
