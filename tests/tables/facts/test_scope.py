"""The scope of tables and facts."""

import pytest

from tests.sketches import COVER

ACCOUNTS = "第5【経理の状況】"
GROUP = "<p>当連結会計年度の概要です。</p>"
FILER_ONLY = "<p>当社は連結財務諸表を作成しておりません。</p>"


@pytest.mark.parametrize(
    ("lines", "cover", "expected"),
    [
        (f"{ACCOUNTS} 1【連結財務諸表等】 ①【連結貸借対照表】", "", "consolidated"),
        (f"{ACCOUNTS} 1【連結財務諸表等】 【注記事項】 (1)提出会社", "", "consolidated"),
        (f"{ACCOUNTS} 2【財務諸表等】 【注記事項】 1.連結納税", GROUP, "non_consolidated"),
        ("1【主要な経営指標等の推移】 (1)連結経営指標等", "", "consolidated"),
        ("1【主要な経営指標等の推移】 (2)提出会社の経営指標等", GROUP, "non_consolidated"),
        ("1【主要な経営指標等の推移】", GROUP, "consolidated"),
        ("1【主要な経営指標等の推移】", FILER_ONLY, "non_consolidated"),
        ("1【主要な経営指標等の推移】", "", None),
        ("第1【企業の概況】 5【従業員の状況】 (2)提出会社の状況", GROUP, "non_consolidated"),
        ("第2【事業の状況】 (1)当社単体及び国内子会社", GROUP, "consolidated"),
        ("第1【企業の概況】 5【従業員の状況】 (2)当行の従業員数", GROUP, "non_consolidated"),
        ("第2【事業の状況】 (1)資産の査定", GROUP, "non_consolidated"),
        (
            "第3【設備の状況】 (1)提出会社 連結会社以外から賃借している設備",
            GROUP,
            "non_consolidated",
        ),
        ("第2【事業の状況】 (1)損益計算書", GROUP, "consolidated"),
        ("第2【事業の状況】 (1)貸出金(単体)", GROUP, "non_consolidated"),
        ("第4【提出会社の状況】 (6)【大株主の状況】", GROUP, None),
        ("2031年3月期決算短信〔日本基準〕(連結) 2.配当の状況", "", "non_consolidated"),
        ("2031年3月期決算短信〔日本基準〕(連結) 3.業績予想", "", "consolidated"),
        ("2031年3月期決算短信〔日本基準〕(非連結) 3.業績予想", "", "non_consolidated"),
        ("2031年3月期決算短信〔日本基準〕(連結) 【注記事項】 (1)見通し", "", "consolidated"),
        # Pages are missing, so earlier headings stay open.
        ("第4【提出会社の状況】 2【財務諸表等】 ①【貸借対照表】", GROUP, "non_consolidated"),
        ("第2【事業の状況】 2【財務諸表等】 ①【貸借対照表】", GROUP, "non_consolidated"),
        ("第4【提出会社の状況】 【注記事項】 当連結会計年度", "", "consolidated"),
        ("1【連結財務諸表等】 【注記事項】 当事業年度", GROUP, "non_consolidated"),
        ("1【連結財務諸表等】 ②【損益計算書】 当事業年度", GROUP, "non_consolidated"),
        ("【注記事項】 当事業年度", GROUP, "non_consolidated"),
        ("【注記事項】", GROUP, None),
        ("④【附属明細表】", GROUP, "non_consolidated"),
        (
            "2【財務諸表等】 _ 第3【設備の状況】",
            "<p>連結財務諸表を作成しているため省略。</p>",
            "consolidated",
        ),
        (
            "第3【設備の状況】",
            f"{GROUP}<p>前期は連結財務諸表を作成していない。</p>",
            "consolidated",
        ),
        ("3.連結財務諸表 (1)連結貸借対照表 _ 4.個別財務諸表 (1)貸借対照表", "", "non_consolidated"),
    ],
)
def test_scope_follows_titles(read_last_table, lines, cover, expected):
    table = read_last_table(lines, cover)
    assert (table.scope, table.facts[0].scope) == (expected, expected)


def test_labels_override_scope_of_table(facts):
    actual = facts("(1)自己資本比率\n\n|連結|単体\n自己資本比率(%)|11|12")
    assert (actual["11"].scope, actual["12"].scope) == ("consolidated", "non_consolidated")


def test_labels_do_not_override_scope_of_statements(facts):
    sketch = "1【連結財務諸表等】\n\n会社名|残高\n提出会社|11"
    assert facts(sketch)["11"].scope == "consolidated"


def test_header_of_row_labels_names_filer(facts):
    sketch = "当連結会計年度の指標\n\n提出会社|割合(%)\n架空灯台㈱|11"
    assert facts(sketch)["11"].scope == "non_consolidated"


def test_summary_without_a_scope_in_its_title_is_the_filers(facts):
    actual = facts(
        "1【主要な経営指標等の推移】\n(1)連結経営指標等\n\n|第50期\n売上高|11"
        "\n\n(2)経営指標等\n\n|第50期\n売上高|12"
    )
    assert (actual["11"].scope, actual["12"].scope) == ("consolidated", "non_consolidated")


