import random
from decimal import Decimal
from typing import Annotated

import pytest

from ufo_spacy import DatasetWarning, MissingComponentError, extract_dataset
from ufo_spacy.datasets import DATASETS, Dataset, Number, Row, Text

TITLE = "(6)【大株主の状況】\n\n"
HEADER = "氏名又は名称|住所|所有株式数(千株)|所有株式数の割合(％)\n"


def make_holders(*rows):
    return TITLE + HEADER + "\n".join(rows)


def test_rows_cite_their_cells_and_filing(example_doc):
    cells = {cell.cell_id: cell.text for table in example_doc._.ufo_tables for cell in table.cells}
    row = extract_dataset(example_doc, "major_shareholders")[1]
    assert [cells[cell_id] for cell_id in row.cell_ids] == [
        "岬 太郎 ※１",
        "神奈川県架空市",
        "820",
        "8.20",
    ]
    assert row.filing == "架空測器株式会社_2031-03-31"
    assert extract_dataset(example_doc, "dividends", filing="A")[0].filing == "A"
    with pytest.raises(AttributeError):
        row.rank = 1


def test_a_table_is_joined_across_a_page_break(extract):
    sketch = make_holders("甲社|東京都|300|3.0", "乙社|大阪府|200|2.0")
    sketch += f"\n\n{HEADER}丙社|京都府|100|1.0\n計|－|600|6.0"
    assert extract("major_shareholders", sketch, "rank", "name") == [
        (1, "甲社"),
        (2, "乙社"),
        (3, "丙社"),
    ]


def test_a_total_without_a_label_is_left_out(extract):
    sketch = make_holders("甲社|東京都|300|3.0", "乙社|大阪府|200|2.0", "|－|500|5.0")
    assert extract("major_shareholders", sketch, "name") == ["甲社", "乙社"]


def test_ditto_marks_repeat_the_cell_above(extract):
    sketch = make_holders("甲社|東京都|300|3.0", "乙社|〃|200|2.0", "丙社|同上|100|1.0")
    assert extract("major_shareholders", sketch, "address") == ["東京都"] * 3


@pytest.mark.parametrize("seed", range(5))
def test_totals_allow_truncation_and_reject_a_missing_row(extract, read, seed):
    generator = random.Random(seed)
    counts = [generator.randrange(50_000, 900_000) for _ in range(generator.randrange(3, 10))]
    rows = [f"第{i}商事|東京都|{count // 1000}|1.0" for i, count in enumerate(counts)]
    total = f"計|－|{sum(counts) // 1000:,}|9.0"
    expected = [count // 1000 * 1000 for count in counts]
    assert extract("major_shareholders", make_holders(*rows, total), "share_count") == expected
    del rows[generator.randrange(len(rows))]
    with pytest.warns(
        DatasetWarning, match=r"table t0 \(大株主の状況\): no rows, since share_count"
    ):
        assert extract_dataset(read(make_holders(*rows, total)), "major_shareholders") == []


def test_an_unreadable_row_is_reported_and_keeps_its_rank(read):
    doc = read(
        make_holders("甲社|東京都|300|3.0", "乙社|大阪府|200～250|2.0", "丙社|京都府|90|0.9")
    )
    with pytest.warns(DatasetWarning, match="the row of '乙社' is left out"):
        rows = extract_dataset(doc, "major_shareholders")
    assert [(row.rank, row.name) for row in rows] == [(1, "甲社"), (3, "丙社")]


def test_a_number_with_another_unit_gives_no_row(read):
    doc = read(f"{TITLE}氏名又は名称|住所|所有株式数(口)\n甲社|東京都|300\n乙社|大阪府|200")
    with pytest.warns(DatasetWarning, match="the unit of '300' is 口"):
        assert extract_dataset(doc, "major_shareholders") == []


def test_unrecognised_labels_are_reported(read):
    doc = read(f"{TITLE}出資者|口数(口)\n甲社|300\n乙社|200")
    with pytest.warns(DatasetWarning, match="its labels are not recognised"):
        assert extract_dataset(doc, "major_shareholders") == []


@pytest.mark.parametrize("name", DATASETS)
def test_a_page_without_tables_has_no_rows(extract, name):
    assert extract(name, "表のない書類です。") == []


def test_an_unknown_name_lists_the_datasets(example_doc):
    with pytest.raises(ValueError, match=r"Unknown dataset 'owners'.*major_shareholders"):
        extract_dataset(example_doc, "owners")


def test_an_unprocessed_doc_is_an_error(nlp, page):
    with pytest.raises(MissingComponentError, match="ufo_fact_builder"):
        extract_dataset(nlp.make_doc(page(make_holders("甲社|東京都|300|3.0"))), "officers")


def test_a_declared_dataset_reads_a_table_in_either_orientation(read):
    class Order(Row, frozen=True):
        product: Annotated[str, Text("製品", is_key=True)]
        amount: Annotated[Decimal, Number("受注高", unit="JPY", is_additive=True)]

    orders = Dataset("orders", Order, section="受注", table="受注高")
    for table in (
        "製品|受注高(百万円)\n灯器|30\n電源|12\n合計|42",
        "製品|灯器|電源|合計\n受注高(百万円)|30|12|42",
    ):
        rows = extract_dataset(read(f"(1)【受注の状況】\n\n{table}"), orders)
        assert [(row.product, row.amount) for row in rows] == [("灯器", 30e6), ("電源", 12e6)]


def test_a_field_without_a_specification_is_an_error():
    class Order(Row, frozen=True):
        product: str

    with pytest.raises(TypeError, match=r"Order\.product must be annotated"):
        Dataset("orders", Order, section="受注")


def test_tables_of_guarantor_are_left_out(extract):
    guarantor = "第1【保証会社情報】\n3【継続開示会社に該当しない保証会社に関する事項】"
    own, other = make_holders("甲社|東京都|300|3.0"), make_holders("乙社|大阪府|200|2.0")
    assert extract("major_shareholders", f"{own}\n\n{guarantor}\n{other}", "name") == ["甲社"]
