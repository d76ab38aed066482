from datetime import date

import pytest

HEADER = """<ix:header>
<xbrli:context id="prior"><xbrli:instant>2030-03-31</xbrli:instant></xbrli:context>
<xbrli:context id="now"><xbrli:instant>2031-03-31</xbrli:instant>
<xbrldi:explicitMember dimension="x:Axis">x:Member</xbrldi:explicitMember></xbrli:context>
</ix:header>"""


def make_number(concept, text, context="now"):
    return f'<ix:nonFraction name="{concept}" contextRef="{context}">{text}</ix:nonFraction>'


def make_nil(concept, context="now"):
    return f'<ix:nonFraction name="{concept}" contextRef="{context}" xsi:nil="true"/>'


@pytest.fixture
def read_facts(nlp):
    def read_row_facts(first_cell, second_cell="7"):
        html = f"""<div>{HEADER}<table><tr><td>区分<td>甲<td>乙<tr><td>資産(円)<td>1<td>2
        <tr><td>負債(円)<td>{first_cell}<td>{second_cell}</table></div>"""
        return nlp(html)._.ufo_facts[2:]

    return read_row_facts


def test_dimensions_are_null_only_without_tag(read_facts):
    facts = read_facts(f"{make_number('A', 5)}<br>({make_number('B', 3, 'prior')})")
    assert [fact.dimensions for fact in facts] == [("x:Axis=x:Member",), (), None]


@pytest.mark.parametrize("template", ["－{}", "{}－", "<p>－</p><p>{}</p>"])
def test_nil_tag_stays_in_its_cell(read_facts, template):
    facts = read_facts(template.format(make_nil("A", "prior")), "－")
    assert [(f.concept, f.period_end) for f in facts] == [("A", date(2030, 3, 31)), (None, None)]


def test_nil_tag_in_empty_cell_has_no_fact(read_facts):
    assert [fact.concept for fact in read_facts(make_nil("A"), "－")] == [None]


def test_nil_tags_match_dashes_in_order(read_facts):
    facts = read_facts(f"－{make_nil('A')}<br>(－{make_nil('B')})")
    assert [fact.concept for fact in facts] == ["A", "B", None]


def test_each_tag_of_text_cell_has_fact(read_facts):
    facts = read_facts(f"約{make_number('Low', 39)}から{make_number('High', 41)}までの見込み")
    assert [(fact.text, fact.concept, fact.xbrl_value) for fact in facts[:3]] == [
        ("約39から41までの見込み", None, None),
        ("39", "Low", 39),
        ("41", "High", 41),
    ]


def test_text_tag_has_context(read_facts):
    fact, _ = read_facts('<ix:nonNumeric name="Name" contextRef="now">架空商事</ix:nonNumeric>')
    assert (fact.concept, fact.period_end) == ("Name", date(2031, 3, 31))
    assert fact.dimensions == ("x:Axis=x:Member",)


def test_unit_tag_does_not_name_number(read_facts):
    fact, _ = read_facts('5<ix:nonNumeric name="Unit" contextRef="now">円</ix:nonNumeric>')
    assert (fact.value, fact.concept) == (5, None)
