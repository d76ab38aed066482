"""Infers the filer and the fiscal year from the pages of an annual report that lack its cover."""

import datetime
import re
from statistics import mode

from ufo_spacy.japanese.dates import ONE_DAY, Period, add_months, find_dates
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.terms import split_notes

# The five-year summary's row of closing months (決算年月), which only an annual report has.
_CLOSING_MONTHS = re.compile(r"決\s?算\s?年\s?月\n((?s:.){1,120})")
# The header of the issued shares "as of the end of the fiscal year", followed by that date.
_YEAR_END = re.compile(r"事業年度末\s*現在\s*発行数([^提]{1,40})")
# The number of the filer's own shares in the table of voting rights, unless the first number
# there is that of cross-holders (相互保有).
_OWN_SHARE_COUNT = re.compile(
    r"議決権株式\s*[(（]自己株式等[)）](?:(?!相互保有|その他)[^0-9]){1,40}([0-9][0-9,]+)"
)
# The table of treasury shares: a header that ends with a ratio (割合), then for each holder a name,
# an address and a number of shares.
_TREASURY_ROWS = re.compile(r"【自己株式等】[^【]{1,200}?割合\s*(?:[(（][%％][)）])?([^【]{1,300})")
_ADDRESS = re.compile(r"^(?:東京都|北海道|..府|...?県|...?市)(?!.*(?:会社|㈱)).*", re.MULTILINE)
_OWN_SHARES_LABEL = re.compile(r"[(\[〔<]自己保有株式[)\]〕>]")
_COMPANY = re.compile(r"株式会社[^。、()]{1,40}|[^。、()]{1,40}株式会社")
# A line that defines the filer: 甲株式会社(以下「当社」という。).
_DEFINITION = re.compile(r"^([^\n。、（(]{2,50})[（(]以下、?\s*「?当[社行]」?[）)と]", re.MULTILINE)
_AS_OF_DATE = re.compile(r"日\s?現在")
_MAX_SUMMARY_OFFSET = 20_000


def infer_company(text: str) -> str | None:
    """Return the filer's name, from its treasury shares or from the definition of 当社."""
    count, rows = _OWN_SHARE_COUNT.search(text), _TREASURY_ROWS.search(text)
    if count and rows:
        name, *rest = _ADDRESS.split(rows[1], maxsplit=1)
        if count[1] in "".join(rest).split()[:8] and (company := _parse_company(name)):
            return company
    names = set(filter(None, map(_parse_company, _DEFINITION.findall(text))))
    return names.pop() if len(names) == 1 else None


def _parse_company(text: str) -> str | None:
    name = _OWN_SHARES_LABEL.sub("", normalize_label(split_notes(text)[0]))
    name = name.replace("(株)", "株式会社").strip()
    return name if _COMPANY.fullmatch(name) else None


def infer_annual_period(text: str) -> Period | None:
    """Return the fiscal year, if `text` has the five-year summary or the issued shares."""
    summary_rows = "\n".join(_CLOSING_MONTHS.findall(text, 0, _MAX_SUMMARY_OFFSET))
    months = sorted({match.date for match in find_dates(summary_rows) if not match.has_day})
    if shares := _YEAR_END.search(text):
        ends = [match.date for match in find_dates(shares[1])][:1]
    else:
        # The summary prints no day, and a year can close on the 20th.
        ends = _find_as_of_dates(text) if months else []
    ends = [end for end in ends if not months or _count_months(end) == _count_months(months[-1])]
    if not ends:
        return None
    end = mode(ends)
    month_count = _count_months(end) - _count_months(months[-2]) if months[1:] else 12
    return Period(add_months(end, -month_count) + ONE_DAY, end)


def _find_as_of_dates(text: str) -> list[datetime.date]:
    """Return the dates that are followed by 現在 ("as of")."""
    texts = (text[max(match.start() - 16, 0) : match.end()] for match in _AS_OF_DATE.finditer(text))
    return [match.date for match in find_dates("\n".join(texts)) if match.has_day]


def _count_months(date: datetime.date) -> int:
    return 12 * date.year + date.month
