"""Equivalent markup gives the same facts."""

import re

import pytest

FULL_WIDTH = str.maketrans("0123456789,.", "０１２３４５６７８９，．")
ROWS = [
    ["区分", "2030年3月期", "2031年3月期"],
    ["売上高(百万円)", "45,118", "48,732"],
    ["営業利益(百万円)", "△215", "4,058"],
    ["自己資本比率(％)", "46.6", "47.8"],
]


def make_table(rows, title_row=""):
    body = "".join("<tr>" + "".join(f"<td>{text}</td>" for text in row) + "</tr>" for row in rows)
    return f"<table>{title_row}{body}</table>"


FORMS = {
    "full-width digits": make_table(ROWS).translate(FULL_WIDTH),
    "spacer rows": make_table(line for row in ROWS for line in (["&nbsp;"] * 3, row, [])),
    "spacer columns": make_table([slot for text in row for slot in ("", text)] for row in ROWS),
    "title row": make_table(ROWS, '<tr><td colspan="3">連結経営指標等の推移</td></tr>'),
    "th": make_table(ROWS).replace("td>", "th>"),
    "pretty-printed": re.sub(
        r"<td>(.*?)</td>", r"\n <td>\n  <p>\n   \1\n  </p>\n</td>", make_table(ROWS)
    ),
}


def summarize_facts(doc):
    return [
        (fact.row_path[-1], fact.column_path[-1], fact.value, fact.unit, fact.period_end)
        for fact in doc._.ufo_facts
    ]


@pytest.mark.parametrize("form", FORMS)
def test_markup_form_does_not_change_facts(nlp, form):
    expected = summarize_facts(nlp(make_table(ROWS)))
    assert [fact[2] for fact in expected[:3]] == [45_118_000_000, 48_732_000_000, -215_000_000]
    assert summarize_facts(nlp(FORMS[form])) == expected