BUSINESS = "第2【事業の状況】 当連結会計年度の当社グループの概要です。"
SUSTAINABILITY = f"{BUSINESS} 2【サステナビリティに関する考え方及び取組】"
SUSTAINABILITY_LINES = SUSTAINABILITY.replace(" ", "\n")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("(1)受注 提出会社個別の状況は次のとおりです。 a.受注高 _ b.手持高", "non_consolidated"),
        ("(1)受注 提出会社個別の状況は次のとおりです。 _ (2)販売", "consolidated"),
        ("(1)貸付金 当社における状況は次のとおりです。 a.種別 _ b.調達", "non_consolidated"),
        ("(1)当社における排出量", "non_consolidated"),
        ("架空灯台工業(株)における取得率は次のとおりです。", "non_consolidated"),
        ("(1)指標 提出会社の状況は「第4」をご覧ください。", "consolidated"),
        ("(1)指標 対象は提出会社及び国内子会社です。", "consolidated"),
        ("(1)指標 離職率は、提出会社のものを記載しています。", None),
        ("(1)指標 _ (注)当社単体の数値です。 内訳", "consolidated"),
    ],
)
def test_text_above_limits_table_to_filer(read_last_table, lines, expected):
    table = read_last_table(f"{BUSINESS} {lines}", COVER)
    assert (table.scope, table.facts[0].scope) == (expected, expected)


@pytest.mark.parametrize(
    ("footnote", "expected"),
    [
        (
            "(注)グループでの記載が困難なため、各指標は当社のみを記載しています。",
            ["non_consolidated"] * 2,
        ),
        ("※上記は、当社の実績です。", ["non_consolidated"] * 2),
        ("(注)連結子会社を含まない数値です。", ["non_consolidated"] * 2),
        ("(注)実績は、提出会社の従業員の状況となります。", ["non_consolidated"] * 2),
        ("(注)当社を対象としております。", ["non_consolidated"] * 2),
        ("(注)単体ベース", ["non_consolidated"] * 2),
        (
            "(注)当社グループでは困難なため、提出会社のものを記載しております。",
            ["non_consolidated"] * 2,
        ),
        ("※1 対象は提出会社の従業員", ["non_consolidated", "consolidated"]),
        ("(注)採用数は、当社単体の数値です。", [None, None]),
        ("(注)採用数はグループを対象、その他指標は提出会社を対象", [None, None]),
        ("(注)土地は提出会社から賃借しています。", ["consolidated"] * 2),
    ],
)
def test_footnote_limits_table_or_marked_rows_to_filer(facts, footnote, expected):
    actual = facts(f"{BUSINESS}\n\n|人数\n受講者※1|11\n採用数|12\n\n{footnote}")
    assert [fact.scope for fact in actual.values()] == expected


@pytest.mark.parametrize(
    ("title", "expected"), [("保有契約高", "non_consolidated"), ("連結自己資本", "consolidated")]
)
def test_analysis_with_period_names_of_one_company(read, title, expected):
    sketch = f"4【経営者による財政状態の分析】\n{title}\n\n|当事業年度\n個人保険|11"
    assert read(sketch, cover=GROUP)._.ufo_facts[0].scope == expected


def test_label_that_marks_filer_is_non_consolidated(read):
    facts = read("|人数\n架空灯台(当社)|11\n架空商事|12", cover=GROUP)._.ufo_facts
    assert [fact.scope for fact in facts] == ["non_consolidated", "consolidated"]


def test_period_name_does_not_cancel_limit_to_filer(facts):
    sketch = (
        f"{BUSINESS}\n次の指標の実績は、提出会社のものを記載しております。"
        "\n\n|実績(当連結会計年度)\n採用数|11"
    )
    assert facts(sketch)["11"].scope == "non_consolidated"


@pytest.mark.parametrize(
    ("company", "entity"), [("架空商事株式会社", "架空商事株式会社"), ("架空灯台工業(株)", None)]
)
def test_sentence_gives_indicators_to_one_company(read, company, entity):
    sketch = (
        f"{SUSTAINABILITY_LINES}\n実績は、主要な事業を営む{company}のものを記載しております。"
        "\n\n|実績\n採用数|11"
    )
    (fact,) = read(sketch, cover=COVER + GROUP)._.ufo_facts
    assert (fact.scope, fact.entity) == ("non_consolidated", entity)


def test_column_of_coverage_sets_scope_of_each_row(read):
    sketch = f"{SUSTAINABILITY_LINES}\n\n指標|実績|範囲\n採用数|11|単体\n排出量|12|連結"
    scopes = {fact.text: fact.scope for fact in read(sketch, cover=GROUP)._.ufo_facts}
    assert (scopes["11"], scopes["12"]) == ("non_consolidated", "consolidated")


def test_our_company_can_be_the_group(read_last_table):
    assert read_last_table("(1)当社における排出量", GROUP).scope == "consolidated"


@pytest.mark.parametrize(
    ("title", "expected"),
    [("人材育成", None), ("当社グループの人材育成", "consolidated"), ("排出量", "consolidated")],
)
def test_human_capital_has_only_a_stated_scope(read_last_table, title, expected):
    assert read_last_table(f"{SUSTAINABILITY} (1){title}").scope == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("対象範囲は当社としております。", "non_consolidated"),
        ("目標のバウンダリーは、排出量を当社及び連結子会社、その他を当社としております。", None),
        ("当社としては、対象を広げます。", "consolidated"),
    ],
)
def test_coverage_is_set_to_filer(read_last_table, sentence, expected):
    assert read_last_table(f"{SUSTAINABILITY} (1)排出量 {sentence}").scope == expected


def test_label_names_whole_group(facts):
    actual = facts(
        f"{SUSTAINABILITY_LINES}\n(1)人材育成\n\n指標|実績\n離職率|3％\nグループ全社の受講率|9％"
    )
    assert (actual["3％"].scope, actual["9％"].scope) == (None, "consolidated")


def test_lead_in_after_footnote_covers_later_tables(read_last_table):
    lead_in = "なお、提出会社個別の状況は次のとおりです。"
    lines = f"{BUSINESS} (1)受注実績 _ (注)概算です。 {lead_in} _ 繰越高"
    assert read_last_table(lines).scope == "non_consolidated"
