import pytest

PAY = "(4)【役員の報酬等】\n② 役員区分ごとの報酬等の総額\n"


def test_stacked_categories_are_split(extract):
    sketch = f"""{PAY}
        区分|員数(名)|報酬等の総額(円)
        取締役⏎(うち社外取締役)|8⏎(3)|240⏎(45)
        監査役⏎(うち社外監査役)|4⏎(2)|60⏎(20)
        合計⏎(うち社外役員)|12⏎(5)|300⏎(65)"""
    assert extract("officer_pay", sketch) == [
        ("取締役", None, 240, 8, False),
        ("うち社外取締役", None, 45, 3, True),
        ("監査役", None, 60, 4, False),
        ("うち社外監査役", None, 20, 2, True),
    ]


def test_a_person_paid_by_two_companies_has_one_row(extract):
    sketch = f"""{PAY}
        氏名(役員区分)|連結報酬等の総額(円)|会社区分|固定報酬(円)
        内田 太郎⏎(取締役)@2|130@2|提出会社|100
        架空電源㈱|30"""
    assert extract("officer_pay", sketch) == [("取締役", "内田太郎", 130, None, False)]


def test_kinds_of_pay_in_rows(extract):
    sketch = f"""{PAY}
        役員区分|報酬の種類|員数(名)|報酬等の額(百万円)
        取締役@3|基本報酬|5|60
        賞与|4|30
        計|5|90
        監査役|基本報酬|2|20"""
    assert extract("officer_pay", sketch, "category", "total_amount") == [
        ("取締役", 90_000_000),
        ("監査役", 20_000_000),
    ]


def test_limits_beside_the_pay(extract):
    sketch = f"""{PAY}
        役員区分|員数(名)|報酬等の総額(百万円)|基本報酬|株主総会決議による限度額
        取締役|5|90|90|年額300百万円
        監査役|2|20|20|年額50百万円"""
    assert extract("officer_pay", sketch, "total_amount") == [90_000_000, 20_000_000]


def test_a_count_for_each_kind_of_pay_and_no_total(extract):
    sketch = f"""{PAY}
        区分@2|定額報酬@1x2|業績連動報酬@1x2
        人数(名)|総額(円)|人数(名)|総額(円)
        取締役|6|60|4|30
        執行役|3|50|4|20
        監査役|2|10|－|－"""
    assert extract("officer_pay", sketch, "total_amount", "officer_count") == [
        (None, 6),
        (None, None),
        (10, 2),
    ]


@pytest.mark.parametrize(("last_line", "expected"), [("", [90, 20]), ("\n合計@1x2|110", [110])])
def test_a_person_with_a_total_for_each_company(extract, last_line, expected):
    sketch = f"""{PAY}
        氏名|役員区分|会社区分|連結報酬等の総額(円)
        岬 太郎@3|取締役|提出会社|90
        取締役|架空電源㈱|20{last_line}"""
    assert extract("officer_pay", sketch, "total_amount") == expected


@pytest.mark.parametrize("text", ["岬 太郎⏎代表取締役会長", "代表取締役会長 岬 太郎"])
def test_a_title_in_the_cell_of_the_name(extract, text):
    sketch = f"{PAY}\n氏名|連結報酬等の総額(円)\n{text}|120"
    assert extract("officer_pay", sketch, "category", "name") == [("代表取締役会長", "岬太郎")]


def test_the_total_shows_that_outside_officers_are_a_part(extract):
    sketch = f"""{PAY}
        役員区分|報酬等の総額(百万円)|基本報酬|員数(名)
        取締役|100|100|7
        監査役|30|30|4
        社外役員|25|25|4
        合計|130|130|11"""
    assert extract("officer_pay", sketch, "is_breakdown") == [False, False, True]


