"""Scores those variants of a paper's trained pipeline that need no training of their own.

The transformer classifies each distinct input once, for all variants.

python benchmarks/papers.py fa MODEL corpus/tde/test --gold GOLD.json --out scores.json
python benchmarks/papers.py fuy MODEL corpus/ttre/test --gold GOLD.json --dev DEV_PAGES
"""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from msgspec.structs import replace
from spacy.language import Language
from spacy.training import Example
from thinc.api import to_numpy

from ufo_spacy.cli.common import GpuOption, JsonOutOption, load_model, write_json
from ufo_spacy.cli.tasks import GoldOption
from ufo_spacy.models.layers import Layer
from ufo_spacy.papers.fuy import generators
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.cell_categorizer import get_gold_tables
from ufo_spacy.pipeline.spans import MARKS_KEY
from ufo_spacy.training.corpora.readers import make_page_example
from ufo_spacy.training.corpora.references import read_references
from ufo_spacy.training.evaluation.tasks import TASKS, collect_outcomes, summarize_outcomes

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)
THRESHOLDS = (0.3, 0.5, 0.7, 0.8, 0.9, 0.97)


def cache_predictions(classifier: Layer) -> None:
    forward, cache = classifier._func, dict[tuple[str, ...], list[float]]()

    def predict(model: Layer, inputs: list[tuple[str, ...]], is_train: bool) -> tuple[Any, None]:
        if misses := [texts for texts in dict.fromkeys(inputs) if texts not in cache]:
            scores = to_numpy(forward(model, misses, is_train)[0])
            cache.update(zip(misses, scores.tolist(), strict=True))
        return model.ops.asarray2f([cache[texts] for texts in inputs]), None

    classifier._func = predict


def find_classifiers(nlp: Language) -> list[Layer]:
    models = (component.model for _, component in nlp.pipeline if hasattr(component, "model"))
    return [node for model in models for node in model.walk() if node.name == "text_classifier"]


def load_cached_model(model: Path, gpu_id: int) -> Language:
    nlp = load_model(str(model), gpu_id)
    for classifier in find_classifiers(nlp):
        cache_predictions(classifier)
    return nlp


def read_examples(nlp: Language, pages: Iterable[Path], gold: Path | None) -> list[Example]:
    examples = [make_page_example(doc, nlp) for doc in read_references(pages, nlp.vocab, gold)]
    for example in examples:
        nlp.get_pipe("ufo_table_extractor")(example.predicted)
    return examples


def thin_marks(example: Example, step: int) -> None:
    """Keep every `step`th mark of the page."""
    links = store.get_links(example.reference)[::step]
    store.set_links(example.reference, links, "links")
    mark_ids, spans = {link.mark_id for link in links}, example.predicted.spans
    spans[MARKS_KEY] = [mark for mark in spans[MARKS_KEY] if mark.id_ in mark_ids]


def score_components(
    task_name: str, components: Sequence[Any], examples: Sequence[Example]
) -> dict[str, Any]:
    """Run `components` on the predicted Docs, and return the task's scores."""
    for example, component in product(examples, components):
        component(example.predicted)
    task = TASKS[task_name]
    return summarize_outcomes(task, [o for e in examples for o in collect_outcomes(task, e)])


@app.command("fa")
def score_fa_variants(
    model: Path,
    pages: list[Path],
    gold: GoldOption = None,
    out: JsonOutOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score cell roles before and after the correction."""
    nlp = load_cached_model(model, gpu_id)
    examples = read_examples(nlp, pages, gold)
    for example in examples:
        # The model reads one row at a time, so omitting unscored tables changes no answer.
        scored_ids = {table.table_id for table in get_gold_tables([example])}
        report = store.get_report(example.predicted)
        tables = tuple(table for table in report.tables if table.table_id in scored_ids)
        store.set_report(example.predicted, replace(report, tables=tables), "tables")
    steps = {"uncorrected": "ufo_cell_categorizer", "corrected": "ufo_pattern_corrector"}
    scores = {
        variant: score_components("tde", [nlp.get_pipe(name)], examples)
        for variant, name in steps.items()
    }
    write_json(scores, out)


@app.command("fuy")
def score_fuy_variants(
    model: Path,
    pages: list[Path],
    dev: Annotated[list[Path], typer.Option(help="Labelled pages that training did not use.")],
    gold: GoldOption = None,
    out: JsonOutOption = None,
    gpu_id: GpuOption = -1,
    scope: Literal["block", "chapter"] = "block",
    mark_step: Annotated[int, typer.Option(min=1, help="Score every Nth mark of a page.")] = 1,
) -> None:
    """Select the threshold and the fallback on --dev, then score both Value rules on PAGES."""
    nlp = load_cached_model(model, gpu_id)
    linker: Any = nlp.get_pipe("ufo_name_linker")
    ruler: Any = nlp.get_pipe("ufo_value_ruler")
    components = [nlp.get_pipe("ufo_mark_segmenter"), linker, ruler]
    linker.propose_tables = generators.make_fuy_tables(scope)

    def score_variant(
        examples: Sequence[Example], threshold: float, fallback: Any, rule: Literal[1, 2] = 2
    ) -> dict[str, Any]:
        linker.threshold = threshold
        linker.propose_cells = generators.make_fuy_names(fallback)
        ruler.propose_cells = generators.make_fuy_values(rule)
        return score_components("ttre", components, examples)

    dev_examples, test_examples = read_examples(nlp, dev, None), read_examples(nlp, pages, gold)
    for example in dev_examples + test_examples:
        thin_marks(example, mark_step)
    dev_score, threshold, fallback = max(
        (score_variant(dev_examples, *settings)["ufo_link_f"], *settings)
        for settings in product(THRESHOLDS, ("cell", "phrase"))
    )
    scores = {
        "selected": {"threshold": threshold, "fallback": fallback, "dev_score": dev_score},
        "rule_2": score_variant(test_examples, threshold, fallback),
        "rule_1": score_variant(test_examples, threshold, fallback, rule=1),
        "paper_settings": score_variant(test_examples, 0.5, "cell"),
    }
    write_json(scores, out)


if __name__ == "__main__":
    app()
