import pytest

from ufo_spacy.search.question import parse_question
from ufo_spacy.search.retrieval import get_index
from ufo_spacy.search.romanization import NameIndex
from ufo_spacy.search.text import make_key


@pytest.fixture
def parse(sample_doc):
    """Parse a question on the sample, whose fiscal year is the 78th and ends in March 2026."""
    return lambda question: parse_question(question, get_index(sample_doc))


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        *[(name, "2026-03-31") for name in ["当期", "今年度", "this year", "第78期", "2026年"]],
        *[(name, "2025-03-31") for name in ["前期", "昨年", "前期末", "last fiscal year", "1年前"]],
        *[(name, "2024-03-31") for name in ["2024年3月期", "24/3期", "2024.3", "FY3/24", "一昨年"]],
        *[(name, "2024-03-31") for name in ["2023年度", "令和5年度", "23年度", "FY2023", "fy23"]],
        *[(name, "2024-03-31") for name in ["March 2024", "March 31, 2024", "２０２４年３月末"]],
        *[(name, "2025-09-30") for name in ["上期", "第2四半期", "Q2", "2026年3月期2Q"]],
        ("前期の第1四半期", "2024-06-30"),
        ("来期", "2027-03-31"),
    ],
)
def test_period_is_resolved_and_removed(parse, period, expected):
    query = parse(f"{period} 売上高")
    assert [str(period.end) for period in query.periods] == [expected]
    assert ["".join(term.words) for term in query.terms if not term.is_generic] == ["売上高"]


@pytest.mark.parametrize("question", ["当期純利益", "売上高の前期比", "前年同期比", "中間配当"])
def test_label_that_resembles_a_period_is_not_one(parse, question):
    assert parse(question).periods == ()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("連結売上高", "consolidated"),
        ("非連結の売上高", "non_consolidated"),
        ("Non-consolidated sales", "non_consolidated"),
        ("連結子会社の数", None),
        ("連結と単体の売上高", None),
    ],
)
def test_scope_is_parsed(parse, question, expected):
    assert parse(question).scope == expected


def test_template_separates_label_and_member(parse):
    query = parse(
        "架空灯台工業株式会社の2025年時点の個別決算のOrdinaryShareMemberにおける「株主数、所有者別状況」は？"
    )
    roles = {term.role for term in query.terms}
    assert (query.is_template, query.scope) == (True, "non_consolidated")
    assert roles == {"subject", "qualifier", "member"}
    assert query.phrases[1:] == ("株主数", "所有者別状況", "ordinaryshare")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("営業利益又は営業損失（△）", "営業利益"),
        ("たな卸資産", "棚卸資産"),
        ("その他の流動資産", "その他流動資産"),
        ("一株あたり", "１株当たり"),
        ("Liabilities", "liability"),
    ],
)
def test_spelling_variants_share_a_key(first, second):
    assert make_key(first) == make_key(second)


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("satoh", "佐藤"),
        ("sato", "佐藤"),
        ("kyoto", "京都"),
        ("seal", "シール"),
        ("motor", "モータ"),
    ],
)
def test_latin_word_finds_the_name_that_it_spells(word, name):
    index = NameIndex(["佐藤", "京都", "シール事業", "小型モータ"])
    assert index.find_spellings(word, is_member=True) == {name}


def test_short_everyday_word_is_not_a_loanword():
    index = NameIndex(["クレオ", "ガラス事業"])
    assert index.find_spellings("call") == set()
    assert index.find_spellings("glass") == {"ガラス"}
