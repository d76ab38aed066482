"""Balances against flows. Each sketch has a cover for the year to March 2031."""

import pytest

RANGE = "(自 2030年4月1日 至 2031年3月31日)"
# Each case has a sketch, the texts of its balances, and the texts of its flows.
CASES = {
    "item of a balance sheet": ("|当事業年度\n土地|11\n減損損失|12", "11", "12"),
    "rows among balances": ("|当事業年度\n貸付金|11\n保証金|12\n灯台|13", "11 12 13", ""),
    "total follows the row above": (
        "|当事業年度\n売上高|11\n計|12\n借入金|13\n社債|14\n合計|15",
        "13 15",
        "11 12",
    ),
    "item under a flow": ("|当事業年度\n支払利息|\n>借入金|11\n>リース負債|12", "", "11 12"),
    "flow as the subject of a caption": ("金融収益の内訳\n\n|当事業年度\n金融資産|11", "", "11"),
    "flow that only qualifies the subject": (
        "主要な損益情報等\n\n|当事業年度\n(1)売上高|11\n(2)資本合計|12",
        "12",
        "11",
    ),
    "note to the balance sheet": (
        "【注記事項】\n(貸借対照表関係)\n1 保証\n\n|当事業年度\n甲商店|11",
        "11",
        "",
    ),
    "lines after the closing balance": (
        "【附属明細表】\n\n種類|当期首残高|当期増加額|当期末残高|減価償却累計額|当期償却額|平均利率"
        "\n灯台|10|11|12|13|14|15",
        "12 13 15",
        "11 14",
    ),
    "movements under a caption of carrying amounts": (
        "有形固定資産の帳簿価額\n\n|土地\n2030年4月1日残高|10\nその他|11\n2031年3月31日残高|12",
        "12",
        "11",
    ),
    "costs after the closing inventory": (
        f"|{RANGE}\n期首仕掛品棚卸高|10\n期末仕掛品棚卸高|11\n差引|12",
        "11",
        "12",
    ),
    "disposal of treasury shares": (
        "取得自己株式の処理状況及び保有状況\n\n@2x1|当事業年度\n株式数(株)\nその他|11\n保有自己株式数|12",
        "12",
        "11",
    ),
    "unambiguous balances under a range": (
        f"|{RANGE}\n非流動資産|11\n1年超5年以内|12\n有形固定資産|13\n減損損失|14",
        "11 12",
        "13 14",
    ),
    "assets under a range without flows": (f"|{RANGE}\n有形固定資産|11\n灯台|12", "11 12", ""),
    "no evidence under a range": (f"|{RANGE}\n灯台|11", "", "11"),
    "heading of a topic in sustainability": (
        "2【サステナビリティに関する考え方及び取組】\n(1)研修\n①指標\n\n|2030年度\n満足度|11",
        "11",
        "",
    ),
    "stocks under an activity": ("販売の状況\n\n|2030年度\n会員数|11\n開店|12", "11", "12"),
    "caption with transactions and balances": (
        f"当事業年度{RANGE}\n関連当事者間取引及び未決済残高\n\n|取引金額|未決済残高\n甲社|11|12",
        "12",
        "11",
    ),
    "accumulated amount between closing balances": (
        "【附属明細表】\n\n"
        "種類|当期首残高|当期増加額|当期末残高|減価償却累計額|差引当期末残高\n灯台|10|11|12|13|14",
        "12 13 14",
        "11",
    ),
    "unrelated indicators of sustainability": (
        "2【サステナビリティに関する考え方及び取組】\n\n|2030年度\n休暇取得日数|11\n満足度|12",
        "12",
        "11",
    ),
    "origins of deferred tax": (
        "|当事業年度\n繰延税金資産|\n>減損損失|11\n>貸倒引当金|12",
        "11 12",
        "",
    ),
    "derivatives under a range": (
        f"【注記事項】\n(デリバティブ取引関係)\n当事業年度{RANGE}\n\n|時価|評価損益\n売建|11|12",
        "11 12",
        "",
    ),
    "movements among assets in detail": (
        "(2)【主な資産及び負債の内容】\n\n当期首残高|当期発生高|当期末残高\n10|11|12",
        "12",
        "11",
    ),
    "stock in a column under a caption of flows": (
        "当事業年度の販売実績は次のとおりです。\n\n|客数|会員数\n甲店|11|12",
        "12",
        "11",
    ),
    "unit of a flow": ("|2030年度\n電力|11kWh\n満足度|12点", "12点", "11kWh"),
    "average balances": ("預金の残高(平残)\n\n|当事業年度\n普通預金|11", "", "11"),
    "no evidence gives only the end": ("計上した金額\n\n|当事業年度\n商品|11", "11", ""),
    "activity in the caption": ("販売の状況\n\n|当事業年度\n商品|11", "", "11"),
    "activity in a label": ("|2030年度\n排出量|11\n女性管理職比率|12\n満足度|13", "12 13", "11"),
    "rows among flows": ("|当事業年度\n減損損失|11\n灯台|12", "", "11 12"),
    "issues held beside issues sold": (
        "(5)【株式の保有状況】\n\n|銘柄数(銘柄)\n非上場以外の株式|11\n株式数が減少した銘柄|12",
        "11",
        "12",
    ),
    "effect on the balance sheet under a range": (
        f"当事業年度{RANGE}\n財政状態計算書に与える影響\n\n|ヘッジ\n変動金利借入|11",
        "11",
        "",
    ),
    "carrying amount of assets sold": (
        "当事業年度に売却した資産は次のとおりです。\n\n区分|帳簿価額\n灯台用資産|11",
        "",
        "11",
    ),
    "profit under the year's last day": (
        "|2031年3月31日\n営業利益|11\n繰延ヘッジ損益|12",
        "12",
        "11",
    ),
    "yield on an asset": ("@2x1|当事業年度\n利回り(%)\n貸出金|1.1", "", "1.1"),
    "keyword in a segment's name": ("販売の状況\n\n|当事業年度\n資産運用事業|11", "", "11"),
    "rent in a list of facilities": (
        "2【主要な設備の状況】\n\n名称|帳簿価額|賃借料\n灯台|11|12",
        "11",
        "12",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_balances_have_instants_and_flows_durations(facts, name):
    sketch, balances, flows = CASES[name]
    expected = dict.fromkeys(balances.split(), "None..2031-03-31")
    expected |= dict.fromkeys(flows.split(), "2030-04-01..2031-03-31")
    actual = {text: f"{f.period_start}..{f.period_end}" for text, f in facts(sketch).items()}
    assert {text: actual.get(text) for text in expected} == expected
