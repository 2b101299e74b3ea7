"""From a collection of documents to its pairs: editions whole, and what one work takes from another."""
