"""The main window: it builds the parts, joins them, and gives them menus and keys."""
