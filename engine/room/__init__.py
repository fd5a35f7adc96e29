"""Separation in real rooms, joining both papers in one model."""
