import numpy as np
import scipy.linalg
from numpy.testing import assert_allclose

from engine.room import hermitian


def test_four_numbers_behave_as_the_matrices_they_stand_for(covariances, matrices):
    a, b = 2 * covariances(5), covariances(5)
    A, B = matrices(a), matrices(b)
    assert_allclose(hermitian.dot(a, b), np.trace(A @ B, axis1=1, axis2=2) / 2, atol=1e-12)
    assert_allclose(hermitian.determinant(a), np.linalg.det(A), atol=1e-12)
    assert_allclose(matrices(hermitian.adjugate(a) / hermitian.determinant(a)), np.linalg.inv(A), atol=1e-12)
    assert_allclose(matrices(hermitian.sandwich(a, b)), A @ B @ A, atol=1e-12)
    assert_allclose(matrices(hermitian.root(a)), [scipy.linalg.sqrtm(each) for each in A], atol=1e-12)


def test_the_midpoint_is_the_geometric_mean(covariances, matrices):
    a, b = 3 * covariances(), covariances()
    mean = matrices(a) @ scipy.linalg.sqrtm(np.linalg.solve(matrices(a), matrices(b)))
    found = matrices(hermitian.midpoint(a, b))
    assert_allclose(found / np.trace(found), mean / np.trace(mean), atol=1e-12)


def test_loading_makes_any_matrix_positive_definite(rng, matrices):
    numbers = np.concatenate([rng.standard_normal((4, 50)), np.zeros((4, 1))], axis=1)
    assert np.linalg.eigvalsh(matrices(hermitian.loaded(numbers, 0.01))).min() > 0.0099


def test_turning_changes_the_second_channels_phase(covariances, matrices):
    a, turn = covariances(), np.diag([1, np.exp(0.7j)])
    assert_allclose(matrices(hermitian.turned(a, turn[1, 1])), turn @ matrices(a) @ turn.conj(), atol=1e-12)
