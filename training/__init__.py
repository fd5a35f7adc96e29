"""Scripts that make the trained parameters in `resources/`."""
