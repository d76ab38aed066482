from datetime import date
from decimal import Decimal

import pytest

POLICY = "3【配当政策】\n"
INTERIM, FINAL = date(2030, 11, 1), date(2031, 6, 25)


def test_share_classes_of_one_resolution(extract):
    sketch = """3【配当政策】

        決議年月日|株式の種類|配当金の総額(円)|1株当たり配当額(円)
        2031年6月25日⏎定時株主総会|普通株式|500|5
        |A種優先株式|40|2"""
    assert extract("dividends", sketch) == [
        (date(2031, 6, 25), "普通株式", 500, 5),
        (date(2031, 6, 25), "A種優先株式", 40, 2),
    ]


def test_resolutions_in_columns(extract):
    sketch = f"""{POLICY}
        |中間配当|期末配当
        決議年月日|2030年11月1日|2031年6月25日
        配当金の総額(百万円)|500|600
        1株当たり配当額(円)|5|6"""
    assert extract("dividends", sketch, "resolution_date", "amount_per_share") == [
        (INTERIM, 5),
        (FINAL, 6),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "2030年11月1日開催の取締役会決議により、1株当たり5円50銭(配当金総額は4億円)としました。",
            [(INTERIM, None, 400_000_000, Decimal("5.5"))],
        ),
        (
            "取締役会決議日 2030年11月1日 総額 500円\n株主総会決議日 2031年6月25日 1株につき6円",
            [(INTERIM, None, 500, None), (FINAL, None, None, 6)],
        ),
        (
            "\n取締役会決議日|2030年11月1日\n\n配当金の総額|500|円\n\n1株当たり配当額|5|円",
            [(INTERIM, None, 500, 5)],
        ),
        ("2031年6月25日の取締役会で、次期の配当を1株当たり7円と予想しました。", []),
        ("2031年3月31日を基準日として、1株当たり7円を配当します。", []),
    ],
)
def test_dividends_are_read_from_sentences(extract, text, expected):
    assert extract("dividends", POLICY + text) == expected
