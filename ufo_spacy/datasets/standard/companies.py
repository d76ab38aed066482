"""Reads the names of companies, and finds the company of a row where no column names it."""

import re
from functools import lru_cache

from ufo_spacy.datasets.source import SourceRow, SourceSection
from ufo_spacy.datasets.standard.listings import find_column_texts, join_items
from ufo_spacy.datasets.text import normalize_name
from ufo_spacy.document.headings import NUMBERING
from ufo_spacy.japanese.dates import ERA

# 提出会社 is "the filing company", and 当社 and 当行 are "this company" and "this bank".
FILER = re.compile("提出会社|当[社行](?!グ)|単体")
# A cell, or its first line, that heads the companies below it: 国内連結子会社.
COMPANY_HEADING = r"[(《<【]?(提出会社|当[社行]|(国内|在外|海外|連結)+子会社等?)[)》>】]?(?=\n|$)"
_OTHERS = re.compile("連結|グループ|子会社|関係会社|合計")

# A legal form, such as 株式会社 or ㈱ (Co., Ltd.). A Japanese one may also precede the name.
LEGAL_FORM = re.compile(
    r"[㈱㈲]|\([株有同股]\)|(?:株\s*式|有\s*限|合\s*同|特定目的)\s*会\s*社|有限\s*(?:責任)?公司"
    r"|投資法人|(?<![A-Za-z])(?:(?i:Inc|Incorporated|Ltda?|Limited|LLC|Corp|Corporation|Company"
    r"|GmbH|PLC|Bhd|Tbk|S\.p\.A|[BNC]\.V|L\.P)|(?<!U\.)S\.A(?:\.S)?|AG|SAS?|[BN]V)"
    r"(?![A-Za-z])\.?"
)
# The end of a site's name: 工場 (plant), 支店 (branch), 研究所 (laboratory), 本社 (head office).
SITE_WORD = re.compile(
    r"(?:[場店所館寮室局棟宅]|[公農遊学物庭]園|[本支]社|[本支業務造括]部|店舗|[倉車]庫|センター|ビル|タワー|ホテル"
    r"|オフィス|プラント|施設|設備|資産|拠点|基地|[用土]地|その他|(?i:plant|office|factory|center))"
    r"(?=$|[他等及並ほお・、()\s0-9])"
)
# Remarks after a name: 特定子会社 (significant subsidiary), "with 2 subsidiaries", "formerly X".
_REMARK = re.compile(r" ?\((?:[^()]*(?:子会社|関連会社|共同支配|英文商号)[^()]*|旧.+)\)$")
# The other companies that a name stands for: "and 5 other companies".
_OTHER_COMPANIES = re.compile(r" ?\(?(?:その他|他|ほか|及び|および)[^0-9]{0,14}[0-9]+社\)?$")
# A marker with a list or a range of notes: (注1)4,5 and (注)1~3.
_NOTE_LIST = re.compile(r"(?m)[(（]注\d?[)）] *\d[\d,、，~～ ]*(?=$|[(（]注)")
# Lines above a name, with its size class or its segment in brackets, or a serial number before it.
_NAME_PREFIX = re.compile(
    r"^(?:従業員.*名(?:以上|未満|以下)\n)?"
    r"(?:[(（\[〔<＜【][^株有\n]{2,20}[)）\]〕>＞】]\n(?![※*]|[(（][^株有])|[①-⑳]|\d{1,3}[.．](?!\d))?"
)
_WORD_BOUNDARY = re.compile(r"(?<=\S)(?=\s|\(|本[社店]|$)")
# The number before a title, and the date after it.
_TITLE_AFFIX = re.compile(
    rf"^(?:{NUMBERING.pattern}|[0-9]+(?![0-9A-Za-z年]))|\(?(?:{ERA})?[0-9]+年[0-9]+月[0-9]+日(?:現在)?\)?$"
)
_BRACKETED = re.compile(r"[(<\[【〔《](.+)[)>\]】〕》]")
_MAX_WORD_COUNT = 20


@lru_cache(maxsize=2**10)
def parse_company(text: str) -> str | None:
    """Return the comparable name of a company without remarks, or several separated by spaces."""
    names = join_items(
        _NOTE_LIST.sub("", _NAME_PREFIX.sub("", text)), _is_next_company, normalize_name
    )
    return _REMARK.sub("", names or "") or None


