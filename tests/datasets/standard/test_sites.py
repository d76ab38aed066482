"""Property tests of the functions that split a cell into names and locations."""

import random

from ufo_spacy.datasets.standard.companies import parse_first_company
from ufo_spacy.datasets.standard.locations import split_bracketed_location, split_plain_location

SITES = ["本社", "北工場", "架空物流\nセンター", "本社(池田)工場", "南店他3店舗", "支店(14カ所)"]
PLACES = ["東京都港区", "横浜市西区他", "群馬県邑楽郡大泉町", "米国オハイオ州", "中国上海市"]
PIECES = [
    "(",
    ")",
    "\n",
    " ",
    "《",
    "》",
    "㈱",
    "注",
    "他",
    "社",
    "1",
    "工場",
    "東京都",
    "Inc.",
    "-",
]


def test_a_location_is_recovered_wherever_its_line_breaks():
    generator = random.Random(0)
    for _ in range(200):
        site, place = generator.choice(SITES), generator.choice(PLACES)
        index = generator.randrange(1, len(place))
        separator = generator.choice(["", " ", "\n"])
        text = f"{site}{separator}({place[:index]}\n{place[index:]})"
        name, location = split_bracketed_location(text, is_expected=True)
        assert (name.strip(), location) == (site, place)


def test_no_character_is_invented_from_malformed_text():
    generator = random.Random(0)
    for _ in range(500):
        text = "".join(generator.choices(PIECES, k=generator.randrange(12)))
        parts = [*split_bracketed_location(text, True), *split_plain_location(text, False)]
        result = "".join(filter(None, [*parts, parse_first_company(text)]))
        assert set(result) <= set(f"{text}\n (株)株式会社"), text
