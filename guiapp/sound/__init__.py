"""Playing and recording. Each stream has a thread of its own that touches no Qt object."""
