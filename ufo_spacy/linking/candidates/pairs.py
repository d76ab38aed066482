"""Candidate pairs of a phrase and a table or cell, which generators propose and models score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from ufo_spacy.linking.index.tables import Bools, Floats
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.util.arrays import Ints, Runs, expand_ranges

type TableGenerator = Callable[[PhraseBatch], TablePairs]
type CellGenerator = Callable[[TablePairs], CellPairs]


@dataclass(frozen=True)
class TablePairs:
    """Pair `i` is `batch.links[phrase[i]]` with `batch.index.tables[table[i]]`, sorted by both.

    `weight` is the probability that the phrase refers to the table's group, or 1 if unranked.
    """

    batch: PhraseBatch
    phrase: Ints
    table: Ints
    weight: Floats

    @classmethod
    def from_mask(cls, batch: PhraseBatch, mask: Bools) -> Self:
        """Build the pairs that a matrix of phrases by tables selects."""
        phrase, table = np.nonzero(mask & batch.index.is_linkable)
        return cls(batch, phrase, table, np.ones(len(phrase), dtype=np.float32))

    @classmethod
    def from_links(cls, batch: PhraseBatch) -> Self:
        """Build the pairs that each link lists in its `tables`."""
        rows = [
            (phrase, batch.index.table_indices[table_id], weight)
            for phrase, link in enumerate(batch.links)
            for table_id, weight in link.tables
        ]
        phrase, table, weight = np.array(rows).reshape(-1, 3).T
        return cls(batch, phrase.astype(int), table.astype(int), weight.astype(np.float32))

    def list_tables(self) -> list[tuple[tuple[str, float], ...]]:
        """Return the value of `Link.tables` for each phrase."""
        lists: list[list[tuple[str, float]]] = [[] for _ in self.batch.links]
        rows = zip(self.phrase.tolist(), self.table.tolist(), self.weight.tolist(), strict=True)
        for phrase, table, weight in rows:
            lists[phrase].append((self.batch.index.tables[table].table_id, round(weight, 4)))
        return list(map(tuple, lists))

    def __len__(self) -> int:
        return len(self.phrase)

    def select(self, mask: Bools | Ints) -> Self:
        return replace(
            self, phrase=self.phrase[mask], table=self.table[mask], weight=self.weight[mask]
        )

    @cached_property
    def group(self) -> Ints:
        """Numbers the runs of pairs that have the same phrase and the same table group."""
        index = self.batch.index
        codes = self.phrase * len(index.tables) + index.table_groups[self.table]
        return np.asarray(np.cumsum(np.diff(codes, prepend=-1) != 0) - 1)

    def expand_groups(self) -> Self:
        """Add the other tables of each group. Every table gets its group's total weight."""
        index = self.batch.index
        first_pairs = np.flatnonzero(np.diff(self.group, prepend=-1))
        starts = index.table_groups[self.table[first_pairs]]
        group, table = expand_ranges(starts, np.searchsorted(index.table_groups, starts, "right"))
        weight = np.bincount(self.group, self.weight).astype(np.float32).clip(max=1)
        expanded = replace(
            self, phrase=self.phrase[first_pairs][group], table=table, weight=weight[group]
        )
        return expanded.select(index.is_linkable[table])

    def propose_cells(self, propose: CellGenerator, max_count: int) -> Iterator[CellPairs]:
        """Yield the results of `propose` in chunks of whole phrases and about `max_count` pairs."""
        sizes = np.bincount(self.phrase, self.batch.index.table_sizes[self.table])
        parts = ((np.cumsum(sizes) - sizes) // max_count)[self.phrase]
        table_pairs: list[Ints] = []
        cells: list[Ints] = []
        for part in np.unique(parts):
            indices = np.flatnonzero(parts == part)
            pairs = propose(self.select(indices))
            table_pairs.append(indices[pairs.table_pair])
            cells.append(pairs.cell)
            if part == parts[-1] or sum(map(len, cells)) >= max_count:
                table_pair = np.concatenate(table_pairs)
                is_used = np.isin(self.phrase, self.phrase[table_pair])
                table_pair = (np.cumsum(is_used) - 1)[table_pair]
                yield CellPairs(self.select(is_used), table_pair, np.concatenate(cells))
                table_pairs, cells = [], []

    def expand_cells(self) -> CellPairs:
        """Pair each phrase with every filled cell of its tables."""
        bounds = self.batch.index.arrays.bounds
        return CellPairs(self, *expand_ranges(bounds[self.table], bounds[self.table + 1]))


@dataclass(frozen=True)
class CellPairs:
    """Pair `i` is the phrase of `tables`' pair `table_pair[i]` with the cell `cell[i]`."""

    tables: TablePairs
    table_pair: Ints
    cell: Ints

    @property
    def batch(self) -> PhraseBatch:
        return self.tables.batch

    @cached_property
    def phrase(self) -> Ints:
        return self.tables.phrase[self.table_pair]

    @cached_property
    def group(self) -> Ints:
        return self.tables.group[self.table_pair]

    @cached_property
    def weight(self) -> Floats:
        return self.tables.weight[self.table_pair]

    @cached_property
    def _group_runs(self) -> Runs:
        return Runs(self.group)

    def compute_group_max(self, values: np.ndarray) -> np.ndarray:
        """Return, for each pair, the maximum of `values` over its phrase and table group."""
        return self._group_runs.max(values)

    def __len__(self) -> int:
        return len(self.cell)

    def select(self, mask: Bools) -> Self:
        return replace(self, table_pair=self.table_pair[mask], cell=self.cell[mask])

    @cached_property
    def _slots(self) -> tuple[Ints, Ints]:
        """Each pair's index in `tables.expand_cells()`, and the inverse mapping, with -1 gaps."""
        index, table = self.batch.index, self.tables.table
        offsets = np.cumsum(index.table_sizes[table]) - index.arrays.bounds[table + 1]
        slots = offsets[self.table_pair] + self.cell
        pair_by_slot = np.full(slots.max(initial=0) + 2, -1)
        pair_by_slot[slots] = np.arange(len(self))
        return slots, pair_by_slot

    def find_related_pairs(self, related_cells: Ints) -> Ints:
        """Return, for each pair, the pair of its phrase with `related_cells[..., cell]`, or -1.

        Requires whole table groups, in which slots and cell indices differ by a constant.
        """
        slots, pair_by_slot = self._slots
        cells = related_cells.take(self.cell, axis=-1)
        pairs = pair_by_slot.take(cells + (slots - self.cell), mode="clip")
        return np.where(self.cell.take(pairs) == cells, pairs, -1)

    def match_cell_ids(self, ids_by_phrase: Sequence[Sequence[str]]) -> Bools:
        """Return whether each pair's cell is among the ids listed for its phrase."""
        indices = self.batch.index.cell_indices
        rows = [
            (phrase, indices[cell_id])
            for phrase, cell_ids in enumerate(ids_by_phrase)
            for cell_id in cell_ids
            if cell_id in indices
        ]
        return self._match_pairs(*np.array(rows, dtype=np.int64).reshape(-1, 2).T)

    def match_hits(self, kind: str) -> Bools:
        """Return whether each pair is in `batch.cell_hits[kind]`."""
        return self._match_pairs(*self.batch.cell_hits[kind])

    @cached_property
    def _codes(self) -> Ints:
        """An increasing code for each pair, followed by a sentinel."""
        codes = self.phrase * len(self.batch.index.cells) + self.cell
        return np.append(codes, np.iinfo(np.int64).max)

    def _match_pairs(self, phrase: Ints, cell: Ints) -> Bools:
        codes = phrase * len(self.batch.index.cells) + cell
        indices = np.searchsorted(self._codes, codes)
        mask = np.zeros(len(self) + 1, dtype=bool)
        mask[indices[self._codes[indices] == codes]] = True
        return mask[:-1]

    def list_cell_ids(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Yield the index of each phrase that has pairs, and the ids of their cells."""
        cell_ids = tuple(self.batch.index.cell_ids[self.cell])
        phrases, starts = np.unique(self.phrase, return_index=True)
        bounds = pairwise([*starts.tolist(), len(self)])
        return zip(phrases.tolist(), (cell_ids[start:stop] for start, stop in bounds), strict=True)
