import random

import pytest
from spacy.tokens import DocBin

from ufo_spacy.errors import MissingComponentError
from ufo_spacy.search.retrieval import search_facts

QUARTERLY_COVER = (
    "<p>【提出日】2030年11月12日</p>"
    "<p>【四半期会計期間】第50期第2四半期(自 2030年7月1日 至 2030年9月30日)</p>"
    "<p>【会社名】架空灯台工業株式会社</p>"
)
QUARTERLY_SUMMARY = """
    1【主要な経営指標等の推移】

    回次|第49期第2四半期連結累計期間|第50期第2四半期連結累計期間|第49期
    会計期間|2029/4/1~2029/9/30|2030/4/1~2030/9/30|2029/4/1~2030/3/31
    売上高(百万円)|410|450|900
    経常利益(百万円)|41|45|90
"""
BOTH_SCOPES = """
    1【主要な経営指標等の推移】
    (1)連結経営指標等

    回次|第49期|第50期
    決算年月|2030年3月|2031年3月
    売上高(百万円)|900|950
    総資産額(百万円)|2,000|2,100

    (2)提出会社の経営指標等

    回次|第49期|第50期
    決算年月|2030年3月|2031年3月
    売上高(百万円)|600|650
    総資産額(百万円)|1,500|1,600
    配当性向(%)|30.1|32.5
"""


def get_first_text(doc, question):
    hits = search_facts(doc, question)
    return hits[0].fact.text if hits else None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("売上高", "48,732"),
        ("架空灯台工業の売上はいくらですか？", "48,732"),
        ("前期の売上高", "45,118"),
        ("2022年3月期の売上", "38,412"),
        ("第74期の営業CF", "1,342"),
        ("FY2021 EPS", "△24.90"),
        ("total equity four years ago", "24,630"),
        ("What was the operating profit last year?", "3,223"),
        ("前期の最終利益", "2,264"),
        ("保守事業の外部売上", "14,208"),
        ("前期の灯器事業のセグメント利益", "2,196"),
        ("計測機器事業の社員は何人？", "214"),
        ("前期のR&D費", "1,240百万円"),
        ("お忙しいところ恐縮ですが、売上高をお教えいただけますか", "48,732"),
        ("Could you kindly provide the overall revenue?", "48,732"),
        ("前の期の売上高", "45,118"),
        ("前期の最終的な利益", "2,264"),
        ("前期の灯器事業の利益", "2,196"),
        ("計測機器事業では何人働いていますか", "214"),
        ("本社はどこ？", "神奈川県架空市岬町一丁目２番３号"),
    ],
)
def test_answers_question_on_sample(sample_doc, question, expected):
    assert get_first_text(sample_doc, question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "2015年3月期の売上高",
        "来期の売上高",
        "売上高の予想",
        "単体の売上高",
        "営業利益率",
        "EBITDA",
        "平均年収",
        "宇宙事業の売上高",
        "別会社の売上高",
        "保守事業の経常利益",
        "営業利益の計算方法",
        "競合他社の売上高",
        "the most profitable segment",
        "今日の天気は？",
        "合計",
        "前期",
        "",
    ],
)
def test_returns_nothing_if_no_table_answers(sample_doc, question):
    assert search_facts(sample_doc, question) == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("総資産", "2,100"),
        ("単体の総資産", "1,600"),
        ("non-consolidated sales last year", "600"),
        ("配当性向", "32.5"),
        ("連結の配当性向", None),
    ],
)
def test_scope_defaults_to_consolidated(read, question, expected):
    assert get_first_text(read(BOTH_SCOPES), question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("売上高", "450"),
        ("当期の売上高", "450"),
        ("前年同期の売上高", "410"),
        ("前期の経常利益", "90"),
        ("第3四半期の売上高", None),
        ("2031年3月期の売上高", None),
    ],
)
def test_quarterly_report_defaults_to_reported_period(read, question, expected):
    assert get_first_text(read(QUARTERLY_SUMMARY, cover=QUARTERLY_COVER), question) == expected


