"""Files in and out. The rest of the package knows none of their formats."""
