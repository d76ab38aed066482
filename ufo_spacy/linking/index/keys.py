"""Keys: the normalised texts by which phrases and table labels are compared."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.records import Fact
from ufo_spacy.tables.cell_arrays import CellArrays
from ufo_spacy.util.arrays import Ints, build_indicator_matrix, factorize_items

_MAX_KEY_LENGTH = 80
# Decoration that varies between two spellings of a name: leading numbering such as (1) or 2.,
# note markers, quotation marks, leader dots, and 氏 (Mr or Ms).
_DECORATION = re.compile(
    r"^(?:\(?\d{1,2}\)|\d{1,2}\.(?!\d)|\([a-zア-ン]\))|\(注\)?\d*\)?|[※*]\d*|[「」『』【】]|\.{2,}|氏$"
)
_MAY_HAVE_DECORATION = re.compile("[()※*「」『』【】.氏]")
_CIRCLED_NUMBERS = frozenset("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ")
_PARENTHETICAL = re.compile(r"\((?<=..)[^()]*\)")


@lru_cache(maxsize=2**15)
def make_text_key(text: str) -> str:
    """Normalise `text` and remove its decoration: （１）売上高※２ gives 売上高."""
    start = 1 if text[:1] in _CIRCLED_NUMBERS else 0
    normalized = normalize_for_matching(text[start : 2 * _MAX_KEY_LENGTH])
    if _MAY_HAVE_DECORATION.search(normalized):
        normalized = _DECORATION.sub("", normalized)
    return normalized[:_MAX_KEY_LENGTH]


def strip_parentheticals(key: str) -> str:
    """Remove the parenthesised parts of `key`: 売上高(百万円) gives 売上高."""
    return _PARENTHETICAL.sub("", key) if "(" in key else key


def _make_path_key(path: Sequence[str]) -> str:
    return "".join(map(make_text_key, path))


class KeyIndex:
    """The distinct keys of some tables, in `texts`. Key 0 is the empty text.

    The arrays hold indices into `texts`. `cell`, `row_path` and `column_path` have an entry per
    cell, and `caption` and `section` one per table. `stripped` maps a cell's key to the key
    without parentheticals. The keys from `label_count` on occur only as paths.
    """

    def __init__(
        self, arrays: CellArrays, facts: Sequence[Fact | None], is_numeric: Sequence[bool]
    ) -> None:
        self._arrays = arrays
        cells = zip(arrays.cells, is_numeric, strict=True)
        self._index_by_key = {"": 0}
        texts = ["" if numeric else cell.text for cell, numeric in cells]
        self.cell = self._add_keys(texts, make_text_key)
        self.stripped = self._add_keys(self._index_by_key, strip_parentheticals)
        self.caption = self._add_keys((t.caption or "" for t in arrays.tables), make_text_key)
        self.section = self._add_keys((t.section[-1:] for t in arrays.tables), _make_path_key)
        self.label_count = len(self._index_by_key)
        self.row_path = self._add_keys([f.row_path if f else () for f in facts], _make_path_key)
        self.column_path = self._add_keys(
            [f.column_path if f else () for f in facts], _make_path_key
        )
        self.texts = list(self._index_by_key)

    def _add_keys[H: Hashable](self, items: Iterable[H], make_key: Callable[[H], str]) -> Ints:
        """Add the new keys of `items`, and return the index of each item's key."""
        distinct, item_indices = factorize_items(items)
        known = self._index_by_key
        indices = [known.setdefault(key, len(known)) for key in map(make_key, distinct)]
        return np.array(indices, dtype=np.int64)[item_indices]

    @cached_property
    def indices(self) -> dict[str, int]:
        """The index of each non-empty label key."""
        return {text: index for index, text in enumerate(self.texts[: self.label_count]) if text}

    @cached_property
    def table_matrix(self) -> csr_array:
        """Tables by keys: 1 where a cell of the table has the key. Every table has key 0."""
        table_count = len(self._arrays.tables)
        tables = np.concatenate([self._arrays.table, np.arange(table_count)])
        keys = np.concatenate([self.cell, np.zeros(table_count, dtype=int)])
        return build_indicator_matrix(tables, keys, (table_count, len(self.texts))).sign()
