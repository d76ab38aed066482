import pytest

from ufo_spacy.records import Cell, Table
from ufo_spacy.tables.roles.patterns import correct_pattern, correct_tables, learn_patterns

ROLE_BY_LETTER = {"h": "header", "a": "attribute", "d": "data"}


def make_table(*rows, score=None):
    cells = [
        Cell(f"{r}-{c}", "t", r, c, 1, 1, "x", 0, 1, role=ROLE_BY_LETTER[letter], score=score)
        for r, row in enumerate(rows)
        for c, letter in enumerate(row)
    ]
    return Table("t", (), None, len(rows), len(rows[0]), tuple(cells), 0, 1)


def test_patterns_are_sorted_by_frequency():
    assert learn_patterns([make_table("haa", "hdd", "hdd")]) == ["hdd", "haa"]


def test_a_correction_keeps_the_rows_length():
    assert correct_pattern("hdad", ["hddd", "haaa"]) == "hddd"
    assert len(correct_pattern("hdadd", ["hdd"])) == 5


@pytest.mark.parametrize(("score", "expected"), [(0.4, "data"), (0.9, "attribute")])
def test_only_a_low_confidence_role_is_corrected(score, expected):
    (corrected,) = correct_tables([make_table("hdad", score=score)], ["hddd"], max_confidence=0.5)
    assert corrected.cells[2].role == expected
