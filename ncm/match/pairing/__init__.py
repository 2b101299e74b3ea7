"""Decide which passages of two versions belong together."""
