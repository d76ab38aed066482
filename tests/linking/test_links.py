"""Phrases that the default pipeline finds in unmarked prose, and their cells."""

import pytest

STATEMENT = """<table><tr><td>(単位：百万円)</td><td>前連結会計年度</td><td>当連結会計年度</td></tr>
<tr><td>売上高</td><td>120,000</td><td>123,456</td></tr>
<tr><td>営業利益</td><td>※1 8,000</td><td>※1 9,000</td></tr>
<tr><td>支払手形</td><td>700</td><td>7,654</td></tr></table>"""
FILLER = "<h3>設備</h3><table><tr><td>土地</td><td>1</td></tr></table>"


@pytest.fixture(scope="module")
def find_links(nlp):
    """Map each found phrase to its match and the texts of its value and note cells."""

    def process_page(html):
        doc = nlp(html)
        texts = {cell.cell_id: cell.text for table in doc._.ufo_tables for cell in table.cells}
        return {
            link.text: (link.match, *map(texts.get, link.value_cells + link.note_cells))
            for link in doc._.ufo_links
        }

    return process_page


@pytest.mark.parametrize(
    ("prose", "phrase", "expected"),
    [
        ("売上高は123,456百万円でした。", "123,456百万円", ("exact", "123,456")),
        ("売上高は1,234億56百万円でした。", "1,234億56百万円", ("exact", "123,456")),
        ("売上高は1,234億円でした。", "1,234億円", ("rounded", "123,456")),
        ("売上高は1,235億円でした。", "1,235億円", ("rounded", "123,456")),
        ("以上により営業利益は90億円でした。", "90億円", ("exact", "※1 9,000")),
        ("売上高は34億円増加しました。", "34億円", ("difference", "120,000", "123,456")),
        ("営業利益は12.5％増でした。", "12.5％", ("ratio", "※1 8,000", "※1 9,000")),
    ],
)
def test_amount_has_its_kind_of_match(find_links, prose, phrase, expected):
    assert find_links(f"<p>{prose}</p>{STATEMENT}")[phrase] == expected


@pytest.mark.parametrize(
    ("prose", "phrase"),
    [
        ("借入金は7,654百万円でした。", "7,654百万円"),
        ("売上高は123,456株でした。", "123,456株"),
        ("売上高は1,236億円でした。", "1,236億円"),
        ("営業利益は12.5％減でした。", "12.5％"),
        ("営業利益は90億円を目標とします。", "90億円"),
        ("営業利益は90億円未満に抑えます。", "90億円"),
    ],
    ids=["other label", "other unit", "other size", "other direction", "target", "bound"],
)
def test_equal_digits_are_not_enough(find_links, prose, phrase):
    assert phrase not in find_links(f"<p>{prose}</p><h3>業績</h3>{STATEMENT}")


def test_longest_matching_label_is_selected(find_links):
    rows = """<tr><td>当期純利益</td><td>5,010</td><td>6,020</td></tr>
    <tr><td>親会社株主に帰属する当期純利益</td><td>5,005</td><td>6,015</td></tr></table>"""
    table = STATEMENT.replace("</table>", rows)
    links = find_links(f"<p>親会社株主に帰属する当期純利益は60億円で、20.2％増でした。</p>{table}")
    assert (links["60億円"], links["20.2％"]) == (("rounded", "6,015"), ("ratio", "5,005", "6,015"))


def test_named_year_selects_among_equal_cells(nlp):
    table = """<table><tr><td></td><td>前事業年度(2030年3月31日)</td>
    <td>当事業年度(2031年3月31日)</td></tr><tr><td>資本金(千円)</td><td>4,321</td><td>4,321</td></tr>
    </table>"""
    doc = nlp(f"{table}<p>資本金は4,321千円(前事業年度末は4,321千円)です。</p>")
    links = [link.value_cells for link in doc._.ufo_links if link.match]
    assert links == [("t0-r1c2",), ("t0-r1c1",)]


def test_small_headcount_is_not_linked(find_links):
    table = "<table><tr><td>区分</td><td>員数(名)</td></tr>"
    table += "<tr><td>取締役(社外取締役を除く)</td><td>3</td></tr></table>"
    assert "3名" not in find_links(f"{table}<p>社外取締役は3名です。</p>")


def test_prose_links_to_a_distant_table(find_links):
    html = f"<p>売上高は1,234億円でした。</p>{FILLER * 8}<h3>連結損益計算書</h3>{STATEMENT}"
    assert find_links(html)["1,234億円"] == ("rounded", "123,456")


def test_a_note_marker_links_to_the_cells_that_cite_it(nlp):
    doc = nlp(f"{STATEMENT}<p>※１ 研究開発費を含みます。</p>")
    (link,) = [link for link in doc._.ufo_links if link.text == "※１"]
    assert (link.note_cells, link.name_cells, link.value_cells) == (("t0-r2c1", "t0-r2c2"), (), ())


def test_a_name_is_found_across_spaces(find_links):
    table = "<table><tr><td>氏名</td><td>所有株式数(千株)</td></tr>"
    table += (
        "<tr><td>架空　一郎</td><td>58</td></tr><tr><td>架空　花子</td><td>12</td></tr></table>"
    )
    assert find_links(f"{table}<p>(注) 架空 花子は、社外取締役です。</p>")["架空 花子"] == (
        None,
        "12",
    )


def test_batches_of_any_size_select_the_same_cells(nlp, sample, sample_doc, monkeypatch):
    monkeypatch.setattr("ufo_spacy.pipeline.components.cell_linker._MAX_PAIR_COUNT", 50)
    monkeypatch.setattr("ufo_spacy.linking.index.partitions._MAX_CACHE_SIZE", 1)
    links = nlp(sample.read_text(encoding="utf-8"))._.ufo_links
    assert [(link.name_cells, link.value_cells) for link in links] == [
        (link.name_cells, link.value_cells) for link in sample_doc._.ufo_links
    ]


@pytest.mark.parametrize(
    "opening", ["<mark>※１</mark>", "※<mark>１</mark>", "（※<mark>１</mark>）"]
)
def test_partly_marked_marker_is_linked(nlp, opening):
    (link,) = nlp(f"{STATEMENT}<p>{opening} 研究開発費を含みます。</p>")._.ufo_links
    assert (link.note_cells, link.name_cells) == (("t0-r2c1", "t0-r2c2"), ())