def test_a_part_below_the_total(extract):
    sketch = f"""{PAY}
        役員区分|報酬等の総額(百万円)|基本報酬|員数(名)
        取締役|100|100|7
        監査役|30|30|4
        合計|130|130|11
        上記のうち社外役員|25|25|4"""
    assert extract("officer_pay", sketch, "is_breakdown") == [False, False, True]


def test_a_persons_total_without_a_label(extract):
    sketch = f"""{PAY}
        役員区分@2|報酬等の総額(百万円)@2|報酬等の種類別の総額(百万円)@1x2|対象となる役員の員数(名)@2
        基本報酬|賞与
        取締役(社外取締役を除く)|90|60|30|5
        社外役員|20|20|－|2

        ③ 役員ごとの連結報酬等の総額等

        氏名@2|役員区分@2|会社区分@2|連結報酬等の種類別の額(百万円)@1x2|合計(百万円)@2
        基本報酬|賞与
        岬 太郎@3|取締役|提出会社|60|30|90
        取締役|架空電源㈱|20|－|20
        ||80|30|110
        磯 次郎@2|取締役|提出会社|60|30|120@2
        取締役|架空電源㈱|30|－"""
    assert extract("officer_pay", sketch, "total_amount") == [
        90_000_000,
        20_000_000,
        110_000_000,
        120_000_000,
    ]


def test_categories_in_the_column_of_recipients(extract):
    sketch = f"""{PAY}
        対象者|人数(名)|報酬等の総額(百万円)|基本報酬
        取締役(社外取締役を除く)|5|90|90
        社外取締役|2|20|20"""
    assert extract("officer_pay", sketch, "category", "name") == [
        ("取締役(社外取締役を除く)", None),
        ("社外取締役", None),
    ]


def test_a_bracketed_row_under_a_legend_is_a_breakdown(extract):
    sketch = """(4)【役員の報酬等】

        区分@2|固定報酬@1x2|賞与@1x2|報酬等の総額(百万円)@2
        支給人員(名)|支給額(百万円)|支給人員(名)|支給額(百万円)
        取締役|8|90|2|10|100
        ( )は⏎社外取締役|( 3 )|( 30 )|( － )|( － )|( 30 )"""
    assert extract("officer_pay", sketch, "total_amount", "officer_count", "is_breakdown") == [
        (100_000_000, 8, False),
        (30_000_000, 3, True),
    ]


@pytest.mark.parametrize(
    "table",
    [
        # The count is named, or printed, in other ways.
        "役員区分|報酬等の総額(円)|対象となる役員の数\n取締役|600|8",
        "役員区分|報酬等の総額(円)|対象となる役員(名)\n取締役|600|8",
        "(単位:円)\n\n役員区分|対象者数|報酬等の総額\n取締役|8|600",
        "役員区分|報酬等の総額(円)|員数(名)\n取締役|600|延べ8",
        "役員区分|報酬等の総額(円)|員数(名)\n取締役|600|8(うち退任1)",
        "役員区分|報酬等の総額(円)|基本報酬(円)\n取締役 8名|600|600",
        "役員区分|報酬等の総額(円)|基本報酬(円)|賞与(円)\n取締役|600|500⏎(8名)|100⏎(6名)",
        "役員区分|報酬等の総額(円)及び員数|基本報酬(円)\n取締役|600⏎(8名)|600",
        "役員区分|支給人数及び報酬等の総額@1x2\n取締役|8名|600円",
        "役員区分@2|報酬等の総額(円)@2|員数(名)@1x2\n基本報酬|賞与\n取締役|600|8|6",
        "役員区分|報酬等の総額(円)|役員区分ごとの員数(名)\n取締役|600|8",
        "区分@2|株主総会決議に基づく報酬@1x2|報酬等の総額(円)@2\n人員(名)|支給額(円)\n取締役|8|600|600",
        """役員区分|報酬等の総額(円)\n取締役|600

        種類別の報酬等の額

        役員区分|基本報酬(円)|賞与(円)|員数(名)\n取締役|500|100|8""",
        # The total has another label, or none.
        "区分|員数(名)|基本報酬総額(円)|賞与総額(円)|計(円)\n取締役|8|500|100|600",
        "区分|員数(名)|報酬等の総額(円)|報酬等の総額のうち賞与(円)\n取締役|8|600|100",
        "区分@2|員数(名)@2|報酬等の|基本報酬(円)@2\n総額(円)\n取締役|8|600|600",
        "区分@2|員数(名)@2|金銭報酬(円)@1x2|株式報酬(円)@2|総計(円)@2\n基本|計\n取締役|8|500|500|100|600",
        "区分@2|員数(名)@2|報酬(円)@1x2\n支給総額|基本報酬\n取締役|8|600|600",
        "区分|員数(名)|基本報酬(円)|賞与(円)|年額(円)\n取締役|8|500|100|600",
        # Counts and amounts are rows.
        "役員区分||基本報酬|賞与|合計\n取締役@2|員数(名)|8|6|8\n金額(円)|500|100|600",
    ],
)
def test_layouts_of_the_total_and_the_count(extract, table):
    sketch = f"{PAY}\n{table}"
    assert extract("officer_pay", sketch, "total_amount", "officer_count") == [(600, 8)]


