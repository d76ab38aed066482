"""The row path and the column path of a value."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ufo_spacy.records import ROLES

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a total after rows and one sub-heading": (
        """
        区分|金額
        短期借入金|11
        その他有利子負債|
        預り保証金|12
        合計|23
        """,
        {"12": "その他有利子負債 > 預り保証金 = 金額", "23": "合計 = 金額"},
    ),
    "totals below their parts": (
        """
        区分@1x2|金額
        |灯器|110
        |保守|120
        売上高@1x2|230
        |灯器|13
        |保守|14
        営業利益@1x2|27
        """,
        {"13": "灯器 = 金額"},
    ),
    "a second total with no label": (
        """
        |当事業年度
        継続事業|
        >当年度分|11
        非継続事業|
        >当年度分|12
        >繰延税金|13
        |25
        |36
        """,
        {"25": "非継続事業 = 当事業年度", "36": " = 当事業年度"},
    ),
    "accounts side by side": (
        """
        種類@2x1|資産@1x2|負債@1x2
        計上科目|公正価値|計上科目|公正価値
        為替予約|流動資産|11|流動負債|12
        """,
        {"12": "為替予約 > 流動負債 = 負債 > 公正価値"},
    ),
    "a related party": (
        """
        種類|会社等の名称又は氏名|所在地|取引金額(千円)
        役員|甲商店|東京都|11
        """,
        {"11": "役員 > 甲商店 = 取引金額"},
    ),
    "labels in several columns": (
        """
        区分|資産の種類|金額(千円)
        有形固定資産@2x1|建物|11
        土地|12
        無形固定資産|特許権|13
        """,
        {"12": "有形固定資産 > 土地 = 金額", "13": "無形固定資産 > 特許権 = 金額"},
    ),
    "sub-headings": (
        """
        |当事業年度
        流動資産|
        >現金|11
        >その他|12
        >流動資産合計|23
        固定資産|
        >その他|14
        資産合計|37
        """,
        {
            "12": "流動資産 > その他 = 当事業年度",
            "14": "固定資産 > その他 = 当事業年度",
            "37": "資産合計 = 当事業年度",
        },
    ),
    "sub-headings with no indent": (
        """
        |当事業年度
        繰延税金資産|
        賞与引当金|11
        繰延税金資産合計|12
        その他|
        (買増請求による売渡)|13
        保有自己株式数|14
        """,
        {"11": "繰延税金資産 > 賞与引当金 = 当事業年度", "14": "保有自己株式数 = 当事業年度"},
    ),
    "totals that close a group, and the table": (
        """
        |金額
        金融資産|
        >預金|11
        小計|12
        金融負債|
        >借入金|13
        |14
        >合計|15
        """,
        {"12": "金融資産 > 小計 = 金額", "14": "金融負債 = 金額", "15": "合計 = 金額"},
    ),
    "indented rows are parts only if they add up or say so": (
        """
        |金額
        売上高|300
        >国内|100
        >海外|199
        営業利益|50
        >金融収益|7
        借入金|80
        うち短期|30
        """,
        {"100": "売上高 > 国内 = 金額", "7": "金融収益 = 金額", "30": "借入金 > うち短期 = 金額"},
    ),
    "a period heads all that follows": (
        """
        |帳簿価額|1年以内
        2030年3月31日||
        金融負債||
        >社債|11|12
        2031年3月31日||
        金融負債||
        >社債|13|14
        """,
        {"13": "2031年3月31日 > 金融負債 > 社債 = 帳簿価額"},
    ),
    "labels and values stacked in a cell": (
        """
        |当事業年度
        給料⏎賞与|11⏎12
        """,
        {"11": "給料 = 当事業年度", "12": "賞与 = 当事業年度"},
    ),
    "a second value named in a label": (
        """
        |当事業年度
        従業員数⏎(外、平均臨時雇用者数)|1,866⏎(25)
        """,
        {"1,866": "従業員数 = 当事業年度", "(25)": "従業員数 > 外、平均臨時雇用者数 = 当事業年度"},
    ),
    "a second value named in a note, and not by a location": (
        """
        事業所名|従業員数(人)|在庫(千円)
        本社⏎(東京都)|63[9]|70(4)

        (注) 従業員数の[ ]は、臨時従業員数を外書しております。
        """,
        {"[9]": "本社(東京都) = 従業員数 > 臨時従業員数", "(4)": "本社(東京都) = 在庫 > ()"},
    ),
    "a column of note references": (
        """
        |注記|当事業年度
        1株当たり情報|29|
        >基本的(円)|4,7|12.5
        """,
        {"12.5": "1株当たり情報 > 基本的 = 当事業年度"},
    ),
    "a group inside its first label": (
        """
        名称|資本金(百万円)
        (連結子会社)⏎架空商事㈱|11
        架空物流㈱|12
        """,
        {
            "11": "(連結子会社) > 架空商事(株) = 資本金",
            "12": "(連結子会社) > 架空物流(株) = 資本金",
        },
    ),
    "ditto marks": (
        """
        会社名|銘柄|残高(百万円)
        当社|第1回社債|11
        〃|第2回社債|12
        """,
        {"12": "当社 > 第2回社債 = 残高"},
    ),
    "a row that only IFRS has": (
        """
        日本基準表示科目|日本基準|IFRS|IFRS表示科目
        現金及び預金|11|12|現金及び現金同等物
        |－|13|使用権資産
        """,
        {"13": "使用権資産 = IFRS"},
    ),
    "a date is no heading": (
        "決議年月日|2030年6月1日\n>新株予約権の数(個)|11",
        {"11": "新株予約権の数 = "},
    ),
    "a bracketed value under its row, beside a label that spans rows": (
        "区分|種類|契約額\n店頭@3x1|売建|11\n|(2)\n買建|12",
        {"(2)": "店頭 > 売建 = 契約額 > ()"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])


def test_cell_keeps_printed_text(read):
    (table,) = read("|金額\n合　計|１１")._.ufo_tables
    assert [cell.text for cell in table.cells if cell.row == 1] == ["合　計", "１１"]
    assert table.facts[0].row_path == ("合計",)


WORDS = """売上高 合計 >うち国内 1,234 1,234 △5 － (25) 63[9] 1⏎2 百万円 ％ 円 千
    千米ドル 〃 ( ) △ ※1 (1)
    2011 2020.4 4月 1日 2031年3月31日 前事業年度末 第1四半期 以外の取引 (連結子会社)⏎甲社 区分
    ① ○ …… (予定) 負債の部 千EUR
    前年比 土地⏎(面積㎡) ： 取得原価 <table><tr><td>甲</td></tr></table>"""
cells = st.builds(
    str.__add__, st.sampled_from(["", *WORDS.split()]), st.sampled_from(["", "", "@2x1", "@1x2"])
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(st.lists(cells, min_size=1, max_size=4), min_size=1, max_size=6),
    st.lists(st.sampled_from(ROLES), min_size=1, max_size=5),
)
def test_random_table_keeps_its_amounts(page, extract_with_roles, rows, roles):
    html = page("\n".join("|".join(row) + "|" for row in rows))
    amounts = [
        f for f in extract_with_roles(html, roles) if f.text == "1,234" and f.kind == "number"
    ]
    # A ditto mark can repeat an amount.
    assert 0 <= len(amounts) - html.count("1,234") <= html.count("〃")


def test_nested_table_in_column_of_note_references(facts):
    actual = facts("|注記|金額\n売上高|<table><tr><td>甲</td></tr></table>|11")
    assert actual["11"].row_path == ("売上高",)


def test_company_name_beside_its_key_is_value(read):
    facts = read("会社名|架空灯台株式会社\n代表者|甲野太郎\n所在地|架空市")._.ufo_facts
    assert [(fact.row_path, fact.column_path) for fact in facts] == [
        ((key,), ()) for key in ("会社名", "代表者", "所在地")
    ]


def test_table_inside_label_starts_with_its_path(nlp):
    inner = "<table><tr><td>普通株式</td><td>1,300</td></tr></table>"
    doc = nlp(
        "<table><tr><td>区分</td><td>株式数(株)</td><td>議決権の数(個)</td></tr>"
        f"<tr><td rowspan=2>完全議決権株式</td><td>(自己保有株式){inner}</td><td>―</td></tr>"
        "<tr><td>(相互保有株式)</td><td>―</td></tr></table>"
    )
    (fact,) = doc._.ufo_tables[1].facts
    assert fact.row_path == ("完全議決権株式", "(自己保有株式)", "普通株式")
    assert (fact.column_path, fact.unit) == (("株式数",), "shares")
