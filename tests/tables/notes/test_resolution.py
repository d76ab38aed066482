"""Each marker in a cell reaches its own note."""

import random

import pytest

from ufo_spacy.pipeline import store
from ufo_spacy.tables.notes.lines import parse_opening
from ufo_spacy.tables.notes.resolution import find_notes

STATEMENTS = """
第5【経理の状況】
1【連結財務諸表等】
(1)【連結財務諸表】
①【連結貸借対照表】

科目|前期|当期
建物|※1 10|※1,※2 20

②【連結キャッシュ・フロー計算書】

科目|前期|当期
期末残高|※1 30|※1 40

【注記事項】
"""
IFRS_STATEMENT = """
第5【経理の状況】
1【連結財務諸表等】
(1)【連結財務諸表】
①【連結財政状態計算書】

科目|注記|前期|当期
現金|1,3|2|3
棚卸資産|2(1)|1|1

【連結財務諸表注記】
1．現金
現金の注記です。
2．棚卸資産
(1) 内訳
棚卸資産の注記です。
3．金融商品
4．後発事象
"""


@pytest.fixture(scope="module")
def find_cited_notes(read):
    """Return the marker, text and cell texts of each note that a cell of a sketch cites."""

    def find(sketch):
        doc = read(sketch)
        report = store.get_report(doc)
        texts = {cell.cell_id: cell.text for table in report.tables for cell in table.cells}
        notes = find_notes(report, doc.text)
        assert all(note.text == doc.text[note.start : note.end] for note in notes)
        return [(n.marker, n.text, [*map(texts.get, n.cell_ids)]) for n in notes if n.cell_ids]

    return find


@pytest.mark.parametrize(
    "titles",
    [
        ("※1 担保資産", "※2 圧縮記帳"),
        ("※１．担保は次のとおりです。", "※２．圧縮記帳をしています。"),
        ("1 ※1 担保資産", "2 ※2 圧縮記帳"),
        ("1. 担保資産（※1）", "2. 圧縮記帳（※2）"),
        ("1 担保資産", "2 圧縮記帳"),
    ],
    ids=["headings", "sentences", "numbered twice", "trailing marker", "number only"],
)
def test_statement_marker_reaches_only_its_statements_note(find_cited_notes, titles):
    sketch = f"""{STATEMENTS}(連結貸借対照表関係)
        {titles[0]}
        建物を供しています。
        {titles[1]}
        (連結キャッシュ・フロー計算書関係)
        ※1 現金との関係
        (リース取引関係)"""
    assert find_cited_notes(sketch) == [
        ("※1", f"{titles[0]}\n建物を供しています。", ["※1 10", "※1,※2 20"]),
        ("※2", titles[1], ["※1,※2 20"]),
        ("※1", "※1 現金との関係", ["※1 30", "※1 40"]),
    ]


def test_marker_without_note_does_not_reach_another_statements(find_cited_notes):
    sketch = f"""{STATEMENTS}(連結キャッシュ・フロー計算書関係)
        ※1 現金との関係
        2【財務諸表等】
        (1)【財務諸表】
        【注記事項】
        (貸借対照表関係)
        ※1 単体の担保資産"""
    assert find_cited_notes(sketch) == [("※1", "※1 現金との関係", ["※1 30", "※1 40"])]


def test_notes_column_reaches_numbered_notes(find_cited_notes):
    assert find_cited_notes(IFRS_STATEMENT) == [
        ("注記1", "1．現金\n現金の注記です。", ["1,3"]),
        ("注記2", "2．棚卸資産\n(1) 内訳\n棚卸資産の注記です。", ["2(1)"]),
        ("注記3", "3．金融商品", ["1,3"]),
    ]


def test_footnotes_belong_to_the_table_above(find_cited_notes):
    sketch = """
        氏名|任期
        架空 一郎|(注)2

        (注) 1 社外取締役です。
        2 任期は1年です。
        なお、再任できます。
        当社は執行役員制度を導入しています。

        氏名|任期
        架空 花子|（注）⏎２

        (注) 1 常勤です。
        2 任期は4年です。"""
    assert find_cited_notes(sketch) == [
        ("(注)2", "2 任期は1年です。\nなお、再任できます。", ["(注)2"]),
        ("(注)2", "2 任期は4年です。", ["（注）\n２"]),
    ]


