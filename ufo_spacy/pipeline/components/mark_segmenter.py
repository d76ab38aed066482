"""`ufo_mark_segmenter`: splits each phrase at particles and brackets."""

from itertools import pairwise

from msgspec.structs import replace
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc

from ufo_spacy.linking.phrases.segments import split_bunsetsu, split_words
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import RuleComponent
from ufo_spacy.pipeline.phrases import get_given_phrases
from ufo_spacy.pipeline.spans import find_overlapping_tokens

# In the `user_data` of a Doc that GiNZA has parsed: a label per token, B where a bunsetsu begins.
_BUNSETSU = "bunsetu_bi_labels"


class MarkSegmenter(RuleComponent):
    needs = ("tables",)
    stage = "segments"

    def __init__(self, name: str = "ufo_mark_segmenter") -> None:
        self.init_component(name)

    def annotate_doc(self, doc: Doc) -> None:
        links = store.get_links(doc) if store.is_done(doc, "phrases") else get_given_phrases(doc)
        token_ranges = find_overlapping_tokens(
            doc, [link.start for link in links], [link.end for link in links]
        )
        token_starts = doc.to_array(IDX)
        segmented = []
        for link, tokens in zip(links, token_ranges, strict=True):
            # A found phrase can begin or end inside a token.
            offsets = token_starts[tokens.start + 1 : tokens.stop].tolist()
            bounds = pairwise([0, *[offset - link.start for offset in offsets], None])
            words = tuple([link.text[start:end] for start, end in bounds]) if tokens else ()
            segmented.append(replace(link, segments=_group_words(doc, tokens, words)))
        store.set_links(doc, segmented, self.stage)


def _group_words(doc: Doc, tokens: range, words: tuple[str, ...]) -> tuple[str, ...]:
    if _BUNSETSU not in doc.user_data:
        return split_words(words)
    labels = doc.user_data[_BUNSETSU][tokens.start : tokens.stop]
    return split_bunsetsu(words, labels, [doc[index].dep_ for index in tokens])


@Language.factory("ufo_mark_segmenter", **MarkSegmenter.get_factory_meta())
def make_mark_segmenter(nlp: Language, name: str) -> MarkSegmenter:
    return MarkSegmenter(name)
