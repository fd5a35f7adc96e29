"""Array types. Axes run (track or talker, channel, bin, frame or sample), with absent ones left out."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Spectrum = NDArray[np.complex64]
