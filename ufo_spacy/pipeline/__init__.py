"""The spaCy integration: the tokenizer, the Doc extensions and the component factories."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

_LINKING = ("ufo_mark_finder", "ufo_mark_segmenter", "ufo_name_linker", "ufo_value_ruler")


def get_linking_components(nlp: Language) -> list[str]:
    """Return the names of the enabled components that only linking needs."""
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in _LINKING]
