"""Captions, and tables that only position text."""

import pytest

WRAPPED = "当社が保有している灯台の数、並びにその保守に要した費用及び設備の更新に要した"
# The lines before the last table, where _ is another table, and the expected caption.
CAPTIONS = {
    "heading": ("(6)【大株主の状況】 2031年3月31日現在 (単位：千株)", "大株主の状況"),
    "lead-in": ("(1)内訳 内訳は次のとおりです。", "内訳は次のとおりです。"),
    "lead-in inside a paragraph": (
        "(1)内訳 概要を述べます。費用は次のとおりです。なお、概算です。",
        "費用は次のとおりです。",
    ),
    "negated lead-in": (
        "(1)内訳 費用は次のとおりです。 税金は下表に含めておりません。",
        "費用は次のとおりです。",
    ),
    "wrapped lead-in": (f"{WRAPPED} 費用は次のとおりです。", f"{WRAPPED}費用は次のとおりです。"),
    "heading wrapped inside its verb": (
        f"※2{WRAPPED}費用が含まれておりま す。",
        f"{WRAPPED}費用が含まれております。",
    ),
    "disclaimer": ("(1)目標 次の指標は提出会社のものを記載しています。", "目標"),
    "titled footnote above a sentence": (
        "(1)時価 _ (注5)社債、長期借入金、リース債務及びその他の有利子負債の決算日後の返済予定額"
        " 社債はありません。",
        "社債、長期借入金、リース債務及びその他の有利子負債の決算日後の返済予定額",
    ),
    "credit line": (
        "(1)明細 _ (注)特定融資枠契約を締結しております。",
        "特定融資枠契約を締結しております。",
    ),
    "narrative": ("(1)内訳 売上高は増加しました。", "内訳"),
    "next period": ("(1)内訳 前事業年度 _ 当事業年度", "内訳"),
    "next period after footnotes": (
        "(1)内訳 前事業年度 _ (注)1.概算です。 2.税込みです。 当事業年度",
        "内訳",
    ),
    "next period after a footnote's table": (
        "(1)内訳 前事業年度 _ (注)調整額は次のとおりです。 _ 当事業年度",
        "内訳",
    ),
    "titled footnote": (
        "(1)時価 前事業年度 _ 当事業年度 _ (注1)概算です。 (注2)償還予定額 前事業年度",
        "償還予定額",
    ),
    "next period of a titled footnote": (
        "(注1)債権の償還予定額 前事業年度 _ 当事業年度 _ (注2)返済予定額 前事業年度 _ 当事業年度",
        "返済予定額",
    ),
    "footnote": ("(1)内訳 内訳は次のとおりです。 _ (注)概算です。", "内訳"),
    "item of the notes": (
        "(貸借対照表関係) _ ※4借入金には劣後債務が含まれております。",
        "借入金には劣後債務が含まれております。",
    ),
    "quarter": ("(2)四半期損益計算書 (第2四半期累計期間)", "四半期損益計算書"),
    "date range over two lines": ("(1)明細表 (自2030年4月1日 至2031年3月31日)", "明細表"),
    "definition": (
        "(1)公正価値 公正価値は次のとおりです。 レベル3：観察できないインプットによる価格",
        "公正価値は次のとおりです。",
    ),
    "wrapped lead-in without a comma": (
        f"{WRAPPED.replace('、', '')}とされる 費用は次のとおりです。",
        f"{WRAPPED.replace('、', '')}とされる費用は次のとおりです。",
    ),
    "headline": ("(1)灯器事業 ◆費用が増えて赤字に", "灯器事業"),
    "years ended": ("(1)業績 3月31日に終了した1年間", "業績"),
    "definition of levels": (
        "(1)公正価値 各レベルは、以下のように定義されております。",
        "公正価値",
    ),
    "bracketed marker": ("(1)時価 (*2)非上場株式の計上額", "非上場株式の計上額"),
    "negation with nested brackets": (
        "(1)時価 時価は次のとおりです。株式は次表に含めておりません((注)1を参照。)。",
        "時価は次のとおりです。",
    ),
    "remark on the rest of the report": ("(1)沿革 以下の記載は存続会社のものです。", "沿革"),
    "last item of a list": ("(1)研修 ・初級：点灯の実習 ・上級：保守の実習", "研修"),
    "per share after a note marker": (
        "(1)株式 _ (注)1株当たり利益の基礎は次のとおりです。",
        "1株当たり利益の基礎は次のとおりです。",
    ),
    "headcount": ("①役員一覧 男性8名、女性2名", "役員一覧"),
    "legend": ("(1)委員会の構成 ◎：議長、○：委員", "委員会の構成"),
    "URL": ("(1)方針 https://example.com/policy", "方針"),
    "amount": ("(1)借入 1,200百万円", "借入"),
    "as of the filing date": ("(1)役員 本有価証券報告書提出日現在", "役員"),
    "unit after a title": ("(1)業績 売上高の内訳(単位：百万円)", "売上高の内訳"),
    "title in angle brackets": ("(1)業績 〔灯器の出荷〕", "灯器の出荷"),
    "sentence under a heading": ("(1)灯器事業 当社は灯器の保守に注力しております。", "灯器事業"),
    "guarantee": (
        "(貸借対照表関係) 甲社の借入に対し保証を行っております。",
        "甲社の借入に対し保証を行っております。",
    ),
    "large subsidiary in a footnote": (
        "(1)関係会社 _ (注)甲社の売上高の割合が10%を超えております。",
        "甲社の売上高の割合が10%を超えております。",
    ),
    "remark after a lead-in": (
        "(1)事業 内容は次のとおりです。 なお、次表の区分はセグメントと同一です。",
        "内容は次のとおりです。",
    ),
    "annual is no lead-in": ("(1)灯器事業 当社は年次の点検を行っております。", "灯器事業"),
    "table below": ("(1)業績 下の表は売上高を示しております。", "下の表は売上高を示しております。"),
    "title above a paragraph": (
        "(1)収益 契約獲得のためのコスト 資産として計上しております。",
        "契約獲得のためのコスト",
    ),
    "title that is wrapped inside a word": (
        f"(3){WRAPPED[:-1]}た資 産の調整表",
        f"{WRAPPED[:-1]}た資産の調整表",
    ),
    "numbered period": (
        "(1)負債 残高は次のとおりです。 ①前事業年度",
        "残高は次のとおりです。",
    ),
    "rest of a sentence": ("(1)報酬枠 」の決議により次の通り決議しております。", "報酬枠"),
    "exclusion in brackets": ("(1)監査報酬 (a.を除く)", "監査報酬"),
    "legend in brackets": ("(1)執行役員 (※印は取締役兼務者)", "執行役員"),
    "period with its closing month": ("(1)付与 当連結会計年度(2031年3月期)", "付与"),
    "bullet of a heading": ("(1)■人材戦略", "人材戦略"),
    "letter and space before a title": ("(1)報酬 b　関連法人への報酬", "関連法人への報酬"),
    "definitions of terms": ("(1)機会 短期：3年、中期：10年", "機会"),
    "title that is cut inside a word": (
        f"2.{WRAPPED}費用の原因となった主な項 目別の内訳",
        f"{WRAPPED}費用の原因となった主な項目別の内訳",
    ),
    "short title above two paragraphs": (
        "(1)目標 概要を述べます。 ■人材育成■ 研修を増やしました。 効果がありました。",
        "人材育成",
    ),
    "number of members": ("(1)安全委員会 構成員：14名", "安全委員会"),
    "reference to the notes": ("(1)灯台の状況 「注記事項」参照", "灯台の状況"),
    "title above a period with nothing to report": (
        "(1)取引 役員との取引 前事業年度 該当事項はありません。 当事業年度",
        "役員との取引",
    ),
    "footnote that holds a table": (
        "(1)大株主 _ (注)1.概数です。 2.以下の変更報告書は、上表に含めておりません。",
        "以下の変更報告書は、上表に含めておりません。",
    ),
    "footnotes whose first number is not recognised": (
        "5.金融商品 (1)期日別残高 前事業年度 _ ※※1.概数です。 2.社債を除きます。 当事業年度",
        "期日別残高",
    ),
    "for reference": ("(1)投資の状況 (参考)", "投資の状況"),
    "note that follows a long phrase": (
        f"(1)役員 _ (注)1.{WRAPPED}総会の時まで なお、執行役員は次のとおりです。",
        "なお、執行役員は次のとおりです。",
    ),
    "footnote that is wrapped before its particle": (
        f"(1)明細表 _ (注)1.{WRAPPED}返済予定額 は次のとおりです。",
        f"{WRAPPED}返済予定額は次のとおりです。",
    ),
    "definition by a formula": ("(1)連動係数 ※算定式：利益÷資本×100", "連動係数"),
    "arrows as a bullet": ("(1)指標 ＞＞灯台の目標一覧", "灯台の目標一覧"),
    "note marker after a title": ("(1)指標 国内の子会社（注）1", "国内の子会社"),
    "name of the group under a statement": (
        "①【連結貸借対照表】 架空灯台株式会社及び連結子会社",
        "連結貸借対照表",
    ),
    "later note on a large holding": (
        "(6)【大株主の状況】 _ 3.甲社から大量保有報告書が提出されております。",
        "甲社から大量保有報告書が提出されております。",
    ),
}


