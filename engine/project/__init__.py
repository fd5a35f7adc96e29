"""The project file: a recording with the settings, hints and results that belong to it."""
