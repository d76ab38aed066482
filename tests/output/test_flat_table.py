from ufo_spacy.output.flat_table import flatten_table


def test_continuation_table_inherits_column_names_and_parents(read):
    doc = read("""
        科目|前事業年度(千万円)|当事業年度(千万円)
        流動資産|||
        >現金及び預金|1,100|1,200

        >売掛金|2,100|2,200
        >その他|3,100|3,200""")
    (first,), (second,) = map(flatten_table, doc._.ufo_tables)
    assert second.column_names == first.column_names
    assert second.header_cell_ids == first.header_cell_ids
    assert second.context[-1] == "単位: 千万円"
    assert second.rows[-1].texts == ["流動資産 > その他", "3,100", "3,200"]


def test_recurring_header_starts_a_new_flat_table(read):
    (table,) = read("""
        区分|売上高(百万円)|営業利益(百万円)
        灯器事業|1,100|120
        区分|従業員数(人)|臨時従業員数(人)
        灯器事業|612|45""")._.ufo_tables
    first, second = flatten_table(table)
    assert first.column_names == ["区分", "売上高(百万円)", "営業利益(百万円)"]
    assert second.column_names == ["区分", "従業員数(人)", "臨時従業員数(人)"]
    assert [row.texts for row in second.rows] == [["灯器事業", "612", "45"]]


def test_nested_table_names_the_cell_that_holds_it(nlp):
    nested = "<table><tr><td>2020年4月<td>当社入社<tr><td>2025年6月<td>取締役(現任)</table>"
    doc = nlp(
        "<table><tr><td>氏名<td>略歴<td>所有株式数(千株)"
        f"<tr><td>灯台 太郎<td>{nested}<td>12</table>"
    )
    (flat,) = flatten_table(doc._.ufo_tables[1])
    assert flat.context == ["灯台 太郎", "略歴"]


def test_columns_that_only_indent_labels_are_merged(read):
    (table,) = read("""
        科目@1x2|当事業年度(百万円)
        流動資産@1x2||
        |現金及び預金|1,100
        資産合計@1x2|1,100""")._.ufo_tables
    (flat,) = flatten_table(table)
    assert flat.column_names == ["科目", "当事業年度(百万円)"]
    assert flat.rows[1].texts == ["流動資産 > 現金及び預金", "1,100"]
