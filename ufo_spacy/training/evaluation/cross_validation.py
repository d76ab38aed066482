"""Cross-validation grouped by company, since a company's other reports would leak its style."""

import io
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.vocab import Vocab

from ufo_spacy.training.corpora.references import COMPANY_KEY
from ufo_spacy.training.evaluation.tasks import (
    TASKS,
    Outcome,
    run_task,
    score_outcomes,
    summarize_outcomes,
)


def assign_folds(sizes: Mapping[str, int], fold_count: int) -> list[set[str]]:
    """Assign each company, largest first, to the fold that is currently smallest."""
    if min(fold_count, len(sizes)) < 2:
        raise ValueError(
            "Cross-validation needs at least two folds and two companies,"
            f" got {fold_count} and {len(sizes)}."
        )
    folds: list[set[str]] = [set() for _ in range(min(fold_count, len(sizes)))]
    for company in sorted(sizes, key=lambda name: (-sizes[name], name)):
        min(folds, key=lambda fold: sum(sizes[name] for name in fold)).add(company)
    return folds


def cross_validate(
    task_name: str,
    config_path: Path,
    corpus_path: Path,
    fold_count: int,
    *,
    overrides: Mapping[str, Any],
    jobs: int = 1,
    gpu_id: int = -1,
    keep_best: Path | None = None,
) -> dict[str, Any]:
    """Train without each fold in turn, and score the held-out answers together.

    With `keep_best`, the pipeline with the best score on its held-out fold is saved there.
    """
    task = TASKS[task_name]
    sizes: Counter[str] = Counter()
    for doc in DocBin().from_disk(corpus_path).get_docs(Vocab()):
        sizes[doc.user_data[COMPANY_KEY]] += len(task.answers(doc))
    folds = assign_folds(sizes, fold_count)
    run = partial(_run_fold, task_name, config_path, corpus_path, overrides, gpu_id)
    # A forked process hangs if torch has already started its threads.
    pool = ProcessPoolExecutor(jobs, mp_context=get_context("spawn"))
    with tempfile.TemporaryDirectory() as temporary_directory, pool:
        directories = [Path(temporary_directory, str(index)) for index in range(len(folds))]
        results = list(pool.map(run, folds, directories))
        scores = [score_outcomes(task, result)[task.headline] for result in results]
        if keep_best:
            best = directories[scores.index(max(scores))]
            shutil.copytree(best / "model-last", keep_best, dirs_exist_ok=True)
    return {
        **summarize_outcomes(task, [item for result in results for item in result]),
        "folds": scores,
    }


def _run_fold(
    task_name: str,
    config_path: Path,
    corpus_path: Path,
    overrides: Mapping[str, Any],
    gpu_id: int,
    held_out: set[str],
    directory: Path,
) -> list[Outcome]:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    docs = list(DocBin().from_disk(corpus_path).get_docs(Vocab()))
    directory.mkdir()
    train_path = directory / "train.spacy"
    training_docs = (doc for doc in docs if doc.user_data[COMPANY_KEY] not in held_out)
    DocBin(store_user_data=True, docs=training_docs).to_disk(train_path)
    # The fold is not the dev set, so it cannot choose the step that training stops at.
    paths = {"paths.train": str(train_path), "paths.dev": str(train_path)}
    config = spacy.util.load_config(config_path, overrides={**overrides, **paths})
    train(init_nlp(config, use_gpu=gpu_id), directory, use_gpu=gpu_id, stdout=io.StringIO())
    nlp = spacy.load(directory / "model-last")
    references = (doc for doc in docs if doc.user_data[COMPANY_KEY] in held_out)
    return run_task(TASKS[task_name], nlp, references)
