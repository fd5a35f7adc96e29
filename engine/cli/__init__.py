"""`talkapart-cli`. Nothing here imports numpy until a command runs, so that help is instant."""
