"""Explains the amounts in a report's prose by the facts of its tables, with rules alone."""