def test_categories_in_columns_over_their_counts_and_amounts(extract):
    sketch = f"""{PAY}
        区分@2|取締役@1x2|監査役@1x2
        人員(名)|支給額(円)|人員(名)|支給額(円)
        基本報酬|10|500|4|80
        賞与|7|100|－|－
        計|－|600|－|80"""
    assert extract("officer_pay", sketch, "category", "total_amount", "officer_count") == [
        ("取締役", 600, 10),
        ("監査役", 80, 4),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "氏名|岬 太郎|磯 次郎\n役員区分|取締役|取締役\n連結報酬等の総額(円)|150|120",
        """氏名|役員区分|会社区分|連結報酬等の総額(円)
        岬 太郎|取締役|提出会社|110
        ||架空電源㈱|40
        ||計|150
        磯 次郎|取締役|提出会社|120""",
        """氏名|役員区分|会社区分|連結報酬等の総額(円)
        岬 太郎|取締役|提出会社⏎架空電源㈱⏎計|110⏎40⏎150
        磯 次郎|取締役|提出会社|120""",
        """氏名|役員区分|会社区分|連結報酬等の総額(円)
        岬 太郎@3|取締役||150
        取締役|提出会社|110
        取締役|架空電源㈱|40
        磯 次郎|取締役|提出会社|120""",
        """氏名|役員区分|報酬等の種類|金額(円)|連結報酬等の総額(円)
        岬 太郎@2|取締役@2|基本報酬|100|150@2
        賞与|50
        磯 次郎|取締役|基本報酬|120|120""",
        """氏名|会社及び役員区分|連結報酬等の総額(円)
        岬 太郎|架空灯台工業㈱⏎(提出会社)⏎取締役|150
        >磯 次郎|取締役⏎取締役|120""",
    ],
)
def test_layouts_of_named_persons(extract, table):
    assert extract("officer_pay", f"{PAY}\n{table}") == [
        ("取締役", "岬太郎", 150, None, False),
        ("取締役", "磯次郎", 120, None, False),
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("取締役|90|5\n(社外取締役を除く)|||", ["取締役(社外取締役を除く)"]),
        ("取締役@1x3\n社内|90|5\n社外|20|2", ["取締役 社内", "取締役 社外"]),
        ("取締役|90|5\n(うち社外取締役)|(20)|(2)", ["取締役", "うち社外取締役"]),
        ("取締役|90|5\n監査役|－|－", ["取締役"]),
        ("取締役|90|5\n執行役|30|2\n役員の報酬の総額|120|7", ["取締役", "執行役"]),
    ],
)
def test_categories(extract, rows, expected):
    sketch = f"{PAY}\n役員区分|報酬等の総額(円)|員数(名)\n{rows}"
    assert extract("officer_pay", sketch, "category") == expected


