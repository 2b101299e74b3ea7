"""A printed apparatus: its entries, and their pages for Word and for LaTeX."""
