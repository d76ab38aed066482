"""Calls the tools through the MCP SDK's client."""

import asyncio
import json
import re
import sys

import pytest

from ufo_spacy.server.responses import MAX_RESPONSE_LENGTH

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")


@pytest.fixture
def call_tool(directory):
    """Call a tool in this process. Return its parsed response, or its error message."""
    from ufo_spacy.server.app import create_server

    server = create_server(directory, "ufo_spacy")

    async def call(tool, arguments):
        async with mcp.Client(server) as client:
            result = await client.call_tool(tool, arguments)
        (content,) = result.content
        assert len(content.text) <= MAX_RESPONSE_LENGTH
        return content.text if result.is_error else json.loads(content.text)

    return lambda tool, **arguments: asyncio.run(call(tool, arguments))


def test_command_serves_documented_read_only_tools_over_stdio(directory, root):
    arguments = ["-m", "ufo_spacy", "mcp", str(directory)]

    async def run_session():
        async with mcp.Client(
            mcp.StdioServerParameters(command=sys.executable, args=arguments)
        ) as client:
            calls = (
                client.call_tool("get_outline", {"filing": name})
                for name in ("sample.html", "S100AAAA.zip")
            )
            return (await client.list_tools()).tools, await asyncio.gather(*calls)

    tools, results = asyncio.run(run_session())
    documented = re.findall(
        r"^\| `(\w+)\(", (root / "docs/language-models.md").read_text("utf-8"), re.M
    )
    assert [tool.name for tool in tools] == documented
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert [result.is_error for result in results] == [False, False]


def test_command_reports_missing_directory(cli, tmp_path):
    result = cli("mcp", tmp_path / "missing")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "missing is not a directory" in result.stderr


def test_list_filings_names_companies_and_errors(call_tool, directory):
    (directory / "bad.zip").write_text("not a ZIP")
    (directory / "link.html").symlink_to(directory.parent / "outside" / "private.html")
    archive, bad, link, sample = call_tool("list_filings")["items"]
    assert (archive["filing"], archive["company"]) == ("S100AAAA.zip", "架空海運株式会社")
    assert "is not a ZIP" in bad["error"]
    assert set(link) == {"filing", "error"}
    assert sample["fiscal_year_end"] == "2026-03-31"
    assert call_tool("list_filings", query="灯台")["items"] == [sample]


def test_outline_leads_to_table_with_cell_ids(call_tool, sample_doc):
    (section,) = call_tool("get_outline", filing="sample.html", query="連結会社の状況")["items"]
    table_id = section["tables"][0]["table_id"]
    (part,) = call_tool("get_table", filing="sample.html", table_id=table_id)["items"]
    (cell_id,) = re.findall(r"\| 灯器事業 \| 612 \| \S+ (\S+) \|", part["markdown"])
    assert [fact.value for fact in sample_doc._.ufo_facts if fact.cell_id == cell_id] == [612]
    assert "単位: 人" in part["markdown"]
    items = call_tool("get_section", filing="sample.html", section_id=section["section_id"])[
        "items"
    ]
    assert section["tables"][0] in items
    assert {"text": "2026年３月31日現在"} in items


def test_long_table_is_paged_with_its_header(call_tool, directory):
    rows = "".join(f"<tr><td>第{index}営業所<td>{index},000" for index in range(1, 901))
    (directory / "long.html").write_text(
        f"<table><tr><td>事業所<td>土地(千円){rows}</table>", "utf-8"
    )
    parts, offset = [], 0
    while offset is not None:
        response = call_tool("get_table", filing="long.html", table_id="t0", offset=offset)
        parts += [item["markdown"] for item in response["items"]]
        offset = response.get("next_offset")
    assert all("| 事業所 | 土地(千円) |" in part for part in parts)
    assert re.findall(r"第(\d+)営業所", "".join(parts)) == list(map(str, range(1, 901)))


def test_dataset_rows_cite_their_cells(call_tool):
    row = call_tool("get_dataset", filing="sample.html", name="cross_shareholdings")["items"][0]
    assert (row["issuer"], row["carrying_amount"]) == ("架空海運株式会社", "1134000000")
    assert row["cell_ids"]


def test_search_hit_cites_its_cell(call_tool, sample_doc):
    hit = call_tool("search_facts", filing="sample.html", question="当期の売上高")["items"][0]
    (fact,) = [fact for fact in sample_doc._.ufo_facts if fact.cell_id == hit["cell_id"]]
    assert hit["value"] == str(fact.value) == "48732000000"
    assert call_tool("search_facts", filing="sample.html", question="明日の天気")["items"] == []


def test_check_reports_a_wrong_total_with_its_cells(call_tool, directory, page):
    sketch = """
        科目|前事業年度(百万円)|当事業年度(百万円)
        灯器事業|1,100|1,200
        保守事業|2,100|2,200
        計測機器事業|300|400
        合計|3,500|3,900"""
    (directory / "wrong.html").write_text(page(sketch), "utf-8")
    summary, finding = call_tool("check_figures", filing="wrong.html")["items"]
    assert summary == {"counts": {"ok": 1, "mismatch": 1}}
    assert (finding["stated"], finding["expected"]) == ("3900000000", "3800000000")
    assert finding["cell_ids"][0] == "t0-r4c2"


def test_changed_filing_is_read_again_with_its_warning(call_tool, directory):
    assert "warnings" not in call_tool("get_section", filing="sample.html", section_id=0)
    (directory / "sample.html").write_text("<html><p>訂正後", "utf-8")
    response = call_tool("get_section", filing="sample.html", section_id=0)
    assert response["items"] == [{"text": "訂正後"}]
    assert "</html>" in response["warnings"][0]


def test_invalid_argument_is_explained(call_tool):
    assert "list_filings" in call_tool("get_outline", filing="../outside/private.html")
    assert "get_outline" in call_tool("get_table", filing="sample.html", table_id="x")
    assert "got -1" in call_tool("get_section", filing="sample.html", section_id=-1)
    assert "officers" in call_tool("get_dataset", filing="sample.html", name="x")
    assert "offset" in call_tool("list_filings", offset=-1)
