"""Batch export of filings to an output directory, resumable after any failure."""