def test_a_kind_of_pay_that_equals_the_sum_of_the_others_is_not_the_total(extract):
    sketch = f"{PAY}\n区分|員数(名)|基本報酬(円)|賞与(円)|株式報酬(円)\n取締役|5|100|60|40"
    assert extract("officer_pay", sketch, "total_amount") == [None]


def test_a_total_without_a_unit_takes_that_of_its_parts(extract):
    sketch = f"""{PAY}
        役員区分@2|報酬等の総額@2|報酬等の種類別の総額(百万円)@1x2
        基本報酬|賞与
        取締役|600|500|100
        社外取締役|50|50|－"""
    assert extract("officer_pay", sketch, "total_amount") == [600_000_000, 50_000_000]


def test_a_count_of_two_categories_is_null_for_each(extract):
    sketch = f"{PAY}\n役員区分|報酬等の総額(円)|員数(名)\n取締役|90|7@2\n社外取締役|20"
    assert extract("officer_pay", sketch, "officer_count") == [None, None]


def test_an_indent_under_a_category_that_excludes_the_row_is_layout(extract):
    sketch = f"""{PAY}
        役員区分|報酬等の総額(円)|員数(名)
        監査役(社外監査役を除く)|70|2
        >社外役員|60|5
        >社外取締役|40|3
        >社外監査役|20|2"""
    assert extract("officer_pay", sketch, "is_breakdown") == [False, False, True, True]


@pytest.mark.parametrize(
    "title", ["ご参考までに、連結報酬等の総額は次のとおりです。", "⑤ 使用人分報酬等の総額"]
)
def test_categories_that_are_restated_are_left_out(extract, title):
    table = "役員区分|報酬等の総額(円)|員数(名)\n取締役|{}|5\n\n".format
    sketch = f"{PAY}\n{table(90)}{title}\n\n{table(140)}"
    assert extract("officer_pay", sketch, "total_amount") == [90]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("支給人員は、取締役5名、社外取締役2名であります。", [5, 2]),
        ("対象となる役員の員数は、取締役5名(うち退任した取締役1名)及び社外取締役2名です。", [5, 2]),
        ("社外取締役の対象員数は、当期2名(退任した1名を含む)、前期3名です。", [None, 2]),
        ("支給人員は、退任した取締役1名を含んでおります。", [None, None]),
        ("賞与の支給人員は、取締役4名です。", [None, None]),
        ("株主総会終結時点の対象員数は、取締役7名です。", [None, None]),
    ],
)
def test_counts_in_a_note(extract, note, expected):
    sketch = f"{PAY}\n役員区分|報酬等の総額(円)\n取締役|90\n社外取締役|20\n\n(注) {note}"
    assert extract("officer_pay", sketch, "officer_count") == expected


def test_a_category_among_named_persons_is_a_breakdown(extract):
    sketch = f"""{PAY}
        役員区分|報酬等の総額(円)|員数(名)
        取締役|300|3
        社外役員|50|5

        ③ 役員ごとの連結報酬等の総額等

        氏名|役員区分|会社区分|連結報酬等の総額(円)
        内田 太郎|取締役|提出会社|130
        社外取締役|社外役員|提出会社|30
        社外監査役|社外役員|提出会社|20"""
    assert extract("officer_pay", sketch, "category", "total_amount", "is_breakdown")[1:] == [
        ("社外役員", 50, False),
        ("取締役", 130, False),
        ("社外取締役", 30, True),
        ("社外監査役", 20, True),
    ]


@pytest.mark.parametrize("cell", ["90(5名)", "90⏎(5名)", "5名⏎90"])
def test_a_count_in_the_cell_of_the_total(extract, cell):
    sketch = f"{PAY}\n役員区分|報酬等の総額(円)\n取締役|{cell}\n監査役|20"
    assert extract("officer_pay", sketch, "total_amount", "officer_count") == [(90, 5), (20, None)]
