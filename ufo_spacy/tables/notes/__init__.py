"""Finds a report's notes and the cells that refer to them, by rules alone."""
