"""Corpus readers. spaCy's own would give the predicted Doc its text but no tables."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import Path

from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ufo_spacy.filings.layout import Layout
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.cell_categorizer import get_gold_tables
from ufo_spacy.pipeline.components.phrase_component import run_preceding_components
from ufo_spacy.pipeline.tokenizer import make_doc
from ufo_spacy.records import Filing, Link, Report, Table
from ufo_spacy.training.corpora.judgements import align_labels, select_labelled_phrases

type Reader = Callable[[Language], Iterator[Example]]


def read_docs(path: Path | None) -> Iterator[Doc]:
    if path is None:
        raise ValueError("No corpus was given: set --paths.train and --paths.dev.")
    # A reference's tokens are whole lines, which `nlp.vocab` would save with the pipeline.
    yield from DocBin().from_disk(path).get_docs(Vocab())


def _cache_examples(read: Reader) -> Reader:
    """Create each example once for all epochs, and lazily, since `initialize` needs few."""
    iterators: list[Iterator[Example]] = []

    def read_cached(nlp: Language) -> Iterator[Example]:
        iterators[:] = tee(iterators[0] if iterators else read(nlp))
        return iterators.pop()

    return read_cached


def make_page_example(reference: Doc, nlp: Language) -> Example:
    """Pair `reference` with an unprocessed Doc of the same page."""
    return Example(make_doc(store.get_layout(reference), nlp.vocab, nlp.tokenizer), reference)


@registry.readers("ufo_spacy.PageCorpus.v1")
def make_page_corpus(path: Path | None, limit: int | None = None) -> Reader:
    """Read an example per page, up to `limit`, for evaluation with the whole pipeline."""

    def read_examples(nlp: Language) -> Iterator[Example]:
        return (make_page_example(doc, nlp) for doc in islice(read_docs(path), limit))

    return read_examples


@registry.readers("ufo_spacy.TableCorpus.v1")
def make_table_corpus(path: Path | None) -> Reader:
    """Read an example per labelled table, so that a training batch mixes many reports."""

    def read_examples(nlp: Language) -> Iterator[Example]:
        tables = get_gold_tables(Example(doc, doc) for doc in read_docs(path))
        return (make_table_example(table, nlp) for table in tables)

    return _cache_examples(read_examples)


def make_table_example(table: Table, nlp: Language) -> Example:
    """The categorizer and the corrector learn from the reference's table alone."""
    reference = Doc(nlp.vocab)
    store.set_layout(reference, Layout(""))
    store.set_report(reference, Report(Filing(), (), (table,)), "roles")
    return Example(Doc(nlp.vocab), reference)


@registry.readers("ufo_spacy.MarkCorpus.v1")
def make_mark_corpus(
    path: Path | None, marks_per_example: int = 8, background: Path | None = None, weight: int = 1
) -> Reader:
    """Read examples of a few marks each, so that a training batch mixes many reports.

    The components before the first linker annotate each page once, so they must be rules
    or already trained. `background` is a second corpus, which cross-validation never holds
    out. An epoch has its examples once, and those of `path` `weight` times.
    """

    def read_examples(nlp: Language) -> Iterator[Example]:
        for reference in _read_linked_docs(path):
            yield from _make_mark_examples(reference, nlp, marks_per_example) * weight
        for reference in _read_linked_docs(background) if background else ():
            yield from _make_mark_examples(reference, nlp, marks_per_example)

    return _cache_examples(read_examples)


@registry.readers("ufo_spacy.LabelCorpus.v1")
def make_label_corpus(path: Path | None) -> Reader:
    """Read the examples of both `TableCorpus` and `MarkCorpus`."""
    readers = (make_table_corpus(path), make_mark_corpus(path))
    return lambda nlp: chain.from_iterable(read(nlp) for read in readers)


@registry.readers("ufo_spacy.JudgementCorpus.v1")
def make_judgement_corpus(
    path: Path | None,
    marked: Path | None = None,
    background: Path | None = None,
    phrases_per_example: int = 24,
    weight: int = 1,
    marked_weight: int = 1,
) -> Reader:
    """Read examples of a few found phrases each, with the cells that `ufo_name_linker` predicts.

    `path` has judged links, which an epoch repeats `weight` times. `marked` and `background` have
    given marks, which are weak labels: a phrase that overlaps one is probably useful. An epoch
    repeats `marked` `marked_weight` times.
    """

    def read_examples(nlp: Language) -> Iterator[Example]:
        optional = [pair for pair in ((marked, marked_weight), (background, 1)) if pair[0]]
        for corpus, count in [(path, weight), *optional]:
            for reference in _read_linked_docs(corpus):
                yield from _make_found_examples(reference, nlp, phrases_per_example) * count

    return _cache_examples(read_examples)


def _read_linked_docs(path: Path | None) -> Iterator[Doc]:
    return (doc for doc in read_docs(path) if store.is_done(doc, "links"))


def _make_mark_examples(reference: Doc, nlp: Language, size: int) -> list[Example]:
    doc = make_page_example(reference, nlp).predicted
    run_preceding_components(nlp, doc, "names")
    store.require_stages(doc, "ufo_spacy.MarkCorpus.v1", ["segments"])
    return _split_examples(doc, store.get_links(doc), store.get_links(reference), "segments", size)


def _make_found_examples(reference: Doc, nlp: Language, size: int) -> list[Example]:
    doc = make_doc(replace(store.get_layout(reference), marks=[]), nlp.vocab, None)
    run_preceding_components(nlp, doc, "phrases")
    labels = store.get_links(reference)
    store.set_links(doc, select_labelled_phrases(doc, labels), "phrases")
    for _, component in nlp.components:
        if getattr(component, "stage", None) in ("segments", "names"):
            component(doc)
    gold = {link.mark_id: link for link in align_labels(store.get_links(doc), labels)}
    links = [link for link in store.get_links(doc) if link.mark_id in gold]
    return _split_examples(doc, links, list(gold.values()), "names", size)


def _split_examples(
    doc: Doc, links: Sequence[Link], gold: Sequence[Link], stage: store.Stage, size: int
) -> list[Example]:
    """Distribute `links` over examples of at most `size`, which share the tables of `doc`."""
    reference = Doc(doc.vocab)
    store.set_layout(reference, Layout(""))
    store.set_links(reference, gold, "links")
    examples, count = [], math.ceil(len(links) / size)
    for start in range(count):
        predicted = store.copy_without_tokens(doc)
        store.set_links(predicted, links[start::count], stage)
        examples.append(Example(predicted, store.copy_without_tokens(reference)))
    return examples
