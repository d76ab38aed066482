from ufo_spacy.output.schema import RECORD_TYPES, get_schema


def test_docs_describe_every_field(root):
    page = (root / "docs" / "output.md").read_text("utf-8")
    fields = [field for file_name in RECORD_TYPES for field in get_schema(file_name)]
    assert [field for field in fields if f"`{field}`" not in page] == []
