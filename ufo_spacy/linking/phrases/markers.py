"""Recognises given phrases that are note markers, such as ※1 and (注)2."""

import re

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.japanese.terms import find_note_markers, has_note_sign
from ufo_spacy.linking.phrases.context import PhraseContext

_MAX_MARKER_LENGTH = 9
# The number of a note to the statements, in its heading: 12 or Ⅶ.
_HEADING_NUMBER = re.compile(r"\d{1,2}|[IVX]{1,6}")
# A list of notes prints (注) once, and then only each note's number: ２． or (2).
_BARE_NUMBER = re.compile(r"\(?\d{1,2}\)?")
# The text before a phrase that covers only the number of a marker, as in (※1) or (注)1.
_MARKER_PREFIX = re.compile(r"\(?[注※*]?\)?")
_PUNCTUATION = ".:、,"


def is_note_marker(text: str, context: PhraseContext) -> bool:
    """Return whether the phrase `text` is a note's marker or number, and nothing else."""
    if len(text) > _MAX_MARKER_LENGTH:
        return False
    text = normalize_for_matching(text).strip(_PUNCTUATION)
    if has_note_sign(text):
        lengths = (end - start for start, end, _ in find_note_markers(text))
        return text.strip("()") == "注" or max(lengths, default=-1) >= len(text) - 1
    if _BARE_NUMBER.fullmatch(text):
        return _MARKER_PREFIX.fullmatch(normalize_for_matching(context.before)) is not None
    return _HEADING_NUMBER.fullmatch(text) is not None and not context.before.strip()
