import random
import unicodedata

from ufo_spacy.japanese.normalization import normalize_for_matching, to_half_width

# Full-width and half-width forms, combining marks, and characters that only one function converts.
CHARACTERS = "Ａａ１＜＝～（ \u3000\xa0\n売上かカｶﾞ\u3099\u0301\u0338㈱①〜∗￥"


def make_texts():
    rng = random.Random(0)
    return ["".join(rng.choices(CHARACTERS, k=rng.randrange(8))) for _ in range(2000)]


def test_matching_form_is_nfkc_without_white_space():
    for text in make_texts():
        assert normalize_for_matching(text) == "".join(unicodedata.normalize("NFKC", text).split())


def test_half_width_keeps_offsets():
    assert to_half_width("Ａ１％\u3000㈱") == "A1% ㈱"
    assert all(len(to_half_width(text)) == len(text) for text in make_texts())
