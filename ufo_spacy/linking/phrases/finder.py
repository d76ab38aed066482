"""Rules that propose the phrases of a report's prose that may refer to a cell."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby

from ufo_spacy.document.captions import is_dateline, is_remark
from ufo_spacy.japanese.dates import find_dates
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.linking.index.names import NOUN_CHARACTER
from ufo_spacy.linking.index.partitions import Partition, Partitions
from ufo_spacy.records import Paragraph
from ufo_spacy.tables.notes.lines import parse_opening

type Offsets = tuple[int, int]

_MAX_NAME_DISTANCE = 2
"""In table groups. Further from its table, only a line item or a person is proposed."""
_MAX_DATE_DISTANCE = 1
_MAX_NOTE_GAP = 1500
"""The maximum number of characters between a table and a note below it."""
MAX_TITLE_GAP = 80
"""The maximum number of characters between a title and its table."""
# What can follow a name. `other` shows that the text does not mean the name's row: 取締役会 (the
# board) is not 取締役 (directors), and リース資産を除く is "other than leased assets". 氏 is Mr or
# Ms. 及び and 並びに (and), 又は (or) and 等 (and the like) do not continue a `noun`.
_AFTER_NAME = re.compile(
    "(?P<other>会|を除)|(?P<person>氏)|及び|並びに|又は|等(?![一-龥])"
    f"|(?P<noun>{NOUN_CHARACTER.pattern})"
)
# The filer, which is the topic of many notes: 当社 (the company), 当行 (the bank), or its group.
_FILER = re.compile("当[社行](?:グループ)?")
# The particle that marks a topic, with the words that can precede it: は, には, については.
# 又は and または (or) mark none.
_TOPIC_PARTICLE = "(?:について|につきまして|に関して|において|に|と)?(?<!又)(?<!また)は"
# The topic after a note's marker: 金額 in (注)1．金額には税を含みません (amounts exclude the tax).
_NOTE_TOPIC = re.compile(
    r"[\s.:]*(?:\(\d\)\s*)?(?:なお、|上記の?(?:ほか)?は?、?)?"
    rf"([^、。]{{2,40}}?){_TOPIC_PARTICLE}"
)
# A note's mention of the values in brackets: ( )内, 括弧書 (in brackets), or what they usually
# hold: 臨時従業員 (temporary staff) and 賃借面積 (leased area).
_BRACKET_MENTION = re.compile(
    r"(?:[(\[〔] {0,3}[)\]〕]|括弧)[内書]|臨時(?:従業員|雇用者)数?|賃借中?の?面積"
)
# Precedes a date that only spells out a period: 当事業年度(自 2023年4月1日 至 2024年3月31日).
_AS_OF_PREFIX = re.compile(r"[(自至] *$")
_NUMBERING = r"(?:\(注\)|[※*])?\s?(?:\(?\w{1,2}(?:[).\s]|(?<=[0-9])(?![0-9年株]))|[①-⑳])?[.\s]*"
# A full stop before a closing bracket, as in (…を除く。), does not end a title.
_TITLE_TEXT = r"(?:なお、|また、)?(\w(?:[^。]|。(?=\))){1,90}?)"
_AS_FOLLOWS = rf"{_TOPIC_PARTICLE}、?[^。]{{0,12}}(?:とおり|通り)[^。]{{0,10}}。?"
# A table's title: 借入金の内訳 in (1) 借入金の内訳は次のとおりです (borrowings are as follows).
# It is a whole line, or the topic of the line's first or last sentence.
_TITLE = re.compile(
    rf"{_NUMBERING}{_TITLE_TEXT}(?:{_AS_FOLLOWS}|$)|.*。\s*{_TITLE_TEXT}{_AS_FOLLOWS}$"
)
# Labels that name nothing in their table: the filer, a date or a part of one (至2024年3月31日,
# 2024年), a sentence (該当事項はありません。, "none"), or the end of a split bracket (百万円)).
_NOT_A_NAME = re.compile(rf"{_FILER.pattern}|[自至]?(?:\d+[年月日])+|.*。|[^(]*\)")


class _PhraseFinder:
    def __init__(self, partition: Partition) -> None:
        self._partition, self._index = partition, partition.index
        self._table_starts = self._index.table_starts.tolist()
        self._positions = self._index.group_positions.tolist()

    def find_spans(self, paragraph: Paragraph) -> Iterator[Offsets]:
        """Yield offsets within `paragraph`, in order of precedence. They can overlap."""
        text = to_half_width(paragraph.text)
        # A statutory heading, which has 【】, and a line that only dates a table say nothing of it.
        if text.endswith("】") or ("年" in text and is_dateline(paragraph.text)):
            return
        next_table = bisect_right(self._table_starts, paragraph.start)
        names = self._find_names(text, next_table)
        yield from self._find_title(paragraph, text, next_table, names)
        is_note = self._is_table_note(paragraph, next_table)
        opening = parse_opening(paragraph.text) if is_note else None
        topic = opening and _NOTE_TOPIC.match(text, opening.length)
        if topic and not _FILER.fullmatch(topic[1]):
            yield topic.span(1)
        if "月" in text:
            yield from self._find_dates(text, next_table)
        yield from names
        if is_note:
            yield from (match.span() for match in _BRACKET_MENTION.finditer(text))

    def _find_title(
        self, paragraph: Paragraph, text: str, next_table: int, names: list[Offsets]
    ) -> Iterator[Offsets]:
        """Yield the title of the next table, or the heading of a note that a statement cites."""
        note = self._partition.shared.notes.get_enclosing_notes(paragraph.start).numbered
        is_cited = paragraph.is_heading and note and note.cell_ids
        if not (is_cited or self._precedes_table(paragraph, next_table)):
            return
        # Only a line without a sentence, or one that introduces a table, can match.
        may_match = "。" not in text.replace("。)", "") or "とおり" in text or "通り" in text
        if may_match and (title := _TITLE.match(text)) and not is_remark(paragraph.text):
            # In a numbered note, a line item that starts a title refers to the statement's row.
            line_items = self._partition.names.line_items
            item_starts = (start for start, end in names if text[start:end] in line_items)
            span = title.span(title.lastindex or 0)
            if not (note and span[0] in item_starts):
                yield span

    def _find_dates(self, text: str, next_table: int) -> Iterator[Offsets]:
        for date in find_dates(text):
            tables = self._partition.tables_by_date.get(date.date, [])
            is_as_of = _AS_OF_PREFIX.search(text[max(date.start - 3, 0) : date.start]) or text[
                date.end : date.end + 4
            ] in ("現在", "現在)")
            if not is_as_of and self._has_table_within(tables, next_table, _MAX_DATE_DISTANCE):
                # 2024年3月期 is the fiscal year that ends in that month.
                yield date.start, date.end + text.startswith("期", date.end)

    def _find_names(self, text: str, next_table: int) -> list[Offsets]:
        """Return the occurrences of table labels in `text`, longest first."""
        names, spans = self._partition.names, []
        for name, start, end in names.find_names(text):
            following = (match := _AFTER_NAME.match(text, end)) and match.lastgroup
            if following == "other":
                continue
            is_person = following == "person"
            is_inside_word = following == "noun" or NOUN_CHARACTER.match(text[start - 1 : start])
            if is_inside_word and len(name) <= 2:
                continue
            is_candidate = (
                not is_inside_word and (is_person or name in names.line_items)
            ) or self._has_table_within(names.tables[name], next_table, _MAX_NAME_DISTANCE)
            if is_candidate and not _NOT_A_NAME.fullmatch(name):
                spans.append((start, end))
        return sorted(spans, key=lambda span: span[0] - span[1])

    def _has_table_within(self, tables: list[int], next_table: int, distance: int) -> bool:
        """Return whether one of the sorted `tables` is within `distance` groups of a phrase."""
        position, get_position = self._positions[next_table], self._positions.__getitem__
        first = bisect_left(tables, position - distance, key=get_position)
        return first < len(tables) and get_position(tables[first]) < position + distance

    def _is_table_note(self, paragraph: Paragraph, next_table: int) -> bool:
        if not next_table or paragraph.is_heading:
            return False
        table = self._index.tables[next_table - 1]
        return paragraph.start - table.end < _MAX_NOTE_GAP and paragraph.section == table.section

    def _precedes_table(self, paragraph: Paragraph, next_table: int) -> bool:
        starts = self._table_starts
        return next_table < len(starts) and starts[next_table] - paragraph.end < MAX_TITLE_GAP


def find_phrases(partitions: Partitions) -> list[Offsets]:
    """Return the disjoint spans of note markers, explained amounts, titles, dates and names."""
    lines = partitions.shared.amounts.lines
    spans = sorted(partitions.shared.rule_spans)
    for partition, run in groupby(lines, lambda line: partitions.get_partition(line.start)):
        if partition.index.cells:
            finder = _PhraseFinder(partition)
            spans += [
                (line.start + start, line.start + end)
                for line in run
                for start, end in finder.find_spans(line)
            ]
    phrases, is_covered = [], bytearray(max((end for _, end in spans), default=0))
    for start, end in spans:
        if 1 not in is_covered[start:end]:
            is_covered[start:end] = b"\1" * (end - start)
            phrases.append((start, end))
    return sorted(phrases)
