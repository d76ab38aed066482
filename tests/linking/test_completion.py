"""Links agree with the report's notes and with the explanations of amounts."""

import pytest

SKETCH = """
第5【経理の状況】
1【連結財務諸表等】
(1)【連結財務諸表】
①【連結貸借対照表】

(単位：百万円)|前連結会計年度|当連結会計年度
建物|※1 1,210|※1 1,320
短期借入金|3,120|3,455
長期借入金|8,230|9,118

②【連結キャッシュ・フロー計算書】

(単位：百万円)|前連結会計年度|当連結会計年度
期末残高|※1 730|※1 840

③【その他】
有利子負債は12,573百万円です。
【注記事項】
(連結貸借対照表関係)
※1 担保資産
(連結キャッシュ・フロー計算書関係)
1 ※1 現金との関係
"""


def test_marker_links_have_the_cells_of_their_notes(nlp, page):
    doc = nlp(page(SKETCH))
    note_cells = [link.note_cells for link in doc._.ufo_links if link.text == "※1"]
    assert note_cells == [note.cell_ids for note in doc._.ufo_notes]
    assert note_cells == [("t0-r1c1", "t0-r1c2"), ("t1-r1c1", "t1-r1c2")]


def test_sum_links_to_its_rows(nlp, page):
    (link,) = [link for link in nlp(page(SKETCH))._.ufo_links if link.match]
    assert (link.text, link.match) == ("12,573百万円", "sum")
    assert link.value_cells == ("t0-r2c2", "t0-r3c2")


SEGMENTS = """
第2【事業の状況】
4【経営者による財政状態、経営成績及びキャッシュ・フローの状況の分析】

(単位：百万円)|前連結会計年度|当連結会計年度
売上高|9,650|11,300
営業利益|1,160|1,495

(風車事業)
{}
第5【経理の状況】
(セグメント情報等)

(単位：百万円)|風車事業|保守事業
売上高|8,712|2,588
セグメント利益|1,137|358
"""


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("営業利益は1,137百万円となりました。", "t1-r2c1"),
        ("当事業の営業利益は1,137百万円となりました。", "t1-r2c1"),
        ("営業利益は1,495百万円となりました。", "t0-r2c2"),
    ],
)
def test_subject_links_to_the_row_of_its_amount(nlp, page, sentence, expected):
    doc = nlp(page(SEGMENTS.format(sentence)))
    (link,) = [link for link in doc._.ufo_links if link.text == "営業利益"]
    assert expected in link.value_cells
    assert [table_id for table_id, _ in link.tables] == [expected[:2]]
    assert link.match is None
