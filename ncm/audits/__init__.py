"""The editorial audit: what changed, where, how consistently, and whose habit it is."""
