"""The stored structure of a table."""

import pytest
from msgspec.structs import replace

from ufo_spacy.tables.structure.parser import get_structure

BALANCE_SHEET = """
    |(単位:百万円)
    科目|当事業年度
    流動資産|
    >現金|11
    >流動資産合計|11

    固定資産|
    >土地|12
    """


def test_rows_have_kinds_parents_and_totals(read):
    structure = get_structure(read(BALANCE_SHEET)._.ufo_tables[0])
    assert [(row.kind, row.parents, row.is_total) for row in structure.rows] == [
        ("remark", (), False),
        ("header", (), False),
        ("heading", (), False),
        ("body", ("流動資産",), False),
        ("body", ("流動資産",), True),
    ]
    assert structure.rows[3].label_cells == ("t0-r3c0",)
    assert structure.rows[3].parent_cells == ("t0-r2c0",)


def test_continuation_inherits_header(read):
    structure = get_structure(read(BALANCE_SHEET)._.ufo_tables[1])
    assert (structure.previous_table, structure.is_continuation) == ("t0", True)
    header = structure.headers[structure.rows[-1].header_index]
    assert [(cell.cell_id, cell.text) for cell in header.get_labels(1)] == [
        ("t0-r1c1", "当事業年度")
    ]
    assert "(単位:百万円)" in header.remarks


def test_structure_is_computed_for_table_without_one(read):
    table = read(BALANCE_SHEET)._.ufo_tables[0]
    assert get_structure(replace(table, structure=None)) == get_structure(table)


def test_table_without_header_inherits_periods_within_section(facts):
    first, second = "|前事業年度|当事業年度\n給料|11|12", "販売費|58％|59％\n管理費|42％|41％"
    assert facts(f"{first}\n\nおおよその割合\n\n{second}")["58％"].column_path == ("前事業年度",)
    assert facts(f"{first}\n\n(2)割合\n\n{second}")["58％"].column_path == ()


def test_percent_sign_with_suffix_is_unit(facts):
    actual = facts("|前事業年度@1x2\n割引率|0.1|％ 他")
    assert [(text, fact.unit) for text, fact in actual.items()] == [("0.1", "ratio")]


def test_numbered_first_row_is_not_header(facts):
    actual = facts("(1)|報告書|第55期|6月に提出\n(2)|確認書|第56期|8月に提出")
    assert [actual[text].column_path for text in ("6月に提出", "8月に提出")] == [(), ()]


def test_row_of_issues_extends_header_that_repeats_company(facts):
    actual = facts("会社名|架空(株)|架空(株)\n回次|第1回報酬|第2回報酬\n付与(株)|11|12")
    assert actual["12"].column_path == ("架空(株)", "第2回報酬")


def test_bracket_in_own_cell_is_not_label_or_value(facts):
    actual = facts("(2)|確認書|（|第55期|）|6月に提出")
    texts = {text for fact in actual.values() for text in (fact.text, *fact.row_path)}
    assert "6月に提出" in texts and texts.isdisjoint("()（）")


def test_two_column_list_has_header(facts):
    actual = facts(
        "氏名|社外取締役の選任理由\n甲野一郎|経験が豊富です。\n乙野次郎|法務に詳しいです。"
    )
    assert [fact.column_path for fact in actual.values()] == [("社外取締役の選任理由",)] * 2


def test_note_marker_beside_value_is_not_fact(facts):
    assert set(facts("名称|取得率(%)@1x2\n甲社|72.0|(注)2\n乙社|10.0|(注)3")) == {"72.0", "10.0"}


def test_row_of_note_references_in_table_of_text_is_not_heading(facts):
    actual = facts("|第1回|第2回\n権利確定条件|(注)4|(注)5\n対象勤務期間|一年間|二年間")
    assert actual["(注)4"].row_path == ("権利確定条件",)
    assert actual["一年間"].row_path == ("対象勤務期間",)


def render_inner_table(*rows):
    cells = ("".join(f"<td>{text}</td>" for text in row.split()) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def test_title_in_enclosing_cell_joins_row_path(facts):
    inner = render_inner_table("普通株式 900")
    actual = facts(f"区分|株式数(株)\n無議決権株式|10\n完全議決権株式|(自己保有株式){inner}")
    assert actual["900"].row_path == ("完全議決権株式", "(自己保有株式)", "普通株式")


def test_nested_table_has_grant_date_of_enclosing_table(facts):
    inner = render_inner_table("当社取締役 4", "当社従業員 7")
    actual = facts(f"(ストック・オプション等関係)\n\n付与対象者(名)|{inner}\n付与日|2029年8月1日")
    assert str(actual["7"].period_end) == "2029-08-01"


@pytest.mark.parametrize("indent", ["", ">"])
def test_total_of_current_assets_leaves_section_open(facts, indent):
    actual = facts(
        f"|金額\n(資産の部)|\n{indent}流動資産|\n>>現金|11\n流動資産合計|12\n{indent}長期債権|13"
    )
    assert actual["13"].row_path == ("(資産の部)", "長期債権")


def test_part_aligned_with_bracketed_remark_is_not_per_share(nlp):
    rows = [
        (4, "分配金の額", "900円"),
        (18, "(投資口1口当たり)", "(9円)"),
        (23, "うち利益分配金", "800円"),
    ]
    html = "".join(
        f'<tr><td style="padding-left:{indent}pt">{label}</td><td>{value}</td></tr>'
        for indent, label, value in rows
    )
    fact = nlp(f"<table>{html}</table>")._.ufo_facts[-1]
    assert (fact.row_path, fact.unit) == (("分配金の額", "うち利益分配金"), "JPY")
