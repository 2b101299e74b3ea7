"""The noisy channel: a model of how words change, learned from the pairs, and the links that it gives."""
