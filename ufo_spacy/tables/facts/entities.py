"""Finds the company that a table is about, where that is not the filer."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from ufo_spacy.document.chapters import find_other_company
from ufo_spacy.document.headings import NUMBERING
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.records import Report, Table

# Legal forms: 株式会社 and (株) are "Co., Ltd.", and stand before or after the name.
_JAPANESE_FORM = r"株式会社|合同会社|有限会社|相互会社|\([株有]\)"
_SUFFIX_FORM = (
    rf"{_JAPANESE_FORM}|有限公司|投資事業組合|Corporation|GmbH|LLC|(?i:Inc|Ltd|Corp|plc)\.?"
    r"|Limited|[BNS]\.[VA]\."
)
_NAME_TEXT = (
    r"(?:(?!である|における|会社は|及び|および|並びに|から|している|大きい|の次|営む)[^、。:()\[\]〔〕<>「」]"
    r"|\([^()]{1,12}\)(?=.))"
)
_COMPANY = rf"(?:{_JAPANESE_FORM}){_NAME_TEXT}{{1,40}}?|{_NAME_TEXT}{{1,60}}?(?:{_SUFFIX_FORM})"
# What follows a name that is the subject of a title: nothing, 単体 (non-consolidated), or words
# such as の要約財務情報 ("summarised financial information of") and が保有する ("held by").
_AFTER_SUBJECT = (
    r"(?:\([^()]*\))?(?:[)\]〕>]*$|単体|(?:及び|および)その傘下|が保有する株式|については|における"
    r"|であり、その要約|(?:の|に関する)(?:最近の)?(?:要約|主要な?)?(?:中間|四半期)?(?:連結|個別|単体)?"
    r"(?:財務|貸借対照表|損益|株主資本等変動|キャッシュ・フロー|経営指標|指標|業績|状況|設備|従業員|沿革))"
)
_SUBJECT = re.compile(
    r"(?:^(?:[0-9.\s・○●■]*+(?!-))?|[(\[〔<、:]|である|における|会社は|している|大きい)(?:(?:当社の)?(?:連結)?子会社の?)?"
    rf"(?P<name>{_COMPANY})(?={_AFTER_SUBJECT})"
)
_HAS_LEGAL_FORM = re.compile(_SUFFIX_FORM)
# Under these titles a named company is a counterparty: business combinations, subsequent events,
# impairment, shareholders, tenants and contracts.
_COUNTERPARTY_SECTION = re.compile("企業結合|後発事象|減損|大株主|テナント|契約")
_HOLDINGS_SECTION = "株式の保有状況"
# A holding company lists the shares that its largest holders own, each under a title such as
# 甲社における株式の保有状況, or after a sentence: 最大保有会社である甲社については…
_HOLDER = re.compile(
    rf"(?:^[○●■・]?(?:{NUMBERING.pattern})?|(?P<apposition>である|会社[)」]*は、?|をいい、|次に大きい(?!会社)))"
    r"(?P<name>(?:(?!である|会社[)」]*は|次に|の次)[^、。]){2,40}?)(?:\(以下[^()]*\))?"
    r"(?:(?:における|の)株式の保有状況|について|が保有する株式$|であり|です。|が該当)"
)
_NAMES_HOLDER = re.compile(
    "株式の保有状況|保有会社|大きい会社|(?:提出会社|当社)については|が保有する株式$"
)
# The list of affiliates gives the results of each large subsidiary, after a sentence such as
# 甲社については、売上高の…割合が10%を超えております ("its sales exceed 10% of the group's").
_AFFILIATES_SECTION = "関係会社の状況"
_LARGE_SUBSIDIARY = re.compile(
    rf"[\W\d注]*(?P<name>{_COMPANY})(?:について)?は、.*(?:売上|収益).*(?:10%|100分の10)"
)
_RESULTS = re.compile("総資産|資産合計")
# A caption such as 同社の要約財務情報 ("its summarised financial information") refers to the
# associate (関連会社), joint venture (共同支配企業) or subsidiary that its section names.
_SAME_COMPANY = re.compile("(?:同社|当該[^の]{2,8})の要約")
_INVESTEE = re.compile(
    rf"(?:関連会社|共同支配企業|子会社)は、?(?:[^。]{{0,60}}である)?(?P<name>{_COMPANY})"
    r"(?:\([^()]*\))?で(?:あり|す|ある。)"
)
# A sentence that gives a table on sustainability to one company: …を営む甲社のものを記載.
_REPORTED_COMPANY = re.compile(
    rf"(?:営む|である|は、?)(?P<name>{_COMPANY})(?:単体)?の(?:もの|数値|実績)(?:を記載|で[すあ]|となり)"
)
# The report of a guarantor starts with its name (会社名), in a table or in a line of text.
_COMPANY_NAME = re.compile(r"^【?会\s?社\s?名】?[\s:：]+(?!代表者|本店)(.{2,80})$", re.MULTILINE)
_FILER = re.compile("提出会社|当社|当行")
_MAX_LINE_COUNT = 12


class EntityResolver:
    """Resolves the entity of each table of one report. `text` is the document text."""

    def __init__(self, report: Report, text: str) -> None:
        self._text = text
        self._filer_key = _make_company_key(report.filing.company or "")
        self._paragraphs = report.paragraphs
        self._holders = [
            (paragraph.start, name)
            for paragraph in report.paragraphs
            if _HOLDINGS_SECTION in paragraph.section and _NAMES_HOLDER.search(paragraph.text)
            for name in _find_holders(paragraph.text)
        ]
        self._subsidiaries = [
            (paragraph.start, _find_large_subsidiary(paragraph.text))
            for paragraph in report.paragraphs
            if "超え" in paragraph.text and _AFFILIATES_SECTION in paragraph.section
        ]

    def resolve_entity(self, table: Table) -> str | None:
        """Return the company that `table` is about, unless it is the filer."""
        name = self._find_titled_company(table)
        if not name and (generic_name := find_other_company(table.section)):
            return _get_last_name(self._other_companies, table.start) or generic_name
        return name

    @cached_property
    def _other_companies(self) -> list[tuple[int, str | None]]:
        """The offset of each report of another company, and its name if it states only one."""
        starts = [
            line.start
            for line in self._paragraphs
            if line.is_heading and find_other_company(line.section[-1:])
        ]
        companies: list[tuple[int, str | None]] = []
        for start, end in pairwise([*starts, len(self._text)]):
            names = {normalize_label(n) for n in _COMPANY_NAME.findall(self._text, start, end)}
            names = set(filter(_HAS_LEGAL_FORM.search, names))
            companies.append((start, names.pop() if len(names) == 1 else None))
        return companies

    def _find_titled_company(self, table: Table) -> str | None:
        """Return the company that the innermost title of `table` names, unless it is the filer."""
        titles = (table.caption or "", *reversed(table.section))
        if _FILER.fullmatch(titles[0]):
            return None
        name = next(filter(None, map(_find_subject, titles)), None)
        if not name and _HOLDINGS_SECTION in table.section:
            name = _get_last_name(self._holders, table.start)
        elif not name and self._subsidiaries and _AFFILIATES_SECTION in table.section:
            has_results = sum(bool(_RESULTS.search(cell.text)) for cell in table.cells) == 1
            name = _get_last_name(self._subsidiaries, table.start) if has_results else None
        elif not name and _SAME_COMPANY.search(titles[0]):
            name = self._find_investee(table)
        if not name or self.is_filer(name) or any(map(_COUNTERPARTY_SECTION.search, table.section)):
            return None
        return name

    def find_reported_company(self, table: Table) -> str | None:
        """Return the company that the paragraph above or below `table` says its figures are of."""
        index = bisect_right(self._paragraphs, table.start, key=lambda line: line.start)
        for line in self._paragraphs[max(index - 1, 0) : index + 1]:
            is_candidate = line.section == table.section and _HAS_LEGAL_FORM.search(line.text)
            if is_candidate and (match := _REPORTED_COMPANY.search(normalize_label(line.text))):
                return match["name"].strip()
        return None

    def is_filer(self, name: str) -> bool:
        return bool(_FILER.fullmatch(name)) or _make_company_key(name) == self._filer_key

    def is_about_filer(self, title: str) -> bool:
        """Return whether the subject of `title` is the filer, by its name."""
        name = _find_subject(title)
        return name is not None and self.is_filer(name)

    def _find_investee(self, table: Table) -> str | None:
        """Return the investee that the section of `table` names above it, if it names only one."""
        stop = bisect_right(self._paragraphs, table.start, key=lambda line: line.start)
        names = {
            match["name"].strip()
            for line in self._paragraphs[max(stop - _MAX_LINE_COUNT, 0) : stop]
            if line.section == table.section
            for match in _INVESTEE.finditer(normalize_label(line.text))
        }
        return names.pop() if len(names) == 1 else None


def _get_last_name(names: Sequence[tuple[int, str | None]], offset: int) -> str | None:
    """Return the last of `names`, which are sorted by their offsets, that precedes `offset`."""
    index = bisect_right(names, offset, key=lambda entry: entry[0])
    return names[index - 1][1] if index else None


def _find_large_subsidiary(text: str) -> str | None:
    """Return the subsidiary that `text` names, unless it names several."""
    match = _LARGE_SUBSIDIARY.match(normalize_label(text))
    return match["name"].strip() if match else None


def _find_holders(text: str) -> list[str]:
    """Return the holders that `text` names. The tables below belong to the last one."""
    return [
        name
        for match in _HOLDER.finditer(normalize_label(text))
        if _FILER.fullmatch(name := match["name"].strip())
        or _HAS_LEGAL_FORM.search(name)
        or "における株式" in match[0]
        or match["apposition"] == "である"
    ]


@lru_cache(maxsize=2**12)
def _find_subject(title: str) -> str | None:
    match = _SUBJECT.search(title) if _HAS_LEGAL_FORM.search(title) else None
    return match["name"].strip() if match else None


def _make_company_key(name: str) -> str:
    return re.sub(rf"{_JAPANESE_FORM}|\s", "", name)
