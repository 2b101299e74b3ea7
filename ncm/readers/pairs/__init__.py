"""Pairs that somebody else has linked. Each reader streams the same record."""
