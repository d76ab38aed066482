"""Separates the location from a cell that names a site or a company: 横浜工場(横浜市)."""

import re

from ufo_spacy.datasets.standard.companies import LEGAL_FORM, SITE_WORD
from ufo_spacy.datasets.standard.listings import join_items
from ufo_spacy.datasets.text import PREFECTURE, normalize_text

# A prefecture at the start, or a city, ward, state or country at the end. 他 is "and others".
_ADDRESS = re.compile(
    rf"(?:{PREFECTURE}|.{{1,4}}市.{{1,4}}区).*|.*(?:[市区郡州省国県](?<!地区)|郡.+[町村])(?:他|ほか|等)?"
)
_REMARK = re.compile(r"[(《\[〔<]((?:[^()]|\([^()]*\))+?)[)》\]〕>]")
# Remarks of other kinds: a count of sites, "including", "provisional name", "formerly".
_OTHER_REMARK = re.compile(
    r"[0-9] ?(?:[かヶカケヵ箇]所|[社店局台棟件室]|拠点)|子会社|含む|仮称|^旧|^[株有同股]$|賃[借貸]"
)
_CONTINUATION = re.compile("他|ほか|等|及び|および|[・、]")
_HEAD_OFFICE = re.compile("^本[社店](?:所在地)?[:・]")


def parse_location(text: str) -> str | None:
    """Return the location in `text`, or several that are separated by spaces."""
    location = join_items(text, _is_next_address) or ""
    match = _REMARK.fullmatch(location)
    location = _HEAD_OFFICE.sub("", match[1] if match else location)
    return location if normalize_text(location) else None


def split_bracketed_location(text: str, is_expected: bool) -> tuple[str, str | None]:
    """Return half-width `text` without the locations that it has in brackets, and those.

    A remark is a location if it is an address. If the column's label says that a location
    `is_expected`, so is the last remark that could be one: (ロンドン).
    """
    locations: list[str] = []
    for match in reversed(list(_REMARK.finditer(text))):
        remark, rest = parse_location(match[1]) or "", text[match.end() :]
        # A place can be part of a name: 本社(池田)工場, 架空(蘇州)有限公司.
        is_in_name = LEGAL_FORM.search(rest.partition("(")[0]) or (
            re.match(r"\w", rest) and not _CONTINUATION.match(rest)
        )
        # Each of several companies (社) can have its own location.
        is_listed = rest.startswith("、") or text[: match.start()].rstrip().endswith("社")
        is_last = not locations or is_listed
        is_place = _ADDRESS.fullmatch(remark) or (
            is_expected and is_last and (not remark or can_be_location(remark))
        )
        if re.match(PREFECTURE, remark) or (is_place and not is_in_name):
            text = f"{text[: match.start()]}\n{rest}"
            locations.insert(0, remark)
    return text, " ".join(dict.fromkeys(filter(None, locations))) or None


def split_plain_location(text: str, has_name: bool) -> tuple[str, str | None]:
    """Return `text` without the location that ends it, and that location.

    `has_name` says that the row has no other name, so only an address can be all of `text`.
    """
    for match in re.finditer(r"\s+", text := text.strip()):
        name, location = text[: match.start()], parse_location(text[match.end() :]) or ""
        is_after_name = LEGAL_FORM.search(name) and _ADDRESS.fullmatch(location)
        is_after_site = any(word.end() == len(name) for word in SITE_WORD.finditer(name))
        if (is_after_name or is_after_site or re.match(PREFECTURE, location)) and (
            can_be_location(location) and not re.match(PREFECTURE, name)
        ):
            return name, location
    location = parse_location(text) or ""
    if can_be_location(location) and (not has_name or _ADDRESS.fullmatch(location)):
        return "", location
    return text, None


def can_be_location(text: str) -> bool:
    """Return whether normalized `text` is neither a site, a company nor another remark."""
    searches = (_OTHER_REMARK.search, SITE_WORD.search, LEGAL_FORM.search, _CONTINUATION.match)
    return bool(text) and not any(search(text) for search in searches)


def _is_next_address(item: str, line: str) -> bool:
    return bool(re.match(PREFECTURE, normalize_text(line) or "") and re.search("[市区町村]$", item))
