"""The steps of `project.yml` that spaCy's own commands do not cover."""

from pathlib import Path
from typing import Annotated

import typer

from ufo_spacy.cli.common import (
    GpuOption,
    JsonOutOption,
    report_errors,
    validate_output_path,
    write_json,
)
from ufo_spacy.cli.tasks import GoldOption, TaskName

OVERRIDE_SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True}


@report_errors()
def convert_pages(
    files: Annotated[list[Path], typer.Argument(help="Labelled pages, or directories of them.")],
    out: Annotated[Path, typer.Option(help="The .spacy file to write.")],
    gold: GoldOption = None,
    standoff: Annotated[
        Path | None, typer.Option(help="Links by offset, to use instead of the pages' labels.")
    ] = None,
) -> None:
    """Convert labelled pages to a corpus for `spacy train` and `spacy evaluate`.

    Example: ufo-spacy convert labelled/ --out corpus/train.spacy
    """
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from ufo_spacy.training.corpora.references import read_references
    from ufo_spacy.training.corpora.standoff import read_standoff

    validate_output_path(out, [*files, gold, standoff])
    if gold and standoff:
        raise ValueError("Give --gold or --standoff, not both.")
    docs = (
        read_standoff(files, Vocab(), standoff)
        if standoff
        else read_references(files, Vocab(), gold)
    )
    corpus = DocBin(store_user_data=True, docs=docs)
    if not len(corpus):
        raise ValueError("These pages have no labels.")
    out.parent.mkdir(parents=True, exist_ok=True)
    corpus.to_disk(out)
    typer.echo(f"Wrote {len(corpus)} labelled pages to {out}", err=True)


@report_errors()
def cross_validate(
    context: typer.Context,
    task: TaskName,
    config: Path,
    corpus: Path,
    folds: Annotated[int, typer.Option(help="At most one per company.")] = 5,
    jobs: Annotated[int, typer.Option(min=1, help="Folds to train at once.")] = 1,
    gpu_id: GpuOption = -1,
    keep_best: Annotated[Path | None, typer.Option(help="Save the best fold's pipeline.")] = None,
    out: JsonOutOption = None,
) -> None:
    """Cross-validate a config by company. Takes overrides as `spacy train` does.

    Example: ufo-spacy cross-validate tde configs/roles.cfg corpus/tde-train.spacy --system.seed 1
    """
    from spacy.cli._util import parse_config_overrides

    from ufo_spacy.training.evaluation import cross_validation

    for output_path in (out, keep_best):
        validate_output_path(output_path, [config, corpus])
    scores = cross_validation.cross_validate(
        task.value,
        config,
        corpus,
        folds,
        overrides=parse_config_overrides(context.args),
        jobs=jobs,
        gpu_id=gpu_id,
        keep_best=keep_best,
    )
    write_json(scores, out)


@report_errors()
def release_model(
    model: Path,
    out: Annotated[Path, typer.Option(help="The directory to write.")],
    meta: Annotated[Path | None, typer.Option(help="JSON with a name, credits and so on.")] = None,
    scores: Annotated[list[Path] | None, typer.Option(help="Output of `evaluate`.")] = None,
) -> None:
    """Copy a trained pipeline without the words of its training pages, for `spacy package`.

    Example: ufo-spacy release training/model-last --out model/ --scores metrics/tde.json
    """
    from ufo_spacy.training.release import release_pipeline

    validate_output_path(out, [model, meta, *(scores or ())])
    release_pipeline(model, out, meta, scores or [])
    typer.echo(f"Wrote the pipeline to {out}", err=True)


@report_errors()
def unpack_assets(
    source: Annotated[Path, typer.Argument(help="The directory that contains the corpus.")],
    name: Annotated[str, typer.Argument(help="The prefix of the corpus's file or directory name.")],
    out: Annotated[Path, typer.Option(help="The directory to copy it to.")],
    sha256: Annotated[str, typer.Option(help="The expected checksum.")],
    include: Annotated[
        list[str] | None, typer.Option(help="A glob of the files to copy. Repeatable.")
    ] = None,
) -> None:
    """Verify a task's corpus and copy it to --out.

    Example: ufo-spacy unpack assets/downloads ntcir17-tde --out corpus/tde --sha256 0a1b...
    """
    from ufo_spacy.training.corpora.assets import DEFAULT_PATTERNS, unpack_corpus

    validate_output_path(out, [source])
    file_count = unpack_corpus(source, name, out, sha256, include or DEFAULT_PATTERNS)
    typer.echo(f"Copied {file_count} files to {out}", err=True)
