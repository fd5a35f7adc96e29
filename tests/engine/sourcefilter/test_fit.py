import numpy as np
import pytest
import soxr
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.sourcefilter.decompose import decompose_steps
from engine.sourcefilter.fit import fit_steps
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.settings import PRESETS, PUBLISHED_SNR_DB, DecompositionSettings
from engine.sourcefilter.sweep import sweep_steps
from tests.vowels import RATE, VOWELS, decomposed, recording, resonator

TIMES = np.arange(4000) / RATE
KINDS = [{"method": "em"}, {"criterion": "listening"}, {"criterion": "itakura-saito"}]


@pytest.fixture(scope="module")
def sounds(speech):
    tone = np.sin(2 * np.pi * 1000 * TIMES)
    return {
        "speech": speech[:4000],
        "tone": tone,
        "speech in digital silence": np.pad(speech[:1500], 1500),
        "tone in digital silence": np.pad(tone[:1000], 1500),
        "click": np.arange(4000) == 2000,
    }


@settings(max_examples=70, deadline=None, derandomize=True, database=None)
@given(
    sound=st.integers(0, 4),
    kind=st.sampled_from(KINDS),
    size=st.tuples(st.integers(1, 100), st.integers(1, 16), st.integers(0, 40)),
    alpha=st.none() | st.floats(-1, 50),
    beta=st.sampled_from([0, 1e-12, 1e-7, 1e-3, 1]),
    window_ms=st.sampled_from([8, 32, 32, 256]),
    start=st.sampled_from(["recording", "random"]),
)
@example(1, KINDS[0], (2, 2, 40), 50, 0, 32, "recording")
@example(3, KINDS[1], (1, 1, 40), 50, 1, 8, "recording")
@example(3, KINDS[2], (100, 16, 0), -1, 1, 32, "recording")
def test_every_setting_gives_a_finite_stable_fit(sounds, sound, kind, size, alpha, beta, window_ms, start):
    chosen = dict(zip(("excitations", "filters", "order"), size, strict=True)) | kind
    chosen |= {"prior": alpha is not None, "alpha": alpha or 0, "beta": beta, "window_ms": window_ms, "start": start}
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        result = decomposed([*sounds.values()][sound], iterations=12, **chosen)
        figures = [*result.objective, result.snr_db, result.sparseness, *result.dictionaries.shares.ravel()]
    assert len(result.objective) == 12
    assert np.isfinite(figures).all() and np.isfinite(result.tracks[0].read()).all()
    assert all(np.abs(np.roots([1, *-row])).max(initial=0) < 1 for row in result.model.ar_coefficients)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pure_tone_stays_stable_through_a_whole_fit(sounds, kind):
    result = decomposed(sounds["tone in digital silence"], excitations=3, filters=2, order=40, alpha=50, **kind)
    assert np.isfinite(result.objective).all()
    assert np.abs(result.tracks[0].read()).max() < 10


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_but_digital_silence_is_refused_and_would_still_fit(kind):
    with pytest.raises(InputError, match="silen"):
        decomposed(np.zeros(8000), **kind)
    *_, fit = fit_steps(np.zeros((257, 20), np.float32), DecompositionSettings(iterations=20, **kind))
    assert np.isfinite(fit.objective).all() and fit.model.power().max() < 1e-3


@pytest.mark.parametrize("start", ["recording", "random"])
def test_em_without_the_prior_never_raises_its_objective(speech, start):
    objective = decomposed(speech, method="em", prior=False, start=start, iterations=150).objective
    assert (np.diff(objective) < 0).all()


def test_the_default_fit_is_worth_hearing_and_stops_by_itself(spoken):
    assert spoken.snr_db > 17
    assert 30 < len(spoken.objective) < 800
    assert np.diff(spoken.objective).max() < 1e-6


def test_filters_and_excitations_do_not_trade_their_colour(spoken):
    """Speech falls with frequency, and so must the filters that carry most of it."""
    envelopes = spoken.model.envelopes()
    low = envelopes[:, :128].sum(axis=1) / envelopes.sum(axis=1)
    assert spoken.dictionaries.shares.sum(axis=0) @ low > 0.85


def test_fast_soon_passes_what_em_reaches_slowly(speech):
    slow = decomposed(speech[:16_000], method="em", prior=False, iterations=600)
    fast = decomposed(speech[:16_000], criterion="itakura-saito", prior=False, iterations=12)
    assert fast.objective[-1] < slow.objective[-1]


