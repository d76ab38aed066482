"""Parses inline XBRL: tagged numbers, and the contexts, units and facts of the hidden header."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from ufo_spacy.filings.layout import XbrlContext

NUMBER_TAG, TEXT_TAG = "ix:nonfraction", "ix:nonnumeric"
_DATE_TAGS = frozenset(["xbrli:startdate", "xbrli:enddate", "xbrli:instant"])
_MEMBER_TAGS = frozenset(["xbrldi:explicitmember", "xbrldi:typedmember"])
HEADER_TAGS = (
    _DATE_TAGS
    | _MEMBER_TAGS
    | {"xbrli:context", "xbrli:identifier", "xbrli:measure", "xbrli:unit", TEXT_TAG}
)
# The filer's own namespace prefix ends with its EDINET code: xmlns:jpcrp030000-asr_e02367-000.
_FILER_NAMESPACE = re.compile(r"_([a-z][0-9]{5}-[0-9]{3})$")

_SCALE = re.compile(r"[-+]?[0-9]{1,2}")
_DECIMAL = re.compile(r"[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}")
# A main unit and its hundredths: 12円5銭 is 12.05 yen.
_UNIT_DECIMAL = re.compile(r"([0-9]{1,30})[^0-9.]+(?:([0-9]{1,2})[^0-9]*)?")
# Formats by their names in the transformation registries, without hyphens.
_ZERO_FORMATS = frozenset(["zerodash", "numdash", "fixedzero"])
_DECIMAL_COMMA_FORMATS = frozenset(["numcommadecimal", "numdotcomma", "numspacecomma", "numcomma"])
_DECIMAL_COMMA_TABLE = str.maketrans({",": ".", ".": None, " ": None, "'": None})
_DECIMAL_POINT_TABLE = str.maketrans("", "", ", '")


class XbrlHeader:
    """The content of a page's `ix:header`. `filer_id` is declared on pages without one too."""

    def __init__(self) -> None:
        self.contexts: dict[str, XbrlContext] = {}
        self.units: dict[str, str] = {}
        self.facts: dict[str, str] = {}
        self.filer_id: str | None = None
        self._dates: dict[str, datetime.date] = {}
        self._dimensions: list[str] = []
        self._measures: list[str] = []

    def add_namespaces(self, attributes: Mapping[str, str]) -> None:
        for match in filter(None, map(_FILER_NAMESPACE.search, attributes)):
            self.filer_id = match[1].upper()

    def add_element(self, tag: str, attributes: Mapping[str, str], text: str) -> None:
        """Add an element of `HEADER_TAGS`. Children must be added before their parent."""
        if tag in _DATE_TAGS:
            with suppress(ValueError):
                self._dates[tag] = datetime.date.fromisoformat(text)
        elif tag in _MEMBER_TAGS:
            self._dimensions.append(f"{attributes.get('dimension')}={text}")
        elif tag == "xbrli:context":
            if end := self._dates.get("xbrli:enddate") or self._dates.get("xbrli:instant"):
                start, dimensions = self._dates.get("xbrli:startdate"), tuple(self._dimensions)
                self.contexts[attributes.get("id", "")] = XbrlContext(start, end, dimensions)
            self._dates, self._dimensions = {}, []
        elif tag == "xbrli:measure":
            self._measures.append(get_local_name(text))
        elif tag == "xbrli:unit":
            self.units[attributes.get("id", "")] = "/".join(self._measures)
            self._measures = []
        elif text:
            self.facts.setdefault(get_local_name(attributes.get("name", tag)), text)


def get_local_name(qualified_name: str) -> str:
    return qualified_name.rpartition(":")[2]


def parse_scale(attributes: Mapping[str, str]) -> int:
    scale = attributes.get("scale", "").strip()
    return int(scale) if _SCALE.fullmatch(scale) else 0


def parse_number(attributes: Mapping[str, str], text: str, scale: int) -> Decimal | None:
    """Parse the value of an `ix:nonFraction` that displays `text`. A nil has no value."""
    if attributes.get("xsi:nil") in ("true", "1"):
        return None
    format_name = get_local_name(attributes.get("format", "")).replace("-", "").lower()
    if format_name in _ZERO_FORMATS:
        return Decimal(0)
    table = _DECIMAL_COMMA_TABLE if format_name in _DECIMAL_COMMA_FORMATS else _DECIMAL_POINT_TABLE
    digits = unicodedata.normalize("NFKC", text).translate(table)
    if not _DECIMAL.fullmatch(digits):
        if not (match := _UNIT_DECIMAL.fullmatch(digits)) or not (
            format_name == "numunitdecimal" or "円" in digits
        ):
            return None
        digits = f"{match[1]}.{match[2]:0>2}" if match[2] else match[1]
    sign = "-" if attributes.get("sign") == "-" else ""
    # The second conversion writes 4070E+3 as 4070000.
    return Decimal(format(Decimal(f"{sign}{digits}e{scale}"), "f"))
