"""The ordered rules that decide whether a row above the first body row is a header row."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ufo_spacy.japanese.labels import parse_label
from ufo_spacy.japanese.terms import is_period_label
from ufo_spacy.japanese.units import CURRENCIES
from ufo_spacy.tables.structure.header_rules import (
    MAX_HEADER_LENGTH,
    PERSON_NAME,
    HeaderCandidate,
    HeaderRule,
    has_unit_or_period,
    is_stub_header,
    reject_rate_ranges,
)
from ufo_spacy.tables.structure.row_names import are_companies

# A name without figures, apart from an ordinal: 第1四半期, "first quarter".
_NAME = re.compile(r"(?:第\d+|[^\W\d]|[\s・])+")
_ITEM_NUMBER = re.compile(r"[(（]\s?\d\d?\s?[)）]|[①-⑳]")
# What identifies an issue of options or shares: its ordinal (回次), name, kind or resolution date.
_ISSUE_HEADER = re.compile("(?:回次|名称|種類|決議(?:年月)?日)$")
# These head a list and are rarely the key of a single value: name, item, category.
_LIST_HEADERS = ("氏名", "項目", "区分")
_GROUPED_NUMBER = re.compile(r"\d,\d{3}")
# The nouns that end a column label in a table of text: content, outline, reason, role, measure.
_COLUMN_NOUN = re.compile(
    "(?:内容|概要|摘要|備考|詳細|定義|意味|説明|理由|根拠|目的|状況|成果|結果|実績|進捗|影響|関係|考え方"
    "|方針|方向性|戦略|対応|対策|対応策|改善策|施策|取り?組み?|活動|方法|手法|手段|算出式|役割|機能|事項|項目"
    "|議案|事柄|分担|委員|職員|課題|指標|KPI|目標値?|水準|例|ポイント|テーマ|マテリアリティ|シナリオ|リスク|機会|コンセプト|対象"
    "|区分|種類|内訳|構成員?|名|名称|役職|役位|地位|担当|兼職|沿革|経歴|経過|変遷|能力|[在立]地|住所|国"
    "|製品|品目|役務|サービス|分野|組織|(?:主要|主)な?会社|監査法人|回数|率|時期|期間|年数|時間軸|[出算]日|達成年|姿"
    "|セグメント|位置[付づ]け|商品|分類|領域|会議体|変更[前後案]|定款)(?:等|など)?(?:\\(.*\\))?$"
)
# President, chair, director, auditor, executive officer.
_OFFICE = re.compile("[社会]長|取締役|監査役|執行役|頭取")
_HEADCOUNT = re.compile(r"\d\s?名$")
_MONTH = re.compile(r"\d+年\d+月")
_SENTENCE = re.compile(r"[^※*＊(（]{20,}。")
# The name of a count, an amount or a rate can have a digit: 6ヶ月利用枚数, "tickets for 6 months".
_QUANTITY_NAME = re.compile(r"[数額率]\s*(?:[(（][^()（）]*[)）])?$")
# The name of an issue of options, and the filer as its issuer (提出会社).
_ISSUE_NAME = re.compile(r"(?:第\s?\d+\s?回|\d+年).{0,20}(?:新株予約権|オプション)(?!付).{0,20}")
_ISSUER = ["会社名", "提出会社"]
_DIGIT = re.compile(r"\d")
_MAX_SHORT_LABEL_LENGTH = 49
_MAX_TYPICAL_LABEL_LENGTH = 22


def _decide_lone_corner(candidate: HeaderCandidate) -> bool | None:
    """A row with only a corner cell opens the header if that cell spans further rows."""
    if candidate.labels:
        return None
    return candidate.first.cell.rowspan > 1 and not candidate.header_above


def _reject_long_text(candidate: HeaderCandidate) -> bool | None:
    """A column label is short, and is no sentence."""
    texts = [entry.text for entry in candidate.labels]
    is_long = any(len(text) > MAX_HEADER_LENGTH or _SENTENCE.fullmatch(text) for text in texts)
    return False if is_long else None


def _reject_description(candidate: HeaderCandidate) -> bool | None:
    """In a table of text, a bulleted phrase is a value. So is one as long as the texts below."""
    if (
        not candidate.shape.is_textual
        or is_stub_header(candidate.first)
        or len(candidate.row.entries) < 2
    ):
        return None
    text, typical_length = candidate.row.entries[-1].text, candidate.shape.last_text_length
    is_long = (
        min(len(text), typical_length) > _MAX_TYPICAL_LABEL_LENGTH
        and 2 * len(text) > typical_length
    )
    is_value = text.startswith("・") or (is_long and not _DIGIT.search(text))
    return False if is_value else None


def _reject_amounts(candidate: HeaderCandidate) -> bool | None:
    """Names with amounts are values: 2024年3月期 5,230百万円, 50,000(上限) ("at most")."""
    values = [entry.content.values[0] for entry in candidate.labels]
    are_amounts = all(
        (value.unit and (value.unit.name in CURRENCIES or value.unit.name == "shares"))
        or (value.number and _GROUPED_NUMBER.search(value.text))
        for value in values
    )
    return False if are_amounts else None


def _reject_key_and_date(candidate: HeaderCandidate) -> bool | None:
    """決議年月日 (date of resolution) and one date are a key and its value."""
    forms = [entry.content.form for entry in candidate.row.entries]
    return False if forms == ["text", "date"] and candidate.first.text.endswith("日") else None


def _decide_by_column_nouns(candidate: HeaderCandidate) -> bool | None:
    """In a table of text, the first row is a header if most of its labels are generic nouns.

    A key and one other text, such as 会社名 (company name) and a company, are a key and its value.
    """
    if not candidate.shape.is_textual or candidate.header_texts or candidate.has_empty_stub:
        return None
    key, *names = (parse_label(entry.text).name.strip("()<>") for entry in candidate.row.entries)
    if not names or candidate.shape.text_row_count + len(names) < 3:
        return None
    if any("。" in name or len(name) > _MAX_SHORT_LABEL_LENGTH for name in names):
        return False if names[-1].endswith("。") else None
    noun_count = sum(bool(_COLUMN_NOUN.search(name)) and name[0] != "・" for name in names)
    is_mostly_nouns = 2 * noun_count >= len(names) + (len(names) < 2)
    # Several subjects side by side have their names in the first row.
    are_subjects = key.endswith("名称") and 1 < len(names) == len(set(names))
    if (
        are_subjects
        or 1 < noun_count == len(names)
        or (is_mostly_nouns and _COLUMN_NOUN.search(key) and not _MONTH.match(names[0]))
    ):
        return True
    if len(names) != 1 or noun_count or key[-2:] == names[0][-2:] or is_period_label(names[0]):
        return None
    is_list = key in _LIST_HEADERS or key.endswith("年月")
    return None if is_list or has_unit_or_period(candidate.row.entries[1]) else False


def _reject_cover_field(candidate: HeaderCandidate) -> bool | None:
    """A title in 【】 and a text are a field of the cover: 【会社名】, "company name"."""
    is_field = candidate.first.text.startswith("【") and not candidate.shape.numeric_cols
    return False if is_field and len(candidate.row.entries) == 2 else None


def _reject_dated_event(candidate: HeaderCandidate) -> bool | None:
    """A career or a history starts with a date and an event."""
    is_event = len(candidate.row.entries) == 2 and candidate.first.content.form == "date"
    return False if is_event and not candidate.shape.numeric_cols else None


def _reject_list_item(candidate: HeaderCandidate) -> bool | None:
    """In a table of text, a row that starts with (1) or ① is an item of a list."""
    is_item = not candidate.has_empty_stub and _ITEM_NUMBER.match(candidate.first.text)
    is_pair = len(candidate.row.entries) == 2 and not candidate.header_texts
    is_pair = is_pair and not has_unit_or_period(candidate.row.entries[-1])
    is_textual = not candidate.shape.numeric_cols or (
        is_pair and candidate.shape.text_row_count > 1
    )
    return False if is_item and is_textual else None


def _reject_record(candidate: HeaderCandidate) -> bool | None:
    """A row is a record if it starts with an office, or if its labels are counts of people."""
    first, *others = candidate.row.entries
    if candidate.row.spanning or candidate.has_empty_stub or not others:
        return None
    is_officer = _OFFICE.search(first.text) and not candidate.numeric_labels
    is_record = is_officer and (candidate.header_above or PERSON_NAME.fullmatch(others[0].text))
    return False if is_record or all(_HEADCOUNT.search(e.text) for e in others) else None


def _reject_company_list(candidate: HeaderCandidate) -> bool | None:
    """In a table of text, a row that starts with a company, as other rows do, is a record."""
    first, counts = candidate.first, candidate.shape.text_counts
    if not counts or candidate.header_above or candidate.has_empty_stub:
        return None
    if not are_companies(parse_label(first.text).name):
        return None
    names = (parse_label(text).name for col, text in counts if col == first.col)
    company_count = sum(map(are_companies, names))
    return False if company_count > 2 else None


def _accept_single_issue(candidate: HeaderCandidate) -> bool | None:
    """The issuer and the name of one issue of options head its terms, as they do for several."""
    if len(candidate.row.entries) != 2:
        return None
    texts = [entry.text for entry in candidate.row.entries]
    is_named = _ISSUE_HEADER.search(texts[0]) and _ISSUE_NAME.fullmatch(texts[1])
    return bool(is_named) or (texts == _ISSUER and not candidate.header_above) or None


def _reject_continued_text(candidate: HeaderCandidate) -> bool | None:
    """After a page break, a table of text starts with a record unless it repeats its header."""
    if candidate.header_texts or not (candidate.shape.is_textual and candidate.previous_texts):
        return None
    is_repeated = any(entry.text in candidate.previous_texts for entry in candidate.row.entries)
    is_long = len(candidate.row.entries[-1].text) > _MAX_TYPICAL_LABEL_LENGTH
    return False if is_long and not (is_repeated or candidate.lacks_row_label) else None


def _accept_distinct_labels(candidate: HeaderCandidate) -> bool | None:
    """Where the header repeats a company, a row that names each column's issue extends it."""
    if not (candidate.header_above and _ISSUE_HEADER.search(candidate.first.text)):
        return None
    above = [e.text for e in candidate.header_above.entries if candidate.shape.spans_numbers(e)]
    is_repeated = len(set(above)) < len(above)
    return (is_repeated and len({e.text for e in candidate.numeric_labels}) > 1) or None


