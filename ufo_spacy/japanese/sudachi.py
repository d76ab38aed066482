"""Access to Sudachi, the morphological analyzer, through one shared dictionary."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from sudachipy import Config, Dictionary, Morpheme, Tokenizer

# Of the default input plugins, only normalization. The others cost time, and one of them makes
# a single word of a kanji and any short kana in brackets: 柱(マスト).
_INPUT_PLUGINS = [{"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}]
# A third of a filing's distinct texts are one number, which needs no analysis: 1,234.5.
_NUMBER = re.compile(r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})*|0)(?:\.[0-9]+)?")
_NUMERALS = r"\d〇零一二三四五六七八九十百千万億兆"
_NUMERAL_SEQUENCE = re.compile(f"[{_NUMERALS}][{_NUMERALS},.，．]")


@cache
def _load_dictionary() -> Dictionary:
    return Dictionary(config=Config(inputTextPlugin=_INPUT_PLUGINS))


def create_sudachi_tokenizer(**options: Any) -> Tokenizer:
    """Create a tokenizer. It is cheap to create, and cannot be shared between threads."""
    dictionary = _load_dictionary()
    # GiNZA pins SudachiPy 0.6, which has only the method name that 0.7 deprecates.
    create: Any = getattr(dictionary, "tokenizer", dictionary.create)
    tokenizer: Tokenizer = create(**options)
    return tokenizer


def create_tag_matcher(*tag: str) -> Callable[[Morpheme], bool]:
    """Create a test for the morphemes whose part of speech starts with the levels `tag`."""
    targets: list[Any] = [tag]
    return _load_dictionary().pos_matcher(targets)


def split_words(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return the words of each distinct text. A text has no white space, or nothing else."""
    # Sudachi needs these fields only to join numerals, and is faster without them.
    numeral_tokenizer = create_sudachi_tokenizer(fields={"pos", "normalized_form"})
    plain_tokenizer = create_sudachi_tokenizer(fields=set())

    def split_text(text: str) -> list[str]:
        if len(text) == 1 or text.isspace() or _NUMBER.fullmatch(text):
            return [text]
        tokenizer = numeral_tokenizer if _NUMERAL_SEQUENCE.search(text) else plain_tokenizer
        # `str` joins the surfaces with spaces, without a Python object for each morpheme.
        return str(tokenizer.tokenize(text)).split()

    # In sorted order, consecutive texts read the same parts of the dictionary.
    return {text: split_text(text) for text in sorted(set(texts))}
