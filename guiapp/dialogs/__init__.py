"""Dialogs. None blocks the window, and each deletes itself when it is closed."""
