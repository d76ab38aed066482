"""Results for people and other programs: files, DataFrames, chunks, Markdown and the viewer."""

# Defined here so that `ufo-spacy --help` can show them without importing the chunker.
DEFAULT_CHUNK_SIZE = 1000
MIN_CHUNK_SIZE = 100
