from datetime import date

import pytest

TITLE = "(2)【役員の状況】\n\n"
HEADER = "役職名|氏名|生年月日|任期|所有株式数(株)\n"
BOARD = (
    f"{TITLE}{HEADER}取締役|岬 太郎|1968年4月2日生|1年|10\n"
    "取締役|髙 橋 花 子|1971年9月14日生|1年|－\n監査役|磯 次郎|1965年1月30日生|4年|－\n\n"
)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("取締役高橋花子氏は、社外取締役であります。", [False, True, None]),
        ("髙橋花子は、会社法第2条第15号に定める社外取締役です。", [False, True, None]),
        ("取締役髙橋花子は社外取締役であり、監査役磯次郎は社外監査役です。", [False, True, True]),
        ("岬太郎は、架空電源株式会社の社外取締役であります。", [None, None, None]),
        ("所有株式数には持株会の持分を含みます。", [None, None, None]),
    ],
)
def test_outside_officers_come_from_the_notes(extract, note, expected):
    assert extract("officers", f"{BOARD}(注) {note}", "is_outside") == expected


def test_a_proposed_list_is_ignored(extract):
    proposal = "当該議案が承認可決されると、役員の状況は以下のとおりとなる予定です。"
    sketch = f"{BOARD}{proposal}\n\n{HEADER}取締役|渚 三郎|1962年7月7日生|1年|5"
    assert extract("officers", sketch, "name") == ["岬太郎", "髙橋花子", "磯次郎"]


def test_a_director_who_is_an_executive_officer_has_one_row(extract):
    sketch = f"{BOARD}② 執行役の状況\n\n{HEADER}代表執行役|岬 太郎|1968年4月2日生|1年|10"
    assert extract("officers", sketch, "title") == ["取締役 代表執行役", "取締役", "監査役"]


def test_the_stated_count_ends_the_list(extract):
    sketch = (
        f"{BOARD}総会後の役員は以下となる予定です。\n\n{HEADER}取締役|渚 三郎|1962年7月7日生|1年|5"
    )
    sketch = sketch.replace(TITLE, f"{TITLE}男性2名 女性1名\n\n")
    assert len(extract("officers", sketch)) == 3


def test_executive_officers_follow_a_proposal_about_directors(extract):
    table = f"{HEADER}{{}}|1962年7月7日生|1年|5\n\n".format
    sketch = (
        BOARD.replace(TITLE, f"{TITLE}男性4名 女性－名\n\n")
        + f"当該議案が承認可決されると、次のとおりとなります。\n\n{table('取締役|渚 三郎')}"
        + f"② 執行役の状況\n\n{table('執行役|浜 四郎')}"
    )
    assert extract("officers", sketch, "name")[2:] == ["磯次郎", "浜四郎"]


def test_a_total_need_not_count_the_directors_again(extract):
    sketch = f"""{BOARD}② 執行役の状況

        {HEADER}代表執行役|岬 太郎|1968年4月2日生|1年|10
        執行役|渚 三郎|1962年7月7日生|1年|5
        計@1x4|5"""
    assert extract("officers", sketch, "share_count") == [10, None, None, 5]


def test_shares_in_a_nested_table(extract):
    shares = "<table><tr><td>普通株式<td>{}<tr><td>優先株式<td>7</table>".format
    sketch = f"""{TITLE}{HEADER}取締役|岬 太郎|1968年4月2日生|1年|{shares(10)}
        監査役|磯 次郎|1965年1月30日生|4年|{shares(20)}"""
    assert extract("officers", sketch, "share_count") == [10, 20]


def test_a_total_is_not_a_line_of_the_last_officer(extract):
    sketch = f"""{TITLE}{HEADER}取締役|岬 太郎|1968年4月2日生|1年|10
        監査役|磯 次郎|1965年1月30日生|4年|
        計@1x4|10"""
    assert extract("officers", sketch, "title", "share_count") == [("取締役", 10), ("監査役", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("取締役⏎指名委員⏎報酬委員", "取締役 指名委員 報酬委員"),
        ("代 表 取 締 役⏎社 長", "代表取締役社長"),
        ("取締役⏎常務⏎執行役員⏎営業本⏎部長⏎兼CFO", "取締役常務執行役員 営業本部長兼CFO"),
    ],
)
def test_titles_are_separated_but_wrapped_lines_are_joined(extract, text, expected):
    sketch = f"{TITLE}{HEADER}{text}|みさき たろう⏎岬 太郎|1968年4月2日生|1年|10"
    assert extract("officers", sketch, "name", "title") == [("岬太郎", expected)]


@pytest.mark.parametrize("term", ["2031年6月から1年間", "2032年の定時株主総会の終結のとき"])
def test_a_term_in_a_note_without_a_full_stop(extract, term):
    sketch = f"{TITLE}{HEADER}取締役|岬 太郎|1968年4月2日生|(注)1|10\n\n(注)1 {term}"
    assert extract("officers", sketch, "term") == [term]


