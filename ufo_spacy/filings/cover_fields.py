"""Extracts the fields that the cover of a report or of a TDnet release prints."""

import re
from typing import NamedTuple

from ufo_spacy.filings.contents import make_several_filings_error
from ufo_spacy.filings.layout import Layout
from ufo_spacy.japanese.labels import normalize_label

COVER_LENGTH = 3000
# A field of a report is a title in 【】 and the text up to the next: 【会社名】 is the company.
_REPORT_FIELD = re.compile(r"【([^【】]{1,20})】\s*([^【]{0,400})")
# The periods of an annual, a half-year, a quarterly and a fund's report.
_PERIOD_TITLES = ("事業年度", "中間会計期間", "四半期会計期間", "計算期間", "中間計算期間")
# A period extends to the day (日) after "to" (至), or else to the end of its line.
_PERIOD_VALUE = re.compile(r"(?s:.*?(?:至|から|[~～〜]).*?日)|.+")
_COVER_TITLES = ("提出書類", "会社名", "提出日", *_PERIOD_TITLES)
# "Name of the listed company", or of a REIT's issuer. Covers justify it with spaces.
_RELEASE_COMPANY = re.compile(
    r"(?:上\s*場\s*会\s*社\s*名|発\s*行\s*者\s*名)[\s:：]+([^\n]{1,80}?)(?=\s*(?:上\s?場\s?取|\n|\Z))"
)
_RELEASE_CODE = re.compile(r"コ\s*ー\s*ド\s*番\s*号[\s:：]*(\w{4})")
# An earnings release (決算短信), which follows its period, or a notice (お知らせ).
_RELEASE_TITLE = re.compile(
    r"^(?:.{0,24}月\s?期\n)?[^。\n]{0,60}(?:決算短信[^。\n]{0,60}|お知らせ)$", re.MULTILINE
)
_MAX_RELEASE_TITLE_OFFSET = 500
_MAX_COVER_OFFSET = 200


class CoverFields(NamedTuple):
    """Normalized text. `offset` is where the first identifying field starts."""

    title: str = ""
    company: str = ""
    period: str = ""
    filing_date: str = ""
    securities_code: str = ""
    offset: int = 0


def parse_cover_fields(text: str) -> CoverFields:
    """Parse the cover at the start of `text`."""
    text = text[:COVER_LENGTH]
    matches = reversed(list(_REPORT_FIELD.finditer(text)))
    fields = {normalize_label(match[1]): match for match in matches}

    def get_value(*titles: str) -> str:
        return next((fields[title][2] for title in titles if title in fields), "")

    if fields.keys().isdisjoint(_COVER_TITLES):
        return _parse_release_fields(text)
    period_title = next(filter(fields.get, _PERIOD_TITLES), "")
    period = _PERIOD_VALUE.match(get_value(period_title))
    return CoverFields(
        title=normalize_label(get_value("提出書類")),
        company=normalize_label(get_value("会社名", "発行者名").partition("\n")[0]),
        period=normalize_label(f"{period_title} {period[0] if period else ''}"),
        filing_date=normalize_label(get_value("提出日")),
        offset=min(match.start() for title, match in fields.items() if title in _COVER_TITLES),
    )


def validate_one_cover(layout: Layout) -> None:
    """Raise if pages open with the covers of different filings, or with one cover twice."""
    if len(layout.pages) == 1:
        return
    page_names: dict[CoverFields, str] = {}
    for page in layout.pages:
        cover = parse_cover_fields(layout.text[page.start : page.end])
        # A guarantor's details, further down a page, are not a cover.
        if cover.company and cover.offset < _MAX_COVER_OFFSET:
            if cover in page_names:
                raise make_several_filings_error([page_names[cover], page.name])
            page_names[cover] = page.name
    for values in ({c.company for c in page_names}, {c.period for c in page_names} - {""}):
        if len(values) > 1:
            raise make_several_filings_error(values)


def _parse_release_fields(text: str) -> CoverFields:
    company, code = _RELEASE_COMPANY.search(text), _RELEASE_CODE.search(text)
    title = _RELEASE_TITLE.search(text, 0, _MAX_RELEASE_TITLE_OFFSET)
    offset = min((match.start() for match in (company, code) if match), default=0)
    return CoverFields(
        title=normalize_label(title[0]) if title else "",
        company=normalize_label(company[1]) if company else "",
        # The date has no title, and stands above the company.
        filing_date=text[:offset] if offset < _MAX_COVER_OFFSET else "",
        securities_code=normalize_label(code[1]) if code and offset < _MAX_COVER_OFFSET else "",
        offset=offset,
    )
