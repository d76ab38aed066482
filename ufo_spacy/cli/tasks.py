"""`answer` and `evaluate`: the NTCIR-17 UFO and NTCIR-18 U4 tasks in their official formats."""

import json
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    GpuOption,
    JsonOutOption,
    ModelOption,
    load_model,
    report_errors,
    validate_output_path,
    write_json,
)


class TaskName(StrEnum):
    """The tasks whose labels are in the pages: cell roles and links."""

    tde = "tde"
    ttre = "ttre"


class AnswerTaskName(StrEnum):
    """Those tasks, and the two that ask questions: Table QA and Table Retrieval."""

    tde = "tde"
    ttre = "ttre"
    tqa = "tqa"
    tr = "tr"


GoldOption = Annotated[
    Path | None, typer.Option(help="Gold answers as JSON, for inputs that have no labels.")
]
ScoredArgument = Annotated[
    list[Path], typer.Argument(help="Pages or directories of pages, or one answer file (.json).")
]
ScoredReportsArgument = Annotated[
    list[Path], typer.Argument(help="Reports or directories of them, or one answer file (.json).")
]
QuestionsOption = Annotated[Path | None, typer.Option(help="U4's questions.json, for tqa and tr.")]
NoTableOption = Annotated[
    bool, typer.Option("--no-table", help="For tqa: ignore each question's table_id.")
]
RankerOption = Annotated[
    Path | None, typer.Option(help="A file from train-ranker, instead of the shipped ranker.")
]
evaluate = typer.Typer(help="Score a pipeline or an answer file.", no_args_is_help=True)


@report_errors()
def answer(
    task: AnswerTaskName,
    files: Annotated[list[Path], typer.Argument(help="Pages or reports, or directories of them.")],
    questions: QuestionsOption = None,
    no_table: NoTableOption = False,
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
    ranker: RankerOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Answer a task in its official format.

    tqa and tr answer the questions whose doc_id is the name of a given report.

    Example: ufo-spacy answer tqa reports/* --questions questions.json --out answers.json
    """
    validate_output_path(out, [*files, questions, ranker])
    if task not in TaskName:
        answers = _answer_questions(task, files, questions, no_table, model, ranker, gpu_id)
    elif questions or no_table or ranker:
        raise ValueError(f"--questions, --no-table and --ranker are for tqa and tr, not {task}.")
    else:
        from ufo_spacy.training.evaluation.answers import answer_pages

        answers = answer_pages(task.value, files, load_model(model, gpu_id))
    write_json(msgspec.to_builtins(answers), out)


@evaluate.command("tde")
@report_errors()
def evaluate_roles(
    files: ScoredArgument,
    gold: GoldOption = None,
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
    gpu_id: GpuOption = -1,
) -> None:
    """Cell roles: accuracy over all labelled cells.

    Example: ufo-spacy evaluate tde test/ --gold gold.json
    """
    validate_output_path(out, [*files, gold])
    write_json(_score_pages("tde", files, gold, model, gpu_id), out)


@evaluate.command("ttre")
@report_errors()
def evaluate_links(
    files: ScoredArgument,
    gold: GoldOption = None,
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
    gpu_id: GpuOption = -1,
    unmarked: Annotated[
        bool, typer.Option("--unmarked", help="Remove the marks, and score the detected phrases.")
    ] = False,
) -> None:
    """Links: F1 per mark for Name and for Value, and their mean.

    Example: ufo-spacy evaluate ttre answers.json --gold gold.json
    """
    validate_output_path(out, [*files, gold])
    write_json(_score_pages("ttre", files, gold, model, gpu_id, unmarked), out)


@evaluate.command("tr", short_help="Table Retrieval: accuracy of the table.")
@evaluate.command("tqa", short_help="Table QA: accuracy of the cell and of its value.")
@report_errors()
def evaluate_questions(
    context: typer.Context,
    files: ScoredReportsArgument,
    questions: QuestionsOption = None,
    gold: GoldOption = None,
    no_table: NoTableOption = False,
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
    ranker: RankerOption = None,
) -> None:
    """Score a U4 task against --gold, or else against the answers in --questions.

    With reports, only the questions on those reports are scored.

    Example: ufo-spacy evaluate tqa reports/* --questions questions.json
    """
    from ufo_spacy.training.evaluation.questions import read_answers, score_answers

    validate_output_path(out, [*files, questions, gold, ranker])
    task = context.command.name or ""
    if not (gold_path := gold or questions):
        raise ValueError("Give --questions, or --gold with an answer file.")
    expected = read_answers(task, gold_path, is_gold=True)
    if files[0].suffix == ".json":
        if len(files) > 1 or no_table:
            raise ValueError("To score an answer file, give only that file and --gold.")
        scores = score_answers(task, read_answers(task, files[0]), expected)
    else:
        answers = _answer_questions(task, files, questions, no_table, model, ranker)
        asked = {key: value for key, value in expected.items() if key in answers}
        if not asked:
            raise ValueError(f"{gold_path} has no answer to a question on these reports.")
        scores = score_answers(task, answers, asked)
        scores["n_not_in_inputs"] = len(expected) - len(asked)
    write_json(scores, out)


def _answer_questions(
    task: str,
    reports: list[Path],
    questions: Path | None,
    no_table: bool,
    model: str,
    ranker: Path | None,
    gpu_id: int = -1,
) -> dict[str, Any]:
    from ufo_spacy.search.retrieval import load_ranker
    from ufo_spacy.training.corpora.questions import index_reports, read_task_questions
    from ufo_spacy.training.evaluation.questions import answer_questions

    if not questions:
        raise ValueError(f"{task} needs --questions, a file in the format of U4's questions.json.")
    indexed = index_reports(reports, read_task_questions(questions), load_model(model, gpu_id))
    return answer_questions(task, indexed, load_ranker(ranker), use_table=not no_table)


def _score_pages(
    task_name: str,
    files: list[Path],
    gold: Path | None,
    model: str,
    gpu_id: int,
    unmarked: bool = False,
) -> dict[str, Any]:
    from ufo_spacy.training.corpora.references import read_references
    from ufo_spacy.training.evaluation.scorers import pair_with_gold
    from ufo_spacy.training.evaluation.tasks import TASKS, run_task, summarize_outcomes
    from ufo_spacy.training.evaluation.unmarked import evaluate_unmarked

    task = TASKS[task_name]
    if files[0].suffix == ".json":
        if not gold or len(files) > 1 or unmarked:
            raise ValueError("To score an answer file, give only that file and --gold.")
        answers, labels = (json.loads(path.read_bytes()) for path in (files[0], gold))
        unanswered_count = len(labels.keys() - answers.keys())
        scores = task.score(pair_with_gold(answers, labels))
        return {**scores, "n": len(labels), "n_unanswered": unanswered_count}
    nlp = load_model(model, gpu_id)
    references = (doc for doc in read_references(files, nlp.vocab, gold) if task.answers(doc))
    if (first := next(references, None)) is None:
        raise ValueError(f"These pages have no {task_name} labels. Give them with --gold.")
    if unmarked:
        return evaluate_unmarked(nlp, chain([first], references))
    return summarize_outcomes(task, run_task(task, nlp, chain([first], references)))