def test_the_default_prior_raises_sparseness(speech, spoken):
    assert spoken.sparseness > decomposed(speech, prior=False).sparseness
    on, off = (decomposed(speech, method="em", start="random", prior=prior) for prior in (True, False))
    assert on.sparseness > off.sparseness


@pytest.mark.parametrize(("kind", "least_db"), [(KINDS[0], 0), (KINDS[1], 12), (KINDS[2], 0)])
def test_alpha_raises_sparseness_without_wrecking_the_fit(speech, kind, least_db):
    results = [decomposed(speech[:16_000], alpha=alpha, iterations=100, **kind) for alpha in (0, 10, 50)]
    assert results[0].sparseness < results[1].sparseness < results[2].sparseness
    assert min(result.snr_db for result in results) > least_db


@pytest.mark.parametrize("kind", [KINDS[0] | {"alpha": 10}, KINDS[2]])
def test_sampled_parameters_are_recovered(rng, kind):
    """One pair sounds at a time. Without the prior, mixtures of other spectra would explain that as well."""
    hertz = np.linspace(0, RATE / 2, 129)
    combs = np.array([1.2 + np.cos(2 * np.pi * hertz / pitch) for pitch in (290, 470)], np.float32)
    gains = np.where(np.arange(4)[:, None] == rng.integers(0, 4, 400), rng.uniform(0.5, 2, (4, 400)), 1e-6)
    truth = SourceFilterModel(combs, np.array([resonator(v[:2], 300) for v in VOWELS[::2]]), np.empty((2, 2, 0)))
    truth = truth.with_gains((gains / truth.pair_means().reshape(4, 1)).astype(np.float32))
    power = (truth.power() * rng.exponential(1, (129, 400))).astype(np.float32)
    *_, fit = fit_steps(power, DecompositionSettings(excitations=2, filters=2, order=4, **kind))

    differences = 10 * np.log10(truth.pair_spectra()[:, None] / fit.model.pair_spectra())
    errors_db = differences.std(axis=2)
    assert sorted(errors_db.argmin(axis=1)) == [0, 1, 2, 3]
    assert errors_db.min(axis=1).max() < 1.5
    strongest = fit.model.pair_powers().reshape(4, -1).argmax(axis=0)
    assert np.mean(strongest == errors_db.argmin(axis=1)[gains.argmax(axis=0)]) > 0.97


@pytest.mark.parametrize("preset", PRESETS.values())
def test_the_seed_decides_the_result(speech, preset):
    first, again, other = (decomposed(speech, **vars(preset) | {"iterations": 5, "seed": seed}) for seed in (3, 3, 4))
    np.testing.assert_array_equal(first.model.gains, again.model.gains)
    assert first.objective == again.objective != other.objective


def test_level_and_rate_do_not_change_the_fit(speech):
    plain = decomposed(speech, iterations=40)
    assert decomposed(speech * 2.0**-12, iterations=40).objective == pytest.approx(plain.objective, rel=1e-3)
    high = decomposed(soxr.resample(speech, RATE, 48_000), 48_000, iterations=40)
    assert high.model.bins == plain.model.bins and high.notes
    assert high.snr_db == pytest.approx(plain.snr_db, abs=1.5)


def test_snapshots_do_not_change_and_progress_only_rises(speech):
    snapshots, gains = [], []
    for snapshot in decompose_steps(recording(speech), DecompositionSettings(iterations=20)):
        snapshots.append(snapshot)
        gains.append(snapshot.unsorted.gains.copy())
    assert all(np.array_equal(each.unsorted.gains, kept) for each, kept in zip(snapshots, gains, strict=True))
    progress = [snapshot.progress for snapshot in snapshots]
    assert progress == sorted(progress) and progress[-1] == 1


def test_a_sweep_gives_what_its_cells_give_and_beats_the_paper(speech):
    *_, sweep = sweep_steps(recording(speech), DecompositionSettings(iterations=40), (5, 10), (1, 3))
    assert sweep.progress == 1 and len(sweep.snr_db) == 4
    assert all(found > PUBLISHED_SNR_DB[size] + 1.5 for size, found in sweep.snr_db.items())
    cell = decomposed(speech, excitations=10, filters=3, iterations=40)
    assert sweep.snr_db[10, 3] == pytest.approx(cell.snr_db, abs=0.01)
