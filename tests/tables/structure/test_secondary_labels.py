"""A bracketed header row over bracketed values."""

HEADER = "氏名@2x1|所有株式数\n(交付予定株式数)(株)"
NESTED = "<table><tr><td>100</td></tr><tr><td>(20)</td></tr></table>"


def test_bracketed_label_applies_only_to_bracketed_value(facts):
    actual = facts(f"{HEADER}|\n甲野一郎|{NESTED}\n乙野次郎|300")
    assert [(actual[text].column_path, actual[text].unit) for text in ("100", "(20)")] == [
        (("所有株式数",), "shares"),
        (("所有株式数", "交付予定株式数"), "shares"),
    ]


def test_bracketed_label_stays_without_bracketed_values(facts):
    actual = facts(f"{HEADER}|\n甲野一郎|100")
    assert actual["100"].column_path == ("所有株式数", "(交付予定株式数)")
