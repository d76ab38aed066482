from decimal import Decimal

import pytest

from ufo_spacy import DatasetWarning, extract_dataset

EMPLOYEES = "5【従業員の状況】\n"
FILER = "架空灯台工業株式会社"


def to_ratios(*percentages):
    return [None if value is None else Decimal(value) / 100 for value in percentages]


def test_indicators_in_separate_tables_are_merged(extract):
    sketch = f"""{EMPLOYEES}(4) 連結子会社

        名称|管理職に占める女性労働者の割合(％)
        甲㈱|10.0
        乙㈱|20.0

        次の指標は当事業年度のものです。

        名称|男性労働者の育児休業取得率(％)
        甲㈱|50.0"""
    fields = ("company", "female_manager_ratio", "male_parental_leave_ratio")
    assert extract("diversity", sketch, *fields) == [
        ("甲株式会社", Decimal("0.1"), Decimal("0.5")),
        ("乙株式会社", Decimal("0.2"), None),
    ]


def test_indicators_in_rows_beside_the_previous_year(extract):
    sketch = f"""{EMPLOYEES}(4) 多様性
        ① 提出会社

        指標@1x2|当事業年度|前事業年度
        管理職に占める女性労働者の割合(%)@1x2|10.0|9.0
        男性労働者の育児休業取得率(%)@1x2|50.0|40.0
        労働者の男女の賃金の差異(%)@3|全労働者|70.0|69.0
        正規雇用労働者|75.0|74.0
        パート・有期労働者|60.0|59.0"""
    assert extract("diversity", sketch) == [(FILER, *to_ratios(10, 50, 70, 75, 60, None, None))]


def test_companies_in_columns_beside_the_group(extract):
    sketch = f"""{EMPLOYEES}(4) 多様性

        @1x2|提出会社|㈱甲|連結
        女性管理職比率@1x2|10.0%|5.0%|8.0%
        男性育休取得率@1x2|50.0%|対象者なし|45.0%
        男女間賃金格差@2|全従業員|70.0%|60.0%|65.0%
        正社員|75.0%|61.0%|66.0%"""
    assert extract("diversity", sketch, "company", "male_parental_leave_ratio", "pay_gap_all") == [
        (FILER, *to_ratios(50, 70)),
        ("株式会社甲", *to_ratios(None, 60)),
    ]


def test_names_without_a_legal_form_under_their_segments(extract):
    sketch = f"""{EMPLOYEES}(4) 多様性
        ② 連結子会社

        セグメント@2|名称@2|管理的地位にある労働者に占める女性労働者の割合(%)@2|男性労働者の育児休業取得率(%)@1x3|労働者の男女の賃金の額の差異(%)@1x3
        全労働者|正規雇用労働者|パート・有期労働者|全労働者|正規雇用労働者|パート・有期労働者
        灯器@2|甲パートナーズ|10.0|50.0|55.0|－|70.0|75.0|60.0
        乙グループ㈱|＊|＊|＊|＊|＊|＊|＊
        電源|丙設計|0.0|－|100.0|0.0|71.0|76.0|61.0"""
    assert extract("diversity", sketch, "company", "pay_gap_all") == [
        ("甲パートナーズ", *to_ratios(70)),
        ("乙グループ株式会社", None),
        ("丙設計", *to_ratios(71)),
    ]


def test_the_filers_row_and_an_indicator_in_the_title(extract):
    sketch = f"""{EMPLOYEES}(4) 管理職に占める女性労働者の割合

        会社名|比率(％)
        提出会社|4.0
        甲㈱|5.0
        当社及び連結子会社|4.5"""
    assert extract("diversity", sketch, "company", "female_manager_ratio") == [
        (FILER, *to_ratios(4)),
        ("甲株式会社", *to_ratios(5)),
    ]


def test_parental_leave_by_method_and_by_job(extract):
    sketch = f"""{EMPLOYEES}(4) 連結子会社

        名称|男性労働者の育児休業取得率(％)@1x2
        甲㈱|50.0|80.0
        乙㈱@2|(総合職)|30.0
        (技術職)|40.0"""
    assert extract("diversity", sketch, "male_parental_leave_ratio") == to_ratios(50, None)


def test_unreadable_rates_warn_and_do_not_qualify_the_row_below(read):
    doc = read(f"""{EMPLOYEES}(4) 連結子会社

        名称|管理職に占める女性労働者の割合(％)|男性労働者の育児休業取得率(％)
        甲㈱|10.0|契約社員は20.0を上回る
        乙㈱|20.0|50.0
        丙㈱|30.0|60.0""")
    with pytest.warns(DatasetWarning, match="is not a number"):
        rows = extract_dataset(doc, "diversity")
    assert [row.male_parental_leave_ratio for row in rows] == to_ratios(None, 50, 60)


LEAVE = f"{EMPLOYEES}(4) 連結子会社\n\n名称|女性管理職比率(％)|男性育児休業取得率(％)\n"


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ("正規：50.0⏎乗務員：20.0", (None, 50, None)),
        ("正規：50.0⏎アルバイト：20.0", (None, 50, 20)),
    ],
)
def test_a_named_rate_is_not_the_overall_rate(extract, rates, expected):
    fields = [f"{prefix}male_parental_leave_ratio" for prefix in ("", "regular_", "non_regular_")]
    assert extract("diversity", f"{LEAVE}甲設計|10.0|{rates}", "company", *fields) == [
        ("甲設計", *to_ratios(*expected))
    ]


