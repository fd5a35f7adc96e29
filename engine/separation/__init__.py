"""What all separation methods share: settings, guidance, the pipeline around them and its results."""
