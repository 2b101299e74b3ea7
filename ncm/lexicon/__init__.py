"""What is known of words: language packs, the one analysis of each word with its lemma, and the types of edit."""