def parse_first_company(text: str) -> str | None:
    """Return the name of a company without the count of others that it stands for."""
    return _OTHER_COMPANIES.sub("", parse_company(text) or "") or None


def split_company(row: SourceRow, text: str) -> tuple[str, str]:
    """Return the company that half-width `text` starts with, if any, and the rest."""
    text = text.strip()
    forms = list(LEGAL_FORM.finditer(text))
    offsets = [match.start() for match in _WORD_BOUNDARY.finditer(text)][:_MAX_WORD_COUNT]
    listed = next((end for end in reversed(offsets) if _is_affiliate(row, text[:end])), 0)
    if forms and forms[-1].start() > 0 and text[forms[-1].start() - 1] != "(":
        end = max(forms[-1].end(), listed)
    elif listed:
        end = listed
    elif forms:
        ends = [end for end in offsets[:-1] if end > forms[0].end()]
        end = next((end for end in ends if SITE_WORD.search(text[end:].split()[0])), len(text))
    else:
        end = 0
    rest = text[end:].strip()
    remark = _BRACKETED.fullmatch(rest)
    is_part = not SITE_WORD.search(rest) and (
        remark or re.search("社$|^(他|ほか|[a-z&])|グループ", rest)
    )
    if end and (is_part or _OTHER_COMPANIES.fullmatch("".join(rest.split()))):
        return text, ""
    return text[:end], remark[1] if remark and end else rest


def find_company_in_context(row: SourceRow) -> str | None:
    """Return the table's entity, or the filer if the nearest title on the matter names it alone."""
    if entity := row.source.table.entity:
        return normalize_name(entity)
    return row.filer if is_about_filer(row) else None


def is_about_filer(row: SourceRow) -> bool:
    """Return false if the nearest title that names any companies names others than the filer."""
    title = next((t for t in row.context if FILER.search(t) or _OTHERS.search(t)), "")
    return not _OTHERS.search(title)


def find_titled_company(row: SourceRow) -> str | None:
    """Return the company of the nearest title that names any, or "" if that is the filer.

    Without such a title it is the filer, unless the section speaks of other companies.
    """
    entity, caption = row.source.table.entity, row.source.table.caption
    for title in filter(None, [row.subheading, *row.headings, entity, *row.source.titles, caption]):
        if "への" in title:  # "Lent to subsidiaries" does not name the owner.
            continue
        name = _TITLE_AFFIX.sub("", title)
        name = match[1] if (match := _BRACKETED.fullmatch(name)) else name
        name = re.sub(r"^.{0,4}子会社:?", "", name)
        if not (_OTHERS.search(title) or title == entity) and FILER.search(title):
            return ""
        is_name = name and "、" not in name and split_company(row, name) == (name, "")
        if is_name or title == entity:
            company = parse_company(name)
            return "" if company == row.filer else company
        if _OTHERS.search(title):
            return None
    return None if row.source.section.get_cached(_has_other_companies) else ""


def _has_other_companies(section: SourceSection) -> bool:
    return any(re.search("連結|グループ|子会社", line) for line in section.lines)


def _is_next_company(item: str, rest: str) -> bool:
    """Return whether `item` and the start of `rest` each have a Japanese legal form and a name."""
    names = (normalize_name(text) or "" for text in (item, rest))
    return all(re.search("(?:株式|有限|合同)会社", name) and len(name) > 4 for name in names)


def _is_affiliate(row: SourceRow, name: str) -> bool:
    return get_company_key(name) in row.source.section.get_cached(_collect_affiliates)


def _collect_affiliates(section: SourceSection) -> set[str]:
    affiliates = SourceSection(section.report, "関係会社の状況", None)
    texts = find_column_texts(affiliates, "^名称|社の?名")
    keys = map(get_company_key, texts)
    return {key for key in keys if key and not re.search("その他|(子|親|関[連係]|適用)会社", key)}


def get_company_key(name: str) -> str:
    """Return `name` without its legal form and punctuation."""
    return re.sub(r"\W", "", LEGAL_FORM.sub("", parse_first_company(name) or "")).casefold()
