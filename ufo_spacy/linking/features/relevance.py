"""Features that tell whether a found phrase refers to a table at all.

They are computed for every phrase that the rules propose, so none compares it with a cell.
"""

import re
from bisect import bisect_left
from operator import contains

import numpy as np
from numpy.typing import ArrayLike

from ufo_spacy.linking.amounts.matching import Mention
from ufo_spacy.linking.index.names import NOUN_CHARACTER
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.util.arrays import Features, factorize_items
from ufo_spacy.util.patterns import match_patterns

_REPETITION_WINDOW_LENGTH = 3000
_MAX_AMOUNT_GAP = 25
_MAX_DISTANCE = 100
# Two letters in a row, which the numbering of a line, such as (1) or イ., does not have.
_WORD = re.compile(r"[ぁ-ゖ一-鿿]{2}|[ァ-ヺ]{2}")
# Each pattern is searched in the rest of the phrase's sentence.
_SENTENCE_PATTERNS = {
    "cites_table": r"上記|上表|下表|次表|欄|内訳",  # the above, the table, column, breakdown
    "reports_change": r"増加|減少|増収|減収|増益|減益|となりました|となった",
    # 測定 (measure), 認識 (recognise), 処理 (account for), 方針 (policy), 定款 (articles).
    "states_policy": r"測定|認識|処理|方針|定款|定め|とする|できる|可能性|体制",
    "states_omission": r"省略|記載して|含まれ|含めて",  # omitted, stated, included
    "is_topic": r"^[」)）]?(?:について|に|と)?は",
    "has_suffix": r"^(?:[氏等数額欄]|以[降前後]|及び|並びに|又は)",  # 氏: Mr or Ms, 欄: column
    "modifies_label": r"^」?の「",  # 流動負債の「その他」: the "other" of current liabilities
    "closes_quote": r"^」",
    "closes_bracket": r"^[)）]",
    "is_listed": r"^」?(?:、|及び|および|並びに|・|「)",  # 及び: and
    "ends_line": r"^[\s)）」＞>\]］]*$",
}
# Each pattern is searched in the titles of the phrase's section, joined by |.
_SECTION_PATTERNS = {
    "in_policies": r"会計方針(?!の変更)|基本となる重要な事項",  # accounting policies
    "in_discussion": r"経営者による",  # the management discussion
    "in_accounts": r"財務諸表等",  # the statements and their notes
    "in_governance": r"ガバナンスの状況",
    "in_business": r"事業の状況",  # the chapter on the business
    "in_instruments": r"金融商品",  # financial instruments
}


def _scale_length(lengths: ArrayLike) -> np.ndarray:
    return np.asarray(np.minimum(np.log1p(np.maximum(np.asarray(lengths), 0)) / 4, 3))


def compute_wording_features(batch: PhraseBatch) -> Features:
    """Describe the phrase's boundaries, and its position in its line and after the last table."""
    text, contexts = batch.index.layout.text, batch.contexts
    sections, section_indices = factorize_items(context.section for context in contexts)
    section_flags = match_patterns(_SECTION_PATTERNS, list(map("|".join, sections)))
    table_ends = np.append(batch.index.table_ends, 0)[batch.next_tables - 1]
    window_starts = np.maximum(table_ends, batch.starts - _REPETITION_WINDOW_LENGTH).tolist()
    repetitions = [
        text.count(link.text, start, link.start)
        for link, start in zip(batch.links, window_starts, strict=True)
    ]
    return {
        "starts_inside_word": np.array(
            [bool(NOUN_CHARACTER.match(c.before[-1:])) for c in contexts]
        ),
        "ends_inside_word": np.array([bool(NOUN_CHARACTER.match(c.after)) for c in contexts]),
        "is_first_mention": np.equal(repetitions, 0),
        "repetition_count": _scale_length(repetitions),
        "length_before": _scale_length([len(context.before) for context in contexts]),
        "length_after": _scale_length([len(context.after) for context in contexts]),
        "length_earlier": _scale_length([len(context.earlier) for context in contexts]),
        "length": _scale_length(list(map(len, batch.keys))) * 2,
        "first_sentence": np.array([not context.earlier for context in contexts]),
        "in_heading": np.array([context.in_heading for context in contexts]),
        "only_period": batch.is_period,
        "introduces_table": batch.introduces_table,
        "may_be_title": batch.may_be_title,
        "starts_line": np.array([not c.earlier and not _WORD.search(c.before) for c in contexts]),
        "in_brackets": np.array([c.before.count("（") > c.before.count("）") for c in contexts]),
        **match_patterns(_SENTENCE_PATTERNS, [context.after for context in contexts]),
        **{name: flags[section_indices] for name, flags in section_flags.items()},
    }


