"""Decodes the bytes of a page, or reports why they are not one."""

import re

from w3lib.encoding import html_to_unicode

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.html import starts_with_tag
from ufo_spacy.filings.members import HEAD_SIZE

# Files that users mistake for a filing, by their first bytes.
_OTHER_FORMATS = {
    rb"\s*\Z": "is empty",
    rb"\s*%PDF": "is a PDF, which is not read: download the filing's XBRL ZIP (type=1)",
    rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!|BZh\d|.{257}ustar": "is not a ZIP: unpack it first",
    rb".*<xbrli:xbrl\s": "is an XBRL instance, which has no tables: give its directory",
}
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_API_MESSAGE = re.compile(rb'"message"\s*:\s*"([^"]{1,200})')
# Any other encoding is the decoder's last resort for damaged bytes, and would garble them.
_JAPANESE_ENCODINGS = re.compile(r"utf|cp932|shift.jis|euc.jp|iso.?2022.jp", re.IGNORECASE)


def describe_other_format(head: bytes) -> str | None:
    """Describe a file whose first bytes show that it is neither a page nor a ZIP."""
    if _JSON.match(head):
        if not (match := _API_MESSAGE.search(head)):
            return "is JSON, not a filing"
        return f"is EDINET's JSON error ({match[1].decode(errors='replace')}): download it again"
    causes = (
        text for pattern, text in _OTHER_FORMATS.items() if re.match(pattern, head, re.DOTALL)
    )
    return next(causes, None)


def decode_page(data: bytes) -> str:
    encoding, html = html_to_unicode(None, data)
    if not starts_with_tag(html) or "<xbrli:xbrl " in html[:HEAD_SIZE]:
        raise ReadError(describe_other_format(data[:HEAD_SIZE]) or "is not HTML")
    # The decoder replaces invalid bytes, which could be those of a minus sign (△).
    has_replacements = "\ufffd" in html and html.count("\ufffd") > data.count("\ufffd".encode())
    # Searching the bytes first is several times as fast.
    if has_replacements or (b"\0" in data and "\0" in html):
        raise ReadError(f"has bytes that do not decode as {encoding}")
    if not data.isascii() and not _JAPANESE_ENCODINGS.match(encoding):
        raise ReadError(f"has bytes that do not decode as Japanese text (read as {encoding})")
    return html
