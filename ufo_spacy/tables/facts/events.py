"""Dates tables from the prose around them: acquisitions, disposals, holdings and results."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from ufo_spacy.japanese.dates import Period, find_dates
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.sentence_periods import find_only_period
from ufo_spacy.japanese.terms import is_note_start
from ufo_spacy.japanese.time_labels import NO_TIME
from ufo_spacy.records import Table
from ufo_spacy.tables.facts.periods import PeriodDefaults

# Assets and liabilities on the day of an acquisition (取得日, 企業結合日, 連結開始) or of a loss of
# control (支配喪失, 連結除外, 売却時), and the allocation of a purchase price (対価の配分).
_CAPTION = re.compile(
    "(?:取得日|企業結合日|支配の?(?:獲得|喪失)|連結(?:開始|除外|の範囲から除外)|売却時"
    "|連結子会社(?:と|で[はな]?な?く)なった|(?:受け?入れ|移転し|承継し|増加し|減少し)た).*資産.*負債"
    "|(?:取得|引受)[資負].*(?:公正価値|のれん)|(?:対価|取得価額)の配分"
    "|(?:取得|企業結合|支配獲得)日(?:現在|時点|における)"
)
# In an outline: the consideration (対価), the cost (原価), the goodwill, and the votes acquired.
_CONSIDERATION = re.compile("(?:取得|支払)の?(?:対価|原価)|^(?:発生した)?のれん|議決権比率")
_TRANSACTION_SECTION = re.compile("企業結合|後発事象|買収")
# The outline of a business combination has its date under a title or after a label.
_DATE_LINE = re.compile(r"(?:企業結合|(?<!みなし)取得|支配獲得|事業譲受|事業分離)日[\s:：]+(.+)")
# After the date, the one that the accounts deem (みなし) to be the acquisition's.
_DEEMED_DATE = re.compile("(?<=[0-9０-９]日).*みなし.*")
_OUTLINE_TITLE = re.compile("(?:企業結合|事業分離|取引)の概要")
_MAX_OUTLINE_LENGTH = 4000
# The list of major shareholders quotes reports of large holdings (大量保有報告書, 変更報告書).
_SHAREHOLDERS_SECTION = "大株主の状況"
_HOLDING_REPORT = re.compile("大量保有|変更報告書")
# The patterns of a holding's date, best first: the day on which the duty to report arose
# (報告義務発生日), a date before "as follows", and any "as of" (現在) but that on which the holding
# could not be confirmed (実質, 確認).
_DAY = "[^,、()で:は]{4,10}月[0-9]+日"
_HOLDING_DATES = (
    re.compile(f"義務発生日[:は]?({_DAY})|({_DAY})[(を]報告義務発生日(?![:は]?{_DAY})"),
    re.compile(f"({_DAY})(?:現在|時点|付け?)で?、?(?:それぞれ)?(?:以下|次の|下[記表])"),
    re.compile(f"({_DAY})(?:現在|時点)(?![^、。]*(?:実質|確認|名簿))"),
)
_MAX_LEAD_IN_LENGTH = 1200
# A footnote to the list of officers can date the shares that they hold (所有株式数).
_OFFICERS_SECTION = "役員の状況"
_OFFICER_HOLDINGS = re.compile(r"所有株式数(?:は|には|については)(?:(?!交付).)*")
_AS_OF_DAY = re.compile(f"({_DAY})(?:現在|時点)の(?:もの|実質|所有|状況|[^、。]{{0,3}}株式?数)")
# A footnote on results (実績), figures (数値) or data, and one that is about all of them.
_RESULTS = re.compile("実績|数値|データ")
_ALL_RESULTS = re.compile(r"\(注\)(?:[0-9]\.)?(?:(?:上記の)?(?:実績値?|数値)は、?)?[0-9令]")
_AS_OF = re.compile(f"({_DAY})(?:現在|時点)")
_MAX_FOOTNOTE_LENGTH = 500


def apply_event(
    periods: PeriodDefaults, table: Table, text: str, previous_end: int
) -> PeriodDefaults:
    """Return `periods`, marked and dated if `table` describes an event.

    `text` is the document text, and the table before ends at the offset `previous_end`.
    """
    if _SHAREHOLDERS_SECTION in table.section:
        lead_in = text[max(previous_end, table.start - _MAX_LEAD_IN_LENGTH) : table.start]
        return _apply_holding_date(periods, lead_in.rpartition("【")[2])
    if _OFFICERS_SECTION in table.section and not table.parent:
        return replace(periods, holdings=_find_officer_holding_date(text, table.end))
    caption = table.caption or ""
    has_balances = any(map(_names_balances, (caption, *table.section[-2:])))
    if not (has_balances or _CONSIDERATION.search(caption)):
        return periods
    is_outlined = any(map(_TRANSACTION_SECTION.search, table.section))
    day = _find_day(text, table.start) if is_outlined else None
    if not (has_balances or is_outlined):
        return periods
    return replace(periods, has_transaction_balances=True, transaction=day)


@lru_cache(maxsize=2**10)
def _names_balances(title: str) -> bool:
    return _CAPTION.search(title) is not None


def _find_day(text: str, end: int) -> Period | None:
    """Return the only date of the last transaction that `text` outlines before offset `end`."""
    outline = _OUTLINE_TITLE.split(text[max(end - _MAX_OUTLINE_LENGTH, 0) : end])[-1]
    return _get_only_day(_DEEMED_DATE.sub("", line) for line in _DATE_LINE.findall(outline))


def _apply_holding_date(periods: PeriodDefaults, lead_in: str) -> PeriodDefaults:
    """Return `periods` with the only date of the holdings that `lead_in` reports, if it does."""
    sentences = "".join(to_half_width(lead_in).split()).split("。")
    first = next((i for i, text in enumerate(sentences) if _HOLDING_REPORT.search(text)), None)
    if first is None:
        return periods
    report = "。".join(sentences[first:])
    matches = next(filter(None, (pattern.findall(report) for pattern in _HOLDING_DATES)), [])
    day = _get_only_day(map("".join, matches))
    # Only a date line after the last sentence belongs to the table.
    return replace(periods, default=day, time=periods.time if sentences[-1] else NO_TIME)


def _find_officer_holding_date(text: str, start: int) -> Period | None:
    """Return the date in the first footnote on holdings between `start` and the next item."""
    stop = text.find("【", start)
    note = _OFFICER_HOLDINGS.search(text, start, stop if stop > 0 else len(text))
    return _get_only_day(_AS_OF_DAY.findall(normalize_label(note[0]))) if note else None


def apply_results_note(
    periods: PeriodDefaults, table: Table, text: str, calendar: Calendar
) -> PeriodDefaults:
    """Let a footnote of `table` date its results. One that dates only some of them gives null."""
    lines = text[table.end : table.end + _MAX_FOOTNOTE_LENGTH].strip().split("\n")
    for line in takewhile(lambda line: is_note_start(line) or line[:1].isdigit(), lines):
        note = normalize_label(line)
        if not _RESULTS.search(note):
            continue
        period = find_only_period(note, calendar) or _get_only_day(_AS_OF.findall(note))
        if period and period != periods.results:
            return replace(periods, results=period if _ALL_RESULTS.match(note) else None)
    return periods


def _get_only_day(texts: Iterable[str]) -> Period | None:
    dates = {date.date for text in texts for date in find_dates(text)}
    return Period(None, dates.pop()) if len(dates) == 1 else None
