"""Write tables, dictionaries and collations."""
