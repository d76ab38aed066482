"""Parses an irregular page into a tree, and normalizes it to the form that EDINET writes."""

import re
from html import escape
from typing import Any

from lxml import etree
from lxml.etree import _Element

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_BYTES
from ufo_spacy.filings.stylesheets import inline_style_sheets

END_TAG = "ufo-end"
"""An element that is appended to the source. Its position shows what the page leaves open."""

# The prefix that the reader expects for each namespace, by the end of its URI.
_STANDARD_PREFIXES = {"xhtml": "", "inlineXBRL": "ix:", "instance": "xbrli:", "xbrldi": "xbrldi:"}
_NAMESPACE = re.compile(
    rf"""xmlns:([\w.-]+)\s*=\s*["']http://[\w.]+/[0-9]+/({"|".join(_STANDARD_PREFIXES)})["']"""
)
_PREFIXED_TAG = re.compile(r"(</?)([\w.-]+):")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_DOCUMENT_END_TAG = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_UP_TO_LAST_TABLE_TAG = re.compile(r".*</?t(?:able|[dhr])[\s>]", re.IGNORECASE | re.DOTALL)
# No tag is recognized inside these elements, up to their own end tag.
_RAW_TEXT_TAGS = ("title", "style", "script", "textarea", "iframe", "noframes", "xmp", "plaintext")


def run_parser(html: str, target: Any = None) -> Any:
    """Parse `html` and `END_TAG` into a tree, or into calls of the lxml parser `target`."""
    try:
        data = html.encode()
    except UnicodeEncodeError as error:
        raise ReadError(f"character {error.start} is not valid Unicode") from None
    if len(data) > MAX_BYTES:
        raise ReadError(f"larger than {MAX_BYTES // 2**20} MiB")
    parser = etree.HTMLParser(
        encoding="utf-8",
        huge_tree=True,
        remove_comments=target is None,
        remove_pis=True,
        collect_ids=False,
        target=target,
    )
    return etree.fromstring(data + f"<{END_TAG}></{END_TAG}>".encode(), parser)


def build_tree(html: str) -> _Element:
    """Build the tree of a whole page, with its style sheets inlined."""
    root: _Element = run_parser(_normalize_source(html))
    # libxml2 puts whatever follows `</html>` beside the root.
    root.extend(list(root.itersiblings()))
    if root.find(f".//{END_TAG}") is None:
        raise ReadError(_describe_unclosed_markup(root, html))
    inline_style_sheets(root)
    # A table's footer is displayed last, wherever it is written.
    for footer in list(root.iter("tfoot")):
        parent = next(footer.iterancestors())
        parent.append(footer)
    return root


def replay_tree(root: _Element, target: Any) -> None:
    """Call the lxml parser `target` as parsing the source of `root` would."""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            target.start(element.tag, dict(element.items()))
        else:
            target.end(element.tag)
        if text := element.text if event == "start" else element.tail:
            target.data(text)


def _normalize_source(html: str) -> str:
    """Rewrite what libxml2's HTML parser would read differently from a browser."""
    prefixes = {"html": "", "xhtml": ""} | {
        prefix.lower(): _STANDARD_PREFIXES[name] for prefix, name in _NAMESPACE.findall(html)
    }
    html = _PREFIXED_TAG.sub(lambda tag: tag[1] + prefixes.get(tag[2].lower(), f"{tag[2]}:"), html)
    # In a style sheet, ">" is a combinator and must not be escaped.
    html = _CDATA.sub(lambda cdata: escape(cdata[1], quote=False).replace("&gt;", ">"), html)
    # A stray `</html>` would close the table that it is in.
    offset = match.end() if (match := _UP_TO_LAST_TABLE_TAG.match(html)) else 0
    return _DOCUMENT_END_TAG.sub("", html[:offset]) + html[offset:]


def _describe_unclosed_markup(root: _Element, html: str) -> str:
    for element in root.iter(*_RAW_TEXT_TAGS):
        if END_TAG in (element.text or ""):
            return f"<{element.tag}> is never closed, and hides the rest of the page"
    if html.rfind("<!--") > html.rfind("-->"):
        return "a comment is never closed, and hides the rest of the page"
    return "is cut short: it ends inside a tag"
