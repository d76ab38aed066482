"""Headings whose rows the indents do not show."""

import pytest

# A sketch, and the "row path = column path" of some of its values.
CASES = {
    "a heading that is indented more than its rows": (
        "|金額\n>繰延税金負債|\n圧縮積立金|11\nその他|12\n合計|23",
        {"12": "繰延税金負債 > その他 = 金額"},
    ),
    "a blank item that ends an indented list": (
        "|金額\n流動資産|\n>現金|11\n>商品|\n土地|12",
        {"12": "土地 = 金額"},
    ),
    "a blank item that starts a list": (
        "|株式数\n権利確定前|\n>期首|11\n>失効|12\n権利確定後|\n>期首|\n>失効|13",
        {"13": "権利確定後 > 失効 = 株式数"},
    ),
    "pairs of unindented headings": (
        """
        |金額
        国内|
        灯器|
        売上|11
        保守|
        売上|12
        海外|
        灯器|
        売上|13
        保守|
        売上|14
        """,
        {"12": "国内 > 保守 > 売上 = 金額", "14": "海外 > 保守 > 売上 = 金額"},
    ),
    "a class of accounts over plain headings": (
        "|金額\n資産|\n現金|11\n有価証券|\n株式|12\n負債|\n社債|13",
        {"12": "資産 > 有価証券 > 株式 = 金額", "13": "負債 > 社債 = 金額"},
    ),
    "liabilities after unindented assets": (
        "|金額\n非流動資産|\n土地|11\n流動負債|12\nのれん|13",
        {"11": "非流動資産 > 土地 = 金額", "12": "流動負債 = 金額", "13": "のれん = 金額"},
    ),
    "a closing balance after unindented movements": (
        "|金額\n期首残高|11\n非資金変動|\n新規取得|12\n期末残高|23",
        {"12": "非資金変動 > 新規取得 = 金額", "23": "期末残高 = 金額"},
    ),
    "an outdented closing balance": (
        "|株式数\n>発行済株式|\n>期首残高|11\n>増減|12\n期末残高|23",
        {"23": "発行済株式 > 期末残高 = 株式数"},
    ),
    "comprehensive income at the indent of its items": (
        "|金額\nその他の包括利益|\n>換算差額|11\n>当期包括利益|12",
        {"12": "当期包括利益 = 金額"},
    ),
    "an indicator with a stray indent": (
        """
        |第50期
        潜在株式調整後1株当たり当期純利益|11.5
        >自己資本比率|12.5
        >自己資本利益率|13.5
        """,
        {"12.5": "自己資本比率 = 第50期", "13.5": "自己資本利益率 = 第50期"},
    ),
    "a heading with dashes": (
        "|株式数\n権利確定前|－\n>付与|11\n>失効|12\n>未確定残|13",
        {"12": "権利確定前 > 失効 = 株式数"},
    ),
    "a row of text with a stray indent": (
        "氏名|選任理由\n甲野太郎|経営の経験があります。\n>乙野花子|法律の専門家です。",
        {"法律の専門家です。": "乙野花子 = 選任理由"},
    ),
    "a date beside its balance": (
        "||株式数\n2030年4月1日|未行使残高|11\n|付与|12",
        {"12": "付与 = 株式数"},
    ),
    "a kind of affiliate beside a unit": (
        "名称|住所|資本金\n(連結子会社)||百万円\n架空灯器|架空市|11",
        {"11": "(連結子会社) > 架空灯器 = 資本金"},
    ),
    "purchases after their resolution": (
        "区分|株式数\n取締役会での決議状況|\n(取得期間)|11\n当事業年度における取得自己株式|12",
        {"12": "当事業年度における取得自己株式 = 株式数"},
    ),
    "a count of shares under the capital": (
        "|金額\n株主資本|\n>資本金|11\n>>発行済株式総数|\n514株|\n>資本剰余金|12",
        {"12": "株主資本 > 資本剰余金 = 金額"},
    ),
    "commitments have no values and no rows": (
        "|金額\n負債合計|11\nコミットメント及び偶発事象|\n資本：|\n>資本金|12",
        {"12": "資本: > 資本金 = 金額"},
    ),
    "counts of shares without values": (
        """
        |金額
        株主資本|
        >資本金|11
        >>普通株式⏎授権株式数|
        >>発行済株式数|
        >資本剰余金|12
        """,
        {"12": "株主資本 > 資本剰余金 = 金額"},
    ),
    "net deferred tax at the indent of the liabilities": (
        "|金額\n繰延税金負債|\n>圧縮積立金|11\n>繰延税金資産の純額|12",
        {"12": "繰延税金資産の純額 = 金額"},
    ),
    "a label that ends in the next row": (
        "|金額\nその他有価証券のうち|11\n満期があるもの|\n貸出金|12",
        {"11": "その他有価証券のうち満期があるもの = 金額", "12": "貸出金 = 金額"},
    ),
    "indented rows after the named parts": (
        "|金額\n経費|500\n>(うち修繕費)|11\n>当期総製造費用|900",
        {"11": "経費 > (うち修繕費) = 金額", "900": "当期総製造費用 = 金額"},
    ),
    "cash after a total that is indented more": (
        """
        |金額
        財務活動によるキャッシュ・フロー|
        >配当金の支払|11
        >現金及び現金同等物の増減額|12
        """,
        {"12": "現金及び現金同等物の増減額 = 金額"},
    ),
    "a list that says うち only once": (
        "|金額\n債券|500\n>うち国債|11\n>地方債|12",
        {"12": "債券 > 地方債 = 金額"},
    ),
    "a part after a row in brackets": (
        "|金額\n分配金の額|11\n(1口当たり分配金)|12\nうち利益分配金|13",
        {"13": "うち利益分配金 = 金額"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
