"""Who speaks when, from separated tracks."""
