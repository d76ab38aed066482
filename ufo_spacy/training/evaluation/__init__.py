"""Scorers, task evaluation and cross-validation."""
