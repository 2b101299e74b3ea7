"""Score results against a user's gold data, or against randomised texts."""
