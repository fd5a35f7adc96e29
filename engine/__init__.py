"""Talkapart's engine: numpy in, numpy out."""
