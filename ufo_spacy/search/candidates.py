"""Selects the facts that the ranker scores: those of the right period and scope that match best."""

import numpy as np

from ufo_spacy.search.index import PATH_FIELDS, FactIndex
from ufo_spacy.search.matching import PATTERN_GROUPS, Matches
from ufo_spacy.search.question import Query
from ufo_spacy.util.arrays import Features, Ints

CANDIDATE_COUNT = 40
# A filing also has facts as of its filing date, up to this long after the period's end.
_MAX_FILING_DELAY_DAYS = 125
_MAX_HALF_YEAR_DAYS = 200
_YEAR_DAYS = 366
_DURATION_TOLERANCE_DAYS = 20
_GROUP_WEIGHTS = {
    "subject": 4,
    "qualifier": 2,
    "member": 3.5,
    "generic": 0.3,
    "pair": 1,
    "literal": 0.3,
}
_UNMATCHED_PENALTIES = {"row": 0.4, "column": 0.4, "row_parents": 0.1, "column_parents": 0.1}
_VALIDITY_BONUS = 3
_OTHER_SCOPE_PENALTY = 0.2


def compare_periods(query: Query, index: FactIndex) -> Features:
    """Return, for each fact, how its period relates to a requested one, or to the reported one."""
    comparisons = []
    default = (query.wants_forecast and index.calendar.year) or index.reported
    # A query for every period, or for whichever the filing forecasts, has no single end.
    is_current = all(period == index.reported for period in query.periods)
    has_any_end = query.wants_all_periods or (query.wants_forecast and is_current)
    for period in (default,) if has_any_end else query.periods or (default,):
        start, end = period.start.toordinal() if period.start else 0, period.end.toordinal()
        delay = (index.ends - end) * (not has_any_end)
        is_duration = (index.starts > 0) & bool(start)
        comparisons.append(
            {
                "same_end": delay == 0,
                "same_printed_end": index.printed_ends == end,
                "other_duration": is_duration
                & (abs(index.ends - index.starts - end + start) > _DURATION_TOLERANCE_DAYS),
                "part_of_period": is_duration
                & (index.ends - index.starts < _MAX_HALF_YEAR_DAYS)
                & (index.ends - index.starts < end - start - _DURATION_TOLERANCE_DAYS),
                "within_period": (delay < 0) & (index.ends >= (start or end)),
                "at_filing": (delay > 0) & (delay <= _MAX_FILING_DELAY_DAYS),
                "year_before": (delay < 0) & (delay >= -_YEAR_DAYS),
                "year_after": (delay > 0) & (delay <= _YEAR_DAYS),
            }
        )
    return {
        name: np.logical_or.reduce([comparison[name] for comparison in comparisons])
        for name in comparisons[0]
    }


def check_constraints(query: Query, index: FactIndex, periods: Features) -> np.ndarray:
    """Return, for each fact, whether its period, unit, scope and forecast status fit the query."""
    reported_end = index.reported.end
    is_future = any(period.end > reported_end for period in query.periods)
    is_current = any(period.end == reported_end for period in query.periods)
    is_valid = index.is_latest | query.wants_all_periods
    # "This year's forecast" is whichever forecast the filing has.
    if query.periods and not (query.wants_forecast and is_current):
        is_instant = index.starts == 0
        is_valid = (periods["same_end"] | periods["same_printed_end"]) & ~periods["part_of_period"]
        if not is_future:
            is_valid |= periods["within_period"] & is_instant
        if is_current:
            is_valid |= (index.ends == 0) | (periods["at_filing"] & is_instant)
    is_valid = is_valid & ~(periods["same_end"] & periods["part_of_period"])
    if query.wants_ratio:
        is_valid &= ~index.is_quantity
    if query.wants_forecast:
        is_valid &= index.may_be_forecast
    elif not is_future:
        is_valid &= ~index.is_forecast
    if query.scope:
        is_valid &= np.isin(index.scopes, (query.scope, ""))
    return np.asarray(is_valid)


def select_candidates(
    query: Query, index: FactIndex, matches: Matches, is_valid: np.ndarray, facts: Ints
) -> Ints:
    """Return those of `facts` that an untrained score ranks highest, in reading order."""
    if len(facts) <= CANDIDATE_COUNT:
        return facts
    fields, _ = matches.match_fields(facts)
    group_weights = np.array([_GROUP_WEIGHTS[group] for group in PATTERN_GROUPS], np.float32)
    weights = matches.weights @ group_weights
    path_hits = np.logical_or.reduce([fields[name].hits for name in PATH_FIELDS])
    all_hits = path_hits | fields["title"].hits | fields["context"].hits
    scores = (0.7 * all_hits + 0.3 * path_hits + 0.1 * fields["adjacent"].hits) @ weights
    for name, penalty in _UNMATCHED_PENALTIES.items():
        scores -= penalty * np.log1p(fields[name].unmatched_lengths)
    scores += _VALIDITY_BONUS * is_valid[facts]
    if not query.scope:
        scores -= _OTHER_SCOPE_PENALTY * (index.scopes[facts] == "non_consolidated")
    return np.sort(facts[np.argsort(-scores, kind="stable")[:CANDIDATE_COUNT]])
