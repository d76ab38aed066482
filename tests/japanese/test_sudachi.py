from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy.japanese.sudachi import create_sudachi_tokenizer, split_words

PIECES = "0 1 23 456 １２ , . ， 万 百万 二 十 〇 円 年 △ ㈱ ㌢ ( ) の 売上高 ソフトウェア ヌポ Inc"


def test_kana_in_brackets_is_a_word_of_its_own():
    assert split_words(["柱(マスト)"]) == {"柱(マスト)": ["柱", "(", "マスト", ")"]}


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=8).map("".join))
def test_words_are_those_of_a_full_analysis(text):
    expected = [word for m in create_sudachi_tokenizer().tokenize(text) if (word := m.surface())]
    assert split_words([text]) == {text: expected}
    assert "".join(expected) == text
