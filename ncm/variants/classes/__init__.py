"""Give every rule a class and a type, with the reason."""
