"""Which rows are column headers."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a career has no header": (
        """
        2001年４月|甲社入社
        2009年６月|同社取締役
        """,
        {"甲社入社": "2001年4月 = ", "同社取締役": "2009年6月 = "},
    ),
    "transposed": (
        """
        従業員数(人)|平均年齢(歳)
        412|41.5
        """,
        {"412": " = 従業員数", "41.5": " = 平均年齢"},
    ),
    "keys and values": (
        """
        決議年月日|2030年6月26日
        新株予約権の数|120個
        """,
        {"2030年6月26日": "決議年月日 = ", "120個": "新株予約権の数 = "},
    ),
    "years are labels": (
        """
        権利付与年|新株予約権(個)
        2028|11
        2029|12
        """,
        {"12": "2029 = 新株予約権"},
    ),
    "a header of generic nouns over text": (
        "主な課題|今後の改善の方針\n議題の選定|年間計画を作る\n資料の配布|三日前に配る",
        {"三日前に配る": "資料の配布 = 今後の改善の方針"},
    ),
    "a first key and its value": (
        "名称|株式給付信託\n委託者|当社\n受託者|甲信託銀行",
        {"株式給付信託": "名称 = ", "当社": "委託者 = "},
    ),
    "an upper limit is no column label": (
        "区分|株式数(株)\n取締役会での決議状況|\n取得期間|50,000(上限)\n取得自己株式|11",
        {"11": "取締役会での決議状況 > 取得自己株式 = 株式数"},
    ),
    "dates under a spanning label, without row labels": (
        "国内@1x2|海外@1x2\n2030年3月31日|2031年3月31日|2030年3月31日|2031年3月31日\n11|12|13|14",
        {"14": " = 海外 > 2031年3月31日"},
    ),
    "subjects side by side": (
        "(1)名称|役員向け信託|従業員向け信託\n(2)受益者|取締役|従業員\n(3)受託者|甲銀行|乙銀行",
        {"乙銀行": "(3)受託者 = 従業員向け信託"},
    ),
    "one text in every column is no header": (
        "指標|2030年度|2031年度\n研修の受講率|98%|99%\n|0.5以下|0.5以下\n違反件数|1件|2件",
        {"2件": "違反件数 = 2031年度"},
    ),
    "a target in the first row": (
        "収益性|利益率|9.5%以上\n健全性|資本比率|10%\n効率性|経費率|60%",
        {"10%": "健全性 > 資本比率 = "},
    ),
    "a sub-heading across the columns, under the header": (
        """
        名称@1x2|住所|資本金|事業の内容
        |（子会社）@1x4
        |甲社⏎（注１）５，６|東京都|11百万円|灯器の製造
        |（関連会社）@1x4
        |乙社|大阪府|12百万円|灯器の保守
        """,
        {"11百万円": "(子会社) > 甲社 = 資本金", "12百万円": "(関連会社) > 乙社 = 資本金"},
    ),
    "a first officer without duties": (
        "役職|氏名|担当\n社長執行役員|甲野 太郎|\n常務執行役員|乙野 花子|灯器部門",
        {"灯器部門": "常務執行役員 > 乙野 花子 = 担当"},
    ),
    "headcounts under the header": (
        "年度|2029年|2030年\n付与対象者|取締役8名|取締役9名\n株式数|11|12",
        {"12": "株式数 = 2030年"},
    ),
    "generic nouns after any corner": (
        "視点|指標|選定理由\n成長|受注件数|計画に掲げたため\n効率|稼働率|競争力の源泉のため",
        {"競争力の源泉のため": "効率 > 稼働率 = 選定理由"},
    ),
    "a description in the first row": (
        """
        市場リスク|為替や金利の変動によって保有する資産の価値が下落するリスク
        信用リスク|取引先の財務状況の悪化によって債権の回収ができなくなるリスク
        """,
        {"取引先の財務状況の悪化によって債権の回収ができなくなるリスク": "信用リスク = "},
    ),
    "segments and their products": (
        "報告セグメント|主な製品及びサービス\n灯器|灯器の製造\n保守|灯台の点検",
        {"灯台の点検": "保守 = 主な製品及びサービス"},
    ),
    "text after a page break": (
        """
        事業|主要な製品
        灯器|回転灯器及びその付属品
        保守|灯台の点検

        医療|医療用の照明器具、診断用の光源装置、及びこれらの保守用品等
        住宅|照明
        """,
        {"照明": "住宅 = 主要な製品"},
    ),
    "two kinds of a hedge": (
        "ヘッジ手段|ヘッジ対象\n通貨スワップ|外貨建社債",
        {"外貨建社債": "通貨スワップ = ヘッジ対象", "ヘッジ対象": None},
    ),
    "a quantity with a digit in its name": (
        "保有株式数|3ヶ月乗船券枚数\n200株以上|4枚\n600株以上|9枚",
        {"9枚": "600株以上 = 3ヶ月乗船券枚数"},
    ),
    "a single issue of options": (
        "会社名|提出会社\n新株予約権の名称|第3回新株予約権\n付与数(株)|7,100\n付与日|2029年8月1日",
        {"7,100": "付与数 = 提出会社 > 第3回新株予約権"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])


def test_list_of_companies_has_no_header_whatever_the_roles(page, extract_with_roles):
    sketch = (
        "甲合同会社|北灯台新築工事|2033年度中完成予定\n乙電力㈱|南灯台改修工事|2032年5月完成予定\n"
        "丙海運㈱|西桟橋工事|2032年9月完成予定"
    )
    facts = extract_with_roles(page(sketch), ["attribute", "header", "header"])
    assert {fact.column_path for fact in facts} == {()}
