"""Programs: the substitutions, insertions, deletions and moves that turn a source into its target."""
