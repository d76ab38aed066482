"""Invented labelled pages, and tiny checkpoints with random weights."""

import io
import unicodedata
from functools import partial

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.vocab import Vocab

from ufo_spacy.training.corpora.references import read_references


@pytest.fixture(scope="session")
def pages(labelled_page):
    """Pages whose mark is a paraphrase of a row label."""
    make = partial(labelled_page, phrase="本業のもうけ")
    return {
        "alpha/1.html": make(),
        "alpha/2.html": make("第２【事業の状況】"),
        "beta/1.html": make(first_row=("総資産", "9", "8")),
    }


@pytest.fixture(scope="session")
def page(pages):
    return pages["alpha/1.html"]


@pytest.fixture(scope="session")
def table():
    """The HTML of a grid of texts. Its cells' ids are `prefix` and their position: r0c0."""

    def make_table(grid, prefix=""):
        rows = (
            "".join(f'<td cell-id="{prefix}r{r}c{c}">{text}</td>' for c, text in enumerate(row))
            for r, row in enumerate(grid)
        )
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    return make_table


@pytest.fixture(scope="session")
def corpus(pages, tmp_path_factory):
    directory = tmp_path_factory.mktemp("corpus")
    for name, html in pages.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(html, encoding="utf-8")
    path = directory / "train.spacy"
    DocBin(store_user_data=True, docs=read_references([directory], Vocab())).to_disk(path)
    return path


@pytest.fixture(scope="session")
def checkpoints(pages, tmp_path_factory):
    """The papers' two kinds of model, with their tokenizer: MeCab on IPAdic, then word pieces."""
    transformers = pytest.importorskip("transformers", reason="needs the transformers extra")
    directory = tmp_path_factory.mktemp("checkpoints")
    letters = sorted(set(unicodedata.normalize("NFKC", "".join(pages.values()))) - set(" \n"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    (directory / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    tokenizer = transformers.BertJapaneseTokenizer(
        str(directory / "vocab.txt"),
        word_tokenizer_type="mecab",
        mecab_kwargs={"mecab_dic": "ipadic"},
    )
    transformers.set_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    sizes |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    for kind in ("bert", "electra"):
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(pieces), num_hidden_layers=2, initializer_range=0.2, **sizes
        )
        transformers.AutoModelForPreTraining.from_config(config).save_pretrained(directory / kind)
        tokenizer.save_pretrained(directory / kind)
    return directory


@pytest.fixture
def train_config(root, corpus, tmp_path):
    """Trains a shipped config as `spacy train` does. Gives the pipeline, and its saved copy."""

    def train_pipeline(name, checkpoint, overrides):
        paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
        overrides = {**paths, "vars.checkpoint": str(checkpoint), **overrides}
        config = spacy.util.load_config(root / "configs" / name, overrides=overrides)
        nlp, saved = train(init_nlp(config), tmp_path, stdout=io.StringIO())
        return nlp, spacy.load(saved)

    return train_pipeline
