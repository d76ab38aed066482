"""The nesting of row labels, and totals."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "unindented sections over unindented headings": (
        """
        区分|金額
        〔資産の部〕|
        1.流動資産|
        >現金|11
        2.固定資産|
        >土地|12
        〔負債の部〕|
        1.流動負債|
        >借入金|13
        """,
        {
            "12": "〔資産の部〕 > 2.固定資産 > 土地 = 金額",
            "13": "〔負債の部〕 > 1.流動負債 > 借入金 = 金額",
        },
    ),
    "kinds of an unindented section": (
        "|金額\n資産|\n流動資産|\n>現金|11\n非流動資産|\n>土地|12\n負債|\n流動負債|\n>借入金|13",
        {"12": "資産 > 非流動資産 > 土地 = 金額", "13": "負債 > 流動負債 > 借入金 = 金額"},
    ),
    "adjustments with inconsistent indents": (
        "|率\n法定実効税率|30.6\n(調整)|\n>交際費|1.1\n税額控除|1.2\n実際負担税率|32.9",
        {"1.2": "(調整) > 税額控除 = 率", "32.9": "実際負担税率 = 率"},
    ),
    "an indented key below a named number": (
        "|2030年\n株式の数|普通株式 700株\n>行使価格(円)|11",
        {"11": "行使価格 = 2030年"},
    ),
    "a heading beside the next row's text": (
        "名称|資本金|関係内容\n(連結子会社)||原料の供給@2\n甲社|11\n乙社|12|製品の販売",
        {"原料の供給": "(連結子会社) > 甲社 = 関係内容", "12": "(連結子会社) > 乙社 = 資本金"},
    ),
    "a heading repeated over lists side by side": (
        "前事業年度@1x2|当事業年度@1x2\n関係会社||関係会社||\n>甲社|11|>甲社|12",
        {"11": "関係会社 > 甲社 = 前事業年度"},
    ),
    "centred sections": (
        "区分|金額\n>資産の部|\n>>現金|11\n>>>負債の部|\n>>>>借入金|12",
        {"12": "負債の部 > 借入金 = 金額"},
    ),
    "a heading over classes of shares": (
        """
        回次|第50期
        1株当たり純資産額|
        普通株式|11
        第一種優先株式|12
        現金及び現金同等物の期末残高|13
        """,
        {
            "12": "1株当たり純資産額 > 第一種優先株式 = 第50期",
            "13": "現金及び現金同等物の期末残高 = 第50期",
        },
    ),
    "the next line of a summary": (
        "回次|第50期\n従業員数|\n正社員|11\n株価収益率|12",
        {"11": "従業員数 > 正社員 = 第50期", "12": "株価収益率 = 第50期"},
    ),
    "a numbered heading and its sibling": (
        "区分|時価\n(1)有価証券|\n株式|11\n(2)貸付金|12",
        {"11": "(1)有価証券 > 株式 = 時価", "12": "(2)貸付金 = 時価"},
    ),
    "a flat list with uneven indents": (
        """
        銘柄@2x1|株式数(株)
        計上額(百万円)
        甲社@2x1|100
        11
        >乙社@2x1|200
        12
        """,
        {"200": "乙社 = 株式数"},
    ),
    "a movement without values": (
        """
        |資本金|剰余金|合計
        当期首残高|10|20|30
        当期変動額|||
        >自己株式の取得|||
        >剰余金の配当||△1|△2
        """,
        {"△1": "当期変動額 > 剰余金の配当 = 剰余金"},
    ),
    "a row that equals the one above in one column": (
        "|剰余金|その他|合計\nその他の包括利益|－|50|50\n>当期包括利益|70|50|120",
        {"120": "当期包括利益 = 合計"},
    ),
    "rates that add up only within one": (
        "|当事業年度\n法定実効税率|30.6\n>交際費|14.9\n>住民税|14.8",
        {"14.9": "交際費 = 当事業年度"},
    ),
    "other comprehensive income": (
        """
        |当事業年度
        評価差額金：|
        当期発生額|11
        税効果調整前|12
        税効果額|13
        為替換算調整勘定：|
        当期発生額|14
        >その他の包括利益合計|15
        """,
        {"13": "評価差額金: > 税効果額 = 当事業年度", "15": "その他の包括利益合計 = 当事業年度"},
    ),
    "segment profit after the total of sales": (
        "|灯器\n売上高|\n>外部|11\n>計|12\n>セグメント利益|13",
        {"12": "売上高 > 計 = 灯器", "13": "セグメント利益 = 灯器"},
    ),
    "the total of a list of officers": (
        "役職名|氏名|所有株式数(株)\n社長|甲野|11\n監査役|乙野|12\n|計|23",
        {"12": "監査役 > 乙野 = 所有株式数", "23": "計 = 所有株式数"},
    ),
    "a net amount without a label": (
        "|計上額\n貸付金|100\n貸倒引当金|△10\n|90",
        {"90": "貸付金 = 計上額"},
    ),
    "a plain heading under one in angle brackets": (
        "|金額\n＜資産＞|\n現金|11\n有価証券|\n>株式|12\n＜負債＞|\n社債|13",
        {"12": "<資産> > 有価証券 > 株式 = 金額", "13": "<負債> > 社債 = 金額"},
    ),
    "a part marked with a closing bracket": (
        "|店舗数\n全店|30\n内）直営|12",
        {"12": "全店 > 内)直営 = 店舗数"},
    ),
    "a count that ends a list": (
        "名称|資本金\n(子会社)|\n甲社|11\nその他8社|\n(関連会社)|\n乙社|12",
        {"12": "(関連会社) > 乙社 = 資本金"},
    ),
    "an item of the statutory form ends an unindented heading": (
        "単元未満株式の買取り|\n取扱場所|甲信託銀行\n公告掲載方法|電子公告",
        {"甲信託銀行": "単元未満株式の買取り > 取扱場所 = ", "電子公告": "公告掲載方法 = "},
    ),
    "the total of assets is not under the last heading": (
        "|時価\n投資有価証券|\nその他有価証券|11\n資産計|11\n社債|12\n負債計|12",
        {"11": "資産計 = 時価", "12": "負債計 = 時価"},
    ),
    "the complement of a heading is its sibling": (
        "|金額\n営業取引による取引高|\n売上高|11\n営業取引以外の取引高|12",
        {"11": "営業取引による取引高 > 売上高 = 金額", "12": "営業取引以外の取引高 = 金額"},
    ),
    "a balance at the end of a year has no parts": (
        "|株数\n前事業年度末|10\n>付与|4\n>失効|6",
        {"4": "付与 = 株数"},
    ),
    "a remark is no heading": (
        "|金額\n甲社|11\n最大額を記載しております。|\n乙社|12",
        {"12": "乙社 = 金額"},
    ),
    "a heading over rows with two labels": (
        "区分|種類|金額\n公正価値ヘッジ|||\n金利契約|流動|11\n為替契約|流動|12",
        {"12": "公正価値ヘッジ > 為替契約 > 流動 = 金額"},
    ),
    "a table that restarts its rows keeps no heading": (
        "|金額\n売上高|11\n費用|\n人件費|12\n\n|金額\n売上高|13",
        {"13": "売上高 = 金額"},
    ),
    "the effective tax rate is no adjustment": (
        "|当期\n法定実効税率|30%\n(調整)|\n税額控除|△2%\n法人税等の負担率|28%",
        {"△2%": "(調整) > 税額控除 = 当期", "28%": "法人税等の負担率 = 当期"},
    ),
    "a loan is no security": (
        "|時価\n投資有価証券|\n株式|11\n長期貸付金|12",
        {"11": "投資有価証券 > 株式 = 時価", "12": "長期貸付金 = 時価"},
    ),
    "a closing balance is no remeasurement": (
        "|金額\n期首残高|10\n再測定|\n仮定の変更|3\n期末残高|13",
        {"3": "再測定 > 仮定の変更 = 金額", "13": "期末残高 = 金額"},
    ),
    "both sides of a derivative": (
        "種類|契約額\n為替予約取引|\n売建|\n>米ドル|11\n買建|\n>米ドル|12",
        {"12": "為替予約取引 > 買建 > 米ドル = 契約額"},
    ),
    "a first heading with units beside it": (
        "資産の種類|残高|償却率\n>有形固定資産||%\n>>建物|11|9.5",
        {"11": "有形固定資産 > 建物 = 残高"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])


def test_totals_are_marked_in_rows_and_columns(facts):
    actual = facts(
        """
        |灯器|保守|合計
        設計|100|200|300
        製造|10|20|30
        |110|220|330
        販売|1|2|3
        総計|111|222|333
        """
    )
    totals = [text for text, fact in actual.items() if fact.is_total]
    assert totals == ["300", "30", "110", "220", "330", "3", "111", "222", "333"]
