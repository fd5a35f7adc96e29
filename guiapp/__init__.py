"""Talkapart's window."""
