"""The sample's stored tables, facts and phrases, independent of the code that precedes linking."""

import gzip
from pathlib import Path

import msgspec

from ufo_spacy.filings.layout import Layout
from ufo_spacy.linking.candidates.cells import propose_likely_cells
from ufo_spacy.linking.index.partitions import Partitions
from ufo_spacy.linking.phrases.batch import make_batches
from ufo_spacy.pipeline.generators import make_likely_tables
from ufo_spacy.records import Link, Report


def load_candidates(phrase_count=None):
    """Return the candidate cell pairs of the first `phrase_count` links."""
    data = gzip.decompress(Path(__file__).with_name("frozen_sample.json.gz").read_bytes())
    text, report, links = msgspec.json.decode(data, type=tuple[str, Report, list[Link]])
    (batch,) = make_batches(Partitions(report, Layout(text)), links[:phrase_count])
    tables = make_likely_tables()(batch)
    return propose_likely_cells(tables.expand_groups(), max_whole=30)
