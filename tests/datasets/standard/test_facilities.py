"""Tests `facilities`."""

import pytest

from ufo_spacy import DatasetWarning, extract_dataset

SECTION = "2【主要な設備の状況】\n"
FACILITIES = f"{SECTION}(2) 国内子会社\n\n"
FIGURES = "帳簿価額(円)|従業員数(人)"
FILER = "架空灯台工業株式会社"
# The sections that list the group's companies and segments.
OVERVIEW = """4【関係会社の状況】

名称|住所|議決権の所有割合(％)
架空製薬㈱|大阪市|100
㈱架空工場|堺市|100

5【従業員の状況】

セグメントの名称|従業員数(人)
灯器|10
電源システム|20
小売事業|30

"""


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("会社名|事業所名|所在地", "甲㈱|本社工場|横浜市"),
        ("会社名|事業所名(所在地)", "甲㈱|本社工場⏎(横浜市)"),
        ("会社名・事業所名(所在地)", "甲㈱⏎本社工場⏎(横浜市)"),
        ("会社名(事業所名)|所在地", "甲㈱(本社工場)|横浜市"),
    ],
)
def test_company_site_and_location_are_separated(extract, header, cells):
    sketch = f"{FACILITIES}{header}|帳簿価額(円)|従業員数(人)\n{cells}|300|20[4]"
    assert extract("facilities", sketch) == [
        ("甲株式会社", "本社工場", "横浜市", None, 300, "JPY", 20)
    ]


def test_a_figure_that_spans_two_sites_is_null(extract):
    sketch = f"""{FACILITIES}会社名|事業所名|帳簿価額(円)|従業員数(人)
        甲㈱|第一工場|300|50@2
        |第二工場|200"""
    assert extract("facilities", sketch, "company", "book_value", "employee_count") == [
        ("甲株式会社", 300, None),
        ("甲株式会社", 200, None),
    ]


def test_a_city_inside_a_company_name_is_not_its_location(extract):
    header = "会社名|事業所名(所在地)|帳簿価額合計(円)|従業員数(人)"
    sketch = f"{FACILITIES}{header}\n架空(蘇州)有限公司|本社⏎東京都港区|300|20"
    assert extract("facilities", sketch, "company", "site", "location", "book_value") == [
        ("架空(蘇州)有限公司", "本社", "東京都港区", 300)
    ]


def test_the_column_unit_holds_in_a_row_that_counts_plants(extract):
    sketch = f"""{FACILITIES}区分@2|設備概要@2x2|帳簿価額(百万円)@1x2|従業員数(人)@2
        土地|合計
        水力発電設備|発電所数|15か所|100|300|20"""
    assert extract("facilities", sketch, "site", "book_value") == [("水力発電設備", 300_000_000)]


def test_a_site_that_repeats_its_company_is_null(extract):
    header = "会社名|事業所名(所在地)|帳簿価額(円)|従業員数(人)"
    sketch = f"{FACILITIES}{header}\n甲㈱|同左⏎(横浜市)|300|20"
    assert extract("facilities", sketch, "site", "location") == [(None, "横浜市")]


@pytest.mark.parametrize(
    ("cell", "site", "location"),
    [
        ("無人店⏎(24時間営業の駐車場)", "無人店(24時間営業の駐車場)", None),
        ("社宅⏎(－)", "社宅", None),
        ("支店(14カ所)", "支店(14カ所)", None),
        ("本社(池田)工場⏎(大阪府池田市)", "本社(池田)工場", "大阪府池田市"),
        ("試験場⏎(岡山県美作市)⏎(北海道名寄市)", "試験場", "岡山県美作市 北海道名寄市"),
        ("本社他2工場⏎(本社:東京都港区)", "本社他2工場", "東京都港区"),
        ("支店⏎(Austin, U.S.A.)", "支店", "Austin, U.S.A."),
        ("支店⏎シンガポール", "支店", "シンガポール"),
        ("本社 東京都⏎港区", "本社", "東京都港区"),
        ("架空物流⏎センター", "架空物流センター", None),
        ("灯器製作所⏎電源製作所⏎(神戸市)", "灯器製作所 電源製作所", "神戸市"),
        ("北店(札幌市北区)他3店舗", "北店他3店舗", "札幌市北区"),
    ],
)
def test_only_a_place_is_a_location(extract, cell, site, location):
    sketch = f"{SECTION}(1) 提出会社\n\n事業所名(所在地)|{FIGURES}\n{cell}|300|20"
    assert extract("facilities", sketch, "company", "site", "location") == [(FILER, site, location)]


