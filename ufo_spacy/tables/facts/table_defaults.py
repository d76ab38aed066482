"""The default units and period of a table, from its section and the lines before it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ufo_spacy.document.captions import LEAD_IN, is_dateline
from ufo_spacy.document.chapters import ANALYSIS_SECTION
from ufo_spacy.document.headings import is_period_line
from ufo_spacy.japanese.dates import Period, find_dates
from ufo_spacy.japanese.fiscal import Calendar
from ufo_spacy.japanese.labels import normalize_label, parse_label
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.japanese.sentence_periods import find_only_period
from ufo_spacy.japanese.time_labels import NO_TIME, TIME_HINT, parse_time
from ufo_spacy.japanese.units import Unit
from ufo_spacy.records import Table
from ufo_spacy.tables.facts.periods import PeriodDefaults
from ufo_spacy.tables.facts.table_lines import TableLines

_MAX_LINE_LENGTH, _MAX_SENTENCE_LENGTH = 150, 300
# A line that is longer than a unit matters only if it has a time, a unit note or a closing bracket.
_MAX_UNIT_LINE_LENGTH = 8
_LINE_HINT = re.compile(r"[年月日期位YＹ円)）](?<![)）](?![〕>＞】\]］]?$))|20\d\d")


class _SectionPeriod(NamedTuple):
    """A `period` that the statutory form implies under a `title`, where the page omits it.

    With `numeric_text`, it applies only to a table with numbers whose text has that pattern.
    """

    period: Literal["year", "year end", "filing date"]
    title: str
    numeric_text: str | None = None


_SECTION_PERIODS = (
    # The list of officers.
    _SectionPeriod("filing date", "(?<!社外)役員の状況"),
    # Officers' pay, if the table has totals, results or head counts, or no word of a formula, such
    # as coefficient, points, weight, standard amount, limit or rank. In a bulleted line or a
    # sentence, "results" (実績) only describes an indicator.
    _SectionPeriod(
        "year",
        "役員の報酬等",
        r"総\s?[額報]|員\s?数|人[数員]|報酬等の額|合\s?計|(?m:\A.*実\s?績|^(?![・※]|.*。).*実\s?績)"
        r"|(?s:\A(?!.*(?:係数|ポイント|割合"
        "|比率|構成|ウ[ェエ]イト|標準|基準|上限|支給率|達成率|水準|[役職]位|算[出定])))",
    ),
    # Employees, the schedules, the meetings of boards, and the movements in stock options.
    _SectionPeriod(
        "year",
        "従業員の状況|管理職に占める|附属明細表|(?:役会?|委員会)等?の(?:活動|出席|開催)状況\n"
        "|ストック・?オプションの規模(?:及び|および)その変動状況",
    ),
    # Shareholdings, investment, research, and output and orders.
    _SectionPeriod(
        "year",
        "株式の保有状況|設備投資等の概要|研究開発活動|生産、受注及び販売|\n(?:生産|受注|販売|仕入)実績\n",
        "[円額数%％]",
    ),
    # The quarterly results after the statements.
    _SectionPeriod("year", "財務諸表等\n(?:.*\n)?その他\n", "四半期"),
    # Affiliates, facilities and plans for them, assets in detail, options, authorised shares,
    # votes, and the subsidiaries in the notes.
    _SectionPeriod(
        "year end",
        "関係会社の状況|主要な設備の状況|設備の新設、除却等の計画|主な資産及び負債の内容"
        "|新株予約権等の状況|株式の総数等|議決権の状況|注記\n(?:[主重]要な)?子会社.{0,8}\n",
    ),
)
_SECTION_TITLES = [(rule, re.compile(rule.title)) for rule in _SECTION_PERIODS]
# Affiliates, and the assets in detail, have some flows among their balances.
_FLOW_SECTIONS = {"関係会社の状況", "主な資産及び負債の内容"}
_NOTES_SECTION = "注記事項"
# Pay can depend on last year's targets (目標) and results (実績). Totals of pay do not.
_PAY_SECTION = "役員の報酬等"
_PAY_INDICATORS = re.compile(r"(?s)(?!.*(?:総\s?額|員\s?数))(?=.*目\s?標).*実\s?績")
# After a period's name: its results, profit, sales or plan, unless a comparison follows.
_RESULTS = re.compile(
    "(?:の|における)[^、。]{0,8}(?:[実業]績|計画|利益|売上)(?![^、。]{0,4}[比対])"
)
# Options and share awards are labelled by the dates of their resolutions, officers by birth dates.
_EVENT_SECTION = re.compile("新株予約権等の状況|ストック・?オプション|譲渡制限付|役員の状況")
# A date in a title applies to the table if it is "as of", or follows the name of a period.
_AS_OF_TITLE = re.compile("現在|時点|日における|決算日\\(|^(?:移行日|[前当][^(]{0,6}(?:年度|期))")
# A topic or a full stop marks a fragment of a wrapped sentence, whose date has another subject.
_PROSE = re.compile("は、|。[^)]|ております")
# "As of" a date, or "the year that ended on" it.
_DATED_SENTENCE = re.compile(
    "[日末](?:現在|時点)(?<!期末..)(?<!度末..)|日(?:における|に終了した(?:1年|.{0,4}年度))"
)
# "As of the filing date".
_AS_OF_FILING = re.compile(r"提出日(?:\([^()]*\))?\)?(?:現在|時点)")
# A ratio to last year, or in management's analysis a change, makes the values this year's.
_LAST_YEAR_RATIO = re.compile("前(?:期|年度?|年同期|連結会計年度|事業年度)比")
# Labels of a plan, a sensitivity or another year rule that out.
_OTHER_PERIOD = re.compile(
    "予[想定算](?!比)|見[通込]|計画|目標|感応度|[0-9]年|^前[期年](?!度?比|同)"
)
# The sections that set the results (実績) of the reported year against targets.
_TARGET_SECTION = re.compile("サステナビリティに関する考え方|経営方針、経営環境")
# Quarters are 累計期間, "from the year's start", or 会計期間, each by itself.
_IS_CUMULATIVE = {"(累計期間)": True, "累計期間": True, "(会計期間)": False, "会計期間": False}
# A footnote dates the table above it.
_FOOTNOTE = ("(注", "（注")


class TableDefaults(NamedTuple):
    """The units and periods that apply to a whole table unless its labels override them."""

    units: tuple[Unit, ...]
    periods: PeriodDefaults


def get_section_defaults(
    section: tuple[str, ...],
    numeric_text: str | None,
    lead_in_lines: Sequence[str],
    calendar: Calendar,
) -> TableDefaults:
    """Return the defaults that the headings of `section` imply.

    `numeric_text` is the caption and the text of a table with numbers, and None for any other.
    """
    periods, rule = _parse_section(section, calendar)
    is_indicators = _PAY_SECTION in section and _PAY_INDICATORS.match(numeric_text or "")
    if is_indicators and any(_names_earlier_year(line, calendar) for line in lead_in_lines):
        rule = None
    if rule and not periods.default and _is_applicable(rule, numeric_text):
        periods = replace(periods, default=_resolve_section_period(rule, calendar))
    return TableDefaults((), periods)


@lru_cache(maxsize=2**6)
def _parse_section(
    section: tuple[str, ...], calendar: Calendar
) -> tuple[PeriodDefaults, _SectionPeriod | None]:
    title = next(filter(is_period_line, reversed(section)), None)
    titles = "\n".join(("", *section, ""))
    periods = PeriodDefaults(
        parse_time(title, calendar) if title else NO_TIME,
        flow_default=calendar.reported if _FLOW_SECTIONS.intersection(section) else None,
        has_event_dates=bool(_EVENT_SECTION.search(titles)),
        has_only_balances="従業員の状況" in titles or "参考情報\n管理職に占める" in titles,
        is_summary="主要な経営指標等の推移" in titles,
        results=calendar.reported if _TARGET_SECTION.search(titles) else None,
    )
    # Among the notes under Japanese GAAP, only that on stock options has a rule.
    has_rule = _NOTES_SECTION not in section or periods.has_event_dates
    rules = (rule for rule, pattern in _SECTION_TITLES if pattern.search(titles))
    rule = next(rules, None) if has_rule else None
    if section and not (title or rule):
        periods = _apply_period_line(periods, section[-1], section[-1], calendar)
    return periods, rule


def _names_earlier_year(line: str, calendar: Calendar) -> bool:
    """Return whether `line` names the results or the plan of a year before the reported one."""
    text, reported = normalize_label(line), calendar.reported
    names = (n for n in find_period_names(text) if _RESULTS.match(text, n.end))
    periods = filter(None, map(calendar.resolve_name, names))
    return reported is not None and any(period.end < reported.end for period in periods)


def _is_applicable(rule: _SectionPeriod, numeric_text: str | None) -> bool:
    if rule.numeric_text is None:
        return True
    return numeric_text is not None and re.search(rule.numeric_text, numeric_text) is not None


def _resolve_section_period(rule: _SectionPeriod, calendar: Calendar) -> Period | None:
    if rule.period == "year":
        return calendar.reported
    end = calendar.reported.end if calendar.reported else None
    date = calendar.filing_date if rule.period == "filing date" else end
    return Period(None, date) if date else None


def apply_comparison(
    periods: PeriodDefaults, table: Table, lines: TableLines, text: str, calendar: Calendar
) -> PeriodDefaults:
    """Default to the reported period, if `table` prints none but compares with the year before."""
    if any(line.time.period for axis in lines for line in axis.values()):
        return periods
    labels = [table.caption or "", *(label for c in lines.columns.values() for label in c.path)]
    is_analysis = any(title.startswith(ANALYSIS_SECTION) for title in table.section)
    words = "\n".join(labels) + (text[table.start : table.end] if is_analysis else "")
    if not (_LAST_YEAR_RATIO.search(words) or (is_analysis and "増減" in "".join(labels))):
        return periods
    is_other = any(
        map(_OTHER_PERIOD.search, (*labels, *(r.path[0] for r in lines.rows.values() if r.path)))
    )
    return periods if is_other else replace(periods, default=calendar.reported)


def apply_lead_in_lines(
    defaults: TableDefaults, lines: Iterable[str], calendar: Calendar
) -> TableDefaults:
    """Return `defaults`, updated with the unit notes and the dates in `lines`."""
    for line in lines:
        defaults = _apply_line(defaults, line, calendar)
    return defaults


@lru_cache(maxsize=2**10)
def _apply_line(defaults: TableDefaults, line: str, calendar: Calendar) -> TableDefaults:
    units, periods = defaults
    is_sentence = line.endswith("。")
    if len(line) > (_MAX_SENTENCE_LENGTH if is_sentence else _MAX_LINE_LENGTH):
        return defaults
    if is_sentence and "単位" not in line:
        if not (LEAD_IN.search(line) and TIME_HINT.search(line)):
            return defaults
        name = normalize_label(line)
        return TableDefaults(units, _apply_period_line(periods, line, name, calendar))
    if len(line) > _MAX_UNIT_LINE_LENGTH and not _LINE_HINT.search(line):
        return defaults
    label = parse_label(line)
    if "単位" in line or line.endswith((")", "）")) or not label.name:
        units = label.units or units
    elif (title := label.parentheticals[:1]) and title[0].printed == label.name:
        units = (title[0].unit,) if title[0].unit else units  # 〔損益情報(億円)〕
    if label.name in _IS_CUMULATIVE:
        periods = replace(periods, is_cumulative=_IS_CUMULATIVE[label.name])
    elif label.name and (LEAD_IN.search(line) if is_sentence else not line.startswith(_FOOTNOTE)):
        periods = _apply_period_line(periods, line, label.name, calendar)
    return TableDefaults(units, periods)


def _apply_period_line(
    periods: PeriodDefaults, line: str, name: str, calendar: Calendar
) -> PeriodDefaults:
    """Let a date line set the time of the table, and a lead-in sentence only its default."""
    if not TIME_HINT.search(name):
        return periods
    is_sentence = line.endswith("。")
    needs_time = not is_sentence or periods.has_event_dates or "提出日" in name
    time = parse_time(name, calendar) if needs_time else NO_TIME
    if periods.has_event_dates and time.source == "event":
        return periods
    if is_dateline(line) or (time.is_dated and not is_sentence):
        if _PROSE.search(name) and not is_dateline(line):
            return periods
        is_explicit = time.period and (
            time.period.start or _AS_OF_TITLE.search(name) or is_dateline(line)
        )
        return replace(periods, time=time) if is_explicit else periods
    period = find_only_period(name, calendar)
    if not period and _DATED_SENTENCE.search(name) and len(dates := list(find_dates(name))) == 1:
        ended = parse_time(name, calendar).period if "終了し" in name else None
        period = ended if ended and ended.start else Period(None, dates[0].date)
    if "提出日" in name:  # A year beside it is one end of a range, or the subject of a clause.
        is_filing_date = not periods.default and _AS_OF_FILING.search(name)
        period = time.period if is_filing_date and not (period or time.is_dated) else None
    is_new = period and not (periods.default and periods.default.end == period.end)
    return replace(periods, default=period) if is_new else periods
