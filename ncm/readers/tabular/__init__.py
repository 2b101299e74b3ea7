"""Read the rows of a table, in whatever file type it was saved."""
