"""A run's folder, and the tables in it that mining writes and every later command reads."""
