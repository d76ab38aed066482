"""The chapters of an annual securities report, which the fuy team's paper calls sections."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from ufo_spacy.records import Paragraph

BUSINESS_CHAPTER = "2"
FILER_CHAPTER = "4"
ACCOUNTS_CHAPTER = "5-6"
OTHER = "other"
# How the titles of two sections start: management's analysis, and sustainability.
ANALYSIS_SECTION = "経営者による財政状態"
SUSTAINABILITY_SECTION = "サステナビリティに関する"
_CHAPTER_BY_TITLE = {
    "企業の概況": "1",  # company overview
    "事業の状況": BUSINESS_CHAPTER,
    "設備の状況": "3",  # facilities
    "提出会社の状況": FILER_CHAPTER,  # shares, dividends and governance
    "経理の状況": ACCOUNTS_CHAPTER,
    "提出会社の株式事務の概要": ACCOUNTS_CHAPTER,  # share administration
}
CHAPTERS = tuple(dict.fromkeys(_CHAPTER_BY_TITLE.values()))
# The last part of a report repeats its chapters for a guarantor (保証会社) of the filer's bonds, or
# for another company that they depend on (当該会社).
_OTHER_COMPANY_TITLE = re.compile(
    "継続開示会社(?:たる|に該当しない)(保証会社|当該会社)に関する事項"
)


def find_chapter(section: Sequence[str]) -> str:
    """Return the chapter of `section` by its title, since chapter numbers vary by filing."""
    return next(filter(None, map(_CHAPTER_BY_TITLE.get, section)), OTHER)


def find_other_company(section: Sequence[str]) -> str | None:
    """Return the word for the company, such as 保証会社, if `section` is in its own report."""
    match = _OTHER_COMPANY_TITLE.search("".join(section[:3]))
    return match[1] if match else None


def find_chapter_at(paragraphs: Sequence[Paragraph], offset: int) -> str:
    """Return the chapter of the last paragraph that starts at or before `offset`."""
    index = bisect_right(paragraphs, offset, key=lambda paragraph: paragraph.start)
    return find_chapter(paragraphs[index - 1].section) if index else OTHER
