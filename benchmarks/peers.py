"""The open separators that `room` is measured against, each from samples to stereo images."""

from collections.abc import Callable
from functools import partial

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


def _demixing(method: Callable, spectrum: np.ndarray, talkers: int) -> np.ndarray:
    """Images by the mixing matrices that give the recording back exactly."""
    demixed = method(spectrum.T, n_iter=50, proj_back=False)
    mixing = np.linalg.solve(
        np.einsum("tfk,tfj->fkj", demixed.conj(), demixed), np.einsum("tfk,cft->fkc", demixed.conj(), spectrum)
    )
    return np.einsum("fkc,tfk->kcft", mixing, demixed)


_PEERS = {
    "FastMNMF2": _fastmnmf2,
    "cACGMM": _cacgmm,
    "AuxIVA": partial(_demixing, pra.bss.auxiva),
    "ILRMA": partial(_demixing, pra.bss.ilrma),
}
