"""The path of headings above a table."""

import pytest

from ufo_spacy.document.builder import build_report
from ufo_spacy.filings.html import Page, parse_pages

NOTES = "第5【経理の状況】\n1【財務諸表等】\n(1)【財務諸表】\n④【キャッシュ・フロー計算書】\n"
IN_NOTES = "経理の状況 > 財務諸表等 > 財務諸表 > 注記事項"
# The lines before the last table, where _ is another table, and the expected section.
SECTIONS = [
    (
        "第一部【企業情報】 第4【提出会社の状況】 1【株式等の状況】 "
        "(5)【所有者別状況】 _ (6)【大株主の状況】",
        "企業情報 > 提出会社の状況 > 株式等の状況 > 大株主の状況",
    ),
    (
        "2【主要な設備の状況】 (1)提出会社 _ (注)1.金額は帳簿価額です。 "
        "2.休止中の設備はありません。 (2)子会社2031年3月31日現在",
        "主要な設備の状況 > 子会社",
    ),
    (
        f"{NOTES}【注記事項】 (リース取引関係) (借主側) _ (税効果会計関係) 1.内訳 (繰延税金資産)",
        f"{IN_NOTES} > 税効果会計関係 > 内訳 > 繰延税金資産",
    ),
    (
        f"{NOTES}(セグメント情報等) 【関連情報】 当事業年度(2031年3月31日) 1.地域",
        f"{IN_NOTES} > セグメント情報等 > 関連情報 > 当事業年度(2031年3月31日) > 地域",
    ),
    (
        f"{NOTES}【注記事項】 1.報告企業 【地域別情報】 (表示方法の変更) _ 2.1株当たり利益",
        f"{IN_NOTES} > 1株当たり利益",
    ),
    (
        f"{NOTES}【注記事項】 注1.会計方針 _ 注1.概算です。 注2.法人税等",
        f"{IN_NOTES} > 法人税等",
    ),
    (
        f"{NOTES}【注記事項】 (貸借対照表関係) ※1担保資産 _ 2.保証債務",
        f"{IN_NOTES} > 貸借対照表関係 > 保証債務",
    ),
    (f"{NOTES}【注記事項】 1．報告企業 _ 2\u3000．法人所得税", f"{IN_NOTES} > 法人所得税"),
    (f"{NOTES}【注記事項】 Ⅸ\u3000借入金 _ XⅡ\u3000公正価値", f"{IN_NOTES} > 公正価値"),
    (f"{NOTES}【注記事項】 Ｍ\u3000借入金 _ Ｎ\u3000リース", f"{IN_NOTES} > リース"),
    (
        "第4【経理の状況】 1【四半期財務諸表】 (2)【四半期損益計算書】 【注記事項】 (追加情報)",
        "経理の状況 > 四半期財務諸表 > 注記事項 > 追加情報",
    ),
    ("(1)概況 _ (注)1.概算です。 2.利益は、調整後の金額で", "概況"),
    ("2.配当の状況 _ 3.2031年3月期の業績予想 (%表示は、対前期増減率)", "2031年3月期の業績予想"),
    ("※注記事項 (3)発行済株式数 _ (参考)個別業績の概要 1.個別業績", "個別業績の概要 > 個別業績"),
    ("○添付資料の目次 _ 1.経営成績等の概況", "経営成績等の概況"),
    (
        "3.連結財務諸表及び主な注記 (5)連結財務諸表に関する注記事項 (追加情報) _ (1株当たり情報)",
        "連結財務諸表及び主な注記 > 連結財務諸表に関する注記事項 > 1株当たり情報",
    ),
    ("3.連結財務諸表 (1)連結貸借対照表 _ 4.その他", "その他"),
]


@pytest.mark.parametrize(("lines", "section"), SECTIONS, ids=range(len(SECTIONS)))
def test_section_follows_numbering(read_last_table, lines, section):
    table = read_last_table(lines)
    assert " > ".join(table.section) == section
    assert table.facts[0].section == table.section


def test_next_file_closes_headings_of_release_summary(page):
    summary = Page("summary", page("※注記事項\n(4)発行済株式数", cover=""))
    statement = Page("statement", page("連結貸借対照表\n\n|金額\n現金|11", cover=""))
    assert build_report(parse_pages([summary, statement])).tables[0].section == ("連結貸借対照表",)


def test_boxed_heading_opens_section_and_has_no_facts(read):
    box, table = read("3【配当政策】|\n\n|金額\n売上高|11", cover="")._.ufo_tables
    assert (box.is_layout, box.facts, table.section) == (True, (), ("配当政策",))


def test_statutory_title_without_brackets_follows_its_predecessor(read_last_table):
    lines = "第4【提出会社の状況】 2【自己株式の取得等の状況】 (4)【保有状況】 3.配当政策"
    assert read_last_table(lines).section == ("提出会社の状況", "配当政策")
