"""Find the passages that belong together, by the seven levels of text re-use detection and with feedback."""
