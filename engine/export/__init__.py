"""Results on disk: files that appear together, whole, and never over an input."""