@pytest.mark.parametrize(
    ("label", "cell", "company", "site"),
    [
        ("事業所名", "架空製薬⏎三田工場", "架空製薬", "三田工場"),
        ("事業所名", "㈱架空工場", "株式会社架空工場", None),
        ("事業所名", "㈱架空工場本社", "株式会社架空工場", "本社"),
        ("事業所名", "㈱架空⏎物流⏎北倉庫", "株式会社架空物流", "北倉庫"),
        ("事業所名", "カクウInc.本社", "カクウInc.", "本社"),
        ("事業所名", "Kakuu Corporation of Asia", "Kakuu Corporation of Asia", None),
        ("事業所名", "北工場", None, "北工場"),
        ("子会社事業所名", "架空アジア社", "架空アジア社", None),
        ("会社名", "甲㈱⏎他販売店⏎12社", "甲株式会社他販売店12社", None),
        ("会社名", "Kakuu Inc.⏎(在外子会社)", "Kakuu Inc.", None),
        ("社名", "甲㈱⏎乙丙㈱", "甲株式会社 乙丙株式会社", None),
    ],
)
def test_a_cell_that_names_a_subsidiary(extract, label, cell, company, site):
    sketch = f"{OVERVIEW}{FACILITIES}{label}|所在地|{FIGURES}\n{cell}|横浜市|300|20"
    assert extract("facilities", sketch, "company", "site") == [(company, site)]


@pytest.mark.parametrize(
    ("lines", "heading", "expected"),
    [
        ("(2) 国内子会社\n① 架空製薬", "", "架空製薬"),
        ("(2) 国内子会社", "架空製薬@1x4\n", "架空製薬"),
        ("(2) 国内子会社", "(甲㈱)|||\n", "甲株式会社"),
        ("(2) 国内子会社\n甲㈱ 2031年3月31日現在", "", "甲株式会社"),
        ("(1) 提出会社\n2031年3月31日現在", "", FILER),
        ("(2) 国内子会社 甲株式会社", "", "甲株式会社"),
        ("(2) 在外子会社", "Kakuu Trading Inc.@1x4\n", "Kakuu Trading Inc."),
        ("(1) 提出会社\n① 連結子会社への貸与設備", "", FILER),
        ("当社における主要な設備は、次のとおりです。", "", FILER),
        ("当社グループの主要な設備は、次のとおりです。", "", None),
    ],
)
def test_the_company_of_a_title(extract, lines, heading, expected):
    table = f"事業所名|所在地|{FIGURES}\n{heading}本社|横浜市|300|20"
    sketch = f"{OVERVIEW}{SECTION}{lines}\n\n{table}"
    assert extract("facilities", sketch, "company", "site") == [(expected, "本社")]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("灯器⏎電源⏎システム⏎全社(共通)", "灯器 電源システム 全社(共通)"),
        ("保守事業⏎物流⏎事業他", "保守事業 物流事業他"),
        ("灯器⏎販売事業", "灯器販売事業"),
        ("灯器⏎および⏎その他", "灯器およびその他"),
        ("小売事業⏎部門", "小売事業部門"),
    ],
)
def test_a_list_of_segments_is_separated_and_a_wrapped_name_is_not(extract, cell, expected):
    sketch = f"{OVERVIEW}{FACILITIES}事業所名|セグメントの名称|{FIGURES}\n本社|{cell}|300|20"
    assert extract("facilities", sketch, "segment") == [expected]


def test_the_segment_of_a_title(extract):
    table = f"事業所名|{FIGURES}\n本店|300|20"
    sketch = f"{OVERVIEW}{SECTION}(1) 甲株式会社(小売事業)\n\n{table}"
    assert extract("facilities", sketch, "company", "segment") == [("甲株式会社", "小売事業")]


def test_a_table_by_asset_class_gives_each_company_total(extract):
    sketch = f"""{FACILITIES}会社名|資産区分|{FIGURES}
        甲㈱@3|土地|100|20@3
        建物|200
        合計|300
        乙㈱@3|土地|10|5@3
        建物|30
        合計|40"""
    assert extract("facilities", sketch, "company", "book_value", "employee_count") == [
        ("甲株式会社", 300, 20),
        ("乙株式会社", 40, 5),
    ]


def test_headings_and_notes_inside_a_table_are_not_part_of_a_name(extract):
    sketch = f"""{FACILITIES}事業所名(所在地)|{FIGURES}
        本社⏎(横浜市)|300|20
        物流拠点||
        北倉庫⏎(同上)|100|5
        (注)1.建設仮勘定を除きます。@1x3"""
    expected = [("本社", "横浜市"), ("北倉庫", "横浜市")]
    assert extract("facilities", sketch, "site", "location") == expected


