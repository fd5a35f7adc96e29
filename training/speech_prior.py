"""Train the log-spectral prior for anybody's speech: `python -m training.speech_prior DATA/speech`."""

import sys
from pathlib import Path

import numpy as np
import soundfile

from engine.steps import finish
from engine.svf.prior import log_spectra_of, prior_steps

COMPONENTS = 64
TARGET = Path(__file__).parent.parent / "resources" / "speech_prior.npz"


def main(folder: Path) -> None:
    """`folder` holds one 16 kHz FLAC file for each talker."""
    talkers = [soundfile.read(path, dtype="float32")[0] for path in sorted(folder.glob("*.flac"))]
    spectra = np.hstack([log_spectra_of((talker - talker.mean()) / talker.std()) for talker in talkers])
    prior = finish(prior_steps(spectra, COMPONENTS, seed=0))
    np.savez_compressed(TARGET, weights=prior.weights, means=prior.means, variances=prior.variances)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
