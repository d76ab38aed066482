"""Separates company, site and location, which filers print in one, two or three columns."""

import re
from typing import NamedTuple

from ufo_spacy.datasets.fields import FieldError, Text
from ufo_spacy.datasets.source import Entry, SourceRow, SourceSection
from ufo_spacy.datasets.standard.companies import (
    SITE_WORD,
    find_titled_company,
    parse_company,
    split_company,
)
from ufo_spacy.datasets.standard.listings import find_column_texts, get_column_texts, join_items
from ufo_spacy.datasets.standard.locations import (
    can_be_location,
    parse_location,
    split_bracketed_location,
    split_plain_location,
)
from ufo_spacy.datasets.text import PREFECTURE, normalize_name, normalize_text

# 事業所 is "place of business", 会社名 "company name" and 所在地 "location".
SITE_LABEL = (
    "事業[所場](?!の?数)|(店舗?|[発変]電所|物件|鉱山|設備|施設|工場|拠点|営業所)の?名|^名称"
)
# A site that is lent to another company is named after that company, the lessee (賃貸先).
_LESSEE_LABEL = "^(賃貸|貸与)先"
# Electric utilities list their facilities by kind (区分), not by site.
SITE = Text((SITE_LABEL, "^区分$", _LESSEE_LABEL), is_key=True, fill_down=True)
COMPANY = Text("社の?名|企業名|^(連結)?(子)?会社(\\(|$)", exclude=SITE_LABEL, fill_down=True)
LOCATION = Text("^[^(《]*(所在[地国]|住所)", exclude=f"{SITE_LABEL}|社名", parse=parse_location)
REGION = Text("^(地域|地区|都道府県|国)[名別]?$", parse=parse_location)

# A name that is a site by itself, unlike 工場 (plant) on the second line of a name.
_MAIN_SITE = re.compile(
    r"(?![他ほ等及お・、(])(?:\S+(?:工場|製作所|[事営]業所|研究所|センター|支[店社]|営業部)|\S*本社)"
)
_NEXT_SITE = re.compile(rf"その他|(?![他ほ等及お・、(])\w+?{SITE_WORD.pattern}")
# Under 地域 (region), the line above the name: 関東, as in 関東⏎横浜支店.
_REGION_LINE = re.compile(rf"\A(?!.*(?:{SITE_WORD.pattern}))[^\n(]{{2,12}}\n\s*(?=[^\s(])")
# One or more of Japan's regions on such a line.
_REGIONS = re.compile(
    r"(?:(?:北海道|東北|関東|首都圏|甲信越|北陸|中部|東海|近畿|関西|中国|四国|九州|沖縄)・?)+\n"
)
_MIN_REGION_COUNT = 3
# A line with the capacity of a site: 冷蔵8,000t.
_CAPACITY_LINE = re.compile(r"(?m)^\w{0,4}?[0-9][0-9,]* ?(?:t|トン|k[lW])$")
_MAX_NAME_LENGTH = 400
_CELL_BREAK = "\n\t"  # Separates the texts of cells that stand side by side under one label.


class SiteNames(NamedTuple):
    """The names of one row."""

    company: str | None
    site: str | None
    location: str | None


def find_site_group(row: SourceRow) -> Entry | None:
    """Return the cell left of the site that spans several sites, such as 工場 (plants)."""
    entries = SITE.select_entries(row)
    if len(entries) < 2 or entries[1].cell.col == entries[0].cell.col:
        return None
    first, *others = entries
    is_group = first.cell.rowspan > sum(entry.cell.rowspan for entry in others)
    return first if is_group and SITE_WORD.search(others[0].cell.text.replace("\n", "")) else None


def _has_region_line(row: SourceRow, entry: Entry) -> bool:
    """Return whether `entry` starts with a region, as its label or several other sites show."""
    is_region = _REGIONS.match(entry.cell.text)
    is_usual = is_region and row.source.section.get_cached(_count_regions) >= _MIN_REGION_COUNT
    return bool(is_usual) or entry.label.startswith("地域")


def _count_regions(section: SourceSection) -> int:
    texts = find_column_texts(section, SITE_LABEL)
    return len({match[0] for text in texts if (match := _REGIONS.match(text))})


def _read_cell(spec: Text, row: SourceRow) -> tuple[str, str | None]:
    """Return the half-width text of the cells without the location in it, and that location."""
    entries = spec.select_entries(row)
    if spec is SITE and (group := find_site_group(row)):
        entries = [entry for entry in entries if entry is not group]
    text = _CAPACITY_LINE.sub("", _CELL_BREAK.join(get_column_texts(entries)))
    if spec is SITE and entries and _has_region_line(row, entries[0]):
        text = _REGION_LINE.sub("", text)
    has_location = any(re.search("所在|住所", entry.label) for entry in entries)
    may_have_location = has_location or (spec is SITE and not LOCATION.select_entries(row))
    if not may_have_location or len(text) > _MAX_NAME_LENGTH:
        return text, None
    if entries and entries[0].label.startswith("所在地("):
        place, _, name = text.partition("(")
        return name.rpartition(")")[0], parse_location(place)
    text, location = split_bracketed_location(text, is_expected=has_location)
    if location or not has_location:
        return text, location
    *names, last = text.split(_CELL_BREAK)
    if names and can_be_location(location := parse_location(last) or ""):
        return _CELL_BREAK.join(names), location
    return split_plain_location(text, has_name=spec is COMPANY or not COMPANY.select_entries(row))


def read_site_names(row: SourceRow) -> SiteNames:
    """Return the names in the cells of `row`, with the company from a title if they have none."""
    if row.source.structure.is_continuation and sum(not entry.label for entry in row.cells) > 1:
        raise FieldError("its columns do not match the labels of the table that it continues")
    company, company_location = _read_cell(COMPANY, row)
    site, location = _read_cell(SITE, row)
    if not site and SITE_WORD.search(region := REGION.read_value(row) or ""):
        site, location = split_bracketed_location(region, is_expected=True)
    if normalize_name(company):
        if not SITE_WORD.search(site) and any(e.label == "区分" for e in SITE.select_entries(row)):
            site = ""  # A class of companies, such as 国内 (domestic).
        name, rest = split_company(row, company)
        if name and not site and SITE_WORD.search(rest):
            company, site = name, rest
    elif (titled := find_titled_company(row)) is not None:
        company = titled or row.filer or ""
    elif not any(re.match(_LESSEE_LABEL, entry.label) for entry in SITE.select_entries(row)):
        company, site = split_company(row, site)
        is_mixed = any("会社" in entry.label for entry in SITE.select_entries(row))
        if is_mixed and not (company or SITE_WORD.search(site)):
            company, site = site, ""
    # 同左 is "as on the left": the site is the company itself.
    site_name = (
        None if normalize_text(site) == "同左" else join_items(site, _is_next_site, normalize_name)
    )
    if not location and re.fullmatch(PREFECTURE, site_name or ""):
        site_name, location = None, site_name
    location = company_location if location in (None, "同左") else location
    location = LOCATION.read_value(row) or location or REGION.read_value(row)
    return SiteNames(parse_company(company), site_name, location)


def _is_next_site(item: str, rest: str) -> bool:
    is_listed = _MAIN_SITE.fullmatch(item) and _MAIN_SITE.match(rest.strip())
    # A remark closes a name, unless the rest only completes it: 本社(池田)⏎工場.
    is_closed = item.endswith(")") and _NEXT_SITE.match(rest.strip())
    return bool(is_listed or is_closed) or rest.startswith("\t")