def test_footnotes_can_be_table_rows(find_cited_notes):
    sketch = """
        名称|資本金
        架空商事(注)2|100

        (注)|1|概算です。
        |2|特定子会社です。"""
    assert find_cited_notes(sketch) == [("(注)2", "2\n特定子会社です。", ["架空商事(注)2"])]


def test_footnote_can_explain_another_sign(find_cited_notes):
    sketch = """
        名称|資本金
        架空商事 ※1|100

        (注) 1 概算です。
        2 ※1は特定子会社です。"""
    assert find_cited_notes(sketch) == [("※1", "2 ※1は特定子会社です。", ["架空商事 ※1"])]


def test_marker_does_not_reach_another_items_note(find_cited_notes):
    sketch = """
        第1【企業の概況】
        4【関係会社の状況】

        名称|資本金
        架空商事(注)1|100

        第2【事業の状況】
        1【経営方針】
        (注)1 概算です。"""
    assert find_cited_notes(sketch) == []


SUBNOTES = ["（注１）１ 概算です。", "２ 休業中です。", "３ 清算中です。"]


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("（注１）１", [("(注1)1", SUBNOTES[0])]),
        ("（注１）２，３", [("(注1)2", SUBNOTES[1]), ("(注1)3", SUBNOTES[2])]),
        ("（注２）２", [("(注2)2", "２ 合併しました。")]),
        ("（注１）", [("(注)1", "\n".join(SUBNOTES))]),
        ("（注２）３", [("(注)2", "（注２）１ 改称しました。\n２ 合併しました。")]),
        ("（注３）２", [("(注)3", "（注３）2社を除きます。")]),
    ],
    ids=["first", "several", "second list", "whole note", "missing subnote", "no subnotes"],
)
def test_two_level_marker_reaches_its_subnote(find_cited_notes, marker, expected):
    sketch = f"""名称|資本金
        架空商事{marker}|100

        {"\n".join(SUBNOTES)}
        （注２）１ 改称しました。
        ２ 合併しました。
        （注３）2社を除きます。"""
    assert [note[:2] for note in find_cited_notes(sketch)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("※２．1年内返済予定の借入金", ("※", (2,))),
        ("（注３）概算です。", ("(注)", (3,))),
        ("(＊1,2) 概算です。", ("*", (1, 2))),
        ("(注) 1株当たりの額です。", ("(注)", ())),
        ("3．概算です。", ("", (3,))),
        ("（注１）５．概算です。", ("(注1)", (5,))),
        ("(注1) 1.5%の利率です。", ("(注)", (1,))),
        ("(注)5の条項に準じます。", None),
        ("2024年に設立しました。", None),
        ("注文を受けました。", None),
    ],
)
def test_parse_opening(text, expected):
    opening = parse_opening(text)
    assert (opening and opening[:2]) == expected


def test_random_lines_give_notes_inside_the_text(find_cited_notes):
    rng = random.Random(0)
    parts = [
        "※",
        "(注)",
        "1",
        "2",
        " ",
        "．",
        "概算です。",
        "次のとおり",
        "(貸借対照表関係)",
        "|",
        "\n",
    ]
    for _ in range(30):
        sketch = STATEMENTS + "".join(rng.choices([*parts, "\n\n"], k=60))
        assert all(text for _, text, _ in find_cited_notes(sketch))


def test_list_item_inside_a_footnote_is_not_a_footnote(find_cited_notes):
    sketch = """
        |調整額(注)1|計上額(注)3
        利益|11|12

        (注)1 調整額は次のとおりです。
        (1) 利益の消去です。
        (2) 資産の消去です。
        (3) 償却費の消去です。
        2 その他は不動産です。
        3 営業利益と調整しています。"""
    first, third = find_cited_notes(sketch)
    assert first[1].endswith("(3) 償却費の消去です。")
    assert third[:2] == ("(注)3", "3 営業利益と調整しています。")
