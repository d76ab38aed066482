"""Two labels in one column that alternate down the rows."""

import pytest

SUBROWS = "甲社@2|11\n12"


@pytest.mark.parametrize(
    "table",
    [
        f"銘柄@3|株式数(株)\n当事業年度\n前事業年度\n{SUBROWS}",
        f"銘柄@2|株式数(株)\n当事業年度⏎前事業年度\n{SUBROWS}",
        f"銘柄@2|株式数(株)\n上段:当事業年度⏎下段:前事業年度\n{SUBROWS}",
        f"銘柄@2|株式数(株)\n(上段：当事業年度、下段：前事業年度)\n{SUBROWS}",
        f"銘柄|株式数(株)⏎上段:当事業年度⏎下段:前事業年度\n{SUBROWS}",
        "銘柄@3|株式数(株)\n当事業年度\n前事業年度\n甲社|11⏎12",
    ],
)
def test_stacked_years_alternate(facts, table):
    actual = {text: (f.column_path, f.period_end.year) for text, f in facts(table).items()}
    assert actual == {
        "11": (("株式数", "当事業年度"), 2031),
        "12": (("株式数", "前事業年度"), 2030),
    }


def test_a_wrapped_name_does_not_restart_a_holding(facts):
    actual = facts("""銘柄@2|株式数(株)
        貸借対照表計上額(円)
        架空ホール|11
        ディングス|12
        乙社|13
        |14""")
    assert [fact.unit for fact in actual.values()] == ["shares", "JPY"] * 2