def test_an_officer_whose_name_is_an_image(extract):
    sketch = f"{BOARD.rstrip()}\n監査役||1962年7月7日生|4年|5"
    assert extract("officers", sketch, "name", "share_count")[-1] == (None, 5)


def test_birth_dates_below_the_names(extract):
    sketch = f"""{TITLE}役職名@2|氏名|略歴@2|任期@2|所有株式数(株)@2
        生年月日
        取締役@2|岬 太郎|1990年 入社@2|1年@2|10@2
        1968年4月2日生
        監査役@2|磯 次郎|1990年 入社@2|4年@2|5@2
        1965年1月30日生"""
    assert extract("officers", sketch, "name", "birth_date") == [
        ("岬太郎", date(1968, 4, 2)),
        ("磯次郎", date(1965, 1, 30)),
    ]


def test_a_title_or_a_name_can_end_like_a_total(extract):
    sketch = f"""{TITLE}役職名|氏名|生年月日|略歴|任期|所有株式数(株)
        取締役⏎会計|岬 太郎|1968年4月2日生|入社|(注)1|1,000
        取締役⏎主計|磯 次郎|1965年1月30日生|入社|(注)2|500
        取締役|内 三郎|1965年1月30日生|入社|(注)2|500
        取締役|山田 計|1965年1月30日生|入社|(注)2|500
        取締役|うちだ 花子|1965年1月30日生|入社|(注)2|500"""
    assert extract("officers", sketch, "share_count") == [1000, 500, 500, 500, 500]


def test_the_stated_count_can_omit_the_executive_officers(extract):
    sketch = BOARD.replace(TITLE, f"{TITLE}男性2名 女性1名\n\n")
    sketch += f"(注) 執行役員制度があります。\n② 執行役の状況\n\n{HEADER}"
    assert len(extract("officers", f"{sketch}執行役|浜 四郎|1962年7月7日生|1年|5")) == 4


def test_names_centred_beside_their_careers_without_a_rowspan(extract):
    sketch = f"""{TITLE}役職名|氏名|生年月日|略歴@1x2|任期|所有株式数(株)
        代表取締役|岬 太郎|1968年4月2日生|1990年4月|入社|1年|10
        社長|||2000年4月|部長||
        取締役|||1991年4月|入社||
        専務|磯 次郎|1965年1月30日生|2001年4月|部長|1年|5
        |||2005年4月|専務||"""
    assert extract("officers", sketch, "name", "title", "share_count") == [
        ("岬太郎", "代表取締役社長", 10),
        ("磯次郎", "取締役専務", 5),
    ]


def test_a_second_chronology_stays_with_its_officer(extract):
    sketch = f"""{TITLE}役職名|氏名|生年月日|略歴@1x2|任期|所有株式数(株)
        代表取締役|岬 太郎|1968年4月2日生|2020年4月|入社|1年|10
        社長|||2010年4月|甲社監査役||
        取締役|磯 次郎|1965年1月30日生|1988年4月|入社|1年|5"""
    assert extract("officers", sketch, "title") == ["代表取締役社長", "取締役"]


@pytest.mark.parametrize(
    ("first_officer", "expected"),
    [
        ("代表取締役社長|岬 太郎|1968年4月2日生|入社|1年|10", "代表取締役社長"),
        (
            "代表取締役|||入社||\n社長|岬 太郎|1968年4月2日生|社長|1年|10\n最高経営責任者|||現任||",
            "代表取締役社長 最高経営責任者",
        ),
    ],
)
def test_a_centred_title_starts_with_the_office(extract, first_officer, expected):
    sketch = f"""{TITLE}役職名|氏名|生年月日|略歴|任期|所有株式数(株)
        {first_officer}
        取締役|||入社||
        常務執行役員|磯 次郎|1965年1月30日生|常務|1年|5
        営業本部長|||現任||"""
    assert extract("officers", sketch, "title") == [expected, "取締役常務執行役員 営業本部長"]


def test_a_title_that_marks_one_outside_officer_implies_that_the_others_are_not(extract):
    sketch = BOARD.replace("取締役|髙", "社外取締役|髙")
    assert extract("officers", sketch, "is_outside") == [False, True, None]


@pytest.mark.parametrize(
    "counts",
    [
        "男性2名(うち外国人1名) 女性1名",
        "取締役：男性1名 女性1名\n監査役：男性1名 女性－名\n役員合計：男性2名 女性1名",
    ],
)
def test_the_stated_count_of_all_officers_ends_the_list(extract, counts):
    sketch = BOARD.replace(TITLE, f"{TITLE}{counts}\n\n")
    sketch += f"執行役員は次のとおりです。\n\n{HEADER}執行役員|浜 四郎|1962年7月7日生|1年|5"
    assert extract("officers", sketch, "name") == ["岬太郎", "髙橋花子", "磯次郎"]
