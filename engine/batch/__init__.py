"""Many files, one job: shared by the command line and the window."""