def _accept_subdivision(candidate: HeaderCandidate) -> bool | None:
    """Two or more labels under one cell of the header row above extend the header."""
    if not candidate.header_above:
        return None
    cols = [entry.col for entry in candidate.row.entries]
    subdivides = any(
        bisect_left(cols, entry.stop) - bisect_left(cols, entry.col) > 1
        for entry in candidate.header_above.entries
    )
    are_names = all(
        entry in candidate.numeric_labels and _NAME.fullmatch(entry.text)
        for entry in candidate.labels[-2:]
    )
    return (subdivides and (are_names or candidate.lacks_row_label)) or None


def _accept_periods(candidate: HeaderCandidate) -> bool | None:
    """Two or more years or terms, and their change (増減), are column labels."""
    texts = [entry.text for entry in candidate.labels if not entry.text.startswith("増減")]
    if len(texts) < 2 or not all(is_period_label(parse_label(text).name) for text in texts):
        return None
    has_dates = any(entry.content.form == "date" for entry in candidate.labels)
    # Dates are values beside a row label.
    has_row_label = len(candidate.labels) < len(candidate.row.entries) or candidate.row.spanning
    is_over_numbers = not has_row_label and candidate.labels == candidate.numeric_labels
    return is_over_numbers or not has_dates or None


def _decide_beside_numbers(candidate: HeaderCandidate) -> bool | None:
    """Text that is over no column with numbers is a header only if all the roles agree."""
    if candidate.numeric_labels or not candidate.shape.numeric_cols:
        return None
    return not candidate.header_above and 1 < len(candidate.labels) == candidate.label_role_count