@pytest.mark.parametrize("name", CAPTIONS)
def test_caption(read_last_table, name):
    lines, expected = CAPTIONS[name]
    assert read_last_table(lines).caption == expected


def test_numbered_title_in_table_opens_section(read):
    table = read("(1)債務\n\n(2)|年金資産\n\n|金額\n株式|11", cover="")._.ufo_tables[-1]
    assert (table.section, table.caption) == (("年金資産",), "年金資産")


def test_previous_list_item_is_not_caption(read):
    table = read("(4)|臨時報告書\n\n(5)|発行登録書|6月に提出")._.ufo_tables[-1]
    assert table.caption is None


def test_formula_is_not_caption(read):
    table = read("(1)調整\n\n価額@2x1|=@2x1|時価\n分割の比率|\n\n|金額\n株式|11")._.ufo_tables[-1]
    assert table.caption == "調整"


def test_title_row_is_caption(read):
    (table,) = read("※1|圧縮記帳額@1x3\n||前事業年度|当事業年度\n|建物|11|12")._.ufo_tables
    assert (table.caption, table.facts[0].column_path) == ("圧縮記帳額", ("前事業年度",))


@pytest.mark.parametrize(
    "sketch",
    [
        "調整後行使価額@2x1|=@2x1|調整前行使価額@2x1|×@2x1|1\n分割の比率|",
        "(1)連結経営成績|(%表示は、対前期増減率)",
        "2031年3月31日現在|(単位：百万円)",
        "(8)|年金資産に関する事項",
        "前事業年度|(2029年4月1日から2030年3月31日まで)",
        "(A)|×100\n(B)|",
    ],
)
def test_layout_table_has_no_facts(read, sketch):
    (table,) = read(sketch)._.ufo_tables
    assert (table.is_layout, table.facts) == (True, ())


