"""Decides whether one row label is nested under another."""

import re

from msgspec import Struct

from ufo_spacy.document.headings import BRACKETED
from ufo_spacy.tables.structure.row_hints import MIN_INDENT, RowHints
from ufo_spacy.tables.structure.row_names import (
    ADJUSTMENTS,
    are_siblings,
    get_style,
    is_outer_heading,
    is_outside,
)
from ufo_spacy.tables.structure.rows import ParsedCell

TAX_EFFECT = "税効果"
"""An item of other comprehensive income ends in its tax effect, and then its net amount under the
name of its heading. Neither is a part of the row above."""

_LIST_STYLES = ("bracket", "bullet", "share_class")
# These follow the total of sales in a table of segments, at any indent.
_SEGMENT_MEASURES = tuple(f"セグメント{word}" for word in ("利益", "損失", "損益", "資産", "負債"))
# The total of current (流動) or fixed (固定) items does not close its section (の部).
_ACCOUNT_TERMS = ("流動", "固定", "非流動")
_SECTION_ENDINGS = ("の部", "の部)")
# A heading of changes, income or transactions. The closing balance is not one of them.
_MOVEMENTS = re.compile("変動|増減|包括利益|損益|取引")
# Under the capital, a balance sheet states its numbers of shares in rows without amounts.
_SHARE_COUNT = re.compile("株式?総?数")
_MAX_TITLE_LENGTH = 24


class Level(Struct, eq=False, gc=False):
    """An open label. A group is a label with another label to its right.

    `flat_child` is the first row under a heading, if that row is not indented further. `whole` is
    the label of the row that this one is named as a part of.
    """

    col: int
    indent: float
    label: ParsedCell
    name: str
    is_heading: bool
    is_group: bool
    is_part: bool
    is_total: bool
    is_balance: bool
    is_childless: bool
    whole: ParsedCell | None
    has_subheadings: bool
    flat_child: Level | None = None
    child_indent: float = 0
    starts_with_balance: bool = False
    has_total: bool = False
    has_values: bool = False


def compare_depth(upper: Level, lower: Level) -> int:
    """Return 1 if `lower` is indented more than `upper`, -1 if less, and 0 otherwise."""
    if upper.col != lower.col:
        return 1 if lower.col > upper.col else -1
    difference = lower.indent - upper.indent
    return 0 if abs(difference) < MIN_INDENT else 1 if difference > 0 else -1


def is_first_flat_child(heading: Level, row: Level, depth: int, hints: RowHints) -> bool:
    """Return whether `heading` is over the next `row`, although that is not indented further."""
    if depth > 0 or (depth < 0 and not _heads_outdented_row(heading, row, hints)):
        return False
    if row.is_group or not row.is_heading:
        return True
    is_title = len(heading.name) <= _MAX_TITLE_LENGTH and not heading.has_values
    style = get_style(heading.name)
    return is_title and not (style and style == get_style(row.name))


def is_parent(parent: Level, child: Level) -> bool:
    """Return whether `child` is nested under the open label `parent`."""
    depth = compare_depth(parent, child)
    if depth <= 0 and not parent.is_heading:
        return False
    if depth < 0 and parent.flat_child:
        depth = compare_depth(parent.flat_child, child)
    if parent.is_heading and (decision := _decide_by_names(parent, child, depth)) is not None:
        return decision
    if depth == 0:
        return parent.flat_child is not None and _is_flat_parent(parent, parent.flat_child, child)
    if child.is_part and not parent.is_heading and BRACKETED.fullmatch(parent.name):
        # A row in brackets is a remark on the row above, and has only parts that are indented.
        # A label without brackets can be indented only to align its text with the remark's.
        min_indent = MIN_INDENT if child.name.startswith("(") else 2 * MIN_INDENT
        return child.label.cell.indent - parent.label.cell.indent >= min_indent
    is_summary = child.is_total or child.name.startswith(TAX_EFFECT)
    may_be_part = not is_summary and (not child.is_heading or "内訳" in child.name)
    if parent.is_childless or (parent.is_group and parent.col == child.col):
        # Labels that span rows are often centred, so their indents are unreliable.
        is_named_part = child.whole is parent.label and not is_outside(parent.name, child.name)
        return depth > 0 and (child.is_part or (is_named_part and may_be_part))
    # A heading whose indent is much closer to the last heading's than to its rows' is a sibling.
    if child.is_heading and 2 * child.indent < parent.indent + parent.child_indent - MIN_INDENT:
        return parent.col < child.col
    return depth > 0 and (parent.is_heading or may_be_part)


