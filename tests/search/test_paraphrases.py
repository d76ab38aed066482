import pytest

from ufo_spacy.search.paraphrases import replace_paraphrases


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("何人働いていますか", "従業員数"),
        ("社員は平均でいくらもらっている?", "平均年間給与"),
        ("how old are employees on average?", "average age"),
        ("一番多く株を持っているのは誰?", "筆頭株主"),
        ("架空商事は何%持っていますか", "保有割合"),
        ("架空商事の議決権を何%握っていますか", "議決権比率"),
        ("how many shares has the company issued?", "issued shares"),
        ("投資活動に使ったお金", "投資cf"),
        ("how much cash was generated from operations?", "operating cash flow"),
        ("広告にかけた費用", "広告費"),
        ("監査法人にいくら払っていますか", "監査報酬"),
    ],
)
def test_description_becomes_a_name(question, name):
    assert name in replace_paraphrases(question)


@pytest.mark.parametrize(
    "label", ["繰延税金資産", "事業の内容", "支払利息", "営業活動によるキャッシュ・フロー"]
)
def test_printed_label_is_unchanged(label):
    assert replace_paraphrases(label) == label
