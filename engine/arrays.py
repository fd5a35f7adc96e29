"""Array types. Axes run (track or talker, channel, bin, frame or sample), with absent ones left out."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Spectrum = NDArray[np.complex64]

# Once glibc has seen a block this large freed, it reuses the memory of arrays, where it would have the system clear new
# pages for each: a tenth of a fit's time. The block is never touched, so it costs nothing here or elsewhere.
np.empty(2**25 - 2**16, np.uint8)
