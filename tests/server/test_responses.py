import json
from decimal import Decimal

from ufo_spacy.records import Fact
from ufo_spacy.server.responses import MAX_RESPONSE_LENGTH, format_page, to_item


def test_pages_are_bounded_and_contain_each_item_once():
    items = [{"index": index, "text": "灯" * (index * 37 % 900)} for index in range(200)]
    collected, offset = [], 0
    while offset is not None:
        text = format_page(items, offset, ["warning"] * 1000)
        assert len(text) <= MAX_RESPONSE_LENGTH
        collected += json.loads(text)["items"]
        offset = json.loads(text).get("next_offset")
    assert collected == items


def test_oversized_item_is_truncated_visibly():
    text = format_page([{"text": '"' * 100_000, "cell_ids": ["t0-r0c0"] * 100_000}])
    (item,) = json.loads(text)["items"]
    assert len(text) <= MAX_RESPONSE_LENGTH
    assert item["text"].endswith("[truncated]") and item["cell_ids"][-1].endswith("[truncated]")


def test_item_keeps_zero_and_false_and_drops_null():
    fact = Fact("c", "t", (), None, (), (), "0", "number", Decimal("0E+6"), is_total=False)
    (item,) = json.loads(format_page([to_item(fact)]))["items"]
    assert (item["value"], item["is_total"]) == ("0", False)
    assert "unit" not in item
