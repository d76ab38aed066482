import pytest
import spacy
from typer.testing import CliRunner

from ufo_spacy.cli import app


@pytest.mark.parametrize("command", ["answer tde", "evaluate tde", "evaluate ttre"])
def test_the_gpu_id_reaches_spacy(monkeypatch, corpus, command):
    def raise_no_gpu(gpu_id):
        raise ValueError(f"There is no GPU {gpu_id}.")

    monkeypatch.setattr(spacy, "require_gpu", raise_no_gpu)
    result = CliRunner().invoke(app, [*command.split(), str(corpus.parent), "--gpu-id", "3"])
    assert (result.exit_code, result.stderr) == (1, "Error: There is no GPU 3.\n")
