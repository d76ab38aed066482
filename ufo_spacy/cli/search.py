"""`search`, and the commands that train and score its ranker."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from ufo_spacy.cli.common import (
    DEFAULT_MODEL,
    InputArgument,
    JsonOutOption,
    ModelOption,
    load_model,
    print_status,
    process_input,
    report_errors,
    validate_output_path,
    write_json,
)
from ufo_spacy.cli.tasks import RankerOption
from ufo_spacy.errors import escape_for_terminal

if TYPE_CHECKING:
    from ufo_spacy.search.retrieval import SearchHit

ReportsArgument = Annotated[list[Path], typer.Argument(help="Reports, or directories of them.")]
_MAX_TEXT_LENGTH = 100


@report_errors()
def search_filing(
    source: InputArgument,
    questions: Annotated[
        list[str], typer.Argument(metavar="QUESTION...", help="Questions in Japanese or English.")
    ],
    limit: Annotated[int, typer.Option(min=1, help="The maximum hit count per question.")] = 5,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON line per question.")
    ] = False,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Find the facts that answer each question.

    Without a year or a scope, a question asks for the latest consolidated figure.

    Example: ufo-spacy search S100AJZW.zip 前期のROE "total equity"
    """
    from ufo_spacy.search.retrieval import search_facts

    doc = process_input(source, model, links=False)
    for question in questions:
        hits = search_facts(doc, question, limit)
        if as_json:
            typer.echo(msgspec.json.encode({"question": question, "hits": [*map(_to_row, hits)]}))
        else:
            lines = [line for hit in hits for line in _format_hit(hit)]
            for line in (question, *(lines or ["  No table answers this question."])):
                typer.echo(escape_for_terminal(line))


@report_errors()
def evaluate_search(
    reports: ReportsArgument,
    questions: Annotated[Path, typer.Option(help="Natural questions, as docs/search.md defines.")],
    out: JsonOutOption = None,
    model: ModelOption = DEFAULT_MODEL,
    ranker: RankerOption = None,
) -> None:
    """Search: accuracy on natural questions, and abstention on unanswerable ones.

    Example: ufo-spacy evaluate search reports/ --questions assets/search_test.json
    """
    from ufo_spacy.search.retrieval import load_ranker
    from ufo_spacy.training.corpora.questions import index_reports, read_natural_questions
    from ufo_spacy.training.evaluation.questions import run_natural_question, score_natural_outcomes

    validate_output_path(out, [*reports, questions, ranker])
    indexed = index_reports(reports, read_natural_questions(questions), load_model(model))
    outcomes = [
        run_natural_question(index, question, load_ranker(ranker))
        for index, report_questions in indexed
        for question in report_questions.values()
    ]
    write_json(score_natural_outcomes(outcomes), out)


@report_errors()
def train_ranker(
    reports: ReportsArgument,
    questions: Annotated[list[Path], typer.Option(help="A U4 questions.json of either task.")],
    out: Annotated[Path, typer.Option(help="The .npz file to write.")],
    natural: Annotated[Path | None, typer.Option(help="A file of natural questions.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="A doc_id to leave out.")] = None,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Train the search ranker. --questions and --exclude can be repeated.

    Example: ufo-spacy train-ranker reports/ --questions questions.json --out ranker.npz
    """
    from ufo_spacy.training import ranker as training
    from ufo_spacy.training.corpora.questions import index_reports, read_training_questions
    from ufo_spacy.training.corpora.search_examples import build_examples

    validate_output_path(out, [*reports, *questions, natural])
    labelled = read_training_questions(questions, natural, exclude or ())
    examples = [
        example
        for index, report_questions in index_reports(reports, labelled, load_model(model))
        for example in build_examples(index, report_questions)
    ]
    out.parent.mkdir(parents=True, exist_ok=True)
    training.train_ranker(examples).to_disk(out)
    print_status(f"Wrote a ranker trained on {len(examples):,} examples to {out}")


def _to_row(hit: SearchHit) -> dict[str, object]:
    value = None if hit.fact.value is None else format(hit.fact.value, "f")
    return {**msgspec.structs.asdict(hit.fact), "value": value, "score": round(hit.score, 4)}


def _format_hit(hit: SearchHit) -> list[str]:
    """Return two lines: the score, value, period and scope, and then the cell and its labels."""
    from ufo_spacy.output.labels import format_period

    fact = hit.fact
    text = " ".join(fact.text.split())[:_MAX_TEXT_LENGTH]
    value = text if fact.value is None else f"{fact.value:,f} {fact.unit or ''}".strip()
    paths = (" > ".join(path) for path in (fact.section[-2:], fact.row_path, fact.column_path))
    details = "  ".join(filter(None, (value, format_period(fact), fact.scope, fact.entity)))
    return [
        f"  {hit.score:.2f}  {details}",
        f"        {fact.cell_id}: {' | '.join(filter(None, paths))}",
    ]
