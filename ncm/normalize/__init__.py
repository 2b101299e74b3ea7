"""Normalisation: a dictionary for the words that were seen, and a model of letters and neighbours for the rest."""
