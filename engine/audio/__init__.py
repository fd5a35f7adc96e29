"""Sound in and out: storage, decoding, encoding and the short-time Fourier transform."""
