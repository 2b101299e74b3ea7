"""Flat arrays and the compiled building blocks that every kernel shares."""