def test_a_subtotal_at_the_end_of_a_page_does_not_end_the_list(extract):
    sketch = f"""{FACILITIES}事業所名|{FIGURES}
        北店|100|1
        南店|200|2
        東地区計|300|3

        事業所名|{FIGURES}
        西店|50|4
        合計|350|7"""
    assert extract("facilities", sketch, "book_value") == [100, 200, 50]


def test_a_unit_in_a_column_of_its_own(extract):
    header = "会社名|所在国(所在地)|帳簿価額|通貨単位|従業員数(人)"
    sketch = f"{FACILITIES}{header}\n甲社|米国|4|百万米ドル|20"
    expected = [("米国", 4_000_000, "USD")]
    assert extract("facilities", sketch, "location", "book_value", "currency") == expected


def test_a_name_that_spans_another_column(extract):
    sketch = f"""{FACILITIES}エリア|事業所名|{FIGURES}
        本社@1x2|300|20
        東|北店|100|5"""
    assert extract("facilities", sketch, "site") == ["本社", "北店"]


def test_breakdowns_and_leases_in_the_notes_are_left_out(extract):
    sketch = f"""{FACILITIES}事業所名|{FIGURES}
        本社|300|20

        なお、上記の設備のうちに含まれるリース資産は次のとおりです。

        事業所名|設備の内容|帳簿価額(円)
        本社|電算機|50

        上記のほか、賃借している設備は次のとおりです。

        事業所名|従業員数(人)|年間リース料(円)
        本社|－|10
        北支店|4|10"""
    expected = [("本社", 300), ("北支店", None)]
    assert extract("facilities", sketch, "site", "book_value") == expected


def test_a_company_on_a_line_of_its_own_heads_the_sites_below(extract):
    sketch = f"""{FACILITIES}会社名|事業所名|{FIGURES}
        甲㈱||||
        |本社|10|20
        |北工場|11|21
        乙㈱||||
        |本社|12|22"""
    assert extract("facilities", sketch, "company") == ["甲株式会社", "甲株式会社", "乙株式会社"]


def test_shops_by_prefecture(extract):
    sketch = f"{FACILITIES}都道府県|店舗数|{FIGURES}\n東京都|10|300|20"
    assert extract("facilities", sketch, "site", "location") == [(None, "東京都")]


def test_a_site_in_brackets_after_its_location_and_an_adjustment(extract):
    sketch = f"""{FACILITIES}所在地(事業所名)|{FIGURES}
        横浜市⏎(本社)|10|20
        調整額|△2|－
        合計|8|20"""
    assert extract("facilities", sketch, "site", "location") == [("本社", "横浜市")]


def test_two_sites_stacked_in_one_row(extract):
    sketch = f"""{FACILITIES}事業所名(所在地)|設備の内容|{FIGURES}
        本社⏎(横浜市)⏎工場⏎(柏市)|事務所⏎生産設備|10⏎30|20⏎5"""
    expected = [("本社", "横浜市", 10), ("工場", "柏市", 30)]
    assert extract("facilities", sketch, "site", "location", "book_value") == expected


def test_a_class_of_companies_is_not_a_site(extract):
    sketch = f"{FACILITIES}区分|会社名|{FIGURES}\n国内|甲㈱|300|20"
    assert extract("facilities", sketch, "company", "site") == [("甲株式会社", None)]


def test_a_continuation_with_other_columns_has_no_names(read):
    sketch = f"""{SECTION}
        セグメント|会社名@1x2|事業所名(所在地)@1x2|設備の内容|{FIGURES}
        灯器|提出会社|{FILER}|本社|東京都|事務所|300|20
        灯器|甲㈱@1x2|北店|北海道|店舗|100|5

        電源|乙㈱|南店|沖縄県|店舗|50|2
        電源|丙㈱|西店|福岡県|店舗|40|1"""
    with pytest.warns(DatasetWarning, match="do not match the labels"):
        rows = extract_dataset(read(sketch), "facilities")
    assert [(row.company, row.book_value) for row in rows[2:]] == [(None, 50), (None, 40)]


def test_a_region_above_the_site_is_not_part_of_its_name(extract):
    sketch = f"""{FACILITIES}地域⏎主な店名(所在地)|{FIGURES}
        関東⏎横浜支店(横浜市)|10|20
        本店⏎営業部(柏市)|30|5"""
    assert extract("facilities", sketch, "site") == ["横浜支店", "本店営業部"]


def test_a_lent_site_is_named_after_its_lessee_which_is_not_the_owner(extract):
    sketch = f"""{FACILITIES}賃貸先|所在地|帳簿価額(円)
        乙㈱|横浜市|300
        丙㈱|柏市|40"""
    expected = [(None, "乙株式会社", 300), (None, "丙株式会社", 40)]
    assert extract("facilities", sketch, "company", "site", "book_value") == expected


