"""Computes the part of an element's CSS that affects its text: visibility, breaks and indent."""

import re
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import tinycss2
from msgspec import Struct

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_STYLE_CHARACTERS
from ufo_spacy.filings.text import DIGIT_SEPARATOR, LINE_BREAK

HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
TABLE_TAGS = frozenset(["table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"])
_BLOCK_TAGS = """address article aside blockquote body center dd details div dl dt fieldset
    figcaption figure footer form header hr li main nav ol p pre section summary ul"""
_DEFAULT_BLOCK_TAGS = HEADING_TAGS.union(_BLOCK_TAGS.split())
_UNRENDERED_TAGS = """title style script template noscript noframes frame iframe colgroup rt rp
    ix:header"""
_NEVER_DISPLAYED_TAGS = frozenset(_UNRENDERED_TAGS.split())
_STRUCK_TAGS = frozenset(["del", "s", "strike"])
_DIGIT_SEPARATOR_TAGS = frozenset(["sub", "ix:footnote"])

_BLOCK_DISPLAYS = frozenset(
    ["block", "flex", "flow-root", "grid", "list-item", "table", "table-row"]
)
_VISIBILITIES = {"visible": True, "hidden": False, "collapse": False}
_INDENT_PROPERTIES = ("margin-left", "padding-left", "text-indent")
# The index of the left side among the 1 to 4 values of `margin` or `padding`.
_LEFT_VALUE_INDICES = {1: 0, 2: 1, 3: 1, 4: 3}
# An em is the 9-point font of most filings.
_POINTS_PER_UNIT = {"pt": 1.0, "px": 0.75, "em": 9.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0}
_MAX_LENGTH = 10_000
_RELEVANT_DECLARATION = re.compile(
    r"\s*((?:display|visibility|opacity|vertical-align|text-decoration(?:-line)?|text-indent"
    r"|(?:margin|padding)(?:-left)?)\s*:[^;]*)"
)


class _Declaration(NamedTuple):
    name: str
    tokens: list[Any]
    is_important: bool


class Style(Struct, frozen=True, gc=False):
    """How an element shows its text.

    `boundary` is inserted before and after the content. `is_visible` is None if it is inherited.
    Struck-out text counts as invisible, because it is no longer valid. `indent` is in points.
    """

    is_displayed: bool
    boundary: str
    is_visible: bool | None
    is_superscript: bool
    indent: float


@lru_cache(maxsize=2**13)
def compute_style(tag: str, css: str, has_hidden_attribute: bool = False) -> Style:
    """Compute the style of an element whose `style` attribute is `css`."""
    validate_css_length(len(css))
    # A page that hides its whole body relies on a script to display it.
    if tag in ("html", "body"):
        return _cascade_declarations(tag, (), False)
    # A filing has thousands of distinct attributes, but few distinct relevant declarations.
    is_plain = "/*" not in css and "\\" not in css
    blocks = filter(None, map(_select_declaration, css.split(";"))) if is_plain else [css]
    return _cascade_declarations(tag, tuple(blocks), has_hidden_attribute)


@lru_cache(maxsize=4096)
def _select_declaration(declaration: str) -> str | None:
    """Return `declaration` in lower case if it can affect the text."""
    match = _RELEVANT_DECLARATION.match(declaration.lower())
    return match[1] if match else None


@lru_cache(maxsize=4096)
def _cascade_declarations(tag: str, blocks: tuple[str, ...], has_hidden_attribute: bool) -> Style:
    declarations = sorted(
        chain(*map(_parse_declarations, blocks)), key=lambda declaration: declaration.is_important
    )
    values = {declaration.name: declaration.tokens for declaration in declarations}

    def get_keywords(name: str) -> list[str]:
        return [token.lower_value for token in values.get(name, ()) if token.type == "ident"]

    default_display = "block" if tag in _DEFAULT_BLOCK_TAGS else "inline"
    display, *_ = *get_keywords("display"), "none" if has_hidden_attribute else default_display
    is_block = display in _BLOCK_DISPLAYS or tag in TABLE_TAGS or tag == "br"
    is_superscript = not is_block and (tag == "sup" or "super" in get_keywords("vertical-align"))
    separates_digits = is_superscript or tag in _DIGIT_SEPARATOR_TAGS or display == "table-cell"
    is_erased = (
        tag in _STRUCK_TAGS
        or "line-through" in get_keywords("text-decoration-line")
        or any(getattr(token, "value", None) == 0 for token in values.get("opacity", ()))
    )
    return Style(
        is_displayed=display != "none" and tag not in _NEVER_DISPLAYED_TAGS,
        boundary=LINE_BREAK if is_block else DIGIT_SEPARATOR if separates_digits else "",
        is_visible=False if is_erased else _VISIBILITIES.get("".join(get_keywords("visibility"))),
        is_superscript=is_superscript,
        indent=sum(_to_points(values[name][0]) for name in _INDENT_PROPERTIES if name in values),
    )


def validate_css_length(length: int) -> None:
    if length > MAX_STYLE_CHARACTERS:
        raise ReadError(f"the CSS has more than {MAX_STYLE_CHARACTERS:,} characters")


@lru_cache(maxsize=1024)
def _parse_declarations(css: str) -> list[_Declaration]:
    """Parse `css`, and replace each shorthand property by the longhand that is used here."""
    declarations = []
    for node in tinycss2.parse_blocks_contents(css, skip_comments=True):
        if node.type != "declaration":
            continue
        name = node.lower_name
        tokens = [token for token in node.value if token.type != "whitespace"]
        if name in ("margin", "padding") and len(tokens) in _LEFT_VALUE_INDICES:
            name, tokens = f"{name}-left", [tokens[_LEFT_VALUE_INDICES[len(tokens)]]]
        elif name == "text-decoration":
            name = "text-decoration-line"
        if tokens:
            declarations.append(_Declaration(name, tokens, node.important))
    return declarations


def _to_points(token: Any) -> float:
    if token.type != "dimension" or abs(token.value) >= _MAX_LENGTH:
        return 0.0
    return float(token.value) * _POINTS_PER_UNIT.get(token.lower_unit, 0.0)
