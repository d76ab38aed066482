"""Given phrases whose cells depend on more than one label."""

import pytest

from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.linking.features.pair import compute_cell_pair_features
from ufo_spacy.pipeline.phrases import iterate_batches, propose_phrases

ASSETS = """<p>(単位：百万円)</p><table>
<tr><td>資産の種類</td><td>当期首残高</td><td>当期増加額</td><td>当期減少額</td></tr>
<tr><td>建物</td><td>110</td><td>12</td><td>13</td></tr>
<tr><td>土地</td><td>210</td><td>22</td><td>23</td></tr>
<tr><td>建設仮勘定</td><td>310</td><td>32</td><td>33</td></tr></table>"""
YEARS = """<table><tr><td>回次</td><td>第7期</td><td>第8期</td><td>第9期</td></tr>
<tr><td>決算年月</td><td>2029年3月</td><td>2030年3月</td><td>2031年3月</td></tr>
<tr><td>売上高(千円)</td><td>700</td><td>800</td><td>900</td></tr>
<tr><td>潜在株式調整後1株当たり当期純利益(円)</td><td>7.10</td><td>8.20</td><td>9.30</td></tr>
</table>"""
STAFF = """<table><tr><td>セグメントの名称</td><td>従業員数(名)</td><td>臨時(名)</td></tr>
<tr><td>灯台事業</td><td>120</td><td>[11]</td></tr>
<tr><td>気球事業</td><td>340</td><td>[22]</td></tr></table>"""
SITES = """<table><tr><td>事業所名</td><td>建物(百万円)</td><td>土地(百万円)</td>
<td>従業員数(名)</td></tr><tr><td>北工場</td><td>11</td><td>12</td><td>13</td></tr>
<tr><td>南工場</td><td>21</td><td>22</td><td>23</td></tr></table>"""


def get_values(doc, link):
    text_of = {cell.cell_id: cell.text for table in doc._.ufo_tables for cell in table.cells}
    return [text_of[cell_id] for cell_id in link.value_cells]


@pytest.mark.parametrize(
    ("table", "note", "expected"),
    [
        (ASSETS, "<mark>土地の当期増加額</mark>は、用地の取得です。", ["22"]),
        (YEARS, "<mark>2030年3月期の売上高</mark>には、一時の収入を含みます。", ["800"]),
        (STAFF, "<mark>[ ]内</mark>は、年間の平均です。", ["[11]", "[22]"]),
    ],
    ids=["row and column", "year", "brackets"],
)
def test_context_filters_the_values(nlp, table, note, expected):
    doc = nlp(f"{table}<p>(注) {note}</p>")
    assert get_values(doc, doc._.ufo_links[0]) == expected


def test_implied_unit_filters_the_values(nlp):
    doc = nlp(f"{SITES}<p>(注) 上記の<mark>金額</mark>には消費税等を含みません。</p>")
    (batch,) = iterate_batches(doc, doc._.ufo_links)
    pairs = TablePairs.from_links(batch).expand_cells()
    remaining = pairs.cell[compute_cell_pair_features(pairs)["remains_after_kind"]]
    assert [batch.index.cells[cell].text for cell in remaining] == ["11", "12", "21", "22"]
    assert get_values(doc, batch.links[0]) == ["11", "12", "21", "22"]


def test_long_label_after_the_phrase_filters_the_values(nlp):
    doc = nlp(f"{YEARS}<p><mark>第8期</mark>の潜在株式調整後1株当たり当期純利益は概算です。</p>")
    (batch,) = iterate_batches(doc, doc._.ufo_links)
    pairs = TablePairs.from_links(batch).expand_cells()
    features = compute_cell_pair_features(pairs)
    remaining = {
        name: [
            batch.index.cells[cell].text for cell in pairs.cell[features[f"remains_after_{name}"]]
        ]
        for name in ("names", "adjacent")
    }
    assert {"800", "8.20"} <= set(remaining["names"])
    assert remaining["adjacent"] == ["8.20"]


def test_share_count_in_a_per_share_label_is_no_amount(nlp):
    doc = nlp(f"{YEARS}<p>(注) 潜在株式調整後1株当たり当期純利益は、概算です。</p>")
    (link,) = doc._.ufo_links
    assert get_values(doc, link) == ["7.10", "8.20", "9.30"]


def test_a_phrase_in_a_table_does_not_link_to_itself(nlp):
    reasons = """<table><tr><td>区分</td><td>件数</td></tr>
    <tr><td><mark>建設仮勘定</mark></td><td>2</td></tr></table>"""
    (link,) = nlp(f"{ASSETS}<p>(注) 主な増加は次のとおりです。</p>{reasons}")._.ufo_links
    assert "t0-r3c0" in link.name_cells
    assert [table for table, _ in link.tables] == ["t0"]


def test_name_ends_before_a_conjunction_but_not_inside_a_compound(nlp):
    table = """<table><tr><td>区分</td><td>報酬(百万円)</td></tr>
    <tr><td>取締役</td><td>50</td></tr><tr><td>監査役</td><td>9</td></tr></table>"""
    doc = nlp(f"<p>報酬は取締役会が決め、監査役及び会計監査人に伝えます。</p>{table}")
    texts = [link.text for link in propose_phrases(doc)]
    assert "監査役" in texts
    assert "取締役" not in texts
