"""Builds a Doc from a layout, with our tokenizer or with any other."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any, Self, cast

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab
from thinc.types import Ints2d

from ufo_spacy.filings.html import Page, parse_pages, starts_with_tag
from ufo_spacy.filings.layout import Layout
from ufo_spacy.filings.limits import MAX_BYTES
from ufo_spacy.japanese.sudachi import split_words
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.extensions import register_extensions
from ufo_spacy.pipeline.spacy_adapters import (
    compute_printed_scores,
    has_lost_layout,
    interpolate_optimizer_config,
)
from ufo_spacy.pipeline.spans import GIVEN, MARKS_KEY, align_span_groups, make_mark_spans
from ufo_spacy.util.arrays import Ints
from ufo_spacy.util.runtime import disable_gc, raise_mmap_threshold

type Tokenizer = Callable[[str], Doc]

# A run is white space, or text up to a full stop (。). At this length, even the characters that
# normalization expands most stay within Sudachi's input limit.
_RUN = re.compile(r"[^\s。]{1,1400}。?|。|\s+")
# Runs that also end at commas (、) and brackets repeat more often, and have nearly the same words.
# Another tokenizer keeps the longer runs, because its tags depend on the context.
_SHORT_RUN = re.compile(r"[(（]?[^\s。、(（)）]{1,1400}[。、)）]?|\s+|.")


class ReportTokenizer(DummyTokenizer):
    """Reads a string that starts with a tag as HTML, and any other as plain text."""

    def __init__(self, vocab: Vocab, nlp: Language | None = None) -> None:
        self.vocab = vocab
        self._nlp = nlp
        register_extensions()

    def __call__(self, text: str) -> Doc:
        layout = parse_pages([Page("page", text)]) if starts_with_tag(text) else Layout(text)
        return make_doc(layout, self.vocab, self)

    def __reduce__(self) -> tuple[type[Self], tuple[Vocab]]:
        return type(self), (self.vocab,)

    def from_disk(self, path: object, **kwargs: Any) -> Self:
        # The tokenizer has no state, but this is the one hook that runs for every loaded pipeline.
        if self._nlp is not None:
            interpolate_optimizer_config(self._nlp)
        return self

    def score(self, examples: Sequence[Example], **kwargs: Any) -> dict[str, Any]:
        """Support `spacy evaluate`, which tokenizes a reference's plain text and loses its tables.

        spaCy calls this before it scores the components, on its own copies of the examples.
        """
        stale_examples = list(filter(has_lost_layout, examples))
        if not stale_examples or self._nlp is None:
            return {}
        for example in stale_examples:
            doc = make_doc(store.get_layout(example.reference), self.vocab, self)
            example.predicted = self._nlp(doc)
        return compute_printed_scores(self._nlp, examples)


@registry.tokenizers("ufo_spacy.ReportTokenizer.v1")
def make_tokenizer() -> Callable[[Language], ReportTokenizer]:
    def create_tokenizer(nlp: Language) -> ReportTokenizer:
        # spaCy's limit protects a parser's memory, and would count the tags too.
        nlp.max_length = max(nlp.max_length, MAX_BYTES)
        raise_mmap_threshold()
        return ReportTokenizer(nlp.vocab, nlp)

    return create_tokenizer


@disable_gc()
def make_doc(layout: Layout, vocab: Vocab, tokenizer: Tokenizer | None) -> Doc:
    """Return a Doc of the layout's text. No token crosses the boundary of a line or a mark.

    With no `tokenizer`, each run is one token, which is faster where no word is read.
    """
    register_extensions()
    pattern = _SHORT_RUN if isinstance(tokenizer, ReportTokenizer) else _RUN
    mark_offsets = (offset for mark in layout.marks for offset in (mark.start, mark.end))
    runs = [
        run
        for start, end in pairwise(sorted({0, len(layout.text), *mark_offsets}))
        for run in pattern.findall(layout.text, start, end)
    ]
    if tokenizer is None:
        doc, token_counts = _join_words(runs, {run: [run] for run in runs}, vocab)
    elif isinstance(tokenizer, ReportTokenizer):
        doc, token_counts = _join_words(runs, split_words(runs), vocab)
    else:
        doc, token_counts = _join_docs(runs, vocab, tokenizer)
    _set_sentence_starts(doc, runs, token_counts)
    store.set_layout(doc, layout)
    doc.spans[MARKS_KEY] = make_mark_spans(doc, layout.marks, GIVEN)
    align_span_groups(doc)
    return doc


def _join_words(
    runs: list[str], words_by_run: dict[str, list[str]], vocab: Vocab
) -> tuple[Doc, Ints]:
    # spaCy looks up a word several times as fast by its id as by its text.
    distinct_words = dict.fromkeys(chain(" ", *words_by_run.values()))
    get_id = {word: vocab.strings.add(word) for word in distinct_words}.__getitem__
    ids_by_run = {run: [*map(get_id, words)] for run, words in words_by_run.items()}
    # A single space is not a token but a flag on the previous token, if there is one.
    ids_by_run[" "] = []
    ids: list[list[Any]] = [ids_by_run[run] for run in runs]
    if runs[:1] == [" "]:
        ids[0] = [get_id(" ")]
    token_counts = np.fromiter(map(len, ids), dtype=int)
    spaces = np.zeros(token_counts.sum(), dtype=bool)
    spaces[token_counts.cumsum()[token_counts == 0] - 1] = True
    return Doc(vocab, words=list(chain(*ids)), spaces=spaces.tolist()), token_counts


def _join_docs(runs: list[str], vocab: Vocab, tokenizer: Tokenizer) -> tuple[Doc, Ints]:
    """Keep the attributes that `tokenizer` sets on its tokens, such as tags and lemmas."""
    doc_by_run = {}
    for run in set(runs):
        doc = tokenizer(run)
        doc_by_run[run] = doc if doc.text == run else Doc(vocab, words=[run], spaces=[False])
    docs = [doc_by_run[run] for run in runs]
    joined = Doc.from_docs(docs, False, exclude=["user_data"])  # type: ignore[call-arg]
    return (joined if docs else Doc(vocab)), np.fromiter(map(len, docs), dtype=int)


def _set_sentence_starts(doc: Doc, runs: list[str], token_counts: Ints) -> None:
    """Start a sentence at each line and after each full stop."""
    ends_sentence = np.fromiter(["\n" in run or run[-1] == "。" for run in runs], bool, len(runs))
    is_space = np.fromiter(map(str.isspace, runs), dtype=bool)
    starts = token_counts.cumsum()[:-1][ends_sentence[:-1] & ~is_space[1:]]
    flags = np.zeros((len(doc), 1), dtype=np.uint64)
    flags[starts] = flags[:1] = 1
    doc.from_array([SENT_START], cast(Ints2d, flags))
