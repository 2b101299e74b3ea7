"""From the edits of all pairs to the variant list."""
