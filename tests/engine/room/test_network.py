import numpy as np
from numpy.testing import assert_allclose

from engine.room import network
from engine.room.census import likeliest_count, verdict
from engine.room.evidence import PLANES, STEADY


def literal_pass(index, state, features, steady, importance):
    """One patch at a time."""
    weights = {name.partition(".")[2]: w for name, w in network.parameters("refiner").items() if name[0] == str(index)}
    state = state + np.einsum("oi,ikpt->okpt", weights["enter"], features)
    state += np.einsum("oi,ikp->okp", weights["steady"], steady)[..., None]
    _, talkers, patches, frames = state.shape
    for block, (lag, step) in enumerate(network.REACHES):
        old, state = state, state.copy()
        timely, tonal, pooled = np.split(old, 3)

        def at(part, k, p, t):
            return part[:, k, p, t] if 0 <= p < patches and 0 <= t < frames else np.zeros(len(part))

        for k, p, t in np.ndindex(talkers, patches, frames):
            context = [old[:, k, p, t], at(timely, k, p, t - lag), at(timely, k, p, t + lag)]
            context += [at(tonal, k, p - step, t), at(tonal, k, p + step, t)]
            context += [np.delete(pooled[:, :, p, t], k, axis=1).mean(axis=1)]
            context += [np.average(pooled[:, k, :, t], 1, importance[:, t])]
            context += [np.average(pooled[:, k, p], 1, importance[p]), [1]]
            hidden = np.maximum(weights[f"mix.{block}"] @ np.concatenate(context), 0)
            state[:, k, p, t] += weights[f"back.{block}"] @ hidden
    return state, np.einsum("oi,ikpt->okpt", weights["leave"], state)


def test_a_pass_equals_its_definition(rng, monkeypatch):
    monkeypatch.setattr(network, "_CHUNK", 20)
    sizes = (network.WIDTH, PLANES * network.PATCH, STEADY)
    state, features, steady = (0.3 * rng.standard_normal((size, 3, 7, 9), np.float32) for size in sizes)
    given = (features, steady[..., 0], rng.random((7, 9), np.float32))
    expected_state, expected = literal_pass(1, state, *given)
    assert_allclose(network.run_pass(1, state, *given), expected, atol=1e-3)
    assert_allclose(state, expected_state, atol=1e-3)


def test_the_census_does_not_depend_on_the_clusters_order(rng):
    weights = network.parameters("census")
    singles = rng.standard_normal((5, len(weights["single"]) - 1))
    pairs, order = rng.standard_normal((5, 5, len(weights["pair"]) - 1)), rng.permutation(5)
    spare, surplus = verdict(weights, singles, pairs)
    shuffled_spare, shuffled_surplus = verdict(weights, singles[order], pairs[order][:, order])
    assert_allclose(shuffled_spare, spare[order])
    assert_allclose(shuffled_surplus, surplus)


def test_one_doubtful_verdict_does_not_decide_the_count():
    assert likeliest_count({8: 9, 7: 8, 6: 5, 5: -0.5, 4: 3, 3: -4, 2: -7}) == 3
    assert likeliest_count({8: -1, 7: -2, 6: -5}) == 6