def _accept_text_over_numbers(candidate: HeaderCandidate) -> bool | None:
    """Text over numbers is a header in the first row, and in a row without a row label."""
    text = candidate.labels[0].text
    is_name = not _DIGIT.search(text) or bool(_QUANTITY_NAME.search(text))
    is_only_text = candidate.shape.text_row_count == 1 and is_name
    is_only_text = is_only_text and not _ITEM_NUMBER.match(candidate.first.text)
    is_first = (len(candidate.labels) > 1 or is_only_text) and not candidate.header_above
    has_corner = candidate.first.cell.rowspan > 1 and candidate.lacks_row_label
    is_header = is_first or has_corner or candidate.has_empty_stub
    return bool(candidate.numeric_labels and is_header) or None


def _accept_units_or_periods(candidate: HeaderCandidate) -> bool | None:
    """決算年月 (month of closing) heads the columns of the five-year summary."""
    is_summary = candidate.first.text.startswith(("決算年月", "決算期", "年度"))
    return is_summary or any(map(has_unit_or_period, candidate.numeric_labels)) or None


def _accept_date_ranges(candidate: HeaderCandidate) -> bool | None:
    """The date ranges (期間) of the terms above, or their second line (至, "to")."""
    is_range = candidate.first.text.endswith("期間") or candidate.labels[0].text[0] == "至"
    return bool(is_range and candidate.header_above and candidate.numeric_labels) or None


