"""Reproduce the figures of docs/figures.md. Each script runs as `python -m benchmarks.NAME DATA`."""
