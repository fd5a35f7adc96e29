"""Data that ships with Talkapart, loaded through `importlib.resources`."""
