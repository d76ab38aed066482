import pytest

from ufo_spacy.japanese.period_names import find_period_names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("当連結会計年度", ("relative", 0, None, None)),
        ("前々期", ("relative", -2, None, None)),
        ("前年同期", ("relative", -1, None, None)),
        ("前第２四半期連結累計期間", ("relative", -1, None, (1, 2))),
        ("当第3四半期会計期間", ("relative", 0, None, (3, 3))),
        ("当中間連結会計期間", ("relative", 0, None, (1, 2))),
        ("第84期", ("term", 84, None, None)),
        ("第８４期中", ("term", 84, None, (1, 2))),
        ("令和4年度", ("start_year", 2022, None, None)),
        ("令和元年度下期", ("start_year", 2019, None, (3, 4))),
        ("FY2022", ("start_year", 2022, None, None)),
        ("平成30年3月期", ("end_month", 2018, 3, None)),
        ("2024年3月期第2四半期(累計)", ("end_month", 2024, 3, (1, 2))),
        ("2024年12月期(3Q)", ("end_month", 2024, 12, (1, 3))),
    ],
)
def test_period_name_is_parsed_whole(text, expected):
    assert find_period_names(f"の{text}、") == ((1, len(text) + 1, *expected),)


@pytest.mark.parametrize(
    "text", ["当期純利益", "当期首残高", "第2期間", "2024年3月", "2024年13月期"]
)
def test_other_text_has_no_period_name(text):
    assert find_period_names(text) == ()
