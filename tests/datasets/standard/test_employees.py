from decimal import Decimal

import pytest

from ufo_spacy import DatasetWarning, extract_dataset

EMPLOYEES = "5【従業員の状況】\n"


def test_segments_in_columns_with_temporary_staff_below(extract):
    sketch = f"""{EMPLOYEES}(1) 連結会社における従業員数

        セグメントの名称|銀行業|その他|合計
        従業員数(人)|300|20|320
        [外、平均臨時従業員数]|[40]|[2]|[42]"""
    fields = ("scope", "segment", "employee_count", "temporary_count")
    assert extract("employees", sketch, *fields) == [
        ("consolidated", "銀行業", 300, 40),
        ("consolidated", "その他", 20, 2),
    ]


def test_years_and_months_in_separate_cells(extract):
    sketch = f"{EMPLOYEES}(2) 提出会社の状況\n\n従業員数(人)|平均年齢@1x2\n320|42歳|6ヵ月"
    assert extract("employees", sketch, "average_age") == [Decimal("42.5")]


@pytest.mark.parametrize(
    "table",
    [
        "連結従業員数は次のとおりです。\n\n灯器|電源|合計\n300|20|320",
        "(単位：人)\n\nセグメント|2030年3月31日|2031年3月31日\n灯器|290|300\n電源|25|20",
    ],
)
def test_a_headcount_without_a_label_of_its_own(extract, table):
    sketch = f"{EMPLOYEES}(1) 連結会社の状況\n{table}"
    expected = [("灯器", 300), ("電源", 20)]
    assert extract("employees", sketch, "segment", "employee_count") == expected


def test_a_total_with_averages_is_the_whole_scope(extract):
    sketch = f"""{EMPLOYEES}(2) 提出会社の状況

        区分|従業員数(人)|平均年齢(歳)|平均勤続年数(年)|平均年間給与(円)
        社員|100|40.1|15.0|6,000,000
        嘱託|20|60.1|5.0|3,000,000
        合計又は平均|120|43.4|13.3|5,500,000"""
    assert extract("employees", sketch, "segment", "employee_count") == [
        ("社員", 100),
        ("嘱託", 20),
        (None, 120),
    ]


def test_part_time_staff_in_a_column_of_their_own(extract):
    sketch = f"""{EMPLOYEES}(1) 連結会社の状況

        セグメントの名称@2|従業員数(人)@1x2
        正社員|パートタイマー等
        灯器|100|10
        電源|200|20
        合計|300|30"""
    assert extract("employees", sketch, "employee_count", "temporary_count") == [
        (100, 10),
        (200, 20),
    ]


def test_scopes_named_as_the_group_and_the_company(extract):
    sketch = f"""{EMPLOYEES}(1) 当社グループの状況

        セグメントの名称|従業員数(名)|臨時従業員数(名)
        灯器|100|10
        電源|200|20
        報告セグメント計|300|30
        その他|5|－
        合計|305|30

        (2) 当社の状況

        従業員数(名)|平均年齢|平均勤続年数|平均年間給与(税込)
        120|41歳 5ヶ月|15年 0ヶ月|6,500,000円"""
    assert extract("employees", sketch, "scope") == ["consolidated"] * 3 + ["non_consolidated"]


def test_only_this_year_is_read_from_a_transposed_table(extract):
    sketch = f"""{EMPLOYEES}(2) 提出会社の状況

        |前事業年度|当事業年度|増減
        従業員数(名)|100|120|20
        平均年齢(歳)|40|41|1"""
    fields = ("segment", "employee_count", "average_age")
    assert extract("employees", sketch, *fields) == [(None, 120, 41)]


def test_a_second_breakdown_by_region_is_left_out(extract):
    sketch = f"""{EMPLOYEES}(1) 連結会社の状況

        セグメントの名称|従業員数(人)
        灯器事業|100
        電源事業|200
        全社(共通)|10
        合計|310

        地域別の従業員数は次のとおりです。

        地域|従業員数(人)
        日本|300
        海外|10
        合計|310"""
    assert extract("employees", sketch, "employee_count") == [100, 200, 10]


