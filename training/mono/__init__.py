"""The network that refines the masks of the method `mono`, and the mixtures that it learns from."""
