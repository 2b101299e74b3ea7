"""Read users' files. The rest of the package knows none of their formats."""
