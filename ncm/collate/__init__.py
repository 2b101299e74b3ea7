"""Lay the versions of a passage over each other, by the programs of their pairs. Nothing here needs a compiler."""
