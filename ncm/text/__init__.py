"""Passages, the tokens and sentences that they are read as, and the corpus."""
