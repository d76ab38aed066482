"""The default last step of linking, which applies the rules for units, amounts and note markers."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ufo_spacy.linking.amounts.matching import Mention
from ufo_spacy.linking.amounts.names import normalize_wording
from ufo_spacy.linking.amounts.quantities import get_base_unit
from ufo_spacy.linking.index.partitions import Partition
from ufo_spacy.linking.index.values import UNIT_WORDS
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.records import Link

_UNIT_WORD = re.compile("|".join(f"(?P<{unit}>{pattern})" for unit, pattern in UNIT_WORDS.items()))
# What can precede a phrase in a subject: nothing, の (of), or the end of における (in).
_QUALIFIER_ENDS = ("", "の", "る")
_SUBJECT_SCORE = 0.9
"""The estimated share of useful links among those that `_move_to_amount` changes."""


def _drop_other_units(partition: Partition, link: Link) -> Link:
    """Keep a phrase that is only a unit word to its unit: 金額 (amounts) are no headcounts.

    Cells without a unit stay, as do all cells if none has the unit.
    """
    if not (match := _UNIT_WORD.fullmatch(link.text)):
        return link
    index = partition.index
    facts = (index.facts[cell] for cell in index.get_cell_indices(link.value_cells))
    units = {fact.cell_id: get_base_unit(fact.unit) for fact in facts if fact and fact.unit}
    if match.lastgroup not in units.values():
        return link
    other_ids = {cell_id for cell_id, unit in units.items() if unit != match.lastgroup}
    return replace(link, value_cells=tuple(c for c in link.value_cells if c not in other_ids))


def _is_subject(link: Link, mention: Mention) -> bool:
    """Return whether the phrase is the subject of the amount, with or without a qualifier."""
    qualifier, phrase, rest = mention.claim.subject.rpartition(normalize_wording(link.text))
    return bool(phrase) and not rest and qualifier[-1:] in _QUALIFIER_ENDS


def _move_to_amount(batch: PhraseBatch, phrase: int, link: Link) -> Link:
    """Give a found phrase the cells of its amount, if its own explain none of the sentence's.

    Under a segment's heading, 営業利益は50億円 (operating profit was 5 billion yen) means the
    segment's row, although the consolidated row has the same label. A footnote is about its own
    table, wherever its amounts are printed.
    """
    overlapping, others, following = batch.mentions[phrase]
    if overlapping or not (link.found and following and following.explanations):
        return link
    if batch.partition.shared.notes.get_enclosing_notes(link.start).footnote:
        return link
    explaining_ids = {cell_id for m in others for e in m.explanations for cell_id in e.cell_ids}
    if not (explaining_ids.isdisjoint(link.value_cells) and _is_subject(link, following)):
        return link
    cell_ids, _, quantity = following.explanations[0]
    tables = tuple({fact.table_id: _SUBJECT_SCORE for fact in quantity.facts}.items())
    link = replace(link, name_cells=batch.index.get_label_ids(cell_ids), value_cells=cell_ids)
    return replace(link, tables=tables, score=_SUBJECT_SCORE)


def apply_link_rules(batch: PhraseBatch, links: Sequence[Link]) -> Iterator[Link]:
    """Complete `links`. The Name cells of a found amount are the labels of its Value cells."""
    completer = batch.partition.shared.completer
    for phrase, link in enumerate(links):
        link = _move_to_amount(batch, phrase, _drop_other_units(batch.partition, link))
        link = completer.complete_link(link)
        if link.found and link.match and not link.name_cells:
            link = replace(link, name_cells=batch.index.get_label_ids(link.value_cells))
        yield link
