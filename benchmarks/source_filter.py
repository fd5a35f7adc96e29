"""The composite autoregressive system: its fit beside the paper's, its sparseness, its labels and its speed.

DATA holds `utterances/`, `speech/` and `voices/`.
"""

import argparse
import functools
import statistics
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.table import print_table
from engine.arrays import Floats
from engine.audio.decode import read_steps
from engine.audio.sound import Recording
from engine.compute.threads import with_serial_blas
from engine.sourcefilter.decompose import decompose_steps
from engine.sourcefilter.divergence import POWER_FLOOR
from engine.sourcefilter.fit import fit_steps
from engine.sourcefilter.formants import frame_formants
from engine.sourcefilter.observation import survey_steps
from engine.sourcefilter.pitch import frame_pitches
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.settings import PRESETS, PUBLISHED_SNR_DB, DecompositionSettings
from engine.steps import finish, fitted

DEFAULT = DecompositionSettings()
FITS = {"em, random start": PRESETS["Kameoka and Kashino"], "em": replace(DEFAULT, method="em"), "fast": DEFAULT}

clock = time.perf_counter


@functools.cache
def decomposed(recording: Recording, settings: DecompositionSettings) -> Decomposition:
    return finish(fitted(decompose_steps(recording, settings)))


def power_of(recording: Recording, seconds: float | None = None) -> Floats:
    span = (0, round(seconds * recording.sound.rate)) if seconds else None
    return finish(survey_steps(recording, DEFAULT.window_ms, span))[1]


def table_one(utterances: list[Recording]) -> None:
    rows = []
    for (excitations, filters), published in PUBLISHED_SNR_DB.items():
        sized = [replace(settings, excitations=excitations, filters=filters) for settings in FITS.values()]
        found = [[decomposed(each, settings).snr_db for each in utterances] for settings in sized]
        means = [f"{np.mean(values):.1f}" for values in found]
        rows.append([excitations, filters, f"{published:.2f}", *means, f"{min(found[-1]):.1f}"])
    print_table("Table I: mean SNR of eq. 31 in dB", ["I", "J", "paper", *FITS, "fast, worst"], rows)


def other_talkers(speech: list[Recording]) -> None:
    found = [decomposed(each, DEFAULT).snr_db for each in speech]
    row = [len(found), f"{np.mean(found):.1f}", f"{min(found):.1f}", f"{max(found):.1f}"]
    print_table("The defaults on other talkers: SNR in dB", ["talkers", "mean", "least", "most"], [row])


def sparseness(utterances: list[Recording]) -> None:
    priors = {"no prior": {"prior": False}, **{f"alpha {alpha}": {"alpha": alpha} for alpha in (1, 3, 10, 50)}}
    fits = FITS | {"fast, Itakura-Saito": replace(DEFAULT, criterion="itakura-saito")}
    rows = []
    for name, settings in fits.items():
        results = [[decomposed(each, replace(settings, **prior)) for each in utterances] for prior in priors.values()]
        means = [np.mean([(result.sparseness, result.snr_db) for result in cell], axis=0) for cell in results]
        raised = sum(on.sparseness > off.sparseness for off, on in zip(*results[:2], strict=True))
        rows.append([name, *(f"{score:.3f} ({snr:.1f})" for score, snr in means), f"{raised} of {len(utterances)}"])
    print_table("Fig. 4: mean sparseness, with the SNR in dB", ["method", *priors, "raised by alpha 1"], rows)


def labels(speech: list[Recording]) -> None:
    import parselmouth

    right = []
    for each in speech:
        result = decomposed(each, DEFAULT)
        dictionaries, times = result.dictionaries, result.observation.times(0, result.observation.frames)
        sound = parselmouth.Sound(each.sound.read()[0], each.sound.rate)
        pitch = sound.to_pitch()
        truth = [[pitch.get_value_at_time(moment) for moment in times]]
        formants = sound.to_formant_burg(maximum_formant=5500 if np.nanmedian(truth) > 160 else 5000)
        truth += [[formants.get_value_at_time(number, moment) for moment in times] for number in (1, 2)]
        powers = result.model.pair_powers()
        own = np.array(
            [([formant.frequency for formant in found] + [np.nan] * 2)[:2] for found in dictionaries.formants]
        )
        found = [
            frame_pitches(result.model.power(), dictionaries.rate),
            *frame_formants(result.model.power(), dictionaries.rate),
            dictionaries.pitches[powers.sum(axis=1).argmax(axis=0)],
            *own[powers.sum(axis=0).argmax(axis=0)].T,
        ]
        judged = np.isfinite(truth).all(axis=0) & (powers.sum(axis=(0, 1)) > 0.1)
        errors = np.abs(np.array(found) / np.array(truth)[[0, 1, 2, 0, 1, 2]] - 1)[:, judged]
        right.append((errors < np.array([0.1, 0.2, 0.2] * 2)[:, None]).mean(axis=1))
    shares = [f"{share:.0%}" for share in np.mean(right, axis=0)]
    rows = [["the frame", *shares[:3]], ["its strongest excitation and filter", *shares[3:]]]
    header = ["taken from", "pitch", "F1", "F2"]
    print_table("Loud voiced frames that agree with Praat: pitch within 10%, formants within 20%", header, rows)


