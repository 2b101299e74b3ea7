"""A lexicographer's questions to a run: what becomes of a word, how often, and where."""
