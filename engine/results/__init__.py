"""Finished fits, as the Python API returns them and as they are written to a folder with their report."""