def is_inner_total(heading: Level, total: Level) -> bool:
    """Return whether `total` sums only a part of the section `heading`, which stays open."""
    return total.name.startswith(_ACCOUNT_TERMS) and heading.name.endswith(_SECTION_ENDINGS)


def _decide_by_names(heading: Level, child: Level, depth: int) -> bool | None:
    """Return whether `child` is under `heading`, if their names decide that at any indent."""
    if get_style(heading.name) == "section" == get_style(child.name):
        return False
    if child.is_total and is_inner_total(heading, child):
        return True
    if heading.has_total and child.name.startswith(_SEGMENT_MEASURES):
        return False
    if heading.is_group:
        return None
    if heading.starts_with_balance:
        # A closing balance (期末, 当) belongs to the heading of the opening balance.
        is_closing = child.is_balance and not child.is_heading
        return (
            is_closing and (bool(heading.flat_child) or child.name.startswith(("期末", "当")))
        ) or None
    if is_outside(heading.name, child.name):
        return False
    return bool(depth == 0 and heading.child_indent and ADJUSTMENTS.match(heading.name)) or None


def _is_flat_parent(heading: Level, first_child: Level, child: Level) -> bool:
    """Return whether `child` is under a `heading` whose rows are not indented.

    Such rows end after a total, at a sibling of the heading, and where their style changes.
    """
    if child is first_child:
        return True
    if are_siblings(heading.name, child.name):
        return False
    if first_child.is_group:
        return not child.is_heading or child.is_group
    if child.is_heading:
        return _is_subheading(heading, first_child, child)
    style, first_style = get_style(child.name), get_style(first_child.name)
    if first_child.is_heading:
        return get_style(heading.name) != first_style
    if child.is_balance and child.name.endswith(("残高", "日")) and _MOVEMENTS.search(heading.name):
        return False
    # A bracketed row after a class of shares belongs to that class.
    is_in_list = style == first_style or (first_style, style) == ("share_class", "bracket")
    return first_style not in _LIST_STYLES or is_in_list or child.is_total


def _is_subheading(heading: Level, first_child: Level, child: Level) -> bool:
    """Return whether the heading `child` is under `heading`, at the same indent."""
    style, heading_style = get_style(child.name), get_style(heading.name)
    has_same_style = style == heading_style != ""
    if is_outer_heading(heading.name) and not (has_same_style or is_outer_heading(child.name)):
        return True
    if not first_child.is_heading:
        return False
    has_same_marker = has_same_style or heading.name[-1:] == child.name[-1:] == ":"
    if heading.has_subheadings and not (child.has_subheadings or has_same_marker):
        return True
    # 流動資産 (current assets) and 非流動資産 are both kinds of 資産.
    if _is_kind_of(first_child, heading) and _is_kind_of(child, heading):
        return True
    return heading_style != style == get_style(first_child.name)


def _is_kind_of(level: Level, heading: Level) -> bool:
    return level.name != heading.name and level.name.rstrip(":").endswith(heading.name.rstrip(":"))


def _heads_outdented_row(heading: Level, row: Level, hints: RowHints) -> bool:
    """Return whether `heading` is over a `row` that is indented less, as a centred heading is."""
    if heading.col != row.col or heading.has_values or row.is_total or row.is_balance:
        return False
    if _SHARE_COUNT.search(heading.name):
        return False
    is_marked = heading.name.endswith(":") or get_style(heading.name) == "bracket"
    is_item = heading.label in hints.list_ends or row.is_heading
    return is_marked or is_outer_heading(heading.name) or not is_item
