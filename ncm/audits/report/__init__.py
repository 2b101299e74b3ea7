"""The audit as one HTML file: a template, a style sheet and scripts, around the findings as compressed data."""
