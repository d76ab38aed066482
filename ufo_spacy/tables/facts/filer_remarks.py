"""Finds the sentences that limit a table outside the financial statements to the filer."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from ufo_spacy.document.captions import LEAD_IN
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.records import Note, Paragraph, Report, Table

# "At our company" means the filer only in a report that has another name for the group.
_AT_OUR_COMPANY = re.compile("(?:^|、)当[社行]における")
_GROUP_NAME = re.compile("当(?:社|行|企業)?グループ")
_MIN_GROUP_NAME_SHARE = 0.03
# Every remark matches this. The leading class lets `re` scan quickly.
_HINT = re.compile(
    "[提単当子](?:出会社|[体独]|会社[はを]含|[社行](?:の?個別|のみ|における|を対象|とし|の(?:もの|実績|数値)))"
)
# The filer (提出会社, 当社) alone (単体, 個別, のみ), its figures (もの, 状況, 数値), or the filer
# as the coverage (対象, 範囲). Subsidiaries (子会社) later in the sentence cancel the limit.
# Or the coverage is set to the filer (当社とする), or subsidiaries are not included (含まない).
_FILER_ALONE = re.compile(
    r"(?:(?:提出会社|当[社行])(?:の?(?:単[体独]|個別)|のみ|のもの|の(?:実績|数値)値?(?=[をでと]))|(?:^|[\W\dは])単体(?=[のでを]|ベース|$)"
    "|提出会社(?:の|における|に[係関]す?る)(?:従業員の)?(?:もの|状況|数[値字]|実績|データ|指標|目標)(?=[をでと])"
    "|(?:対象|範囲)[は:]、?提出会社|(?:提出会社|(?<![^\\W\\dは])当[社行])(?=を対象))(?!.*(?:子会社|グループ会社))"
    "|(?<=[をは、])当[社行](?=とし(?:てお|てい|ま))"
    r"|(?:^|[\W\dは])(?:連結)?子会社[はを]含(?:まな|まず|んで(?:おりま|いま|いな))"
)
# The sentence says what is reported: "is stated", "coverage", "is calculated", "is that of".
_REPORTING = re.compile(
    "記載(?!が困難)|開示して|対象|範囲|バウンダリ|ベース|[算集][出計]して|含[まん]|の(?:もの|状況|数[値字]|実績|データ)(?:[でと]|$)"
)
# The last topic before the limit, and the topics that mean a whole table: "the indicators",
# "the results", "the above", "the coverage". A place (では, においては) is no topic.
_TOPIC = re.compile("([^、]*?)(?:について|につきまして|として)?[は:](?=[^は:]*$)")
_WHOLE_TABLE = re.compile(
    r"[※*]?(?!その他)[^※*]*(?:指標|目標値?|実績値?|[上下][記表]|以下|数値|データ|記載|進捗状況|で|おいて)|[\W\d注]*(?:集計)?(?:対象)?(?:範囲)?"
)
_SENTENCE = re.compile("[^。]{1,400}")
_get_start = attrgetter("start")


class FilerRemark(NamedTuple):
    """A note or a paragraph that limits figures to the filer.

    `is_partial` if it names only some figures. `is_lead_in` if it refers to what follows it.
    """

    source: Note | Paragraph
    is_partial: bool
    is_lead_in: bool

    @property
    def marker(self) -> str | None:
        return self.source.marker if isinstance(self.source, Note) else None


class FilerRemarkFinder:
    """Finds the remarks on each table that precedes the accounts of `report`."""

    def __init__(self, report: Report) -> None:
        lines = list(takewhile(lambda line: "経理の状況" not in line.section, report.paragraphs))
        self._lines = lines
        end = lines[-1].end if lines else 0
        notes = report.notes[: bisect_right(report.notes, end, key=_get_start)]
        sources: list[Note | Paragraph] = [note for note in notes if _HINT.search(note.text)]
        sources += [
            line
            for line in lines
            if _HINT.search(line.text)
            if not any(n.start <= line.start < n.end for n in notes) or _is_separate_lead_in(line)
        ]
        self._remarks = [remark for source in sources for remark in self._parse_remarks(source)]
        self._table_starts = [t.start for t in report.tables if not (t.is_layout or t.parent)]

    def find_remarks(self, table: Table) -> list[FilerRemark]:
        """Return the remarks above `table` in an enclosing section, and those directly below it."""
        return [remark for remark in self._remarks if self._is_about_table(remark, table)]

    def is_at_filer(self, text: str) -> bool:
        """Return whether `text` says "at our company" and means the filer alone."""
        return bool(_AT_OUR_COMPANY.search(text)) and self._has_group_name

    @cached_property
    def _has_group_name(self) -> bool:
        count = sum(bool(_GROUP_NAME.search(line.text)) for line in self._lines)
        return count > _MIN_GROUP_NAME_SHARE * len(self._lines)

    def _is_about_table(self, remark: FilerRemark, table: Table) -> bool:
        source = remark.source
        if table.section[: len(source.section)] != source.section:
            return False
        if source.start < table.start:
            return not remark.marker or (remark.is_lead_in and self._is_next(source.start, table))
        index = bisect_right(self._table_starts, source.start)
        is_last_table = index > 0 and self._table_starts[index - 1] <= table.start
        return is_last_table and not remark.is_lead_in

    def _is_next(self, offset: int, table: Table) -> bool:
        """Return whether `table` is the first one after `offset`."""
        return self._table_starts[bisect_right(self._table_starts, offset) :][:1] == [table.start]

    def _parse_remarks(self, source: Note | Paragraph) -> Iterator[FilerRemark]:
        for text in filter(_HINT.search, _SENTENCE.findall(source.text)):
            sentence = normalize_label(text)
            is_lead_in = bool(LEAD_IN.search(sentence))
            match = _FILER_ALONE.search(sentence)
            if match and (is_lead_in or _REPORTING.search(sentence)):
                topic = _TOPIC.search(sentence, 0, match.start() + 1)
                is_partial = bool(topic and not _WHOLE_TABLE.fullmatch(topic[1]))
                yield FilerRemark(source, is_partial, is_lead_in)
            elif is_lead_in and self.is_at_filer(sentence):
                yield FilerRemark(source, False, True)


def _is_separate_lead_in(line: Paragraph) -> bool:
    """Return whether `line`, although it follows a footnote, introduces tables of its own."""
    return line.text.startswith("なお") and LEAD_IN.search(line.text) is not None
