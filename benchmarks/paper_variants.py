"""Trains and scores the papers' variants on an equal budget that suits one CPU core.

Run `spacy project run prepare-papers` first. Results that exist in the output directory are kept.

python benchmarks/paper_variants.py fa corpus training/variants
python benchmarks/paper_variants.py fuy corpus training/variants
"""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import typer
from papers import find_classifiers, score_fa_variants, score_fuy_variants
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ufo_spacy.papers.huggingface import save_checkpoint
from ufo_spacy.training.corpora.references import read_references

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)
CONFIGS = Path(__file__).parent.parent / "configs"
CHECKPOINT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEV_COMPANIES = ("jpx", "makita")
FA_MODEL = "components.ufo_cell_categorizer.model"
FA_VARIANTS = {
    "row": (CHECKPOINT, "row"),
    "cell": (CHECKPOINT, "cell"),
    "cell-bert": ("google-bert/bert-base-multilingual-cased", "cell"),
}
FUY_MODEL = "components.ufo_name_linker.model"
FUY_SETTINGS = {
    f"{FUY_MODEL}.frozen_layers": 0,
    f"{FUY_MODEL}.layers": 3,
    f"{FUY_MODEL}.max_length": 32,
    f"{FUY_MODEL}.segment_ids": True,
    "training.max_epochs": -1,
}
# One rate of negative pairs for all, so that the methods differ in their number as in the paper.
FUY_VARIANTS: dict[str, dict[str, Any]] = {
    "method-2": {},
    "method-1": {"corpora.train.method": 1},
    "method-3": {"corpora.train.method": 3},
    "per-chapter": {"vars.per_chapter": True},
    "masked": {f"{FUY_MODEL}.mask": True},
}


def train_model(
    config_name: str, directory: Path, step_count: int, learn_rate: float, overrides: dict[str, Any]
) -> Path:
    """Train a pipeline in `directory` unless it has one, and return the pipeline's path."""
    if not (directory / "model-last").exists():
        # The number of steps is fixed, so there is nothing to select on development pages.
        directory.mkdir(parents=True, exist_ok=True)
        DocBin().to_disk(directory / "empty.spacy")
        schedule = {"initial_rate": learn_rate, "warmup_steps": 50, "total_steps": step_count}
        budget = {
            "paths.dev": str(directory / "empty.spacy"),
            "training.max_steps": step_count,
            "training.eval_frequency": step_count,
            "training.optimizer.learn_rate": {"@schedules": "warmup_linear.v1", **schedule},
        }
        train(CONFIGS / config_name, directory, overrides=budget | overrides)
        shutil.rmtree(directory / "model-best", ignore_errors=True)
    return directory / "model-last"


@app.command("fa")
def run_fa_variants(corpus: Path, output_directory: Path) -> None:
    """Compare the row and the cell as the only input, and two checkpoints."""
    for variant, (checkpoint, input_name) in FA_VARIANTS.items():
        if (scores := output_directory / f"fa-{variant}.json").exists():
            continue
        overrides = {
            "paths.train": str(corpus / "tde-train.spacy"),
            "vars.checkpoint": checkpoint,
            f"{FA_MODEL}.frozen_layers": 0,
            f"{FA_MODEL}.layers": 2,
            f"{FA_MODEL}.reads": input_name,
        }
        model = train_model("fa_tde.cfg", scores.with_suffix(""), 500, 3e-4, overrides)
        gold = corpus / "tde/gold/UFO_TDE_v20230703-Gold.json"
        score_fa_variants(model, [corpus / "tde/test"], gold, scores)


@app.command("fuy")
def run_fuy_variants(corpus: Path, output_directory: Path) -> None:
    """Compare variants that continue one model. A new one learns little in so few steps."""
    companies = sorted((corpus / "ttre/training").iterdir())
    dev_pages = [path for path in companies if path.name in DEV_COMPANIES]
    docs = read_references([path for path in companies if path not in dev_pages], Vocab())
    output_directory.mkdir(parents=True, exist_ok=True)
    DocBin(store_user_data=True, docs=docs).to_disk(output_directory / "ttre-six.spacy")
    settings = {**FUY_SETTINGS, "paths.train": str(output_directory / "ttre-six.spacy")}

    overrides = settings | {"vars.checkpoint": CHECKPOINT, "corpora.train.negatives": 0.01}
    base = train_model("fuy_ttre.cfg", output_directory / "fuy-base", 3000, 3e-4, overrides)
    checkpoint = output_directory / "fuy-checkpoint"
    save_checkpoint(find_classifiers(spacy.load(base))[0].layers[0], checkpoint)

    gold = corpus / "ttre/ufo_ttre_gs_20230530.json"
    score = partial(score_fuy_variants, pages=[corpus / "ttre/test"], dev=dev_pages, gold=gold)
    settings |= {"vars.checkpoint": str(checkpoint), "corpora.train.negatives": 0.03}
    for variant, overrides in FUY_VARIANTS.items():
        if not (scores := output_directory / f"fuy-{variant}.json").exists():
            model = train_model(
                "fuy_ttre.cfg", scores.with_suffix(""), 400, 1e-4, settings | overrides
            )
            score(model, out=scores, mark_step=2)
    # A chapter has eight times as many pairs as a block.
    for scope in ("block", "chapter"):
        if not (scores := output_directory / f"fuy-scope-{scope}.json").exists():
            model = output_directory / "fuy-method-2/model-last"
            score(model, out=scores, scope=scope, mark_step=8)


if __name__ == "__main__":
    app()