OWN_SITES = f"{SECTION}(1) 提出会社\n\n"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["東北⏎仙台支店", "関東⏎横浜支店", "東海・北陸⏎金沢支店"],
            ["仙台支店", "横浜支店", "金沢支店"],
        ),
        (["関東⏎第一工場"], ["関東第一工場"]),
        (["船橋センター⏎(千葉県船橋市)⏎冷蔵8,000t"], ["船橋センター"]),
        (["支社(4カ所)⏎郵便局(20局)⏎その他(2カ所)"], ["支社(4カ所) 郵便局(20局) その他(2カ所)"]),
        (["北海道"], [None]),
    ],
)
def test_lines_beside_the_name_of_a_site(extract, cells, expected):
    rows = "".join(f"\n{cell}|30|5" for cell in cells)
    sketch = f"{OWN_SITES}事業所名(所在地)|{FIGURES}{rows}"
    assert extract("facilities", sketch, "site") == expected


def test_a_cell_beside_several_sites_is_not_part_of_their_names(extract):
    sketch = f"{OVERVIEW}{OWN_SITES}事業所名@1x2|{FIGURES}\n灯器@2|岬工場|30|5\n磯工場|20|4"
    assert extract("facilities", sketch, "site", "segment") == [
        ("岬工場", "灯器"),
        ("磯工場", "灯器"),
    ]


def test_a_site_in_the_column_of_regions(extract):
    sketch = f"{OWN_SITES}都道府県|{FIGURES}\n青森県|30|5\n本部(東京都港区)|20|4"
    assert extract("facilities", sketch, "site", "location") == [
        (None, "青森県"),
        ("本部", "東京都港区"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("架空物流有限公司⏎(台湾 桃園)", "台湾桃園"), ("甲社(タイ)⏎乙社(ドイツ)", "タイ ドイツ")],
)
def test_locations_of_companies(extract, text, expected):
    sketch = f"{FACILITIES}会社名(所在地)|{FIGURES}\n{text}|30|5"
    assert extract("facilities", sketch, "site", "location") == [(None, expected)]


@pytest.mark.parametrize(("first", "expected"), [("灯器", "その他"), ("提出会社", None)])
def test_other_is_a_segment_only_beside_segments(extract, first, expected):
    table = f"\n\n事業所名|{FIGURES}\n本社|30|5\n\n"
    sketch = f"{OVERVIEW}{SECTION}(1) {first}{table}(2) その他{table}"
    assert extract("facilities", sketch, "segment")[-1] == expected


SEGMENT_NOTE = """1【連結財務諸表等】
【注記事項】
(セグメント情報等)

(単位：円)|リース|金融|㈱架空食堂
外部顧客への売上高|100|200|300
セグメント利益|10|20|30"""


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("架空製薬㈱", ("架空製薬株式会社", None)),
        ("灯器⏎架空製薬㈱", ("架空製薬株式会社", "灯器")),
        ("㈱架空食堂⏎(子会社2社含む)", ("株式会社架空食堂", "株式会社架空食堂")),
        ("リース⏎金融⏎その他", (None, "リース 金融 その他")),
        ("リース、⏎金融", (None, "リース、金融")),
    ],
)
def test_companies_and_segments_in_the_segment_column(extract, cell, expected):
    table = f"セグメントの名称|所在地|{FIGURES}\n{cell}|堺市|300|20"
    sketch = f"{OVERVIEW}{FACILITIES}{table}\n\n第5【経理の状況】\n{SEGMENT_NOTE}"
    assert extract("facilities", sketch, "company", "segment") == [expected]


def test_an_outer_heading_names_the_other_segment(extract):
    table = f"① 国内子会社\n\n事業所名|{FIGURES}\n本社|300|20\n\n"
    sketch = f"{OVERVIEW}{SECTION}(1) 灯器\n{table}(2) その他(従業員数20人)\n{table}"
    assert extract("facilities", sketch, "segment") == ["灯器", "その他"]


def test_one_sentence_introduces_several_breakdowns(extract):
    table = "事業所名|土地(円)|帳簿価額(円)\n{}|5|50".format
    sketch = f"""{FACILITIES}事業所名|{FIGURES}
        本社|300|20

        (注) 賃貸中のものを含んでおり、その内訳は次のとおりである。
        (提出会社)

        {table("本社")}

        (国内子会社)

        {table("北工場")}

        上記のほか、休止中の設備は次のとおりである。

        {table("南工場")}"""
    assert extract("facilities", sketch, "site") == ["本社", "南工場"]
