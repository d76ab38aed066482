"""Candidate generation: the tables and cells to score for each phrase."""
