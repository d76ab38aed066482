import pytest

from ufo_spacy import ReadWarning


def make_page(row_count):
    rows = (f"<tr><td>第{row}営業所<td>{row},001<td>{row},002" for row in range(1, row_count + 1))
    header = "<tr><td>事業所名<td>土地(千円)<td>建物(千円)"
    note = "<p>(注) <mark>第76営業所</mark>は、閉鎖しました。</p>"
    return f"<table>{header}{''.join(rows)}</table>{note}"


def test_phrase_links_to_its_row_in_a_large_table(nlp):
    (link,) = nlp(make_page(900))._.ufo_links
    assert "t0-r76c0" in link.name_cells
    assert {cell_id.rpartition("c")[0] for cell_id in link.value_cells} <= {"t0-r76"}


def test_oversized_table_is_reported(nlp, monkeypatch):
    for module in ("tables", "partitions"):
        monkeypatch.setattr(f"ufo_spacy.linking.index.{module}.MAX_GROUP_CELL_COUNT", 100)
    with pytest.warns(ReadWarning, match="only from amounts and note markers: t0"):
        (link,) = nlp(make_page(80))._.ufo_links
    assert link.name_cells == ()
