import pytest

from ufo_spacy.japanese.items import ITEMS, find_item


@pytest.mark.parametrize("item", ITEMS.values(), ids=ITEMS)
def test_each_label_names_one_item(item):
    assert {find_item(label).name for label in item.labels} == {item.name}


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Ⅳ　営業利益又は営業損失（△）", "operating_income"),
        ("営業損失(△)", "operating_income"),
        ("連結経常収益", "net_sales"),
        ("営業収益合計", "net_sales"),
        ("当期利益(△は損失)(親会社の所有者に帰属)", "net_income"),
        ("親会社株主に帰属する中間純利益", "net_income"),
        ("１株当り四半期純利益金額", "basic_eps"),
        ("希薄化後1株当たり当社普通株主に帰属する当期純利益", "diluted_eps"),
        ("特別損失合計", "extraordinary_losses"),
        ("当社所有者帰属持分当期純利益率", "return_on_equity"),
        ("親会社株主に帰属する中間(当期)純利益", "net_income"),
        ("Ⅶ控除:非支配持分帰属損益", "non_controlling_income"),
        ("(発行済株式総数)", "issued_shares"),
        ("5.自己株式(取得原価)", "treasury_shares"),
        ("当社株主への配当金の支払額", "dividends_paid"),
        ("配当の支払―当社株主持分", "dividends_paid"),
        ("財務活動から得た又は使用した(△)現金<純額>", "financing_cash_flow"),
        ("現金及び現金同等物の四半期末残高", "cash_and_equivalents"),
        ("非支配持分への配当金の支払額", None),
        ("(1株当たり中間配当額)", None),
        ("その他の営業収益", None),
        ("売上高営業利益率", None),
        ("その他の包括利益合計", None),
        ("負債純資産合計", None),
        ("", None),
    ],
)
def test_find_item_ignores_wording_variants(label, expected):
    assert getattr(find_item(label), "name", None) == expected
