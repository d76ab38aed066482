"""Corpus unpacking, conversion and readers."""
