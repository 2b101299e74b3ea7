"""Which passages belong together: `pairing` for versions that are mined, `linking` for the seven levels."""
