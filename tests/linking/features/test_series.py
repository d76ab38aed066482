"""Notes that follow last year's and this year's tables."""

import pytest

from ufo_spacy.linking.features.series import compute_series_features
from ufo_spacy.pipeline.generators import make_likely_tables
from ufo_spacy.pipeline.phrases import iterate_batches

NOTE = "<p>(注) {}の時価は、割り引いて算定しております。</p>".format


def make_table(name, end):
    return f"""<p>{name}連結会計年度({end}年3月31日)</p><table>
    <tr><td></td><td>計上額(百万円)</td><td>時価(百万円)</td></tr>
    <tr><td>現金及び預金</td><td>{end}1</td><td>{end}1</td></tr>
    <tr><td>長期借入金</td><td>{end}2</td><td>{end}3</td></tr></table>"""


@pytest.mark.parametrize(
    ("between", "tables"),
    [("", {"t0", "t1"}), (NOTE("長期借入金"), {"t1"})],
    ids=["both", "separate notes"],
)
def test_note_links_to_previous_table_without_notes(nlp, between, tables):
    doc = nlp(
        make_table("前", 2030) + between + make_table("当", 2031) + NOTE("<mark>長期借入金</mark>")
    )
    (batch,) = iterate_batches(doc, doc._.ufo_links)
    features = compute_series_features(make_likely_tables()(batch))
    assert features["earlier_in_series"].tolist() == [not between, False]
    assert features["has_this_year"].tolist() == [False, True]
    assert {cell.split("-")[0] for cell in batch.links[0].value_cells} == tables
