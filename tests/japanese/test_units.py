import pytest

from ufo_spacy.japanese.units import Unit, parse_unit


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("千US$", Unit("USD", 3)),
        ("US$千", Unit("USD", 3)),
        ("10億円", Unit("JPY", 9)),
        ("百万ﾕｰﾛ", Unit("EUR", 6)),
        ("銭", Unit("JPY", -2)),
        ("円/kl", Unit("円/kl", 0)),
        ("売上高", None),
        ("", None),
    ],
)
def test_parse_unit(text, unit):
    assert parse_unit(text) == unit
