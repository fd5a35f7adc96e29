"""What every numerical kernel stands on: compilation, threads and fast elementary functions."""
