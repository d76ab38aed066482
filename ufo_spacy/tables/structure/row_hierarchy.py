"""Nests row labels by their indents and by headings: 流動資産 > その他."""

import re

from msgspec.structs import replace

from ufo_spacy.document.captions import AS_FOLLOWS, is_dateline
from ufo_spacy.japanese.dates import WHOLE_DATE
from ufo_spacy.japanese.terms import BARE_TOTAL
from ufo_spacy.tables.structure.row_hints import MIN_INDENT, RowHints
from ufo_spacy.tables.structure.row_names import are_siblings, is_first_item, parse_row_name
from ufo_spacy.tables.structure.row_nesting import (
    TAX_EFFECT,
    Level,
    compare_depth,
    is_first_flat_child,
    is_inner_total,
    is_parent,
)
from ufo_spacy.tables.structure.rows import ParsedCell

type Labels = tuple[ParsedCell, ...]

# These subtotals name nothing, so they stay under the heading that they close.
_BARE_SUBTOTALS = ("計", "小計")
_TOTAL_SUFFIX = re.compile(f"の?{BARE_TOTAL}$")
# A row that states an amount is a remark.
_AMOUNT = re.compile(r"\d,\d{3}(?:百万|千)?[円株]")
_MAX_DEPTH = 8
_MAX_HEADING_LENGTH = 150


class RowHierarchy:
    """The stack of open labels while a table is read. `root` is a parent of every label."""

    def __init__(self, root: ParsedCell | None = None) -> None:
        self._root: Labels = (root,) if root else ()
        # The root, and a heading that names a period: that stays open until the next one.
        self._outermost: Labels = self._root
        self._levels: list[Level] = []
        self._previous: Level | None = None
        self._group_count = 0

    def get_headings(self) -> Labels:
        """Return the open headings, which are the only name of a subtotal without a label."""
        return (*self._outermost, *(level.label for level in self._levels if level.is_heading))

    def add_label(
        self, label: ParsedCell, text: str, is_heading: bool, is_group: bool, hints: RowHints
    ) -> Labels:
        """Add the next label, which reads `text` as a parent, and return its parents.

        A heading has no values of its own. A group has another label to its right.
        """
        name, is_part, is_total, is_top_level, is_balance = parse_row_name(text)
        levels = self._levels
        entry = label if text == label.text else replace(label, text=text)
        if is_heading and not is_group and _is_period_heading(text, name):
            self._outermost, self._levels, self._previous = (*self._root, entry), [], None
            return ()
        has_children = is_heading or is_group
        level = Level(
            label.col,
            label.cell.indent + 2 * MIN_INDENT * is_part,
            entry,
            name,
            has_children,
            is_group and (not is_heading or label.cell.rowspan > 1),
            is_part,
            is_total and not has_children,
            is_balance,
            not has_children and label in hints.childless,
            hints.wholes.get(label),
            is_heading and label in hints.outer_headings,
        )
        previous = self._previous
        self._record_first_child(level, hints)
        closed = []
        while levels and (is_top_level or not is_parent(levels[-1], level)):
            closed.append(levels.pop())
        parents = (
            (*self._outermost, *[level.label for level in levels]) if levels else self._outermost
        )
        if level.is_total:
            return self._close_group(level, parents, closed, hints)
        follows_tax_effect = previous and previous.name.startswith(TAX_EFFECT)
        if follows_tax_effect and levels and levels[-1].name.rstrip(":") == name:
            levels.pop()
        elif is_group or not (_is_prose(text) if is_heading else is_balance):
            levels[_MAX_DEPTH:] = [level]
        return parents

    def add_unlabeled_row(self) -> None:
        """Note a row of values without a label, which gives the heading above its content."""
        if self._previous and self._previous.is_heading:
            self._previous.has_values = True

    def _record_first_child(self, level: Level, hints: RowHints) -> None:
        previous, self._previous = self._previous, level
        # The rows above the first heading count as a group too.
        self._group_count += level.is_heading or previous is None
        if not previous or (level.is_group and previous.is_group):
            return
        if not previous.is_heading and level.indent <= previous.indent:
            return
        depth = compare_depth(previous, level)
        # The next item of a list is no child, whatever its indent. A nested list starts at 1.
        is_sibling = (
            depth > 0 and previous.col == level.col and are_siblings(previous.name, level.name)
        )
        if is_sibling and not is_first_item(level.name):
            previous.is_childless, level.whole = True, None
        if not previous.is_heading:
            return
        previous.starts_with_balance = level.is_balance and depth >= 0
        if is_first_flat_child(previous, level, depth, hints):
            previous.flat_child = level
        elif depth and previous.col == level.col and not level.is_heading:
            previous.child_indent = level.indent

    def _close_group(
        self, total: Level, parents: Labels, closed: list[Level], hints: RowHints
    ) -> Labels:
        """Return the parents of `total`, given the levels that its indent has `closed`."""
        is_repeated = total.label.text in hints.repeated
        is_last = total.label is hints.last_label
        if is_last and not is_repeated and self._group_count > 1 and total.name != "小計":
            # A grand total belongs only to the headings that it is named after.
            subject = _TOTAL_SUFFIX.sub("", total.name)
            named = [level for level in self._levels if subject and subject in level.name]
            depth = self._levels.index(named[0]) + 1 if named else 0
            if subject != total.name:
                return parents[: len(self._outermost) + depth]
        heading = next((level for level in reversed(closed) if level.is_heading), None)
        is_subtotal = heading and not heading.is_group and total.name in _BARE_SUBTOTALS
        if (
            heading
            and not heading.has_total
            and (is_subtotal or is_repeated or total.name == "小計")
        ):
            return (*parents, heading.label)
        if self._levels and not is_inner_total(self._levels[-1], total):
            self._levels[-1].has_total = True
            if self._levels[-1].flat_child:
                self._levels.pop()
        return parents


def _is_period_heading(text: str, name: str) -> bool:
    return is_dateline(text) or bool("終了" in name and WHOLE_DATE.match(name))


def _is_prose(text: str) -> bool:
    """Return whether a row without values is a remark, and not a heading or a lead-in."""
    is_sentence = text.endswith("。") and not AS_FOLLOWS.search(text)
    return is_sentence or len(text) > _MAX_HEADING_LENGTH or bool(_AMOUNT.search(text))
