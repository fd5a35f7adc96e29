"""The open separators that `room` is measured against, each from samples to stereo images."""

import numpy as np
import pyroomacoustics as pra
import scipy.signal
from ssspy.bss.cacgmm import CACGMM

WINDOWS = (2048, 4096)


def names(talkers: int) -> tuple[str, ...]:
    """The peers that can separate this many talkers with two microphones."""
    return ("FastMNMF2", "cACGMM", "AuxIVA", "ILRMA") if talkers == 2 else ("FastMNMF2", "cACGMM")


def separate(name: str, mix: np.ndarray, talkers: int, window: int = 2048) -> np.ndarray:
    """Images of shape (talkers, channels, samples), with a Hann window and 75% overlap."""
    np.random.seed(0)  # noqa: NPY002  (pyroomacoustics draws from the global generator)
    layout = {"nperseg": window, "noverlap": 3 * window // 4}
    spectrum = scipy.signal.stft(mix.astype(np.float64), **layout)[2] * (window / 2)
    images = _PEERS[name](spectrum, talkers) / (window / 2)
    return scipy.signal.istft(images, **layout)[1][..., : mix.shape[1]]


def _fastmnmf2(spectrum: np.ndarray, talkers: int) -> np.ndarray:
    return pra.bss.fastmnmf2(spectrum.T, n_src=talkers, n_iter=100, mic_index="all").transpose(3, 0, 2, 1)


def _cacgmm(spectrum: np.ndarray, talkers: int) -> np.ndarray:
    model = CACGMM(talkers, record_loss=False, global_iter=5, local_iter=5, rng=np.random.default_rng(0))
    model(spectrum, n_iter=50)
    return model.posterior[:, None] * spectrum


def _projected(demixed: np.ndarray, spectrum: np.ndarray) -> np.ndarray:
    return np.array([demixed * pra.bss.projection_back(demixed, side.T).conj() for side in spectrum]).transpose(
        3, 0, 2, 1
    )


def _auxiva(spectrum: np.ndarray, talkers: int) -> np.ndarray:
    return _projected(pra.bss.auxiva(spectrum.T, n_iter=50, proj_back=False), spectrum)


def _ilrma(spectrum: np.ndarray, talkers: int) -> np.ndarray:
    return _projected(pra.bss.ilrma(spectrum.T, n_iter=50, proj_back=False), spectrum)


_PEERS = {"FastMNMF2": _fastmnmf2, "cACGMM": _cacgmm, "AuxIVA": _auxiva, "ILRMA": _ilrma}
