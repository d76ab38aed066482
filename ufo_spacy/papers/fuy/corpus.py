"""The corpus reader for the fuy team's Name model, which trains on phrase-cell pairs."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import batched
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ufo_spacy.document.chapters import find_chapter, find_chapter_at
from ufo_spacy.filings.layout import Layout
from ufo_spacy.linking.index.partitions import Partition
from ufo_spacy.linking.index.report import ReportIndex
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.papers.fuy.rules import can_be_name, find_tables_in_scope
from ufo_spacy.pipeline import store
from ufo_spacy.records import Cell, Filing, Link, Report, Table
from ufo_spacy.training.corpora.readers import Reader, read_docs
from ufo_spacy.training.corpora.references import COMPANY_KEY

type _PoolKey = tuple[object, str]
"""A page index and a table id, or a company and a chapter."""
type _CellKey = tuple[int, str]
"""A page index and a cell id."""
type _Pool = dict[_CellKey, tuple[str, tuple[str, ...]]]
"""The text and the section of each candidate cell."""


class Pair(NamedTuple):
    """A phrase, a cell's text and its table's section, and whether the cell is a Name for it."""

    phrase: str
    cell: str
    section: tuple[str, ...]
    is_name: bool


class MarkCandidates(NamedTuple):
    """A mark's text, its gold Name cells, and the pools of its candidate cells."""

    phrase: str
    name_keys: list[_CellKey]
    pools: list[_Pool]

    def sample_pairs(self, negative_rate: float, rng: random.Random) -> Iterator[Pair]:
        """Yield all positive pairs, and each negative pair with probability `negative_rate`."""
        for pool in self.pools:
            yield from (
                Pair(self.phrase, *pool[key], True) for key in self.name_keys if key in pool
            )
            # Only the sample is built: Method 3 has tens of millions of negative pairs.
            for key in rng.sample(list(pool), rng.binomialvariate(len(pool), negative_rate)):
                if key not in self.name_keys:
                    yield Pair(self.phrase, *pool[key], False)


@registry.readers("ufo_spacy.PairCorpus.v1")
def make_pair_corpus(
    path: Path | None,
    method: Literal[1, 2, 3] = 2,
    batch_size: int = 32,
    by_chapter: bool = False,
    negatives: float = 1.0,
    seed: int = 0,
) -> Reader:
    """Read one example for each batch of shuffled pairs, which `by_chapter` draws from one chapter.

    Each pass keeps a new random sample of the negative pairs, at the rate `negatives`.
    spaCy makes a pass for every epoch only when it streams, with `max_epochs = -1`.
    """
    if not 0 < negatives <= 1:
        raise ValueError(f"negatives must be above 0 and at most 1, got {negatives}.")
    rng = random.Random(seed)

    @cache
    def load_candidates() -> list[MarkCandidates]:
        return collect_candidates(read_docs(path), method)

    def read_examples(nlp: Language) -> Iterator[Example]:
        groups: defaultdict[str, list[Pair]] = defaultdict(list)
        for candidates in load_candidates():
            for pair in candidates.sample_pairs(negatives, rng):
                groups[find_chapter(pair.section) if by_chapter else ""].append(pair)
        shuffled = (rng.sample(pairs, len(pairs)) for pairs in groups.values())
        batches = [
            batch for pairs in shuffled for batch in batched(pairs, batch_size, strict=False)
        ]
        rng.shuffle(batches)
        # Built on demand, so that streaming needs a twentieth of the examples' memory.
        return (_make_pair_example(batch, nlp) for batch in batches)

    return read_examples


def collect_candidates(references: Iterable[Doc], method: Literal[1, 2, 3]) -> list[MarkCandidates]:
    """Return each mark with the cells that can be a Name.

    Method 1 takes them from the mark's block, Method 2 from its chapter in its company's
    pages, and Method 3 from that chapter in every company's.
    """
    marks = []
    pools: defaultdict[_PoolKey, _Pool] = defaultdict(dict)
    for page, doc in enumerate(doc for doc in references if store.is_done(doc, "links")):
        report, links = store.get_report(doc), store.get_links(doc)
        index = LinkIndex(report.tables, report.paragraphs, store.get_layout(doc))
        partition = Partition(index, ReportIndex(report))
        company = doc.user_data[COMPANY_KEY] if method == 2 else None
        for cell_index in np.flatnonzero(can_be_name(index, np.arange(len(index.cells)))):
            cell, table = index.cells[cell_index], index.tables[index.arrays.table[cell_index]]
            key = (page, table.table_id) if method == 1 else (company, find_chapter(table.section))
            pools[key][page, cell.cell_id] = (cell.text, table.section)
        in_block = find_tables_in_scope(PhraseBatch(partition, links), scope="block").list_tables()
        for link, tables in zip(links, in_block, strict=True):
            keys: list[_PoolKey] = [(company, find_chapter_at(index.paragraphs, link.start))]
            if method == 1:
                keys = [(page, table_id) for table_id, _ in tables]
            name_keys = [(page, cell_id) for cell_id in dict.fromkeys(link.name_cells)]
            marks.append(MarkCandidates(link.text, name_keys, [pools[key] for key in keys]))
    return marks


def _make_pair_example(pairs: Sequence[Pair], nlp: Language) -> Example:
    """Build a page on which each phrase has one candidate table, of one cell."""
    tables, links, gold = [], [], []
    for index, pair in enumerate(pairs):
        name = str(index)
        cell = Cell(name, name, 0, 0, 1, 1, pair.cell, index, index + 1)
        tables.append(Table(name, pair.section, None, 1, 1, (cell,), index, index + 1))
        links.append(Link(name, pair.phrase, index, index, tables=((name, 1.0),)))
        gold.append(Link(name, pair.phrase, index, index, name_cells=(name,) * pair.is_name))
    predicted = Doc(nlp.vocab)
    store.set_layout(predicted, Layout(""))
    store.set_report(predicted, Report(Filing(), (), tuple(tables)), "tables")
    reference = store.copy_without_tokens(predicted)
    store.set_links(predicted, links, "segments")
    store.set_links(reference, gold, "links")
    return Example(predicted, reference)
