"""Reads a ZIP, a directory or HTML into visible text and its structure."""
