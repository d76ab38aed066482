import datetime
import sys
from decimal import Decimal

import pytest
from msgspec.structs import replace

from ufo_spacy import facts_frame, find_tables, links_frame
from ufo_spacy.records import Cell, Fact, Table

pd = pytest.importorskip("pandas", reason="needs the export extra")


def build_table(*values):
    """Build a table from `(row, col, row path, column path, value)` tuples, without a model."""
    cells, facts = {}, []
    for row, col, row_path, column_path, value in values:
        name, text = f"{row}-{col}", str(value)
        cells[name] = Cell(name, "t", row, col, 1, 1, text, 0, 0)
        kind = {int: "number", datetime.date: "date"}.get(type(value), "text")
        fact = Fact(name, "t", (), None, tuple(row_path), tuple(column_path), text, kind)
        if kind == "number":
            fact = replace(fact, value=Decimal(value))
        elif kind == "date":
            fact = replace(fact, date=value)
        facts.append(replace(fact, kind="nil") if value == "－" else fact)
    return Table("t", (), None, 9, 9, tuple(cells.values()), 0, 0, facts=tuple(facts))


def test_headers_are_levels_and_values_are_numbers_in_base_units(sample_doc):
    frame = find_tables(sample_doc, section="セグメント情報")[-1].to_pandas()
    assert list(frame["報告セグメント"].columns) == ["灯器事業", "保守事業", "計測機器事業", "計"]
    assert frame.loc[("売上高", "外部顧客への売上高"), ("報告セグメント", "灯器事業")] == 26_415e6
    assert set(frame.dtypes.astype(str)) == {"float64"}


def test_stacked_headers_over_alternating_rows_become_columns(sample_doc):
    (table,) = find_tables(sample_doc, caption="特定 投資株式")
    row = table.to_pandas().loc["架空光学硝子株式会社", "当事業年度"]
    assert row.to_dict() == {"株式数": 185_000, "貸借対照表計上額": 648e6}


def test_duplicate_headers_and_labels_stay_separate():
    values = [(row, col, "r", "c", 10 * row + col) for row in (1, 2) for col in (1, 2)]
    frame = build_table(*values).to_pandas()
    assert (list(frame.index), list(frame.columns)) == (["r", "r"], ["c", "c"])
    assert frame.to_numpy().tolist() == [[11, 12], [21, 22]]


def test_second_value_in_a_cell_has_its_own_column():
    frame = build_table((1, 1, "r", "c", 1866), (1, 1, "r", "c", 25)).to_pandas()
    assert frame.to_numpy().tolist() == [[1866, 25]]


def test_each_column_has_the_type_of_its_values():
    date = datetime.date(2031, 3, 31)
    rows = [(5, date, "有"), ("－", "－", 7)]
    frame = build_table(
        *((r, c, "", "abc"[c], value) for r, row in enumerate(rows) for c, value in enumerate(row))
    ).to_pandas()
    assert frame.isna().to_numpy().tolist() == [[False] * 3, [True, True, False]]
    assert frame.iloc[0].tolist() == [5, pd.Timestamp(date), "有"]
    assert frame["a"].dtype == float


def test_exact_values():
    assert build_table((0, 0, "r", "c", 2**53 + 1)).to_pandas(exact=True).iloc[0, 0] == 2**53 + 1


def test_table_without_facts_gives_its_text(nlp):
    (table,) = nlp("<table><tr><td>(単位：円)</td><td></td></tr></table>")._.ufo_tables
    assert table.to_pandas().to_numpy().tolist() == [["(単位：円)", ""]]


def test_record_frames_have_one_row_per_record(sample_doc):
    facts, links = facts_frame(sample_doc), links_frame(sample_doc)
    assert list(facts.value) == [fact.value for fact in sample_doc._.ufo_facts]
    assert list(links.value_cells) == [link.value_cells for link in sample_doc._.ufo_links]
    assert facts.dtypes.equals(facts_frame([]).dtypes)
    table = sample_doc._.ufo_tables[1]
    assert len(facts_frame(table)) == len(table.facts) > 0


def test_missing_pandas_names_the_extra(sample_doc, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"ufo_spacy\[export\]"):
        sample_doc._.ufo_tables[0].to_pandas()