def _reach(power: Floats, settings: DecompositionSettings, target: float) -> tuple[float, int]:
    """The median seconds, start included, and the iterations until the objective is at most `target`."""

    def once() -> tuple[float, int]:
        began = clock()
        for fit in with_serial_blas(fit_steps(power, settings)):
            if fit.objective and fit.objective[-1] <= target:
                return clock() - began, len(fit.objective)
        return np.inf, len(fit.objective)

    return statistics.median_low(once() for _ in range(5))


def against_em(utterances: list[Recording]) -> None:
    rows = []
    for name in ("em, random start", "em"):
        for prior in (False, True):
            slow = replace(FITS[name], prior=prior, iterations=3000)
            fast = replace(DEFAULT, prior=prior, criterion="itakura-saito")
            measured = []
            for power in map(power_of, utterances):
                finish(fitted(fit_steps(power, replace(slow, iterations=2))))
                began = clock()
                target = finish(fitted(with_serial_blas(fit_steps(power, slow)))).objective[-1]
                theirs = clock() - began
                ours, iterations = _reach(power, fast, target)
                measured.append((target, theirs, iterations, ours, theirs / ours))
            target, theirs, iterations, ours, _ = np.mean(measured, axis=0)
            figures = [f"{target:.3f}", f"{theirs:.2f}", f"{iterations:.0f}", f"{ours:.3f}", f"{theirs / ours:.0f}"]
            rows.append([name, "on" if prior else "off", *figures, f"{min(each[-1] for each in measured):.0f}"])
    header = ["against", "prior", "objective", "em, s", "fast, iterations", "fast, s", "times sooner", "least"]
    print_table("Reaching the objective that em has after 3,000 iterations", header, rows)


def _scikit_learn(power: Floats, rank: int) -> tuple[float, float]:
    """Seconds for 300 iterations from its default start, and the divergence per bin, weighted like ours."""
    from sklearn.decomposition import NMF

    observed = power + np.float32(POWER_FLOOR)
    nmf = NMF(rank, solver="mu", beta_loss="itakura-saito", max_iter=300, tol=0, random_state=0)
    began = clock()
    with warnings.catch_warnings(action="ignore"):
        spectra = nmf.fit_transform(observed)
    seconds = clock() - began
    # It computes with the model's power held above float32's epsilon, so it is judged that way too.
    ratios = observed / np.maximum(spectra.astype(np.float64) @ nmf.components_, np.finfo(np.float32).eps)
    rows = (ratios - np.log(ratios) - 1).mean(axis=1)
    return seconds, (rows.sum() - (rows[0] + rows[-1]) / 2) / (len(rows) - 1)


def against_scikit_learn(voice: Recording) -> None:
    rows = []
    for seconds in (3, 60):
        power = power_of(voice, seconds)
        for rank in (15, 75):
            theirs, target = statistics.median_low(_scikit_learn(power, rank) for _ in range(3 if seconds < 10 else 1))
            ours, iterations = _reach(power, replace(PRESETS["Itakura-Saito NMF"], excitations=rank), target)
            rows.append(
                [seconds, rank, f"{target:.3f}", f"{theirs:.2f}", iterations, f"{ours:.3f}", f"{theirs / ours:.1f}"]
            )
    header = ["speech, s", "rank", "divergence", "scikit-learn, s", "fast, iterations", "fast, s", "times sooner"]
    print_table("IS-NMF: reaching the divergence that scikit-learn has after 300 iterations", header, rows)


def _read(paths: Iterable[Path]) -> list[Recording]:
    return [finish(read_steps(path)) for path in paths]


def main() -> None:
    global clock
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    tables: dict[str, Callable[[], None]] = {
        "table": lambda: table_one(utterances),
        "others": lambda: other_talkers(speech),
        "sparseness": lambda: sparseness(utterances),
        "labels": lambda: labels(speech),
        "em": lambda: against_em(utterances),
        "nmf": lambda: against_scikit_learn(_read(sorted((options.data / "voices").rglob("*.flac"))[:1])[0]),
    }
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--cpu-time", action="store_true", help="count processor time, on a machine that is not quiet")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else clock
    utterances = _read(sorted((options.data / "utterances").glob("*.flac")))
    speech = _read(sorted((options.data / "speech").glob("*.flac"))[4::9])
    for name in options.only:
        tables[name]()


if __name__ == "__main__":
    main()
