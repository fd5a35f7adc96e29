"""The panels around the tracks: settings, runs, plots, messages and the transport."""
