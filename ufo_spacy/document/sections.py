"""Splits a report's prose into lines, each with the path of headings that leads to it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ufo_spacy.document.headings import (
    NOTES_TITLE,
    STATEMENT,
    STATEMENT_SET,
    Heading,
    is_bare_numbering,
    parse_heading,
)
from ufo_spacy.filings.layout import Layout
from ufo_spacy.records import Paragraph, Table

_MAX_DEPTH = 16
_NOTES_HEADING = Heading("notes", 0, "注記事項")
# A list numbered in one style can continue in another: ※1 and then 2, which has no marker.
_CONTINUED_STYLES = {"1": ("note", "※1"), "※1": ("1",)}
# Statutory titles that some filers print without 【】, such as 配当政策 (dividend policy).
_STATUTORY_TITLES = frozenset(
    (
        "配当政策",
        "沿革",
        "事業の内容",
        "関係会社の状況",
        "従業員の状況",
        "大株主の状況",
        "役員の状況",
    )
)


def read_lines(layout: Layout, tables: Sequence[Table]) -> list[Paragraph]:
    """Return the lines of `layout` that are outside all of `tables`."""
    tag_by_offset = {heading.start: heading.name for heading in layout.headings}
    page_starts = [page.start for page in layout.pages]
    stack, page_index = _HeadingStack(), 0
    paragraphs = []
    numbering = ""
    for start, text in _iterate_lines_outside(layout.text, tables):
        if page_index < len(page_starts) and start >= page_starts[page_index]:
            page_index = bisect_right(page_starts, start)
            stack.start_page()
        if is_bare_numbering(text):
            # The title is in the next line, as when a table aligns it with its number.
            heading, numbering = None, f"{text} "
        else:
            heading, numbering = parse_heading(numbering + text, tag_by_offset.get(start)), ""
        is_heading = heading is not None and stack.push_heading(heading)
        paragraphs.append(Paragraph(text, start, start + len(text), stack.section, is_heading))
    return paragraphs


class _HeadingStack:
    """The open headings, outermost first.

    The first `_anchor_count` of them are anchors: statutory headings, and the titles of the
    financial statements and their notes. An ordinary heading never closes an anchor.
    """

    def __init__(self) -> None:
        self.section: tuple[str, ...] = ()
        self._headings: list[Heading] = []
        self._anchor_count = 0

    def start_page(self) -> None:
        """Close the headings of the last file, unless it left an anchor open."""
        if not self._anchor_count:
            self._headings, self.section = [], ()

    def push_heading(self, heading: Heading) -> bool:
        """Open `heading`, and return whether it has a title in the section path."""
        if heading.style == "topic" and self._is_after_last_statement():
            # Some filings omit the heading of the notes.
            self.push_heading(_NOTES_HEADING)
        if heading.style == "note" and not self._is_numbered_note(heading):
            heading = heading._replace(title="")
        if heading.title in _STATUTORY_TITLES and heading.rank is None:
            heading = heading._replace(rank=self._find_previous_rank(heading))
        depth = self._find_anchor_depth(heading)
        if depth is not None:
            self._anchor_count = depth + 1
        else:
            depth = min(self._find_depth(heading), _MAX_DEPTH)
            self._anchor_count = min(self._anchor_count, depth)
        closed = self._headings[depth:]
        self._headings[depth:] = [heading]
        if heading.title or any(other.title for other in closed):
            self.section = tuple([other.title for other in self._headings if other.title])
        return bool(heading.title)

    @property
    def _anchors(self) -> list[Heading]:
        return self._headings[: self._anchor_count]

    @property
    def _is_in_notes(self) -> bool:
        count = self._anchor_count
        return count > 0 and _is_notes_title(self._headings[count - 1].title)

    def _find_previous_rank(self, heading: Heading) -> int | None:
        """Return the rank of the open statutory heading that `heading` follows in number."""
        previous = (heading.style, heading.number - 1)
        return next((a.rank for a in self._anchors if (a.style, a.number) == previous), None)

    def _is_after_last_statement(self) -> bool:
        return any(
            anchor.rank is not None and anchor.title.endswith(("フロー計算書", "変動計算書"))
            for anchor in self._anchors[-1:]
        )

    def _is_numbered_note(self, heading: Heading) -> bool:
        """Return whether 注1 numbers a note to the statements. Otherwise it is a footnote."""
        if not self._is_in_notes:
            return False
        if len(self._headings) == self._anchor_count:
            return heading.number == 1
        outermost = self._headings[self._anchor_count]
        return outermost.style == "note" and outermost.number == heading.number - 1

    def _find_anchor_depth(self, heading: Heading) -> int | None:
        """Return the depth of `heading` if it is an anchor."""
        if not heading.title:
            return None
        anchors = self._anchors
        if heading.rank is not None:
            return sum(anchor.rank is not None and anchor.rank < heading.rank for anchor in anchors)
        if heading.style == "notes":
            # The notes are a sibling of the statements.
            is_closed = (STATEMENT.fullmatch(a.title) or a.style == "notes" for a in anchors)
            return next((index for index, match in enumerate(is_closed) if match), len(anchors))
        if any(anchor.rank is not None for anchor in anchors) or not heading.number:
            return None
        # An earnings release has no statutory headings, but numbers its statements.
        if STATEMENT_SET.fullmatch(heading.title):
            return 0
        if STATEMENT.fullmatch(heading.title) or NOTES_TITLE.fullmatch(heading.title):
            depth = sum(bool(STATEMENT_SET.fullmatch(anchor.title)) for anchor in anchors)
            is_nested = (self._is_in_notes or not anchors) and (
                self._find_depth(heading) >= max(len(anchors), 1)
            )
            return None if is_nested else depth
        return None

    def _find_depth(self, heading: Heading) -> int:
        """Return how many of the open headings stay open above an ordinary `heading`."""
        stack, floor, is_in_notes = self._headings, self._anchor_count, self._is_in_notes
        if heading.style == "release" or (stack and stack[0].title.endswith("目次")):
            return floor if any(anchor.rank is not None for anchor in self._anchors) else 0
        indices = range(len(stack) - 1, floor - 1, -1)
        # Japanese GAAP heads the notes by topic, and other standards by number.
        outermost = stack[floor].style if indices else None
        if heading.style == "topic" and is_in_notes and outermost in (None, "topic", "()", "【】"):
            return floor
        if heading.style == "note" and is_in_notes and outermost == "note":
            footnotes = (i for i in indices if i > floor and stack[i].style == "note")
            return floor if heading.title else min(footnotes, default=len(stack))
        is_first_title = heading.style == "【】" and all(stack[i].style != "【】" for i in indices)
        if is_first_title and (is_in_notes or not floor or "経理の状況" in self.section):
            return floor + (outermost in ("topic", "()") or (is_in_notes and outermost is not None))
        if heading.style[0] == "h":
            deeper = (i for i in indices if "h7" > stack[i].style >= heading.style)
            return min(deeper, default=len(stack))
        return next(iter(self._find_siblings(heading)), len(stack))

    def _find_siblings(self, heading: Heading) -> list[int]:
        """Return the indices of the open headings that `heading` may follow, the best first."""
        stack, floor = self._headings, self._anchor_count
        indices = range(len(stack) - 1, floor - 1, -1)
        siblings = [index for index in indices if stack[index].style == heading.style]
        if heading.number == 1 and heading.style != "note":
            # A restarted list replaces the innermost one, but never a numbered note.
            return [
                i
                for i in siblings
                if i == len(stack) - 1 and not (self._is_in_notes and i == floor)
            ]
        if heading.number < 2:
            return siblings
        styles = (heading.style, *_CONTINUED_STYLES.get(heading.style, ()))
        predecessors = [
            index
            for index, other in enumerate(stack)
            if other.rank is None and other.style in styles and other.number == heading.number - 1
        ]
        # A title follows a title and a sentence follows a sentence, the innermost first.
        predecessors.sort(key=lambda i: (bool(stack[i].title) != bool(heading.title), -i))
        # A sentence whose first item was not recognised is a footnote, and closes no later number.
        siblings = [i for i in siblings if heading.title or stack[i].number < heading.number]
        return [i for i in predecessors if i >= floor or heading.title] or siblings


@lru_cache(maxsize=2**8)
def _is_notes_title(title: str) -> bool:
    return bool(NOTES_TITLE.fullmatch(title))


def _iterate_lines_outside(text: str, tables: Sequence[Table]) -> Iterator[tuple[int, str]]:
    position = 0
    for start, end in [*((table.start, table.end) for table in tables), (len(text), len(text))]:
        if start >= position:
            for line in text[position:start].split("\n"):
                if line.strip():
                    yield position, line
                position += len(line) + 1
            position = end
