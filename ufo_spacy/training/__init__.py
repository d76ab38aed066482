"""Corpora, scorers and cross-validation."""
