import pytest

from ufo_spacy.linking.candidates.cells import propose_likely_cells
from ufo_spacy.linking.candidates.pairs import TablePairs
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.phrases import iterate_batches
from ufo_spacy.records import Link

LABELS = ["短期借入金", "長期借入金", "社債", "買掛金"]


def propose_rows(nlp, sentence, phrase, found):
    rows = "".join(f"<tr><td>{label}<td>1,234" for label in LABELS)
    doc = nlp(f"<table><tr><td>区分<td>金額(千円){rows}</table><p>{sentence}</p>")
    start = store.get_layout(doc).text.rindex(phrase)
    link = Link("m", phrase, start, start + len(phrase), found=found, tables=(("t0", 1.0),))
    (batch,) = iterate_batches(doc, [link])
    pairs = propose_likely_cells(TablePairs.from_links(batch), max_whole=0)
    texts = [batch.index.cells[cell].text for cell in pairs.cell]
    return [text for text in texts if text in LABELS]


@pytest.mark.parametrize(("found", "expected"), [(False, LABELS[:2]), (True, ["長期借入金"])])
def test_exact_match_excludes_similar_rows_only_for_a_found_phrase(nlp, found, expected):
    assert propose_rows(nlp, "長期借入金は返済しました。", "長期借入金", found) == expected


@pytest.mark.parametrize(("found", "expected"), [(False, LABELS), (True, ["社債"])])
def test_match_in_the_context_limits_the_rows_only_for_a_found_phrase(nlp, found, expected):
    assert propose_rows(nlp, "社債の利率は固定です。", "利率", found) == expected
