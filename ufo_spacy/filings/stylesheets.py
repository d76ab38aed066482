"""Applies the `<style>` elements of a page by copying their rules into `style` attributes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from lxml.etree import _Element

from ufo_spacy.errors import ReadError
from ufo_spacy.filings.limits import MAX_SELECTOR_TESTS
from ufo_spacy.filings.style import compute_style, validate_css_length

# Indents are not among these: the style sheets of filings use them only for uniform cell padding.
_PROPERTIES = re.compile("display|visibility|opacity|vertical-align|text-decoration(?:-line)?")
_MEDIA_QUERY = re.compile(r"(?:(not)\s|only\s)?\s*([a-z]*)(.*)", re.DOTALL)
_MEDIA_CONDITION = re.compile(r"\(([^()]*)\)")
_WIDTH_CONDITION = re.compile(r"\s*(min|max)-width\s*:\s*([0-9]+)(?:\.[0-9]+)?(px|r?em)\s*")
_SCREEN_WIDTH, _PIXELS_PER_EM = 1280, 16
# With more rules, searching the page for each name costs more than applying the rules.
_MAX_SEARCHED_RULE_COUNT = 20


class StyleSheet(NamedTuple):
    css: str
    media: str


class _Rule(NamedTuple):
    """`content` is the text that a `::before` or `::after` rule generates."""

    selector: Any
    css: str
    content: str | None


def may_affect_text(sheets: list[StyleSheet], html: str) -> bool:
    """Whether a rule of `sheets` can change the text of `html`. False is certain, True is not."""
    rules = list(filter(_differs_from_default, _collect_rules(sheets)))
    return len(rules) > _MAX_SEARCHED_RULE_COUNT or any(
        not (name := rule.selector.id or rule.selector.class_name)
        or html.count(name) != sum(sheet.css.count(name) for sheet in sheets)
        for rule in rules
    )


def inline_style_sheets(root: _Element) -> None:
    """Prepend to each `style` attribute the matching declarations, in cascade order."""
    rules = _collect_rules(
        [StyleSheet(e.text or "", e.get("media", "")) for e in root.iter("style")]
    )
    if not any(map(_differs_from_default, rules)):
        return
    _validate_test_count(rules, root)
    matcher = cssselect2.Matcher()
    for rule in rules:
        matcher.add_selector(rule.selector, rule)
    wrappers = cssselect2.ElementWrapper.from_html_root(root).iter_subtree()
    # Selectors can test attributes and text, so nothing changes until all are matched.
    matches = [(w.etree_element, match) for w in wrappers if (match := matcher.match(w))]
    for element, match in matches:
        _apply_rules(element, [rule for *_, rule in match])


def _apply_rules(element: _Element, rules: list[_Rule]) -> None:
    css = [rule.css for rule in rules if not rule.selector.pseudo_element]
    element.set("style", _to_xml_text(";".join([*css, element.get("style", "")])))
    contents = {r.selector.pseudo_element: r.content for r in rules if r.content is not None}
    if before := contents.get("before"):
        element.text = _to_xml_text(before + (element.text or ""))
    if after := contents.get("after"):
        element.append(element.makeelement("span"))
        element[-1].text = _to_xml_text(after)


def _to_xml_text(text: str) -> str:
    """Replace the control characters that lxml parses but refuses to store."""
    return re.sub("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]", " ", text)


def _validate_test_count(rules: list[_Rule], root: _Element) -> None:
    """Count as the matcher tests: it indexes a selector by its id, else its class, else its tag."""
    element_counts: Counter[str | None] = Counter()
    for element in root.iter():
        element_counts.update([None, element.tag, element.get("id", "")])
        element_counts.update(element.get("class", "").split())
    selectors = (rule.selector for rule in rules)
    keys = (s.id or s.class_name or s.lower_local_name for s in selectors)
    if sum(element_counts[key] for key in keys) > MAX_SELECTOR_TESTS:
        raise ReadError(f"the style sheets need more than {MAX_SELECTOR_TESTS:,} selector tests")


def _differs_from_default(rule: _Rule) -> bool:
    tag = rule.selector.lower_local_name
    return bool(rule.content) or any(
        compute_style(name, rule.css) != compute_style(name, "")
        for name in ([tag] if tag else ["span", "div"])
    )


def _collect_rules(sheets: list[StyleSheet]) -> list[_Rule]:
    validate_css_length(sum(len(sheet.css) for sheet in sheets))
    screen_sheets = (sheet.css for sheet in sheets if _matches_screen(sheet.media))
    return [rule for css in screen_sheets for rule in _parse_style_sheet(css)]


@lru_cache(maxsize=16)
def _parse_style_sheet(css: str) -> tuple[_Rule, ...]:
    return tuple(_parse_rules(tinycss2.parse_stylesheet(css, skip_comments=True)))


def _parse_rules(nodes: Iterable[Any]) -> Iterator[_Rule]:
    for node in nodes:
        if node.type == "qualified-rule":
            yield from _parse_style_rule(node)
        elif node.type == "at-rule" and node.content and _applies_on_screen(node):
            yield from _parse_rules(tinycss2.parse_rule_list(node.content))


def _applies_on_screen(at_rule: Any) -> bool:
    condition = tinycss2.serialize(at_rule.prelude)
    if at_rule.lower_at_keyword == "media":
        return _matches_screen(condition)
    return at_rule.lower_at_keyword in ("supports", "layer") and condition.split()[:1] != ["not"]


def _parse_style_rule(node: Any) -> list[_Rule]:
    declarations = [
        d for d in tinycss2.parse_blocks_contents(node.content) if d.type == "declaration"
    ]
    css = ";".join(d.serialize() for d in declarations if _PROPERTIES.fullmatch(d.lower_name))
    content = None
    for declaration in declarations:
        if declaration.lower_name == "content":
            content = "".join(token.value for token in declaration.value if token.type == "string")
    if not css and content is None:
        return []
    try:
        selectors = cssselect2.compile_selector_list(node.prelude)
    except cssselect2.SelectorError:
        return []  # A browser also ignores a rule with an invalid selector.
    return [_Rule(selector, css, content) for selector in selectors]


def _matches_screen(media: str) -> bool:
    """Evaluate a media query list for a desktop screen."""
    for query in filter(None, map(_MEDIA_QUERY.match, map(str.strip, media.lower().split(",")))):
        negation, media_type, conditions = query.groups()
        is_match = media_type in ("", "all", "screen") and all(
            map(_matches_screen_width, _MEDIA_CONDITION.findall(conditions))
        )
        if is_match != bool(negation):
            return True
    return False


def _matches_screen_width(condition: str) -> bool:
    if not (match := _WIDTH_CONDITION.fullmatch(condition)):
        return False
    width = float(match[2]) * (1 if match[3] == "px" else _PIXELS_PER_EM)
    return width <= _SCREEN_WIDTH if match[1] == "min" else width >= _SCREEN_WIDTH
