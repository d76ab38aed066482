import random

import numpy as np
import pytest

from ufo_spacy.linking.index.ngrams import MAX_POSITIONS, Overlap
from ufo_spacy.linking.index.notes import NoteIndex
from ufo_spacy.pipeline.phrases import get_partitions
from ufo_spacy.records import Note

STATEMENT = """<table><tr><td></td><td>注記</td><td>前連結会計年度(2030年3月31日)</td>
<td>当連結会計年度(2031年3月31日)</td></tr>
<tr><td>その他の流動資産</td><td>2</td><td>10</td><td>20</td></tr>
<tr><td>(3)社債</td><td></td><td>※1 30</td><td>※1 40</td></tr></table>"""


def get_partition(doc):
    return get_partitions(doc).get_partition(0)


def test_innermost_notes_enclose_an_offset():
    spans = {"注記2": (10, 50), "※1": (20, 40), "(注)1": (25, 30)}
    index = NoteIndex([Note(marker, marker, (), "", *span) for marker, span in spans.items()])
    markers = [
        tuple(note and note.marker for note in index.get_enclosing_notes(offset))
        for offset in (0, 10, 25, 30, 50)
    ]
    assert markers == [
        (None, None),
        (None, "注記2"),
        ("(注)1", "注記2"),
        ("※1", "注記2"),
        (None, None),
    ]


def test_cells_are_found_by_their_numbered_label(nlp):
    partition = get_partition(nlp(STATEMENT))
    (cell,) = partition.numbered_labels.find_cells("(3)社債の時価")
    assert partition.index.cells[cell].text == "(3)社債"


@pytest.mark.parametrize(
    ("text", "ages"),
    [
        ("当連結会計年度末の資産", [0]),
        ("前事業年度の費用", [1]),
        ("2029年3月期の売上高", [2]),
        ("2029年度の売上高", [1]),
        ("当期は前期に比べ", [0]),
        ("前期は赤字でしたが、当期の", [0]),
        ("当期純利益", []),
        ("前期と同額の", []),
        ("2030年6月の決議", [0]),
        ("第７期及び第９期の", [0, 2]),
        ("第8期以降", [0, 1]),
        ("第4期以前", [5, 6, 7]),
        ("2040年度の目標", []),
    ],
)
def test_last_named_years_count_unless_they_are_a_comparison_base(nlp, text, ages):
    terms = "<table><tr><td>回次<td>第8期<td>第9期<tr><td>売上高<td>1<td>2</table>"
    (years,) = get_partition(nlp(STATEMENT + terms)).years.find_years([text])
    assert years == sum(2**age for age in ages)


def test_shared_positions_match_a_direct_search(nlp):
    rng = random.Random(0)
    words = ["".join(rng.choices("甲乙丙丁戊", k=rng.randint(2, 80))) for _ in range(30)]
    partition = get_partition(
        nlp("<table>" + "".join(f"<tr><td>{w}</td><td>1</td></tr>" for w in words) + "</table>")
    )
    keys, overlap = partition.index.keys.texts, Overlap(partition.bigrams, words)
    for phrase, text in enumerate(words):
        key = rng.randrange(len(keys))
        shared = [
            i for i in range(min(len(text) - 1, MAX_POSITIONS)) if text[i : i + 2] in keys[key]
        ]
        assert overlap.find_shared_positions(np.array([phrase]), np.array([key]))[0] == sum(
            2**i for i in shared
        )


@pytest.mark.parametrize("max_entry_count", [1, 7, 1000])
def test_overlap_does_not_depend_on_the_chunk_size(nlp, monkeypatch, max_entry_count):
    monkeypatch.setattr("ufo_spacy.linking.index.ngrams._MAX_ENTRY_COUNT", max_entry_count)
    partition = get_partition(nlp(STATEMENT))
    overlap = Overlap(partition.bigrams, ["その他の流動資産の増加", "", "売上高", "社債"])
    keys = [partition.index.keys.indices[text] for text in ["その他の流動資産", *["社債"] * 3]]
    coverage = overlap.compute_key_coverage(np.arange(4), np.array(keys))
    assert coverage.tolist() == pytest.approx([1, 0, 0, 1])
