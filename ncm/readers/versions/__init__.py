"""Versions in the formats that users bring. Each reader gives the same record."""
