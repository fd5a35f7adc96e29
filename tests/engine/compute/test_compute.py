import numba
import numpy as np
import pytest

from engine.compute.elementary import exp, log
from engine.compute.threads import each, spread


def test_log_and_exp_agree_with_the_library(rng):
    both = numba.njit(lambda x, y: (exp(x), log(y)))
    for x in rng.uniform(-70, 70, 200).astype(np.float32):
        power, logarithm = both(x, np.exp(x))
        assert power == pytest.approx(np.exp(x), rel=2e-5, abs=0)
        assert logarithm == pytest.approx(x, abs=2e-5)


def test_each_keeps_the_order_when_calls_nest():
    assert each(lambda row: each(lambda column: (row, column), range(3)), range(20)) == [
        [(row, column) for column in range(3)] for row in range(20)
    ]


def test_each_passes_an_error_on():
    with pytest.raises(ZeroDivisionError):
        each(lambda number: 1 / (number - 7), range(20))


@pytest.mark.parametrize("count", [0, 1, 2, 33])
def test_spread_visits_everything_once(count):
    assert [index for part in spread(range, count) for index in part] == list(range(count))
