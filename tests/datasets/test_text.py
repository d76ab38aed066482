import pytest

from ufo_spacy.datasets.text import normalize_name, normalize_person_name


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("㈱架空\n灯台 ※１", "株式会社架空灯台"),
        ("（株）架空灯台（注）２", "株式会社架空灯台"),
        ("＃☆ 架空灯台(有)", "架空灯台有限会社"),
        ("ＫＡＫＵ　Lamp\nInc.", "KAKU Lamp Inc."),
        ("Kaku Light\nhouse\nof Nord-\nEst", "Kaku Lighthouse of Nord-Est"),
        ("(株) KAKU\n(架空)", "株式会社KAKU(架空)"),
        ("―", None),
        ("(注)1", None),
    ],
)
def test_names_are_comparable(printed, expected):
    assert normalize_name(printed) == expected


def test_a_person_has_one_name():
    assert normalize_person_name("灘　花 子\n（旧姓：磯）") == "灘花子"