@pytest.mark.parametrize(
    "header", ["前期|当期", "2029年度|2030年度", "第49期|第50期", "2030年3月期|2031年3月期"]
)
def test_page_without_cover_resolves_relative_periods(read, header):
    doc = read(f"科目|{header}\n売上高|1,200|1,350\n営業利益|△15|80", cover="")
    assert get_first_text(doc, "営業利益") == "80"
    assert get_first_text(doc, "前期の売上高") == "1,200"
    assert get_first_text(doc, "2020年度の売上高") is None


def test_forecast_answers_only_a_question_for_it(read):
    doc = read("科目|2031年3月期|2032年3月期(予想)\n売上高(百万円)|950|990")
    assert [hit.fact.text for hit in search_facts(doc, "売上高")] == ["950"]
    assert get_first_text(doc, "来期の売上高") == "990"
    assert get_first_text(doc, "売上高の見通し") == "990"


def test_growth_rate_is_neither_the_amount_nor_a_margin(read):
    doc = read("""
        (%表示は対前期増減率)

        |売上高@1x2|営業利益@1x2
        |百万円|%|百万円|%
        2031年3月期|950|5.6|80|14.3
        2030年3月期|900|2.0|70|1.5
    """)
    assert get_first_text(doc, "営業利益") == "80"
    assert get_first_text(doc, "営業利益の前期比") == "14.3"
    assert get_first_text(doc, "営業利益率") is None


def test_filer_is_found_by_its_name_in_the_section_on_employees(read):
    doc = read("""
        5【従業員の状況】

        名称|管理職に占める女性労働者の割合(%)
        架空部品(株)|4.2
        架空灯台工業(株)|8.5
    """)
    question = "2031年時点における「管理職に占める女性労働者の割合、提出会社の指標」は？"
    assert get_first_text(doc, question) == "8.5"


def test_template_without_scope_defaults_to_consolidated(read):
    question = "架空灯台工業株式会社の2030年における「売上高、経営指標等」は？"
    assert get_first_text(read(BOTH_SCOPES), question) == "900"


def test_trend_returns_every_period(read):
    hits = search_facts(read(BOTH_SCOPES), "連結売上高の推移")
    assert {hit.fact.text for hit in hits} == {"900", "950"}


def test_manual_example_prints_the_segment_sales(examples, root, monkeypatch, capsys):
    monkeypatch.chdir(root)
    (code,) = examples("docs/search.md")
    exec(code, {})
    assert " 14208000000 2026-03-31 " in capsys.readouterr().out.splitlines()[0]


def test_hits_are_sorted_facts_of_the_doc(sample_doc):
    hits = search_facts(sample_doc, "売上高", limit=2)
    assert len(hits) == 2
    assert 1 >= hits[0].score >= hits[1].score > 0
    assert all(hit.fact in sample_doc._.ufo_facts for hit in hits)


def test_stored_doc_gives_the_same_hits(nlp, sample_doc):
    data = DocBin(store_user_data=True, docs=[sample_doc]).to_bytes()
    (restored,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert search_facts(restored, "前期のROE") == search_facts(sample_doc, "前期のROE") != []


@pytest.mark.parametrize("text", ["", "<p>売上高は増加しました。</p>"])
def test_doc_without_tables_has_no_hits(nlp, text):
    assert search_facts(nlp(text), "売上高") == []


def test_invalid_arguments_raise(nlp, sample_doc):
    with pytest.raises(ValueError, match="limit must be at least 1, got 0"):
        search_facts(sample_doc, "売上高", limit=0)
    with pytest.raises(ValueError, match="at most 500 characters, got 501"):
        search_facts(sample_doc, "あ" * 501)
    with pytest.raises(MissingComponentError, match="ufo_fact_builder"):
        search_facts(nlp.make_doc("<p>売上高</p>"), "売上高")


def test_random_questions_never_raise(sample_doc):
    pieces = [
        *"の「」、?\0\n\ud800😀(/-s",
        *["売上高", "前期", "0000年", "2199年13月期", "第999期", "99年前", "2024年2月30日", "Q4"],
        *["FY", "00", "/99期", "may 99, 9999", "上期", "単体", "連結", "における「", "」は?"],
    ]
    generator = random.Random(0)
    for _ in range(300):
        question = "".join(generator.choices(pieces, k=generator.randint(1, 8)))
        assert len(search_facts(sample_doc, question)) <= 5
