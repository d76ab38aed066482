import pytest

from ufo_spacy.tables.facts.items import assign_items


@pytest.fixture
def get_items(read):
    """Return the printed value of each item in a sketch."""

    def get_items(sketch):
        tables = assign_items(read(sketch)._.ufo_tables)
        return [(fact.item, fact.text) for table in tables for fact in table.facts if fact.item]

    return get_items


def make_statement(title, *rows):
    return "\n".join([f"{title}\n(単位：百万円)\n\n|当連結会計年度", *rows]) + "\n\n"


def test_net_income_is_the_owners_share(get_items):
    sketch = make_statement(
        "①【連結損益計算書】",
        "税引前利益|900",
        "当期利益|700",
        "当期利益の帰属||",
        ">親会社の所有者|650",
        ">非支配持分|50",
    )
    assert get_items(sketch) == [
        ("income_before_taxes", "900"),
        ("net_income_including_non_controlling", "700"),
        ("net_income", "650"),
        ("non_controlling_income", "50"),
    ]


def test_profit_without_attribution_is_net_income(get_items):
    sketch = make_statement("①【損益計算書】", "税引前当期純利益|900", "当期純利益|700")
    assert get_items(sketch)[-1] == ("net_income", "700")


def test_net_sales_is_the_whole_top_line(get_items):
    sketch = make_statement("①【連結損益計算書】", "売上高|800", "営業収入|150", "営業収益合計|950")
    assert get_items(sketch) == [("net_sales", "950")]


def test_part_of_the_summary_top_line_is_not_net_sales(get_items):
    summary = make_statement("1【主要な経営指標等の推移】\n(1) 連結経営指標等", "営業収益|950")
    statement = make_statement("2【連結損益計算書】", "売上高|800", "営業利益|60")
    assert get_items(summary + statement) == [("net_sales", "950"), ("operating_income", "60")]


@pytest.mark.parametrize(
    ("total", "expected"), [("純資産合計", "shareholders_equity"), ("資本合計", "owners_equity")]
)
def test_shareholders_equity_depends_on_the_standard(get_items, total, expected):
    sketch = make_statement("①【連結貸借対照表】", "株主資本合計|500", f"{total}|560")
    assert get_items(sketch) == [(expected, "500"), ("net_assets", "560")]


def test_notes_have_no_items(get_items):
    sketch = make_statement("1【注記事項】\n(連結損益計算書関係)", "売上高|800", "営業利益|60")
    assert get_items(sketch) == []


def test_the_top_line_can_change_its_label(get_items):
    sketch = """1【主要な経営指標等の推移】

        決算年月|2030年3月|2031年3月
        売上高(百万円)|800|－
        営業収益(百万円)|－|95"""
    assert get_items(sketch) == [("net_sales", "800"), ("net_sales", "95")]


def test_each_period_of_an_interim_summary_has_its_own_row(get_items):
    sketch = """1【主要な経営指標等の推移】

        決算年月|2030年9月|2031年3月
        連結中間包括利益(百万円)|40|－
        連結包括利益(百万円)|－|95"""
    assert get_items(sketch) == [("comprehensive_income", "40"), ("comprehensive_income", "95")]


def test_a_later_breakdown_does_not_cancel_the_statement(get_items):
    sketch = make_statement("①【連結貸借対照表】", "資産合計|900")
    sketch += make_statement("連結している事業体の資産は次のとおりです。", "資産合計|40")
    assert get_items(sketch) == [("total_assets", "900")]


def test_a_bare_total_completes_its_heading(get_items):
    sketch = make_statement("①【連結貸借対照表】", "資産の部||", ">流動資産|300", ">合計|900")
    assert get_items(sketch)[-1] == ("total_assets", "900")


def test_opening_cash_gives_the_earliest_balance(get_items):
    sketch = """④【連結キャッシュ・フロー計算書】
        (単位：百万円)

        |前連結会計年度|当連結会計年度
        現金及び現金同等物の期首残高|10|21
        現金及び現金同等物の期末残高|20|30"""
    assert [text for _, text in get_items(sketch)] == ["10", "20", "30"]


def test_restated_opening_cash_yields_to_the_summary(get_items):
    sketch = """1【主要な経営指標等の推移】
        (1) 連結経営指標等

        決算年月|2030年3月
        現金及び現金同等物の期末残高(百万円)|10

        2【連結キャッシュ・フロー計算書】

        |当連結会計年度
        現金及び現金同等物の期首残高(百万円)|15"""
    assert get_items(sketch) == [("cash_and_equivalents", "10")]


def test_a_number_of_shares_is_not_an_amount(get_items):
    sketch = make_statement("①【連結貸借対照表】", "資本金|900", "自己株式|700株")
    assert get_items(sketch) == [("share_capital", "900")]
