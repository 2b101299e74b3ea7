"""A run: the folder that mining writes and every later command reads."""
