"""Link passages by the seven levels of text re-use detection (Büchler 2013), and with feedback."""