def test_a_subsidiarys_own_table_is_left_out(extract):
    sketch = f"""{EMPLOYEES}① 連結会社の状況

        セグメントの名称|従業員数(人)@1x2
        灯器事業|100|(10)
        電源事業|200|(20)
        合計|300|(30)

        ② 提出会社の状況

        従業員数(人)@1x2|平均年齢(歳)|平均勤続年数(年)|平均年間給与(円)
        120|(－)|40.1|15.0|6,000,000

        セグメントの名称|従業員数(人)
        全社(共通)|120
        合計|120

        ③ 主要な連結子会社の状況
        架空電源株式会社

        従業員数(人)|平均年齢(歳)|平均勤続年数(年)|平均年間給与(円)
        80|41.0|16.0|5,000,000"""
    assert extract("employees", sketch, "employee_count") == [100, 200, 120, 120]


def test_a_segment_that_sums_the_rows_above_is_marked(extract):
    sketch = f"""{EMPLOYEES}(1) 連結会社の状況

        セグメントの名称|従業員数(人)
        灯器|100
        電源|200
        機器事業|300
        提出会社の共通業務|10
        合計|310"""
    assert extract("employees", sketch, "is_subtotal") == [False, False, True, False]
    assert set(extract("employees", sketch, "scope")) == {"consolidated"}


def test_the_only_row_of_averages_is_the_whole_scope(extract):
    sketch = f"{EMPLOYEES}(2) 提出会社の状況\n\n|従業員数(人)|平均年齢(歳)\n常勤社員|120|40.1"
    assert extract("employees", sketch, "segment") == [None]


@pytest.mark.parametrize("term", ["従業員数", "就業人員数", "就業者数"])
def test_segments_in_two_tables_under_a_caption_that_names_the_headcount(extract, term):
    sketch = f"""{EMPLOYEES}(2) 提出会社の状況

        従業員数(名)|平均年齢(歳)
        400|42.7

        なお、セグメント別の{term}は以下のとおりです。
        (単位：名)

        灯器|電源
        200|100

        保守|合計
        50|350"""
    assert extract("employees", sketch, "segment", "employee_count") == [
        (None, 400),
        ("灯器", 200),
        ("電源", 100),
        ("保守", 50),
    ]


GROUP = f"{EMPLOYEES}(1) 連結会社の状況\n\n"
FILER = f"{EMPLOYEES}(2) 提出会社の状況\n\n"


@pytest.mark.parametrize(
    ("count", "note", "expected"),
    [
        ("100(80)", "( )内は提出会社の従業員数で内数です。", None),
        ("100(80)", "括弧内は出向者の人数を外数で記載しています。", None),
        ("100(10)", "( )内は臨時従業員の人数で外数です。", 10),
        ("100〔10〕(3)", "1 〔 〕は臨時従業員で外数です。\n2 ( )は出向者で内数です。", 10),
    ],
)
def test_the_notes_say_what_brackets_hold(extract, count, note, expected):
    sketch = f"{GROUP}従業員数(人)|平均年齢(歳)\n{count}|40.0\n\n(注){note}"
    assert extract("employees", sketch, "temporary_count") == [expected]


@pytest.mark.parametrize(
    ("name", "count", "is_total"),
    [("連結", 150, True), ("グループ全体", 150, True), ("全社", 150, True), ("全社", 20, False)],
)
def test_totals_with_other_names(extract, name, count, is_total):
    sketch = f"{GROUP}セグメントの名称|従業員数(人)\n灯器|100\n電源|50\n{name}|{count}"
    assert extract("employees", sketch, "segment") == ["灯器", "電源"] + [name] * (not is_total)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("セグメントの名称|従業員数(人)\n灯器事業|100@2\n電源事業|", ["灯器事業 電源事業"]),
        ("セグメントの名称@1x2|従業員数(人)\n電気@2|発電|100\n送電|50", ["発電", "送電"]),
        ("|2031年3月31日現在\n従業員数(名)|150", [None]),
    ],
)
def test_segment_names(extract, table, expected):
    assert extract("employees", GROUP + table, "segment") == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("従業員数(人)|平均勤続年数\n100|9ヶ月", "0.75"),
        ("従業員数(人)@2|平均勤続年数@1x2\n年|ヶ月\n100|15|3", "15.25"),
        ("従業員数(人)|平均勤続年数(年・ヶ月)\n100|15.03", "15.25"),
    ],
)
def test_months_of_tenure(extract, table, expected):
    assert extract("employees", FILER + table, "average_tenure") == [Decimal(expected)]


