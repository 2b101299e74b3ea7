"""What knows nothing of text: arrays, kernels, hashing, graphs, a log-linear fitter, workers and their spool."""
