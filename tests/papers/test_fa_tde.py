import json
import shutil

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from typer.testing import CliRunner

from ufo_spacy.cli import app
from ufo_spacy.papers.fa.corpus import make_row_corpus
from ufo_spacy.pipeline.components.cell_categorizer import get_gold_tables
from ufo_spacy.training.corpora.readers import read_docs
from ufo_spacy.training.evaluation.tasks import TASKS, run_task, summarize_outcomes

MODEL = "components.ufo_cell_categorizer.model"
CONVERGENCE_OVERRIDES = {
    "training.max_epochs": 80,
    "training.optimizer.learn_rate": 0.01,
    "corpora.train.distinct": True,
}
GOLD = ["header", "attribute", "attribute", *["header", "data", "data"] * 3]


def get_roles(doc):
    return [cell.role for cell in doc._.ufo_tables[0].cells]


@pytest.mark.parametrize(
    "overrides",
    [
        {f"{MODEL}.reads": "row"},
        {f"{MODEL}.reads": "cell"},
        {"components.ufo_pattern_corrector.max_confidence": 0.0},
        {f"{MODEL}.crf": True, f"{MODEL}.max_length": 6},
        {f"{MODEL}.crf": True, f"{MODEL}.bfloat16": True},
        {f"{MODEL}.layers": 1, f"{MODEL}.frozen_layers": 0, f"{MODEL}.max_length": 8},
    ],
)
def test_each_variant_trains_saves_and_loads(train_config, checkpoints, page, overrides):
    nlp, loaded = train_config(
        "fa_tde.cfg", checkpoints / "electra", {"training.max_steps": 2, **overrides}
    )
    assert all(get_roles(nlp(page)))
    assert loaded(page)._.ufo_tables == nlp(page)._.ufo_tables


@pytest.mark.parametrize("crf", [False, True])
def test_it_learns_and_needs_no_checkpoint_once_saved(
    train_config, checkpoints, page, tmp_path, crf
):
    checkpoint = shutil.copytree(checkpoints / "electra", tmp_path / "checkpoint")
    train_config("fa_tde.cfg", checkpoint, {**CONVERGENCE_OVERRIDES, f"{MODEL}.crf": crf})
    shutil.rmtree(checkpoint)
    nlp = spacy.load(tmp_path / "model-last", exclude=["ufo_pattern_corrector"])
    assert get_roles(nlp(page)) == GOLD


@pytest.mark.parametrize(
    ("reads", "expected"),
    [
        ("both", "[CLS] 前 ##期 [SEP] 科 ##目 [SEP] 前 ##期 [SEP] 当 ##期 [SEP]"),
        ("cell", "[CLS] 前 ##期 [SEP]"),
        ("row", "[CLS] 科 ##目 [SEP] 前 ##期 [SEP] 当 ##期 [SEP]"),
    ],
)
def test_reads_selects_the_input_text(train_config, checkpoints, page, reads, expected):
    overrides = {"training.max_steps": 1, f"{MODEL}.reads": reads}
    nlp, _ = train_config("fa_tde.cfg", checkpoints / "bert", overrides)
    loaded = nlp.get_pipe("ufo_cell_categorizer").model.layers[0].layers[0].shims[0]._hfmodel
    observed = []
    embed = loaded.transformer.get_input_embeddings()
    embed.register_forward_pre_hook(lambda _, inputs: observed.extend(inputs[0].tolist()))
    nlp(page)
    texts = (" ".join(loaded.tokenizer.convert_ids_to_tokens(ids)) for ids in observed)
    assert expected in [text.replace(" [PAD]", "") for text in texts]


def test_precision_is_chosen_on_loading(train_config, checkpoints, page, tmp_path):
    train_config("fa_tde.cfg", checkpoints / "bert", {"training.max_steps": 1})
    observed = []
    for bfloat16 in (False, True):
        nlp = spacy.load(tmp_path / "model-last", config={f"{MODEL}.bfloat16": bfloat16})
        head = nlp.get_pipe("ufo_cell_categorizer").model.layers[0].layers[0].shims[0]._model
        head.classifier.register_forward_hook(
            lambda _, __, logits: observed.append(str(logits.dtype))
        )
        nlp(page)
    assert list(dict.fromkeys(observed)) == ["torch.float32", "torch.bfloat16"]


def test_a_16_bit_checkpoint_trains(train_config, checkpoints, page, tmp_path):
    from transformers import AutoModel

    checkpoint = shutil.copytree(checkpoints / "bert", tmp_path / "checkpoint")
    AutoModel.from_pretrained(checkpoints / "bert").half().save_pretrained(checkpoint)
    nlp, loaded = train_config("fa_tde.cfg", checkpoint, {"training.max_steps": 2})
    assert loaded(page)._.ufo_tables == nlp(page)._.ufo_tables


@pytest.mark.parametrize("name", ["fa_tde", "fuy_ttre"])
def test_debug_config_accepts_the_config(root, checkpoints, name, capsys):
    debug_config(root / "configs" / f"{name}.cfg")
    assert "Config is valid" in capsys.readouterr().out


def test_the_best_fold_is_kept(root, checkpoints, corpus, tmp_path):
    command = ["cross-validate", "tde", root / "configs/fa_tde.cfg", corpus]
    command += ["--keep-best", tmp_path / "best", "--out", tmp_path / "scores.json"]
    command += ["--vars.checkpoint", checkpoints / "electra", "--training.max_steps", 1]
    assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0
    scores = json.loads((tmp_path / "scores.json").read_text())
    nlp, task = spacy.load(tmp_path / "best"), TASKS["tde"]
    by_company = summarize_outcomes(task, run_task(task, nlp, read_docs(corpus)))["by_company"]
    company = max(by_company, key=lambda name: scores["by_company"][name]["ufo_role_acc"])
    assert by_company[company]["ufo_role_acc"] == max(scores["folds"]) > min(scores["folds"])


def test_frozen_layers_keep_their_weights(train_config, checkpoints):
    from transformers import AutoModel

    overrides = {"training.max_steps": 2, f"{MODEL}.frozen_layers": 1}
    nlp, _ = train_config("fa_tde.cfg", checkpoints / "bert", overrides)
    after = nlp.get_pipe("ufo_cell_categorizer").model.layers[0].layers[0].shims[0]._model.bert
    before = AutoModel.from_pretrained(checkpoints / "bert").state_dict()
    changed = [name for name, value in after.state_dict().items() if not value.equal(before[name])]
    assert changed
    assert all(name.startswith(("encoder.layer.1.", "pooler.")) for name in changed)


@pytest.mark.parametrize(("distinct", "row_count"), [(False, 12), (True, 5)])
def test_row_corpus_gives_an_example_per_row(corpus, distinct, row_count):
    tables = get_gold_tables(make_row_corpus(corpus, distinct)(spacy.blank("xx")))
    assert [len({cell.row for cell in table.cells}) for table in tables] == [1] * row_count
