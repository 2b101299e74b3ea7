"""The stemma: a table of witnesses and sites of substantive variation, and the tree that explains it best."""
