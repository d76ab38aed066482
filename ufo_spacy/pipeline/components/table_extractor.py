"""`ufo_table_extractor`: builds grids, captions and sections."""

from spacy.language import Language
from spacy.tokens import Doc

from ufo_spacy.document.builder import build_report
from ufo_spacy.errors import MissingComponentError
from ufo_spacy.filings.html import starts_with_tag
from ufo_spacy.filings.layout import Layout
from ufo_spacy.pipeline import store
from ufo_spacy.pipeline.components.base import RuleComponent
from ufo_spacy.pipeline.spans import set_cell_spans


class TableExtractor(RuleComponent):
    stage = "tables"

    def __init__(self, name: str = "ufo_table_extractor") -> None:
        self.init_component(name)

    def annotate_doc(self, doc: Doc) -> None:
        if not _has_matching_layout(doc):
            text = doc.text
            if starts_with_tag(text):
                raise MissingComponentError(
                    f"'{self.name}' got HTML that was tokenized as plain text. Make the Doc with"
                    " ufo_spacy.from_html or ufo_spacy.read, or use the tokenizer"
                    " 'ufo_spacy.ReportTokenizer.v1'."
                )
            store.set_layout(doc, Layout(text))
        report = build_report(store.get_layout(doc))
        store.set_report(doc, report, self.stage)
        set_cell_spans(doc, report)


def _has_matching_layout(doc: Doc) -> bool:
    """`Span.as_doc` can copy a whole filing's store onto a slice of its text."""
    length = doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0
    return store.has_layout(doc) and len(store.get_layout(doc).text) == length


@Language.factory("ufo_table_extractor", **TableExtractor.get_factory_meta())
def make_table_extractor(nlp: Language, name: str) -> TableExtractor:
    return TableExtractor(name)
