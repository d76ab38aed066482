"""Which cells are row labels, and which rows are headers."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a name after two titles": (
        """
        役名|職名|氏名|生年月日|所有株式数(株)
        取締役|社長|甲野 一郎|1960年1月2日|11
        監査役|常勤|乙野 花子|1962年3月4日|12
        """,
        {"12": "監査役 > 常勤 > 乙野 花子 = 所有株式数"},
    ),
    "a continuation with dates": (
        """
        役職名|氏名|生年月日|任期
        社長|甲野 一郎|1960年1月2日|(注)3

        監査役|乙野 花子|1962年3月4日|(注)4
        """,
        {"1962年3月4日": "監査役 > 乙野 花子 = 生年月日"},
    ),
    "a continuation with only units": (
        "|前事業年度|当事業年度\n甲社|11|12\n\n|百万円|百万円\n乙社|13|14",
        {"14": "乙社 = 当事業年度"},
    ),
    "lists of companies side by side": (
        "甲株式会社⏎乙株式会社|丙株式会社⏎丁株式会社\n戊株式会社|Hei Ltd.",
        {"Hei Ltd.": " = "},
    ),
    "a counterparty": (
        "契約会社名|相手先の名称|契約内容\n当社|架空電機|技術の提供",
        {"技術の提供": "当社 > 架空電機 = 契約内容"},
    ),
    "years and their change below a spanning label": (
        "|3月31日に終了した1年間@1x2||\n純増契約数|2030年|2031年|増減\n回線|11|13|2",
        {"2": "純増契約数 > 回線 = 増減"},
    ),
    "a percentage in a label": ("|人数\n15回中13回(87%)|11", {"11": "15回中13回(87%) = 人数"}),
    "side-by-side lists": (
        """
        事業|製品|売上高|地域|売上高
        灯器@2x1|大型|11|国内|12
        小型|13|海外|14
        """,
        {"13": "灯器 > 小型 = 売上高", "14": "灯器 > 海外 = 売上高"},
    ),
    "a list for each period": (
        "前事業年度@1x2|当事業年度@1x2\n甲社|11|甲社|12\n||乙社|13",
        {"13": "乙社 = 当事業年度"},
    ),
    "three pairs in a row": (
        "灯器|台数|11|金額|12|件数|13",
        {"12": "灯器 > 金額 = ", "13": "灯器 > 件数 = "},
    ),
    "stacked classes of shares": (
        "決議|株式の種類|配当額(円)\n2030年6月1日⏎株主総会|普通株式⏎甲種株式⏎乙種株式|11⏎12⏎13",
        {"12": "2030年6月1日株主総会 > 甲種株式 = 配当額"},
    ),
    "an item marker in its own cell": (
        "①|株式の種類|普通株式\n②|株式の総数|11株",
        {"11株": "②株式の総数 = "},
    ),
    "a second line beside spanning values": (
        "決議|配当額(円)\n2030年6月1日|11@2x1\n取締役会|",
        {"11": "2030年6月1日取締役会 = 配当額"},
    ),
    "bracketed second lines": (
        "|契約額\n円買|11\n(ドル売)|\n円買|12\n(ユーロ売)|",
        {"11": "円買(ドル売) = 契約額", "12": "円買(ユーロ売) = 契約額"},
    ),
    "years in mixed forms": (
        "年度|2027|2028年|2029(実績)\n研修費|11|12|13",
        {"11": "研修費 = 2027", "13": "研修費 = 2029(実績)"},
    ),
    "years over text": (
        "年度|2028年|2029年\n対象者|取締役|従業員",
        {"従業員": "対象者 = 2029年"},
    ),
    "a second header row with a corner": (
        "|当事業年度@1x2\n通貨|第1四半期|第2四半期\n平均レート|11|12",
        {"12": "平均レート = 当事業年度 > 第2四半期"},
    ),
    "an amount over its area": (
        "事業所@3x1|帳簿価額(百万円)@1x2\n建物@2x1|土地\n面積(㎡)|\n本社@2x1|11@2x1|12\n13|",
        {"12": "本社 = 帳簿価額 > 土地", "13": "本社 = 帳簿価額 > 面積"},
    ),
    "ranges of rates": (
        "|前事業年度|当事業年度\n割引率|0.1％～0.5％|0.2％～0.6％\n平均余命|11年|12年",
        {"12年": "平均余命 = 当事業年度"},
    ),
    "the kind of an instrument": (
        "方法|種類|対象|契約額(百万円)\n原則的処理|通貨スワップ|借入金|11",
        {"11": "原則的処理 > 通貨スワップ = 契約額"},
    ),
    "an as-of date over one column": (
        "|2031年3月31日現在\nセグメントの名称|従業員数(人)\n灯器|11",
        {"11": "灯器 = 従業員数"},
    ),
    "fields of a cover": (
        "【提出書類】|有価証券報告書\n【提出先】|関東財務局長",
        {"有価証券報告書": "【提出書類】 = "},
    ),
    "headings beside a label that spans rows": (
        "方法|取引の種類|契約額\n原則的処理@4x1|為替予約||\n>売建||\n>>米ドル|11\n>>ユーロ|12",
        {"12": "原則的処理 > 為替予約 > 売建 > ユーロ = 契約額"},
    ),
    "the name after a row number": (
        "番号|リスク区分|主な対策\n1|自然災害|拠点を分散します。\n2|為替変動|予約を行います。",
        {"予約を行います。": "2 > 為替変動 = 主な対策"},
    ),
    "a period over each column of text": (
        "前事業年度|当事業年度\n土地の売却益です。|灯器の売却益です。",
        {"土地の売却益です。": " = 前事業年度", "灯器の売却益です。": " = 当事業年度"},
    ),
    "a range in three cells": (
        "|当事業年度@1x3\n割引率|0.5%|～|1.2%\n昇給率|2.0%|||",
        {"0.5%～1.2%": "割引率 = 当事業年度"},
    ),
    "a date in three cells": (
        "(1)|内部統制報告書|2031年|6月|25日\n(2)|臨時報告書|2031年|7月|1日",
        {"2031年7月1日": "(2)臨時報告書 = "},
    ),
    "a name that shares a header with its number": (
        "区分|株式数(株)@1x2\n完全議決権株式|普通株式|1,100\n単元未満株式|普通株式(注)2|12",
        {
            "1,100": "完全議決権株式 > 普通株式 = 株式数",
            "12": "単元未満株式 > 普通株式 = 株式数",
            "普通株式": None,
        },
    ),
    "a date in a career applies only to its event": (
        "氏名|生年月日|略歴@1x2|所有株式数\n灯台太郎|1970年1月1日|1995年4月|入社|11",
        {"入社": "灯台太郎 > 1995年4月 = 略歴", "11": "灯台太郎 = 所有株式数"},
    ),
    "a second label under the header of the first": (
        "指標@1x2|割合|実績\n財務指標@2x1|経常利益|70%|未達\n営業収支|30%|達成",
        {"70%": "財務指標 > 経常利益 = 割合"},
    ),
    "two versions of a text": (
        "変更前|変更後\n総数は百株とする。|総数は千株とする。",
        {"総数は百株とする。": " = 変更前", "総数は千株とする。": " = 変更後"},
    ),
    "cells with keys of their own": (
        "1)為替変動@1x2|\n発生可能性：高|影響度：大",
        {"発生可能性：高": "1)為替変動 = ", "影響度：大": "1)為替変動 = "},
    ),
    "a list in two columns": (
        "・品質管理|・監査報酬\n・監査体制|・不正対応",
        {"・品質管理": " = ", "・不正対応": " = "},
    ),
    "a column of indicators": (
        "分類|業績指標|評価割合\n連結業績|事業利益|40%",
        {"40%": "連結業績 > 事業利益 = 評価割合"},
    ),
    "a second event in a row of its own": (
        "2011年4月|当社入社\n2020年6月|当社取締役\n|灯器部長\n2021年6月|当社社長",
        {"灯器部長": "2020年6月 = "},
    ),
    "concurrent posts have no date": (
        "2011年4月|当社入社\n2020年6月|当社取締役\n|(重要な兼職の状況)\n|架空協会理事",
        {"架空協会理事": "(重要な兼職の状況) = "},
    ),
    "names of people side by side": (
        "甲野 太郎|乙野 花子\n丙野 次郎|丁野 三郎",
        {"甲野 太郎": " = ", "丁野 三郎": " = "},
    ),
    "offices and names in two lists": (
        """
        社長執行役員|甲野 太郎|常務執行役員|乙野 花子
        専務執行役員|丙野 次郎|上席執行役員|丁野 三郎
        """,
        {"丙野 次郎": "専務執行役員 = ", "丁野 三郎": "上席執行役員 = "},
    ),
    "one unit of a currency": (
        "|期末レート\n1米ドル|110.5円\n1ユーロ|120.5円",
        {"120.5円": "1ユーロ = 期末レート"},
    ),
    "a comparison after its value": (
        "売上高|110億円|前期比増減|12億円\n営業利益|50億円|前期比増減|13億円",
        {"13億円": "営業利益 > 前期比増減 = "},
    ),
    "a word that is set vertically": (
        "区分|金額\nサ⏎丨⏎ビ⏎ス|11",
        {"11": "サービス = 金額"},
    ),
    "the name of a site after its company": (
        "会社名|店舗名その他|所在地|帳簿価額\n架空銀行|本店ほか14店|架空市|11",
        {"11": "架空銀行 > 本店ほか14店 = 帳簿価額"},
    ),
    "a count in the name of a site": (
        "会社名|事業所名|土地⏎(面積㎡)\n架空郵便|郵便局⏎( 2,074 局)|11⏎(12)",
        {
            "11": "架空郵便 > 郵便局(2,074局) = 土地",
            "(12)": "架空郵便 > 郵便局(2,074局) = 土地 > 面積",
        },
    ),
    "a text and a dash under two periods": (
        "前事業年度|当事業年度\n灯台の撤去に関する費用です。|－",
        {"灯台の撤去に関する費用です。": " = 前事業年度", "－": " = 当事業年度"},
    ),
    "a heading that spans the values": (
        "課題|目指す姿|指標|目標値|実績値\n安全@3x1|事故をなくす@1x4\n|点検率|100％|91％\n|受講率|90％|82％",
        {"82％": "安全 > 事故をなくす > 受講率 = 実績値"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])


@pytest.mark.parametrize(
    "sketch", ["1.概況…………|2\n(1)経営成績…………|2\n2.財務諸表…………|4", "項目|頁\n概況|2\n財務諸表|4"]
)
def test_table_of_contents_has_no_numbers(facts, sketch):
    assert not [fact for fact in facts(sketch).values() if fact.kind == "number"]


def test_footnote_numbers_are_not_values(facts):
    sketch = "(注)|1|金額は概算です。\n|2|税込みです。"
    assert not [fact for fact in facts(sketch).values() if fact.kind == "number"]


@pytest.mark.parametrize("month", ["12月", "同年12月", "〃 12月"])
def test_month_inherits_year_of_row_above(facts, month):
    actual = facts(f"年月|事項\n2009年6月|支店を開設\n{month}|工場を新設\n3月|本社を移転")
    assert actual["工場を新設"].row_path == ("2009年12月",)
    assert actual["本社を移転"].period_end is None


def test_name_with_birth_date_is_label_and_not_period(facts):
    actual = facts("役職名|氏名⏎(生年月日)|所有株式数\n取締役|甲野一郎⏎(1964年2月14日生)|100株")
    assert actual["100株"].row_path == ("取締役", "甲野一郎(1964年2月14日生)")
    assert not str(actual["100株"].period_end).startswith("1964")


@pytest.mark.parametrize("role", ["header", "attribute"])
def test_last_column_is_value_whatever_its_role(page, extract_with_roles, role):
    sketch = "役職|氏名\n社長|甲野太郎\n専務|乙野花子"
    facts = extract_with_roles(page(sketch), [role])
    assert [(fact.row_path, fact.text) for fact in facts][-1] == (("専務",), "乙野花子")


def test_heading_repeated_under_two_periods_is_no_value_of_the_first(read):
    doc = read("前事業年度@1x2|当事業年度@1x2\n担保資産||担保資産|\n土地|11|土地|12")
    assert [fact.text for fact in doc._.ufo_facts if fact.column_path == ("前事業年度",)] == ["11"]
