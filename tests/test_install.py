"""The package as users install it, run from outside the checkout."""

import json
import shutil

import pytest


@pytest.fixture(scope="module")
def source(root, tmp_path_factory):
    directory = tmp_path_factory.mktemp("source")
    shutil.copytree(root / "ufo_spacy", directory / "ufo_spacy", symlinks=True)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(root / name, directory)
    return directory


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_extracts_the_sample(source, sample, run, install, tmp_path, origin):
    if origin == "wheel":
        run(["python", "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path], source)
        (package,) = tmp_path.glob("*.whl")
    else:
        commit = "git -c user.name=test -c user.email=test@example.com commit -qm test"
        for command in ("git init -q", "git add .", commit):
            run(command, source)
        package = f"git+{source.as_uri()}"
    run_installed = install(package)
    code = "import ufo_spacy; print(ufo_spacy.__file__)"
    module_path = run_installed(["python", "-c", code], tmp_path)
    assert module_path.startswith(str(tmp_path))
    run_installed(["ufo-spacy", "extract", sample, "--out", "out", "--datasets"], tmp_path)
    run_installed(["ufo-spacy", "view", sample, "--out", "page.html"], tmp_path)
    assert "48,732" in run_installed(["ufo-spacy", "search", sample, "売上高"], tmp_path)
    assert "ufo_reports" in run_installed("python -m spacy info ufo_spacy", tmp_path)
    links = map(json.loads, (tmp_path / "out/sample/links.jsonl").read_bytes().splitlines())
    assert ("48,732百万円", "exact") in [(link["text"], link["match"]) for link in links]


def test_the_shipped_model_is_small_and_holds_no_text_or_path(root):
    directory = root / "ufo_spacy" / "trained"
    assert sum(file.stat().st_size for file in directory.rglob("*")) < 15 * 2**20
    assert json.loads((directory / "vocab/strings.json").read_bytes()) == []
    assert "/" not in (directory / "config.cfg").read_text(encoding="utf-8")