def test_monthly_pay_is_not_the_salary(extract):
    sketch = f"{FILER}従業員数(人)|平均給与月額(円)\n100|400,000"
    assert extract("employees", sketch, "average_salary") == [None]


def test_a_scope_has_one_row_of_its_own(extract):
    table = "従業員数(人)|平均年齢(歳)\n{}|40.0\n\n".format
    sketch = f"{FILER}{table(100)}出向者を含めると次のとおりです。\n\n{table(180)}"
    assert extract("employees", sketch, "employee_count") == [100]


def test_employees_at_work_take_precedence_over_those_on_the_roll(extract):
    sketch = f"{FILER}従業員数(人)@1x2\n在籍人員|就業人員\n120|100"
    assert extract("employees", sketch, "employee_count") == [100]


@pytest.mark.parametrize(
    "title",
    [
        "(2) 提出会社(架空グループ㈱)の状況",
        "(2) 提出会社の状況\n連結子会社への出向者を除く",
        "(2) 架空灯台工業株式会社の状況",
        "(2) 親会社の状況",
    ],
)
def test_titles_of_the_filers_own_table(extract, title):
    sketch = f"{GROUP}従業員数(人)|500\n\n{title}\n\n従業員数(人)|平均年齢(歳)\n100|40.0"
    assert extract("employees", sketch, "scope") == ["consolidated", "non_consolidated"]


def test_a_row_for_each_scope(extract):
    sketch = f"{EMPLOYEES}\n|従業員数(人)|平均年齢(歳)\n連結|500|41.0\n単体|100|40.0"
    assert extract("employees", sketch, "scope", "segment") == [
        ("consolidated", None),
        ("non_consolidated", None),
    ]


AVERAGES = "平均年齢(歳)|平均勤続年数(年)|平均年間給与(円)\n40.5|12.0|6,000,000"


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    "averages", [AVERAGES, "平均年齢|40.5歳\n平均勤続年数|12.0年\n平均年間給与|6,000,000円"]
)
@pytest.mark.parametrize(
    "counts",
    [
        "従業員数(人)|臨時従業員数(人)\n320|5",
        "セグメントの名称|従業員数(人)\n灯器|200\n電源|100\n計|300\n全社(共通)|20\n合計|320",
        "セグメントの名称|灯器|電源|合計\n従業員数(人)|300|20|320",
    ],
)
def test_averages_in_a_table_without_a_headcount(extract, counts, averages, is_first):
    tables = "\n\n2031年3月31日現在の状況は次のとおりです。\n\n".join(
        [averages, counts] if is_first else [counts, averages]
    )
    fields = ("segment", "employee_count", "average_age", "average_salary")
    rows = extract("employees", f"{EMPLOYEES}(2) 提出会社の状況\n\n{tables}", *fields)
    assert [row for row in rows if not row[0]] == [(None, 320, Decimal("40.5"), 6_000_000)]


def test_averages_under_inherited_labels_are_not_headcounts(read):
    counts = "セグメントの名称|従業員数(人)\n灯器|200\n電源|100"
    averages = "平均年齢|40歳\n平均年間給与|6,000,000円"
    doc = read(f"{EMPLOYEES}(2) 提出会社の状況\n\n{counts}\n\n{averages}")
    with pytest.warns(DatasetWarning, match="it has no employee_count"):
        rows = extract_dataset(doc, "employees")
    assert [row.employee_count for row in rows] == [200, 100]


def test_averages_of_a_scope_without_a_headcount_warn(read):
    sketch = f"""{EMPLOYEES}(1) 連結会社の状況

        従業員数(人)|臨時従業員数(人)
        320|5

        (2) 提出会社の状況

        {AVERAGES}"""
    with pytest.warns(DatasetWarning, match="it has no employee_count"):
        [row] = extract_dataset(read(sketch), "employees")
    assert (row.scope, row.average_age) == ("consolidated", None)
