"""The annotations that the default pipeline sets on a Doc."""

import re

import pytest
import spacy

import ufo_spacy

TABLE = """<table><tr><td>(単位：百万円)</td><td>前期</td><td>当期</td></tr>
<tr><td>売上高</td><td>1,200</td><td cell-id="sales">1,350</td></tr>
<tr><td>営業利益</td><td></td><td>△80</td></tr></table>"""
MARKED = f'{TABLE}<p>当期の<mark data-ttre-mark-id="m">売上高</mark>は1,350百万円でした。</p>'


def test_the_default_has_all_eight_components(nlp):
    names = "table_extractor cell_categorizer pattern_corrector fact_builder mark_finder"
    names += " mark_segmenter name_linker value_ruler"
    assert nlp.pipe_names == [f"ufo_{name}" for name in names.split()]
    assert [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names] == nlp.pipe_names


def test_offsets_point_into_the_text(sample_doc):
    doc = sample_doc
    cells = [cell for table in doc._.ufo_tables for cell in table.cells]
    for records in (cells, doc._.ufo_paragraphs, doc._.ufo_links):
        assert records
        assert [doc.text[r.start : r.end] for r in records] == [r.text for r in records]


def test_spans_carry_their_records(nlp):
    doc = nlp(MARKED)
    (mark,) = doc.spans["ufo_marks"]
    assert (mark.text, mark._.ufo_link.mark_id) == ("売上高", "m")
    assert "sales" in mark._.ufo_link.value_cells
    cells = {span.text: (span.label_, span._.ufo_cell.role) for span in doc.spans["ufo_cells"]}
    assert cells["売上高"] == ("header", "header")
    assert cells["△80"] == ("data", "data")


def test_a_number_is_one_token(nlp):
    assert [token.text for token in nlp("利益は1,234.5円")] == ["利益", "は", "1,234.5", "円"]


@pytest.mark.parametrize("text", ["", " ", " 売上高 （注）は、（(増加)）した。。  (", "(" * 3000])
def test_tokens_cover_the_text(nlp, text):
    assert nlp.make_doc(text).text == text


def test_only_a_full_stop_or_a_line_break_ends_a_sentence(nlp):
    doc = nlp.make_doc("売上高（注）は、増加した。利益も\n同様")
    assert [span.text for span in doc.sents] == ["売上高（注）は、増加した。", "利益も\n", "同様"]


def test_marks_do_not_change_the_text(nlp):
    assert nlp(MARKED).text == nlp(re.sub("</?mark[^>]*>", "", MARKED)).text


def test_every_given_mark_has_a_link(nlp):
    doc = nlp('<p><mark data-ttre-mark-id="a">灯台</mark><mark data-ttre-mark-id="b"></mark></p>')
    assert [(link.mark_id, link.value_cells) for link in doc._.ufo_links] == [("a", ()), ("b", ())]


def test_a_users_spans_are_linked_instead_of_found_ones(nlp):
    doc = ufo_spacy.from_html(f"{TABLE}<p>営業利益は売上高より小さい。</p>", nlp)
    start = doc.text.rindex("営業利益")
    doc.spans["ufo_marks"] = [doc.char_span(start, start + 4)]
    (link,) = nlp(doc)._.ufo_links
    assert (link.text, link.found) == ("営業利益", False)
    assert "t0-r2c2" in link.value_cells


def test_gold_attributes_change_no_prediction(nlp, labelled_page):
    html = labelled_page()
    stripped = re.sub(r' data-(ufo-tde-\w+-type|ttre-\w+-cell-ids)="[^"]*"', "", html)
    assert "-type" not in stripped and "-ids" not in stripped
    misleading = html.replace('"header"', '"metadata"').replace('ids="r2', 'ids="r1')
    docs = list(nlp.pipe([html, stripped, misleading]))
    assert docs[0]._.ufo_links[0].name_cells
    for doc in docs[1:]:
        assert (doc._.ufo_tables, doc._.ufo_links) == (docs[0]._.ufo_tables, docs[0]._.ufo_links)


@pytest.mark.parametrize("text", ["", " ", "売上高は増えました。", "<p></p>", "<table></table>"])
def test_input_without_tables_gives_empty_results(nlp, text):
    doc = nlp(text)
    assert doc._.ufo_facts == doc._.ufo_links == []
    assert doc.text == text or text.startswith("<")


def test_running_twice_changes_nothing(nlp, sample_doc):
    again = nlp(sample_doc.copy())
    assert again._.ufo_links == sample_doc._.ufo_links
    assert len(again.spans["ufo_marks"]) == len(sample_doc.spans["ufo_marks"])


def test_components_work_in_another_pipeline(nlp):
    other = spacy.blank("ja")
    for name in nlp.pipe_names:
        other.add_pipe(name, source=nlp)
    doc = other(ufo_spacy.from_html(MARKED, other))
    assert doc._.ufo_links == nlp(MARKED)._.ufo_links
    assert doc.spans["ufo_marks"][0][0].pos_ == "NOUN"


def test_the_linkers_work_by_rule_without_training(nlp):
    rules = spacy.blank("ja")
    for name in nlp.pipe_names:
        rules.add_pipe(name, source=nlp if "cell" in name or "pattern" in name else None)
    (link,) = rules(ufo_spacy.from_html(MARKED, rules))._.ufo_links
    assert (link.name_cells, link.value_cells) == (("t0-r1c0",), ("t0-r1c1", "sales"))
