"""Teaching Talkapart voices and noise, and keeping them."""
