import os

import pytest

from ufo_spacy.batch.naming import NameResolver, get_base_name


def resolve_names(out, *sources):
    resolver = NameResolver(map(str, sources), out)
    return list(map(resolver.resolve_name, resolver.sources))


def test_equal_base_names_get_the_same_suffixes_in_any_order(tmp_path, out):
    sources = [tmp_path / name for name in ("a/x.zip", "b/x.zip", "a/X.html", "a/y.zip")]
    names = resolve_names(out, *sources, tmp_path / "b" / ".." / "a" / "y.zip")
    assert [name[:2] for name in names] == ["x-", "x-", "X-", "y"]
    assert len({name.lower() for name in names}) == 4
    assert resolve_names(out, *reversed(sources)) == names[::-1]


def test_name_is_never_an_input_directory_or_reserved(tmp_path, out):
    (tmp_path / "S1.v2").mkdir()
    assert resolve_names(out, tmp_path / "S1.v2" / ".") == ["S1.v2"]
    assert resolve_names(tmp_path, tmp_path / "S1.v2")[0].startswith("S1.v2-")
    assert resolve_names(tmp_path, "failures.jsonl.zip")[0].startswith("failures.jsonl-")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a/S1.v2.zip", "S1.v2"),
        ("page", "page"),
        (".page", ".page"),
        ("..html", "filing"),
        ("...html", "filing"),
        ("灯" * 100 + ".zip", "灯" * 80),
    ],
)
def test_base_name(source, expected):
    assert get_base_name(source) == expected


def test_name_that_is_not_utf_8(extract, tmp_path, out, write_filing):
    assert extract(write_filing(tmp_path / os.fsdecode(b"a\x97L.html"))).exit_code == 0
    assert [path.name for path in out.iterdir()] == ["a_L"]
