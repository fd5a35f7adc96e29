"""Train the prior and the dictionary for anybody's speech: `python -m training.speech_prior DATA/speech`."""

import sys
from pathlib import Path

import numpy as np
import soundfile

from engine.arrays import Floats
from engine.mono.dictionary import dictionary_steps
from engine.steps import finish
from engine.svf.prior import log_spectra_of, prior_steps

COMPONENTS = 64
PAIRS = 512
RESOURCES = Path(__file__).parent.parent / "resources"


def read_talkers(folder: Path) -> list[Floats]:
    """Each 16 kHz FLAC file in `folder`, at a mean power of one."""
    talkers = [soundfile.read(path, dtype="float32")[0] for path in sorted(folder.glob("*.flac"))]
    return [(talker - talker.mean()) / talker.std() for talker in talkers]


def main(folder: Path) -> None:
    speech = np.concatenate(read_talkers(folder))
    prior = finish(prior_steps(log_spectra_of(speech), COMPONENTS, seed=0))
    np.savez_compressed(
        RESOURCES / "speech_prior.npz", weights=prior.weights, means=prior.means, variances=prior.variances
    )
    dictionary = finish(dictionary_steps(speech, 0, PAIRS))
    np.savez_compressed(RESOURCES / "speech_dictionary.npz", **vars(dictionary))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
