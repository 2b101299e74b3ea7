"""Passages, and the tokens that they are read as."""
