"""Finds the facts that answer a question.

`question` parses the question, with `periods`, `vocabulary` and `stop_words`. `index` holds the
report's labels. `matching` compares the two, `candidates` selects the facts to score, `features`
describes them, and `retrieval` ranks them.
"""
