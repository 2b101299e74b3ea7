"""Score results against a user's gold data."""
