"""The ids of cells, tables and marks: the attributes that carry them, and generated ones."""

from collections.abc import Iterable, Mapping

from lxml.etree import _Element

CELL_IDS = ("data-ufo-tde-cell-id", "data-ttre-cell-id", "cell-id")
TABLE_IDS = ("data-ttre-table-id", "table-id")
MARK_ID = "data-ttre-mark-id"


class UniqueIds:
    """Makes ids unique by appending `#2`, `#3` to one that the input repeats."""

    def __init__(self) -> None:
        self._use_counts: dict[str, int] = {}

    def __call__(self, element_id: str) -> str:
        use_count = self._use_counts[element_id] = self._use_counts.get(element_id, 0) + 1
        return element_id if use_count == 1 else self(f"{element_id}#{use_count}")


def get_element_id(element: _Element | Mapping[str, str], names: Iterable[str]) -> str | None:
    """Get the first of the attributes `names` that has a value."""
    for name in names:
        if element_id := element.get(name):
            return element_id
    return None


def make_mark_id(start: int, end: int) -> str:
    """Make the id of a phrase that has none in the input."""
    return f"m{start}-{end}"