def test_titles_in_footnotes_do_not_head_next_table_of_series(read):
    grant = "決議年月日|2030年6月1日\n付与対象者|取締役\n行使期間|10年間"
    footnotes = "(注)1.当期末の内容です。\n2.譲渡の制限\n取締役会の承認を要します。"
    doc = read(f"①【ストックオプション制度の内容】\n\n{grant}\n\n{footnotes}\n\n{grant}", cover="")
    first, second = doc._.ufo_tables
    assert (second.section, second.caption) == (first.section, "ストックオプション制度の内容")


def test_lead_in_in_table_of_footnotes_is_caption(read):
    doc = read("(注)1|概算です。\n2|内訳は次のとおりです。\n\n|金額\n株式|11")
    footnotes, table = doc._.ufo_tables
    assert (footnotes.is_layout, footnotes.facts) == (True, ())
    assert table.caption == "内訳は次のとおりです。"


def test_cover_title_is_caption_and_not_label(read):
    (table,) = read("【表紙】|\n【提出書類】|報告書\n【提出先】|財務局長", cover="")._.ufo_tables
    assert (table.caption, table.facts[0].row_path) == ("表紙", ("【提出書類】",))


def test_table_with_same_header_keeps_caption_after_footnotes(read):
    table = "|第1四半期|第2四半期|第3四半期\n{}|11|12|13"
    first, second = table.format("売上高"), table.format("利益")
    sketch = f"(2)【その他】\n四半期情報\n\n{first}\n\n(注)概算です。\n\n{second}"
    assert [table.caption for table in read(sketch)._.ufo_tables] == ["四半期情報"] * 2


def test_next_period_repeats_the_table_with_its_header(read):
    fair_values = "|計上額|時価|差額\n社債|11|12|1\n借入金|21|22|1\n合計|32|34|2"
    maturities = "|1年以内|5年以内|5年超\n社債|4|5|2"
    doc = read(
        f"(1)金融商品\n時価は次のとおりです。\n前事業年度\n\n{fair_values}\n\n"
        f"償還予定額\n前事業年度\n\n{maturities}\n\n当事業年度\n\n{fair_values}"
    )
    assert doc._.ufo_tables[-1].caption == "時価は次のとおりです。"
