"""The two networks that refine the masks of the method `mono`, and the mixtures that they learn from."""