def find_adjacent_mentions(batch: PhraseBatch) -> list[Mention | None]:
    """Return, for each phrase, the amount that follows it within a few words."""
    return [
        mention if mention and mention.start - link.end < _MAX_AMOUNT_GAP else None
        for link, (_, _, mention) in zip(batch.links, batch.mentions, strict=True)
    ]


def _compute_surrounding_features(batch: PhraseBatch) -> Features:
    """Describe the tables on either side, the enclosing notes and the sentence's amounts."""
    index, next_tables = batch.index, batch.next_tables
    sections = [*(table.section for table in index.tables), None]
    gaps = {
        "previous": batch.starts - np.append(index.table_ends, -(10**6))[next_tables - 1],
        "next": np.append(index.table_starts, 10**9)[next_tables] - batch.ends,
    }
    features = {}
    for (side, gap), tables in zip(gaps.items(), (next_tables - 1, next_tables), strict=True):
        pairs = zip(batch.contexts, tables.tolist(), strict=True)
        features[f"{side}_in_section"] = np.array([c.section == sections[t] for c, t in pairs])
        features[f"{side}_gap"] = _scale_length(gap)
        features[f"{side}_is_adjacent"] = gap < 60
    for kind, notes in zip(
        ("footnote", "numbered_note"), zip(*batch.notes, strict=True), strict=True
    ):
        features[f"in_{kind}"] = np.array([note is not None for note in notes])
        features[f"in_cited_{kind}"] = np.array([bool(note and note.cell_ids) for note in notes])
    following = find_adjacent_mentions(batch)
    return features | {
        "has_amounts": np.array([bool(others) for _, others, _ in batch.mentions]),
        "before_amount": np.array([mention is not None for mention in following]),
        "before_explained_amount": np.array([bool(m and m.explanations) for m in following]),
        "has_explained_amount": np.array(
            [any(mention.explanations for mention in others) for _, others, _ in batch.mentions]
        ),
    }


def _compute_name_features(batch: PhraseBatch) -> Features:
    """Describe the nearest tables that have the phrase as a label."""
    index, names = batch.index, batch.partition.names
    caption_keys = np.append(index.keys.caption, 0)[batch.next_tables]
    next_captions = [index.keys.texts[key] for key in caption_keys.tolist()]
    tables = [names.tables.get(key, []) for key in batch.keys]
    positions = list(map(bisect_left, tables, batch.next_tables.tolist(), strict=True))
    nearest = {
        "before": [t[i - 1] if i else -1 for t, i in zip(tables, positions, strict=True)],
        "after": [t[i] if i < len(t) else -1 for t, i in zip(tables, positions, strict=True)],
    }
    features = {
        "is_label": np.array(list(map(bool, tables))),
        "in_next_caption": np.array(list(map(contains, next_captions, batch.keys, strict=True))),
        "is_line_item": np.array([key in names.line_items for key in batch.keys]),
        "label_table_count": _scale_length(list(map(len, tables))),
    }
    for side, table_list in nearest.items():
        table = np.array(table_list)
        distance = np.abs(batch.compute_distance(np.arange(len(batch)), table.clip(0)))
        distance = np.where(table < 0, _MAX_DISTANCE, distance.clip(max=_MAX_DISTANCE))
        pairs = zip(batch.contexts, table_list, strict=True)
        features[f"label_{side}_in_section"] = np.array(
            [t >= 0 and context.section == index.tables[t].section for context, t in pairs]
        )
        features[f"label_{side}_is_adjacent"] = distance == 1
        features[f"label_{side}_distance"] = np.log(distance) / 2
        features[f"label_{side}_in_statement"] = (table >= 0) & index.is_statement[table]
    return features


def compute_context_features(batch: PhraseBatch) -> Features:
    return _compute_surrounding_features(batch) | _compute_name_features(batch)