def _decide_text_table(candidate: HeaderCandidate) -> bool | None:
    """In a table without numbers, a header is short and does not recur in its column."""
    first, labels = candidate.first, candidate.labels
    if candidate.header_above or candidate.shape.numeric_cols:
        return None
    if any(candidate.shape.text_counts[e.col, e.text] > 2 for e in candidate.row.entries):
        return False
    is_short = all(len(e.text) <= _MAX_SHORT_LABEL_LENGTH and "。" not in e.text for e in labels)
    is_list_header = first.text.endswith("年月") or parse_label(first.text).name in _LIST_HEADERS
    has_support = len(labels) > 1 or candidate.label_role_count > 0 or is_list_header
    has_corner = candidate.lacks_row_label and first.cell.role != "data"
    return (is_short and has_support and has_corner) or None


def _decide_by_roles(candidate: HeaderCandidate) -> bool:
    if candidate.header_above and candidate.row.spanning:
        return candidate.label_role_count > 0
    may_be_header = bool(candidate.shape.numeric_cols) or not candidate.header_above
    return may_be_header and 2 * candidate.label_role_count > len(candidate.labels)


TOP_HEADER_RULES: Sequence[HeaderRule] = (
    _decide_lone_corner,
    _reject_long_text,
    _reject_description,
    _reject_amounts,
    reject_rate_ranges,
    _reject_key_and_date,
    _reject_cover_field,
    _reject_dated_event,
    _reject_company_list,
    _accept_single_issue,
    _decide_by_column_nouns,
    _reject_list_item,
    _reject_record,
    _reject_continued_text,
    _accept_distinct_labels,
    _accept_subdivision,
    _accept_periods,
    _decide_beside_numbers,
    _accept_text_over_numbers,
    _accept_units_or_periods,
    _accept_date_ranges,
    _decide_text_table,
    _decide_by_roles,
)
"""The rules for a row above the first body row."""
