"""A value's unit, wherever it is printed."""

from decimal import Decimal

import pytest

# A sketch, and the value, the unit and the scale of some of its cells.
CASES = {
    "rate per annum": (
        "銘柄|利率(%)\n甲債|年⏎0.5\n乙債|0.6",
        {"年\n0.5": "0.005 ratio -2", "0.6": "0.006 ratio -2"},
    ),
    "per cent sign without brackets": (
        "(単位：百万円)\n\n|残高|平均利率%\n借入金|11|2.06",
        {"2.06": "0.0206 ratio -2"},
    ),
    "count as the subject of the caption": (
        "発行済株式数の増減は次のとおりです。\n\n|当期\n期首残高|11",
        {"11": "11 shares 0"},
    ),
    "unit of a row beside a column of quantities": (
        "区分|数量|金額(百万円)|前年同期比\n鋼材(千t)|11|12|101.3",
        {"11": "11000 t 3", "12": "12000000 JPY 6", "101.3": "101.3 None None"},
    ),
    "age without a unit": ("従業員数|平均年齢\n11|41.3", {"41.3": "41.3 歳 0"}),
    "counters that labels imply": (
        "氏名|開催回数|出席回数\n甲野 一郎|12|11",
        {"12": "12 回 0", "11": "11 回 0"},
    ),
    "counter with a magnitude nearby": (
        "|件数\n契約|11\n\n(注)千件ごとです。",
        {"11": "11 None None"},
    ),
    "per-share amount without a unit": (
        "|当期\n1株当たり純資産額|11.25",
        {"11.25": "11.25 JPY/share 0"},
    ),
    "per-share amount near a foreign currency": (
        "|当期\n1株当たり純資産額|11.25\n\n(注)米ドル建てです。",
        {"11.25": "11.25 None None"},
    ),
    "ratio beside percentages": (
        "|前期|当期\n離職率|10.5|11.5%\n達成率の係数|0.7|0.8",
        {"10.5": "0.105 ratio -2", "0.7": "0.7 None None"},
    ),
    "book value beside the label of a count": (
        "区分|設備概要|帳簿価額(百万円)\n水力発電設備|発電所数|11",
        {"11": "11000000 JPY 6"},
    ),
    "amount in brackets that a note names": (
        "|当期\n建物|110百万円(12)\n機械|130(14)\n\n(注)( )内は工場財団抵当であります。",
        {"(14)": "14000000 JPY 6"},
    ),
    "money without a unit in the accounts": (
        "第5【経理の状況】\n(1)費用\n\n|当期(百万円)\n勤務費用|11"
        "\n\n(2)累計額\n\n|前期\n未認識過去勤務費用|12\n\n(3)付与\n\n|翌期\n付与数|13",
        {"12": "12000000 JPY 6", "13": "13 None None"},
    ),
    "amounts by remaining term": (
        "(単位：百万円)\n\n@2x1|残存期間@1x2\n1年以内|1年超\n契約負債|11|12",
        {"11": "11000000 JPY 6"},
    ),
    "area with its unit after its name": (
        "名称@2x1|帳簿価額(百万円)@1x2\n金額|面積㎡\n本社|11|12",
        {"11": "11000000 JPY 6", "12": "12 ㎡ 0"},
    ),
    "list of indicators": (
        "指標|実績\n研修|11時間\n休暇|12日\n健康リスク|78",
        {"78": "78 None None"},
    ),
    "rounding note without a scale": (
        "(1円未満切捨て)\n\n|係数\n社長|2.2",
        {"2.2": "2.2 None None"},
    ),
    "local currency named by a column": (
        "(単位：千現地通貨)\n\n|米ドル\n純額|12",
        {"12": "12000 USD 3"},
    ),
    "unit beside the first group's heading": (
        "|当期@1x2\n繰延税金資産||百万円\n>甲|11\n>乙|12\n>丙|13\n繰延税金負債|\n>丁|14",
        {"14": "14000000 JPY 6"},
    ),
    "total column beside the columns that it sums": (
        "役員区分(名)@2x1|報酬(百万円)@1x2|合計@2x1\n基本|賞与\n取締役|11|12|23",
        {"23": "23000000 JPY 6"},
    ),
    "ditto in brackets": (
        "|当期\n圧縮記帳額|12百万円\n(当期の額)|(5〃)",
        {"(5〃)": "5000000 JPY 6"},
    ),
    "bracketed part of an amount": (
        "|当期\n一般管理費|120百万円\n(人件費)|(51)",
        {"(51)": "51000000 JPY 6"},
    ),
    "effect of a change in a rate": (
        "(単位：百万円)\n\n||当期\n割引率|0.5%の上昇|△12",
        {"△12": "-12000000 JPY 6"},
    ),
    "marker before a number": ("|報酬(百万円)\n甲|11\n乙|(注) 18", {"(注) 18": "18000000 JPY 6"}),
    "unit inside a bracketed title": (
        "〔損益情報(億円)〕\n\n売上高|12\n利益|13",
        {"12": "1200000000 JPY 8"},
    ),
    "currency of a table with the same header": (
        "|前期|当期\n甲|11百万円|12百万円\n\n(繰延税金負債)\n\n|前期|当期\n乙|13|14",
        {"14": "14000000 JPY 6"},
    ),
    "rates after a table with the same header": (
        "|前期|当期\n甲|11百万円|12百万円\n\n(税率)\n\n|前期|当期\n乙|1.5|14",
        {"14": "14 None None"},
    ),
    "dash in a column of words": (
        "(単位：百万円)\n\n名称|所在地|取引金額\n甲野|－|12",
        {"－": "None None None"},
    ),
    "name that wraps before its last character": (
        "名称|資本金(百万円)\n架空銀行株式会⏎社|12",
        {"12": "12000000 JPY 6"},
    ),
    "column header": (
        "|金額(千円)|比率(％)\n売上高|12|4.5",
        {"12": "12000 JPY 3", "4.5": "0.045 ratio -2"},
    ),
    "note in the table": ("|(単位：百万円)\n|当期\n売上高|△215", {"△215": "-215000000 JPY 6"}),
    "note without the word": ("|金額：百万円\n|当期\n売上高|12", {"12": "12000000 JPY 6"}),
    "paragraph before": ("(単位：千円)\n\n|当期\n売上高|12", {"12": "12000 JPY 3"}),
    "table of its own before": ("(単位：千円)|\n\n|当期\n売上高|12", {"12": "12000 JPY 3"}),
    "unit column": (
        "||第50期\n売上高|(百万円)|12\n株式総数|(百株)|13",
        {"12": "12000000 JPY 6", "13": "1300 shares 2"},
    ),
    "row label": ("|当期\n売上高(千米ドル)|12", {"12": "12000 USD 3"}),
    "currency as the row's label": ("|当期\n千ユーロ|12\n円|13", {"12": "12000 EUR 3"}),
    "magnitude of any currency in a label": (
        "名称|資本金(千通貨)|準備金⏎百万現地通貨\n甲社|USD 11|€12\n乙社|13千円|14",
        {"USD 11": "11000 USD 3", "€12": "12000000 EUR 6", "13千円": "13000 JPY 3"},
    ),
    "magnitude of any currency in a note": (
        "(単位：千通貨)\n\n名称|資本金\n甲社|USD 11",
        {"USD 11": "11000 USD 3"},
    ),
    "value above": (
        "|当期\n給料|11百万円\n賞与|12\n手当|13 〃",
        {"12": "12000000 JPY 6", "13 〃": "13000000 JPY 6"},
    ),
    "cell to the right": (
        "|当期@1x2\n給料|11|百万円\n賞与|12|〃",
        {"11": "11000000 JPY 6", "12": "12000000 JPY 6"},
    ),
    "sign in a cell of its own": ("|当期(千円)@1x2\n差額|△|11", {"11": "-11000 JPY 3"}),
    "page break": ("(単位：千円)\n\n|前期|当期\n現金|11|12\n\n預金|13||14", {"14": "14000 JPY 3"}),
    "only with the total": ("|1年以内|合計\n欠損金|11|12百万円", {"11": "11000000 JPY 6"}),
    "once for a section": (
        "特に記載のない場合、単位は百万円です。\n賃貸\n\n|当期\n売上高|11",
        {"11": "11000000 JPY 6"},
    ),
    "upper half of a split row": (
        "名称|資本金(百万円)|割合(％)\n架空社@2x1|千米ドル|100.0\n51|(90.0)",
        {"51": "51000 USD 3"},
    ),
    "magnitude over several currencies": (
        "名称|資本金\n(海外)|千\n架空社|US$ 94",
        {"US$ 94": "94000 USD 3"},
    ),
    "per-share and ratio rows": (
        "(単位：百万円)\n\n|当期\n純利益|11\n1株当たり当期純利益|85.07\n継続事業|80.01\n自己資本比率|41.2％",
        {"85.07": "85.07 JPY/share 0", "80.01": "80.01 JPY/share 0", "41.2％": "0.412 ratio -2"},
    ),
    "ratio row does not propagate to amounts": (
        "(単位：百万円)\n\n|当期\n所有持分割合|48.5％\n非流動資産|180",
        {"180": "180000000 JPY 6"},
    ),
    "tax rate propagates to its reconciliation": (
        "|当期\n法定実効税率|30.6％\n評価性引当額|△9.3",
        {"△9.3": "-0.093 ratio -2"},
    ),
    "unit applies only to its column": (
        "名称|資本金|議決権の割合\n||％\n架空社|300|100.0",
        {"300": "300 None None", "100.0": "1.000 ratio -2"},
    ),
    "odd shares beside lots": (
        "|金融機関|単元未満株式の状況(株)\n所有株式数(単元)|11|12",
        {"11": "11 単元 0", "12": "12 shares 0"},
    ),
    "second value with its own unit": (
        "|土地(百万円)⏎(面積千㎡)\n本社|11⏎(12)",
        {"11": "11000000 JPY 6", "(12)": "12000 ㎡ 3"},
    ),
    "no unit is guessed": ("|当期\n売上高|1,234", {"1,234": "1234 None None"}),
    "counts under a note in yen": (
        "(単位：百万円)\n\n|当期\n店舗数|12\nD/Eレシオ|1.79",
        {"12": "12 店舗 0", "1.79": "1.79 None None"},
    ),
    "brackets are not a minus sign": ("|時価(千円)\n損失|△1\n差額|(12)", {"(12)": "12000 JPY 3"}),
    "brackets are a minus sign by a note": (
        "|時価(千円)\n損失|△1\nスワップ|(12)\n\n正味の債務となる項目は( )で示します。",
        {"(12)": "-12000 JPY 3"},
    ),
    "brackets are a minus sign without triangles": (
        "|金額(千円)\n売上原価|(1,200)\n合計|5",
        {"(1,200)": "-1200000 JPY 3"},
    ),
    "a column of currencies under the amounts' header": (
        """
        会社名|資本金(百万円)@1x2|役員の兼任(人)
        甲社||11|2
        ||(千現地通貨)||
        乙社|Rs|12|3
        丙社|US$|13|4
        丁社||14|5
        """,
        {
            "11": "11000000 JPY 6",
            "12": "12000 Rs 3",
            "13": "13000 USD 3",
            "14": "14000000 JPY 6",
            "4": "4 persons 0",
        },
    ),
    "currency code applies only to its value": (
        "会社名|資本金\n甲社|CHF 1,100\n乙社|12",
        {"CHF 1,100": "1100 CHF 0", "12": "12 None None"},
    ),
    "unit of a named value does not propagate": (
        "会社名|関係内容\n甲社|役員の兼任1名\n乙社|－",
        {"役員の兼任1名": "1 persons 0", "－": "None None None"},
    ),
    "increase or decrease": (
        "|当事業年度@1x2\n割引率の上昇|11|百万円の減少\n割引率の低下|12百万円の増加@1x2",
        {"11": "11000000 JPY 6", "12百万円の増加": "12000000 JPY 6"},
    ),
    "a unit beside a qualified value": (
        "|前事業年度@1x2|当事業年度@1x2\n割引率|主として 1.7|％|主として 1.9|％",
        {"主として 1.7": "0.017 ratio -2", "主として 1.9": "0.019 ratio -2"},
    ),
    "thousands of each column's currency": (
        "(単位：千通貨)\n\n|EUR|USD\n営業債権|11|12",
        {"11": "11000 EUR 3", "12": "12000 USD 3"},
    ),
    "a dash under a date": (
        "(単位：百万円)\n\n銘柄|発行年月日|残高\n第1回社債|2029年3月9日|11\n合計|－|12",
        {"－": "None None None", "12": "12000000 JPY 6"},
    ),
    "a note below the table on one column": (
        """
        会社名|資本金又は出資金|その他
        甲社|CHF 1,100|2
        乙社|12|3

        (注)「資本金または出資金」欄は百万円単位、通貨記号のあるものは千現地通貨単位です。
        """,
        {"CHF 1,100": "1100000 CHF 3", "12": "12000000 JPY 6", "3": "3 None None"},
    ),
    "unknown text does not inherit the column's unit": (
        "名称|資本金(百万円)\n甲社|11(ナイラ)\n乙社|現地通貨 1,200\n丙社|13千\n丁社|14(予定)",
        {
            "11(ナイラ)": "11 None None",
            "現地通貨 1,200": "1200 None None",
            "13千": "13000 None 3",
            "14(予定)": "14000000 JPY 6",
        },
    ),
    "per-share amounts in any currency": (
        "(単位：千ユーロ)\n\n|当期\n1株当たり利益|1.25\n1口当たり分配金(円)|2,400\n株価連動報酬|12",
        {"1.25": "1.25 EUR/share 0", "2,400": "2400 JPY/share 0", "12": "12000 EUR 3"},
    ),
    "annual dividend is per share": (
        "|年間配当金@1x2|配当金総額\n|期末|合計|\n|円 銭|円 銭|百万円\n2031年3月期|20.00|40.00|12",
        {"20.00": "20.00 JPY/share 0", "12": "12000000 JPY 6"},
    ),
    "counts and ratios in a column of yen": (
        "|金額(千円)\n資本金|11\n(自己株式数)|(1,200)\n従業員数|13\n店舗数|14\n利益率|1.5",
        {
            "(1,200)": "1200 shares 0",
            "13": "13 persons 0",
            "14": "14 店舗 0",
            "1.5": "1.5 None None",
        },
    ),
    "ratio column in a row of yen": (
        "|当期|増減率\n売上高(百万円)|11|2.5",
        {"11": "11000000 JPY 6", "2.5": "2.5 None None"},
    ),
    "no implied count near a scaled one": (
        "|当期\n発行済株式総数|1,200\n\n(注)千株未満は切り捨てています。",
        {"1,200": "1200 None None"},
    ),
    "percent sign over one of several ratios": (
        "名称|取得率|女性比率(％)|株価収益率\n甲社|55.5|8.1|12.5",
        {"55.5": "0.555 ratio -2", "12.5": "12.5 None None"},
    ),
    "unit in the label of the total only": (
        "|1年以内|1年超|合計(千円)|員数\n欠損金|11|12|23|4",
        {"11": "11000 JPY 3", "4": "4 persons 0"},
    ),
    "two scales in one note are ambiguous": (
        "(単位：平残／兆円、損益／億円)\n\n|平残|損益\n全体|21.5|4,473",
        {"4,473": "4473 None None"},
    ),
    "area stacked without brackets": (
        "|土地(百万円)⏎(面積㎡)\n本社⏎(北港市)|11⏎84,205",
        {"11": "11000000 JPY 6", "84,205": "84205 ㎡ 0"},
    ),
    "area unit in a note": (
        "|土地(百万円)\n本社|11⏎(12)\n\n(注)( )内は面積(千㎡)です。",
        {"(12)": "12000 ㎡ 3"},
    ),
    "unknown unit in a label does not take the table's": (
        "(単位：百万円)\n\n|当期\n販売(千張)|11\n工場(千葉県)|12\n業績連動報酬(EPS)|13",
        {"11": "11 None None", "12": "12000000 JPY 6", "13": "13000000 JPY 6"},
    ),
    "integer under a measure and a percent sign": (
        "(単位：万t-CO2、％)\n\n|当期\n総排出量|125\n削減率|6.5",
        {"125": "1250000 t-CO2 4", "6.5": "0.065 ratio -2"},
    ),
    "cents per share": ("|当期\n1株当たり配当(米セント)|12", {"12": "0.12 USD/share -2"}),
    "years of service": ("|平均勤続年数\n当社|14年6月", {"14年6月": "14.5 年 0"}),
    "remark below an integer": (
        "|実績(％)\n受診率|98⏎(2029年度実績)\n取得率|62％⏎2030年度",
        {"98\n(2029年度実績)": "0.98 ratio -2", "62％\n2030年度": "0.62 ratio -2"},
    ),
    "area unit over the book value of land": (
        "@2x1|帳簿価額(百万円)@1x2\n建物|土地⏎(千㎡)\n本社|10|11⏎(12)",
        {"11": "11000000 JPY 6", "(12)": "12000 ㎡ 3"},
    ),
    "yen beside another currency's name": (
        "(単位：百万円)\n\n|円|ユーロ\n預金|11|12",
        {"11": "11000000 JPY 6", "12": "12000000 JPY 6"},
    ),
    "officers with concurrent posts": (
        "名称@2x1|役員の兼任等@1x2\n当社役員|当社職員\n甲社|2|3",
        {"2": "2 persons 0"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_units(facts, name):
    sketch, expected = CASES[name]
    actual = {text: f"{f.value} {f.unit} {f.scale}" for text, f in facts(sketch).items()}
    assert {text: actual.get(text) for text in expected} == expected


def test_unit_in_caption(nlp):
    html = "<table><caption>売上(単位：千円)</caption><tr><td>国内</td><td>12</td></tr></table>"
    (fact,) = nlp(html)._.ufo_facts
    assert (fact.value, fact.unit) == (Decimal(12_000), "JPY")


def test_notes_include_label_markers(facts):
    fact = facts("|金額(千円)(注)1\n売上高※2|※3 12")["※3 12"]
    assert (fact.value, fact.notes) == (12_000, ("(注)1", "※2", "※3"))


def test_column_label_distinguishes_dates_and_codes(facts):
    actual = facts("名称|コード|完了年月|契約年|単価(円)\n本社|7012|2030.4|2028|2031.5")
    assert [actual[text].kind for text in ("7012", "2030.4", "2028", "2031.5")] == [
        "text",
        "date",
        "text",
        "number",
    ]
    assert actual["2030.4"].date.isoformat() == "2030-04-30"


def test_trading_unit_in_header_is_fact(facts):
    fact = facts("区分@2x1|株式の状況(１単元の株式数100株)@1x2\n法人|個人\n株主数(人)|11|12")[
        "100株"
    ]
    assert (fact.row_path, fact.value, fact.unit) == (("1単元の株式数",), 100, "shares")


def test_two_kinds_of_brackets_get_different_labels(facts):
    actual = facts("|土地(百万円)⏎(面積㎡)\n本社|625⏎(47)⏎[26]\n\n(注)[ ]は賃借面積です。")
    assert actual["(47)"].column_path == ("土地", "面積")
    assert actual["[26]"].column_path == ("土地", "面積", "賃借面積")


def test_nil_in_column_of_percentages_is_not_money(facts):
    actual = facts("(単位：百万円)\n\n|当期|増減@1x2\n売上高|110|10|10.0%\n営業利益|12|13|－")
    assert (actual["13"].unit, actual["－"].unit) == ("JPY", None)


def test_table_without_header_gets_periods_and_unit_of_statement(facts):
    fact = facts(
        "(単位：百万円)\n\n|注記|前事業年度|当事業年度\n売上高|5|11|12"
        "\n\n(注)事業利益への調整表\n\n売上総利益|13|14\n事業利益|15|16"
    )["14"]
    assert (fact.column_path, fact.unit, fact.scale) == (("当事業年度",), "JPY", 6)


@pytest.mark.parametrize("dash", ["－", "────────"])
def test_dash_among_texts_is_nil_without_unit(facts, dash):
    sketch = f"総会|6月中\n1単元の株式数|50株\n取扱場所|架空市\n取次所|{dash}\n手数料|無料"
    fact = facts(sketch + "\n公告方法|電子公告")[dash]
    assert (fact.kind, fact.unit) == ("nil", None)


def test_score_does_not_take_percent_sign_from_above(facts):
    assert facts("指標|実績\n受講率|78.5％\n満足度スコア|47.1")["47.1"].unit is None
