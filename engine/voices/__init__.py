"""Learned voices: what they hold, how they are learned, kept and recognised."""
