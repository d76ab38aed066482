import warnings

import pytest
from msgspec.structs import astuple

from ufo_spacy import extract_dataset


@pytest.fixture(scope="session")
def example_doc(nlp, root):
    return nlp((root / "assets" / "examples" / "report-2031.html").read_text("utf-8"))


@pytest.fixture
def extract(read):
    """Return the `fields` of each row of a dataset in a sketch. A warning is an error."""

    def extract(name, sketch, *fields):
        doc = read(sketch)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            rows = extract_dataset(doc, name)
        if len(fields) == 1:
            return [getattr(row, fields[0]) for row in rows]
        return [tuple(getattr(row, f) for f in fields) or astuple(row)[:-2] for row in rows]

    return extract
