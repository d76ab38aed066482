import json
import runpy
import shlex
import shutil

import pytest
from spacy.cli import app as spacy_app
from typer.testing import CliRunner
from weasel.util import load_project_config

from ufo_spacy.cli import app

COMPANIES = ("ana", "jpx", "jrw", "kyosera", "makita", "murata", "nidec", "nomura")


@pytest.fixture
def run(root, corpus, page, tmp_path, monkeypatch):
    """Runs a command of project.yml on invented corpora. A process a line would take a minute."""
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    for name in ("tde/test", "ttre/test", *(f"ttre/training/{name}" for name in COMPANIES)):
        (tmp_path / "corpus" / name).mkdir(parents=True)
        (tmp_path / "corpus" / name / "page.html").write_text(page, encoding="utf-8")
    for task in ("tde", "ttre"):
        shutil.copy(corpus, f"corpus/{task}-train.spacy")
    (tmp_path / "gold.json").write_text("{}")
    benchmark = runpy.run_path(root / "benchmarks/papers.py")["app"]
    programs = {"-m spacy": spacy_app, "-m ufo_spacy": app, "benchmarks/papers.py": benchmark}

    def run(name, overrides, **variables):
        monkeypatch.setenv("UFO_OVERRIDES", overrides)
        variables |= {"tde_gold": "gold.json", "ttre_gold": "gold.json"}
        settings = {f"vars.{key}": str(value) for key, value in variables.items()}
        commands = load_project_config(tmp_path, overrides=settings)["commands"]
        for line in next(command["script"] for command in commands if command["name"] == name):
            program = next(key for key in programs if line.startswith(f"python {key} "))
            arguments = shlex.split(line.removeprefix(f"python {program} "))
            result = CliRunner().invoke(programs[program], arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output

    return run


@pytest.mark.parametrize(("min_similarity", "is_linked"), [(0.7, False), (-1.0, True)])
def test_the_rules_take_overrides(run, tmp_path, min_similarity, is_linked):
    run("fa-ttre", overrides=f"--components.ufo_name_linker.cells.min_similarity {min_similarity}")
    assert (
        bool(json.loads((tmp_path / "metrics/fa-ttre.json").read_text())["ufo_name_r"]) == is_linked
    )


@pytest.mark.parametrize(
    ("name", "variable", "variant", "count"),
    [
        ("fa-tde", "fa_checkpoint", None, 12),
        ("fuy-ttre", "fuy_checkpoint", None, 1),
        ("fa-tde-short", "small_checkpoint", "corrected", 12),
        ("fuy-ttre-short", "small_checkpoint", "rule_2", 1),
    ],
)
def test_each_transformer_is_trained_and_scored(
    run, checkpoints, tmp_path, name, variable, variant, count
):
    run(name, overrides="--training.max_steps 1", **{variable: checkpoints / "bert"})
    scores = json.loads((tmp_path / "metrics" / f"{name}.json").read_text())
    assert (scores[variant] if variant else scores)["n"] == count
