import numpy as np
import pytest
from gradients import assert_parameter_gradients

from ufo_spacy.models.cell_categorizer import build_grid_categorizer
from ufo_spacy.tables.cell_arrays import get_filled_cells
from ufo_spacy.tables.roles.annotation import CellQuery


def predict_roles(nlp, rows):
    html = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return {c.text: c.role for c in nlp(f"<table>{html}</table>")._.ufo_tables[0].cells if c.text}


def test_roles_follow_meaning_instead_of_position(nlp):
    rows = [
        ("", "前連結会計年度", "当連結会計年度"),
        ("売上高(百万円)", "1,200", "1,350"),
        ("営業利益(百万円)", "90", "△80"),
    ]
    for grid in (rows, list(zip(*rows, strict=True))):
        roles = predict_roles(nlp, grid)
        assert [roles[text] for text in ("売上高(百万円)", "当連結会計年度", "△80")] == [
            "header",
            "attribute",
            "data",
        ]


def test_spacer_rows_and_columns_change_no_role(nlp):
    rows = [("氏名", "所有株式数(千株)"), ("架空 一郎", "58"), ("架空 花子", "12")]
    spaced = [line for name, shares in rows for line in ((name, "", shares), ("", "", ""))]
    assert predict_roles(nlp, spaced) == predict_roles(nlp, rows)


def test_the_batch_size_changes_no_role(nlp, sample, sample_doc, monkeypatch):
    monkeypatch.setattr("ufo_spacy.pipeline.components.cell_categorizer._BATCH_CELL_COUNT", 20)
    doc = nlp(sample.read_text(encoding="utf-8"))
    actual, expected = ([span.label_ for span in d.spans["ufo_cells"]] for d in (doc, sample_doc))
    assert actual == expected


def test_gradients_match_finite_differences(sample_doc):
    table = max(sample_doc._.ufo_tables, key=lambda table: table.n_cols)
    queries = [CellQuery(table, range(0, len(get_filled_cells(table)), 2))]
    targets = np.eye(4, dtype="f")[np.arange(len(queries[0].cells)) % 4]
    model = build_grid_categorizer(rows=64, width=8, temperature=1.0).initialize()
    for node in model.walk():
        if "dropout_rate" in node.attrs:
            node.attrs["dropout_rate"] = 0.0
    assert_parameter_gradients(
        model, queries, lambda scores: (-(targets * np.log(scores)).sum(), scores - targets)
    )


def test_an_uninitialized_model_is_reported(sample_doc):
    with pytest.raises(ValueError, match="initialize"):
        build_grid_categorizer().predict([CellQuery(sample_doc._.ufo_tables[0], [0])])
