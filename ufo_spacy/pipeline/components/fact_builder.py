"""`ufo_fact_builder`: turns the cells of each table into facts."""

from spacy.language import Language
from spacy.tokens import Doc

from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import RuleComponent
from ufo_spacy.tables.facts.extraction import extract_facts


class FactBuilder(RuleComponent):
    needs = ("tables", "roles")
    stage = "facts"

    def __init__(self, name: str = "ufo_fact_builder") -> None:
        self.init_component(name)

    def annotate_doc(self, doc: Doc) -> None:
        store.set_report(
            doc, extract_facts(store.get_report(doc), store.get_layout(doc)), self.stage
        )


@Language.factory("ufo_fact_builder", **FactBuilder.get_factory_meta())
def make_fact_builder(nlp: Language, name: str) -> FactBuilder:
    return FactBuilder(name)
