"""Separation from one microphone, with learned source-filter dictionaries."""
