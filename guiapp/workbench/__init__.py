"""Explore a source-filter model by eye and by ear."""
