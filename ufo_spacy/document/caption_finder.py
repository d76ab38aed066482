"""Chooses the caption of each table among the lines above it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ufo_spacy.document.captions import (
    AS_FOLLOWS,
    LEAD_IN,
    MAX_TITLE_LENGTH,
    clean_caption,
    get_title,
    is_annotation,
    is_dateline,
)
from ufo_spacy.document.headings import NUMBERING, STATEMENT, is_period_line
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.terms import is_note_start
from ufo_spacy.records import Paragraph

_INTRODUCTION = re.compile(f"{AS_FOLLOWS.pattern}[^。]{{0,8}}。?$")
_MAX_SENTENCE_LENGTH = 200
_MAX_LINE_COUNT = 6
_MIN_WRAPPED_LINE_LENGTH = 32
_MIN_FULL_LINE_LENGTH = 44
# A title ends in a noun. A headline of the prose ends in a particle (に, へ), and a sentence in a
# full stop or a verb (ます, です, ある, いる), which a bracketed remark may follow.
_NOT_A_TITLE = re.compile(
    r"[にへ。]$|^[(（][^()（）]*。[)）]$|(?:ます|です|ません|ました|である|ている)[。(（].*[)）]$"
    r"|(?:ます|です)。?[)）]?$"
)
# "Each level is defined as follows" introduces the definitions of fair value levels, not a table.
_LEVEL_DEFINITION = re.compile("(?:レベル|ヒエラルキー).{0,20}定義(?:され|し)て")
_STATEMENT_NOTES = re.compile("(?:対照表|損益計算書)関係$")
# なお is "note that", and 表には…含め is "the table includes".
_ASIDE = re.compile("^なお|^また.{0,8}表[にで]は|表には.*含め")
# A sentence ends at a full stop outside brackets, which can contain one more pair.
_SENTENCE = re.compile(r"(?:[(（](?:[^()（）]|[(（][^()（）]{0,40}[)）]){0,200}[)）]|[^。])+。?")
# A negation (ません) says what a table omits, and 以下の記載 is "the rest of this report". A
# disclaimer says that the figures are those of the filer (提出会社のもの).
_NOT_A_LEAD_IN = re.compile(
    "ません(?:[(（].*[)）])?。$|以下(?:の記載|に記載する)|除外して|(?:会社|当社|単体)の(?:もの|み)を記載"
)
# No title or sentence starts with a particle, ン, a long vowel mark or a small kana. One kanji and
# の is the end of a wrapped word, as in 資⏎産の調整表.
_REST_OF_LINE = re.compile(
    "[ンーッャュョィェをにがで]|は[、次以下]|の(?!れん)|など|となっ|[^\\Wそこあ次他左右上下表図国州米株海女男]の"
)
# A sentence describes a table without introducing it if it says what an account includes, what is
# pledged or guaranteed, that a credit line is agreed, or that a subsidiary has over 10% of the
# sales.
_SUBJECT_OF_TABLE = re.compile(
    "保証(?:を|し)|担保に(?:供|差)|売上.*割合が.*超え|収益.*割合が.*超え"
    "|(?:融資枠|コミットメント|貸越).{0,12}契約等?を締結"
)
# A footnote can hold a table of the reports of large holdings, or of the executive officers.
_NAMED_BELOW = re.compile("^(?!なお).*(?:大量保有|変更)報告書|^.{0,34}執行役員制度")
# These nouns end a long title: "amounts due", "breakdown", "details".
_TITLE_END = re.compile("(?:予定額|内訳|明細)$")
# The last kana of a wrapped verb: おりま⏎す。
_REST_OF_VERB = re.compile("[ぁ-ん]{0,6}。")
# These sentences do not: a reference to another note, and a negation.
_NOT_A_DESCRIPTION = re.compile("ご?参照|注記.*に記載|ません。|ない。")
# The title of a paragraph is a short phrase that ends in a noun, and has no key (:) or bullet.
_PARAGRAPH_TITLE = re.compile(r"[^。、:：・\-‐－*＊※=＝][^。=＝]{2,}[^。、ぁ-ん\d%％円]")
# After a company's name: "and its (consolidated) subsidiaries".
_GROUP_ENDINGS = tuple(
    f"{word}{kind}子会社"
    for word in ("及び", "および")
    for kind in ("", "連結", "その", "その連結")
)
# "Not applicable" stands in the place of the previous period's table.
_NOTHING_TO_REPORT = re.compile("該当(?:する)?事項[はがな].{1,8}")


class CaptionFinder:
    """Finds the captions of a report's tables in reading order.

    A table is often printed once for each period under one caption, with footnotes in between.
    So the finder keeps the caption, the section and the datelines of the last such series.
    """

    def __init__(self) -> None:
        self.is_next_period = False
        """Whether the last table continues a series with a further period."""
        self._previous: str | None = None
        self._series_caption: str | None = None
        self._series_section: tuple[str, ...] | None = None
        self._series_datelines: set[str] = set()

    def find_caption(self, lines: Sequence[Paragraph]) -> str | None:
        """Return the caption of the next table, given the `lines` since the previous table."""
        texts: list[Paragraph] = []
        dateline, is_dated_last, has_heading = None, False, False
        for line in reversed(lines[-2 * _MAX_LINE_COUNT :]):
            if is_dated_last and not texts and _NOTHING_TO_REPORT.fullmatch(line.text):
                continue
            if is_dateline(line.text) or (line.is_heading and is_period_line(line.section[-1])):
                is_dated_last = is_dated_last or not (texts or dateline)
                dateline = dateline or line
            elif not (has_heading or is_annotation(line.text)):
                is_wrapped = texts and _is_wrapped(line, texts[0])
                texts[: bool(is_wrapped)] = [_join_lines(line, texts[0]) if is_wrapped else line]
                has_heading = line.is_heading
        is_footnote = bool(texts) and _is_footnote(lines[0])
        self.is_next_period = False
        if dateline and is_dated_last and self._continues_series(dateline, texts, is_footnote):
            self.is_next_period = True
            self._series_datelines.add(normalize_label(dateline.text))
            self._previous = self._series_caption
            return self._previous
        if texts:
            caption = _choose_caption(texts[-_MAX_LINE_COUNT:], is_footnote and not has_heading)
            self._previous = caption or get_title(lines[-1].section)
        if dateline:
            self._series_caption = self._previous
            self._series_section = _get_enclosing_section(dateline)
            self._series_datelines = {normalize_label(dateline.text)}
        return self._previous

    def _continues_series(
        self, dateline: Paragraph, texts: Sequence[Paragraph], is_footnote: bool
    ) -> bool:
        """Return whether `dateline` names a further period of the series, after only footnotes."""
        name = normalize_label(dateline.text)
        if name in self._series_datelines or name.lstrip("(<").startswith("前"):
            return False
        if _get_enclosing_section(dateline) != self._series_section:
            return False
        if texts and _INTRODUCTION.search(texts[-1].text):
            return False
        return not texts or is_footnote or _choose_caption(texts[-1:], is_footnote=True) is None


def is_after_footnotes(lines: Sequence[Paragraph]) -> bool:
    """Return whether `lines` are footnotes, and end in neither a title nor a lead-in."""
    if not _is_footnote(lines[0]) or LEAD_IN.search(lines[-1].text):
        return False
    # Three numbered phrases in a row are items of a list, and not titles.
    is_list = len(lines) > 2 and all(
        NUMBERING.match(to_half_width(line.text[:10])) and not line.text.endswith("。")
        for line in lines[-3:]
    )
    return is_list or lines[-1].text.endswith("。")


def _choose_caption(lines: Sequence[Paragraph], is_footnote: bool) -> str | None:
    """Return the last heading, lead-in sentence or title among `lines`, else the last sentence.

    `is_footnote` says that the lines start as footnotes of the previous table, where a sentence
    that introduces nothing is no caption.
    """
    fallback = paragraph_title = None
    for index in reversed(range(len(lines))):
        line, is_last = lines[index], index == len(lines) - 1
        if line.is_heading:
            is_topic = _STATEMENT_NOTES.search(line.section[-1])
            return paragraph_title or (is_topic and fallback) or get_title(line.section)
        above, text = lines[index - 1] if index else None, line.text
        sentences = _SENTENCE.findall(text[-5 * _MAX_SENTENCE_LENGTH :].strip())
        lead_in = min(filter(_is_lead_in, reversed(sentences)), key=_is_aside, default="")
        if 0 < len(lead_in) <= _MAX_SENTENCE_LENGTH and clean_caption(lead_in):
            if is_footnote or not _is_aside(lead_in):
                return clean_caption(lead_in)
            fallback = fallback or clean_caption(lead_in)
        is_numbered = NUMBERING.match(to_half_width(text[:10]))
        is_short = len(text) <= (_MAX_SENTENCE_LENGTH if is_numbered else MAX_TITLE_LENGTH)
        is_phrase = is_short and len(sentences) == 1 and not _NOT_A_TITLE.search(text)
        is_title = is_last and is_phrase and not _is_list_item(above, text)
        if is_title and not _is_byline(line) and (title := clean_caption(text)):
            return title
        if not (is_last or paragraph_title) and _is_paragraph_title(
            above, line, lines[index + 1 :]
        ):
            paragraph_title = clean_caption(text)
        if (is_numbered or is_last) and _is_description(line, sentences, is_footnote):
            fallback = fallback or clean_caption(sentences[0])
        if (is_footnote or is_numbered) and sentences and _NAMED_BELOW.search(sentences[0]):
            fallback = fallback or clean_caption(sentences[0])
        if is_last and above and not is_numbered and _is_note_title(above.text):
            paragraph_title = clean_caption(above.text)
        # A numbered sentence starts a new subject, so earlier lines do not describe the table.
        if is_footnote or is_numbered:
            break
    return paragraph_title or fallback


def _is_lead_in(sentence: str) -> bool:
    """Return whether `sentence` introduces a table."""
    if not LEAD_IN.search(sentence) or _LEVEL_DEFINITION.search(sentence):
        return False
    return bool(AS_FOLLOWS.search(sentence)) or not _NOT_A_LEAD_IN.search(sentence)


def _is_aside(sentence: str) -> bool:
    """Return whether `sentence` only comments on a table, and so yields to an earlier lead-in."""
    return bool(_ASIDE.search(sentence)) and not AS_FOLLOWS.search(sentence)


def _is_byline(line: Paragraph) -> bool:
    """Return whether `line` only names the group, under the title of one of its statements."""
    return line.text.endswith(_GROUP_ENDINGS) and any(map(STATEMENT.fullmatch, line.section[-1:]))


def _is_list_item(above: Paragraph | None, text: str) -> bool:
    """Return whether `text` continues a bulleted list of phrases in the line `above`."""
    if not (above and text.startswith("・") and above.text.startswith("・")):
        return False
    return not above.text.endswith("。")


def _is_paragraph_title(
    above: Paragraph | None, line: Paragraph, below: Sequence[Paragraph]
) -> bool:
    """Return whether `line` is a title without a number, between complete paragraphs."""
    is_after_paragraph = not above or above.is_heading or above.text.endswith("。")
    is_before_paragraph = len(line.text) < _MIN_WRAPPED_LINE_LENGTH and all(
        p.text.endswith("。") for p in below
    )
    return (
        is_after_paragraph and is_before_paragraph and bool(_PARAGRAPH_TITLE.fullmatch(line.text))
    )


def _is_note_title(text: str) -> bool:
    """Return whether `text` is a note marker and a title: (注5)返済予定額."""
    is_phrase = len(text) <= MAX_TITLE_LENGTH and "。" not in text and text[-1] >= "一"
    return is_phrase and is_note_start(text)


def _is_description(line: Paragraph, sentences: Sequence[str], is_footnote: bool) -> bool:
    """Return whether the first of the `sentences` of `line` says what the table below shows.

    Any item of the notes on a statement does. Elsewhere the heading is safer than a sentence.
    """
    first = sentences[0] if sentences else ""
    if not 0 < len(first) <= _MAX_SENTENCE_LENGTH or _NOT_A_DESCRIPTION.search(first):
        return False
    is_item = not is_footnote or "※" in line.text[:4]
    is_item = is_item and any(map(_STATEMENT_NOTES.search, line.section[-1:]))
    return is_item or bool(_SUBJECT_OF_TABLE.search(first))


def _get_enclosing_section(line: Paragraph) -> tuple[str, ...]:
    return line.section[:-1] if line.is_heading else line.section


def _is_footnote(line: Paragraph) -> bool:
    """Return whether `line` starts a footnote. In the notes on a statement, ※1 starts an item."""
    is_item = "※" in line.text[:2] and any(_STATEMENT_NOTES.search(t) for t in line.section[-2:])
    return not is_item and is_note_start(line.text)


def _is_wrapped(above: Paragraph, line: Paragraph) -> bool:
    """Return whether `line` is the rest of the sentence or the title in the line `above`."""
    is_rest = bool(_REST_OF_LINE.match(line.text))
    if above.text.endswith("。") or (above.text.endswith((")", "）")) and not is_rest):
        return False
    if len(above.text) < _MIN_WRAPPED_LINE_LENGTH // (1 + is_rest):
        return False
    if line.text.startswith(("なお、", "また、", "ただし、")):
        return False
    if line.start > above.end + 1 or NUMBERING.match(to_half_width(line.text[:10])):
        return False
    ends_in_particle = above.text[-1] in "、のにるびとたはを"
    if _REST_OF_VERB.fullmatch(line.text):
        return True
    if line.text.endswith("。"):
        is_unfinished = len(above.text) >= _MIN_FULL_LINE_LENGTH or "、" in above.text
        return not above.is_heading and (
            ends_in_particle or is_rest or (is_unfinished and not _TITLE_END.search(above.text))
        )
    is_cut = len(above.text) >= _MIN_FULL_LINE_LENGTH and not _TITLE_END.search(above.text)
    return ends_in_particle or is_rest or (is_cut and bool(_TITLE_END.search(line.text)))


def _join_lines(above: Paragraph, line: Paragraph) -> Paragraph:
    text = above.text + line.text
    section = (*above.section[:-1], clean_caption(text) or "") if above.is_heading else line.section
    return replace(above, text=text, end=line.end, section=section)
