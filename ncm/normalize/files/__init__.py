"""Normalise the words of a file, and leave all else in it as it is."""
