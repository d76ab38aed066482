import pytest

from ufo_spacy.japanese import terms


@pytest.mark.parametrize(
    ("predicate", "positives", "negatives"),
    [
        (terms.is_total_label, "合計 小計 資産合計 計(注記後) 差引残高", "設計 時計 計上額"),
        (terms.is_per_share_label, "1株当たり配当額 一株当り利益 1株につき", "株式数 1人当たり"),
        (terms.is_note_start, "（注）１．内容 (注2)内容 ※内容 ＊1 注：内容", "注記事項 受注高"),
        (
            terms.is_period_label,
            "第84期 令和4年度 当期末 当連結会計年度(自2020年4月1日至2021年3月31日)",
            "当期純利益 前年同期比 12",
        ),
    ],
)
def test_term_predicates(predicate, positives, negatives):
    texts = positives.split() + negatives.split()
    assert [text for text in texts if predicate(text)] == positives.split()


def test_note_markers_have_offsets_and_canonical_form():
    markers = list(terms.find_note_markers("受注高（注）１，２と売上※3,※4"))
    assert [marker for _, _, marker in markers] == ["(注)1", "(注)2", "※3", "※4"]
    assert [(start, end) for start, end, _ in markers] == [(3, 9), (3, 9), (12, 14), (15, 17)]
