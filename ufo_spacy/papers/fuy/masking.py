"""Replaces proper nouns with a word for their kind, by GiNZA's entities."""

from functools import cache, lru_cache

import spacy
from spacy.language import Language

from ufo_spacy.errors import import_extra
from ufo_spacy.models.layers import use_cpu_ops

# By OntoNotes label, to which GiNZA maps its own finer ones.
_KINDS = {
    "PERSON": "人名",  # person's name
    "ORG": "会社名",  # company name
    "PRODUCT": "製品名",  # product name
    "FAC": "施設名",  # facility name
    "GPE": "地名",  # place name
    "LOC": "地名",
}
# Sudachi refuses very long texts, and no transformer here reads this far.
_MAX_TEXT_LENGTH = 1400


@cache
def _load_recognizer() -> tuple[Language, dict[str, str]]:
    labels = import_extra("ginza", "ginza").ENE_ONTONOTES_MAPPING
    import_extra("ja_ginza", "ginza")
    kinds = {label: _KINDS[coarse] for label, coarse in labels.items() if coarse in _KINDS}
    # It reads one short text at a time, for which a GPU is slower.
    with use_cpu_ops():
        return spacy.load("ja_ginza", enable=["tok2vec", "ner"]), kinds


@lru_cache(maxsize=2**16)
def mask_proper_nouns(text: str) -> str:
    """Replace each proper noun: 東京都の工場 (a plant in Tokyo) gives 地名の工場."""
    nlp, kinds = _load_recognizer()
    doc = nlp(text[:_MAX_TEXT_LENGTH])
    text = doc.text
    for entity in reversed(doc.ents):
        if entity.label_ in kinds:
            text = text[: entity.start_char] + kinds[entity.label_] + text[entity.end_char :]
    return text