INDICATORS = f"{EMPLOYEES}(4) 多様性に関する指標\n\n"
PAY_GAPS = ("pay_gap_all", "pay_gap_regular", "pay_gap_non_regular")


def test_companies_in_columns_without_a_legal_form(extract):
    sketch = f"{INDICATORS}項目|当社|架空販売\n女性管理職比率(％)|5.0|7.0"
    assert extract("diversity", sketch, "company") == [FILER, "架空販売"]


@pytest.mark.parametrize(
    "table",
    [
        "名称@2|男女の賃金の差異(％)@1x3\n全体|正社員|正社員以外\n甲㈱|70|72|55",
        "名称@2|男女の賃金の差異(％)@1x3\n計|正規|非正規\n甲㈱|70|72|55",
        """名称@3|男女の賃金の差異(％)@1x4
        全労働者@2|正規雇用労働者@1x2|非正規雇用労働者@2
        全体|管理職
        甲㈱|70|72|95|55""",
        """区分|女性平均年間賃金(円)|男女の賃金の差異(％)
        全労働者|5,000,000|70
        正規雇用労働者|5,400,000|72
        パート・有期労働者|2,000,000|55""",
        "男女の賃金の差異\n\n全労働者|正規雇用労働者|パート・有期労働者\n70％|72％|55％",
    ],
)
def test_layouts_of_pay_gaps(extract, table):
    assert extract("diversity", INDICATORS + table, *PAY_GAPS) == [(*to_ratios(70, 72, 55),)]


@pytest.mark.parametrize(
    "table",
    [
        "|女性管理職比率(％)\n2029年度|4.0\n2030年度|5.0\n目標(2035年度)|10.0",
        "名称@2|管理職@1x2\nうち女性(人)|女性比率(％)\n甲㈱|8|5.0",
        "名称|課長相当職以上に占める女性の割合(％)\n甲㈱|5.0",
        "名称|女性管理職比率(％)\n甲㈱|5.0\n\n(参考)\n\n名称|本社における女性管理職比率(％)\n甲㈱|9.0",
        "名称|女性管理職比率(％)\n甲及び5事業会社|9.0\n甲㈱|5.0",
    ],
)
def test_only_the_companys_current_share_of_managers_is_read(extract, table):
    assert extract("diversity", INDICATORS + table, "female_manager_ratio") == to_ratios(5)


def test_the_first_printed_of_two_statutory_leave_rates_is_read(extract):
    sketch = f"""{INDICATORS}名称@2|男性の育児休業取得率(％)@1x2
        育児休業等|育児休業等及び育児目的休暇
        甲㈱|－|80.0
        乙㈱|40.0|90.0"""
    assert extract("diversity", sketch, "male_parental_leave_ratio") == to_ratios(80, 40)


def test_names_are_matched_without_legal_forms_and_headings(extract):
    sketch = f"""{INDICATORS}名称|女性管理職比率(％)
        架空灯台工業|5.0
        従業員301名以上⏎(機械)⏎㈱甲|6.0

        次の指標は当事業年度のものです。

        名称|男性の育児休業取得率(％)
        甲|50.0"""
    assert extract("diversity", sketch, "company", "male_parental_leave_ratio") == [
        (FILER, None),
        ("株式会社甲", Decimal("0.5")),
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("正社員|50.0", (None, 50, None)),
        ("パート|50.0", (None, None, 50)),
        ("正社員⏎パート|50.0⏎25.0", (None, 50, 25)),
        ("全労働者|50.0", (50, None, None)),
        ("－|50.0", (50, None, None)),
        ("総合職|50.0", (None, None, None)),
        ("乗務員|50.0", (None, None, None)),
    ],
)
@pytest.mark.parametrize("labels", ["雇用管理区分|", "雇用管理区分@1x2"])
def test_a_column_names_the_class_of_the_leave_rate(extract, labels, cells, expected):
    sketch = f"""{EMPLOYEES}(4) 連結子会社

        名称@2|管理職に占める女性労働者の割合(％)@2|男性労働者の育児休業取得率(％)@1x2|男女の賃金の差異(％)
        {labels}|全労働者
        甲㈱|10.0|{cells}|70.0"""
    overall, *classes = to_ratios(*expected)
    manager_ratio, *pay_gaps = to_ratios(10, 70, None, None)
    assert extract("diversity", sketch) == [
        ("甲株式会社", manager_ratio, overall, *pay_gaps, *classes)
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("(注) 提出会社及び全ての連結子会社を対象とした数値は以下のとおりです。", []),
        ("当社グループ全体の数値は次のとおりです。\n(2031年3月31日現在)", []),
        ("当社及び連結子会社の数値は次のとおりです。\n① 提出会社", [FILER]),
        ("当社グループは多様性を重視します。当社の数値は次のとおりです。", [FILER]),
    ],
)
def test_a_sentence_introduces_a_table_without_names(extract, lines, expected):
    table = "管理職に占める女性労働者の割合(％)|男性労働者の育児休業取得率(％)\n10.0|50.0"
    sketch = f"{EMPLOYEES}(4) 多様性\n{lines}\n\n{table}"
    assert extract("diversity", sketch, "company") == expected
