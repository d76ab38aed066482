import subprocess
import sys

import pytest

# Runs as if the extra were not installed: spaCy itself imports torch wherever it finds it.
WITHOUT_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "spacy_transformers", "torchcrf"]))
import importlib.metadata as metadata
discover = metadata.Distribution.discover
metadata.Distribution.discover = lambda **kwargs: (
    dist for dist in discover(**kwargs) if "transformers" not in dist.name
)
import spacy
"""


def run_python(code):
    command = [sys.executable, "-c", WITHOUT_EXTRA + code]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_default_pipeline_needs_no_torch(root):
    sample = root / "assets" / "sample.html"
    result = run_python(f"assert spacy.load('ufo_spacy')(open({str(sample)!r}).read())._.ufo_links")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["fa_tde.cfg", "fuy_ttre.cfg"])
def test_a_transformer_config_says_what_to_install(root, name):
    config = f"spacy.util.load_config({str(root / 'configs' / name)!r})"
    result = run_python(f"spacy.util.load_model_from_config({config}, auto_fill=True)")
    assert result.stderr.splitlines()[-1].endswith('pip install "ufo_spacy[transformers]"')
