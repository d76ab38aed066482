"""Maps the names that people type to the labels that filings print."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ufo_spacy.japanese.items import ITEMS
from ufo_spacy.search.text import make_key

_VOCABULARY_FILE = Path(__file__).with_suffix(".txt")
# What people omit from a printed label: 1株当たり当期純利益 is typed 1株当たり純利益.
_OMISSIBLE_WORD = re.compile("当期|額$|合計$")
_MIN_SHORT_LABEL_LENGTH = 4


class Entry(NamedTuple):
    """The keys of the printed labels, and the standard items, that a name can mean."""

    labels: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


@cache
def load_vocabulary() -> dict[str, Entry]:
    """Return the entry for the key of each name."""
    vocabulary: dict[str, Entry] = {}
    for names, entry in _read_entries():
        labels = tuple(map(make_key, entry.labels))
        for key in dict.fromkeys(map(make_key, names)):
            known = vocabulary.get(key, Entry())
            vocabulary[key] = Entry(known.labels + labels, known.items + entry.items)
    return vocabulary


def _read_entries() -> Iterator[tuple[tuple[str, ...], Entry]]:
    for item in ITEMS.values():
        shortened = (_OMISSIBLE_WORD.sub("", label) for label in item.labels)
        names = tuple(label for label in shortened if len(label) >= _MIN_SHORT_LABEL_LENGTH)
        yield item.labels + names + item.synonyms + item.english, Entry(item.labels, (item.name,))
    for line in _VOCABULARY_FILE.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            names, labels = (tuple(side.split("|")) for side in re.split(" [=>] ", line))
            if labels[0].startswith("@"):
                item = ITEMS[labels[0][1:]]
                yield names, Entry(item.labels, (item.name,))
            else:
                yield names + labels if " = " in line else names, Entry(labels)
