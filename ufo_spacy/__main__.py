"""`python -m ufo_spacy` is `ufo-spacy`."""

from ufo_spacy.cli import app

if __name__ == "__main__":
    app(prog_name="ufo-spacy")
