import re

import pytest

from ufo_spacy import make_chunks


def test_every_table_chunk_repeats_its_context(nlp, case):
    doc = nlp(case("chunk-keeps-context"))
    chunks = make_chunks(doc, 300)
    texts = {cell.cell_id: cell.text for cell in doc._.ufo_tables[0].cells}
    rows = []
    for chunk in chunks:
        assert len(chunk.text) <= 300
        for context in ("主要な設備の状況", "事業所名 | 建物 | 土地", "千円", "2031-03-31"):
            assert context in chunk.text
        assert all(texts[cell_id] in chunk.text for cell_id in chunk.cell_ids)
        rows += re.findall(r"^第(\d+)営業所 \| [\d,]+ \| [\d,]+$", chunk.text, re.M)
    assert rows == [str(index) for index in range(1, 41)]


@pytest.mark.parametrize("size", [100, 250, 1000])
def test_no_value_or_sentence_is_lost_at_any_size(sample_doc, size):
    chunks = make_chunks(sample_doc, size)
    assert max(len(chunk.text) for chunk in chunks) <= size
    assert all(chunk.text.startswith("架空灯台工業株式会社 2026年3月期") for chunk in chunks)
    assert len({chunk.chunk_id for chunk in chunks}) == len(chunks)
    for fact in sample_doc._.ufo_facts:
        citing_texts = [chunk.text for chunk in chunks if fact.cell_id in chunk.cell_ids]
        assert citing_texts
        assert fact.kind != "number" or any(fact.text.split()[0] in text for text in citing_texts)
    all_text = "".join(chunk.text for chunk in chunks)
    assert all_text.count("。") >= sample_doc.text.count("。")


def test_prose_is_split_by_section_and_after_full_stops(nlp):
    sentences = [f"第{index}の灯台は順調に稼働しました。" for index in range(30)]
    doc = nlp(f"<h3>１【概況】</h3><p>{''.join(sentences)}</p><h3>２【沿革】</h3><p>創業。</p>")
    *first, last = make_chunks(doc, 120)
    assert {chunk.section for chunk in first} == {("概況",)}
    assert all(chunk.text.endswith("。") for chunk in first)
    assert "".join(chunk.text.removeprefix("概況\n") for chunk in first) == "".join(sentences)
    assert (last.text, last.cell_ids) == ("沿革\n創業。", ())


def test_sentence_longer_than_size_loses_no_character(nlp):
    chunks = make_chunks(nlp(f"<p>{'灯' * 950}</p>"), 100)
    assert "".join(chunk.text for chunk in chunks) == "灯" * 950


def test_mixed_units_follow_their_values(sample_doc):
    text = "\n".join(chunk.text for chunk in make_chunks(sample_doc))
    assert "架空海運株式会社 | 420,000 [株] | 420,000 [株] |" in text
    assert "架空海運株式会社 | 1,134 [百万円] | 987 [百万円] |" in text
    assert "売上高 | (百万円) | 38,412 | 40,276 |" in text
    assert "営業外費用 > その他 | 28 | 29" in text


@pytest.mark.parametrize("size", [100, 1000])
def test_no_label_is_lost_from_a_header_of_many_rows(nlp, size):
    header = "".join(f"<tr><td>区分<td>第{index}期の連結会計年度" for index in range(30))
    doc = nlp(f"<table>{header}<tr><td>売上高<td>1,000</table>")
    cited = {cell_id for chunk in make_chunks(doc, size) for cell_id in chunk.cell_ids}
    assert cited == {cell.cell_id for cell in doc._.ufo_tables[0].cells}


def test_long_cell_spanning_rows_is_complete_only_once(nlp):
    doc = nlp(
        f"<table><tr><td rowspan=0>{'灯' * 500}" + "<td>売上高<td>1,000<tr>" * 50 + "</table>"
    )
    assert 500 <= sum(chunk.text.count("灯") for chunk in make_chunks(doc)) <= 500 + 50 * 60


def test_size_below_minimum_is_refused(sample_doc):
    with pytest.raises(ValueError, match="at least 100, got 99"):
        make_chunks(sample_doc, 99)


def test_chunks_have_filer_and_scope(read):
    doc = read("""
        第５【経理の状況】
        １【連結財務諸表等】
        連結の説明です。

        科目|当期(百万円)
        売上高|1,200

        ２【財務諸表等】
        単体の説明です。""")
    chunks = make_chunks(doc)
    filers = {(chunk.company, str(chunk.fiscal_year_end)) for chunk in chunks}
    assert filers == {("架空灯台工業株式会社", "2031-03-31")}
    assert {chunk.scope for chunk in chunks[1:-1]} == {"consolidated"}
    assert chunks[-1].scope == "non_consolidated"


def test_chunk_with_values_of_both_scopes_has_no_scope(read):
    doc = read("""
        当連結会計年度の実績です。

        科目|連結(百万円)|単体(百万円)
        売上高|1,200|800""")
    assert {fact.scope for fact in doc._.ufo_facts} == {"consolidated", "non_consolidated"}
    assert make_chunks(doc)[-1].scope is None
