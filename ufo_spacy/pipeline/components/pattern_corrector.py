"""`ufo_pattern_corrector`: makes each row's roles follow a pattern seen in training."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import RuleComponent, Scorer, validate_fraction
from ufo_spacy.pipeline.components.cell_categorizer import get_gold_tables
from ufo_spacy.pipeline.spans import set_cell_spans
from ufo_spacy.tables.roles.patterns import correct_tables, learn_patterns


class PatternCorrector(RuleComponent):
    needs = ("tables", "roles")
    stage = "roles"

    def __init__(
        self,
        name: str = "ufo_pattern_corrector",
        *,
        max_confidence: float = 0.5,
        scorer: Scorer | None = None,
    ) -> None:
        validate_fraction(name, max_confidence=max_confidence)
        self.init_component(name, scorer)
        self.max_confidence = max_confidence
        self.cfg["patterns"] = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.cfg["patterns"] = learn_patterns(get_gold_tables(get_examples()))

    def annotate_doc(self, doc: Doc) -> None:
        if self.cfg["patterns"] is None:
            raise ValueError(f"'{self.name}' has no patterns: initialize it on labelled tables.")
        if not self.cfg["patterns"]:
            return
        report = store.get_report(doc)
        tables = correct_tables(report.tables, self.cfg["patterns"], self.max_confidence)
        if tables != report.tables:
            report = replace(report, tables=tables)
            store.set_report(doc, report, self.stage)
            set_cell_spans(doc, report)


@Language.factory(
    "ufo_pattern_corrector",
    **PatternCorrector.get_factory_meta(),
    default_config={"max_confidence": 0.5, "scorer": {"@scorers": "ufo_spacy.role_scorer.v1"}},
    default_score_weights={"ufo_role_acc": 1.0, "ufo_role_per_type": None},
)
def make_pattern_corrector(
    nlp: Language, name: str, max_confidence: float, scorer: Callable[..., Any] | None
) -> PatternCorrector:
    return PatternCorrector(name, max_confidence=max_confidence, scorer=scorer)
