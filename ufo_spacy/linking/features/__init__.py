"""Input features of the linking models."""
