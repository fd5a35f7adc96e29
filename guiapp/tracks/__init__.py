"""The tracks: waveform, spectrograms and who speaks when, on one time axis."""
